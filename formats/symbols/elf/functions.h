/* What DWARF says of where a function is from, and of what tells it from others of its name. */
#ifndef NCPROF_FORMATS_SYMBOLS_ELF_FUNCTIONS_H
#define NCPROF_FORMATS_SYMBOLS_ELF_FUNCTIONS_H

#include "core/base/buffer.h"
#include "formats/symbols/binary.h"
#include "formats/symbols/elf/scopes.h"

/* Makes a file's name, as the entry's unit gives it, a whole path. `file` may be NULL. */
struct text path_in_unit(Dwarf_Die *entry, const char *file, struct buffer *path);

/* The file that an attribute such as DW_AT_call_file names. Empty if there is none. */
struct text path_of_attribute(Dwarf_Attribute *attribute, struct buffer *path);

/* `entry` is a function or an inlined call. The result's texts lie in the buffers or in the binary. */
struct source_function describe_function(struct outlines *outlines, Dwarf_Die *entry, struct buffer *name,
                                         struct buffer *path);

#endif
