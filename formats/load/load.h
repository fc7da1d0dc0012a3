/* Opens a file of any format as a profile. */
#ifndef NCPROF_FORMATS_LOAD_LOAD_H
#define NCPROF_FORMATS_LOAD_LOAD_H

#include "formats/load/format_table.h"
#include "formats/read/common/reader.h"

/* "-" is standard input. Returns NULL with an error that names the file. The caller frees the profile. */
struct profile *load_profile(const char *path, const struct load_options *options, struct error *error);

/* The same from a descriptor, which stays the caller's. `path` may be NULL, and the error names no file. */
struct profile *load_open_file(int descriptor, const char *path, const char *title,
                               const struct load_options *options, struct error *error);

#endif
