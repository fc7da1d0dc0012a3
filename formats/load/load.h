/* Opens a file of any format as a profile. */
#ifndef NCPROF_FORMATS_LOAD_LOAD_H
#define NCPROF_FORMATS_LOAD_LOAD_H

#include "formats/load/format_table.h"
#include "formats/read/common/reader.h"

/* "-" is standard input. Returns NULL with an error that names the file. The caller frees the profile. */
struct profile *load_profile(const char *path, const struct load_options *options, struct error *error);

#endif
