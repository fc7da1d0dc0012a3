/* Sends a profile down a pipe in parts, and takes an edition after each. */
#ifndef NCPROF_TESTS_SUPPORT_EDITIONS_H
#define NCPROF_TESTS_SUPPORT_EDITIONS_H

#include "tests/support/support.h"

/* Fills `editions` with one for each part, and then the whole profile. The caller frees them. */
void load_editions(const struct text *parts, size_t count, struct profile **editions);

/* A sample as perf script prints it. The thread's id is the first byte of its name. The frames are leaf
 * first, between blanks. */
const char *script_sample(const char *thread, double seconds, const char *frames);

#endif
