/* Puts a profile through all that a user can ask of it, for the fuzzers and the tests of damaged files. */
#ifndef NCPROF_TESTS_SUPPORT_EXERCISE_H
#define NCPROF_TESTS_SUPPORT_EXERCISE_H

#include "formats/load/load.h"
#include "formats/write/report.h"

/* Loads the file and, if that works, runs every report on it. Depending on what it holds, it is merged or
 * compared with itself first, and browsed afterwards. Aborts if an invariant of the model is broken, a
 * failure has no message or a report holds a control character. Returns whether it loaded. */
bool exercise_file(const char *path, const struct load_options *options);

/* Writes it to memory, and aborts if it fails with no reason or holds a control character. */
void exercise_report(const struct report_kind *kind, const struct view *view);

#endif
