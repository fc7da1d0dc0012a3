/* Keeps the output away from the inputs that the user never named: programs, debug files, lists of symbols
 * and source. Some of those are opened late, or by perf, so it goes by what a file is, and not by a record of
 * what was opened. */
#ifndef NCPROF_FORMATS_WRITE_FOUND_INPUTS_H
#define NCPROF_FORMATS_WRITE_FOUND_INPUTS_H

#include "core/base/error.h"
#include "core/model/profile.h"

/* Fails if writing to `path` would change such a file. `source_folders` ends in NULL. */
bool found_inputs_check(const char *path, const struct profile *profile, const char *const *source_folders,
                        struct error *error);

#endif
