/* Opens a file of any format as a profile. */
#ifndef NCPROF_LOAD_H
#define NCPROF_LOAD_H

#include "formats/format.h"

/* "-" is standard input. Returns NULL with an error that names the file. The caller frees the profile. */
struct profile *load_profile(const char *path, const struct load_options *options, struct error *error);

/* Whether the path is a program, and so no profile. */
bool load_is_executable(const char *path);

#endif
