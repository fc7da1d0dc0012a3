/* Helpers for tests of queries and reports. What they return is freed when the test ends. */
#ifndef NCPROF_TESTS_SUPPORT_VIEWS_H
#define NCPROF_TESTS_SUPPORT_VIEWS_H

#include "tests/support/support.h"

const char *example_path(const char *name);
const struct profile *load_example(const char *name);

/* Each takes the files' contents. On failure it gives NULL, with `error` set. */
const struct profile *merge_texts(const char *first, const char *second, struct error *error);
const struct profile *compare_texts(const char *before, const char *after, struct error *error);

/* NULL if the report is refused. */
struct text report_bytes(const struct view *view, const char *kind, struct error *error);
const char *report_of(const struct view *view, const char *kind);

/* Folded stacks over a few names, so that they recurse and share prefixes. Some are empty. */
const char *random_stacks(uint64_t *seed, uint32_t count);

const char *name_of(const struct view *view, uint32_t function);

#endif
