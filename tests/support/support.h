/* What the suites share. Each test runs in a process of its own, and everything that these helpers
 * return is freed when it ends. */
#ifndef NCPROF_TESTS_SUPPORT_SUPPORT_H
#define NCPROF_TESTS_SUPPORT_SUPPORT_H

#include <criterion/criterion.h>

#include "core/query/view.h"
#include "formats/load/load.h"

/* Frees `thing` with `release` when the test ends. */
void *keep(void *thing, void (*release)(void *));
const char *format_string(const char *format, ...) PRINTF_LIKE(1, 2);

/* A file under tests/data/. */
const char *data_path(const char *name);

/* A path in a folder that is removed when the test ends, and such a file with these contents. */
const char *scratch_path(const char *name);
const char *scratch_file(const char *name, struct text contents);
struct text file_contents(const char *path);

struct text joined(struct text first, struct text second);
struct text repeated(const char *piece, size_t count, const char *end);
struct text packed_by_gzip(struct text text);
struct text packed_by_zstd(struct text text);

/* A literal that may hold NULs. */
#define BYTES(literal) ((struct text){literal, sizeof(literal) - 1})

/* Fails the test unless the profile, which may be NULL, keeps the invariants of the model. */
const struct profile *keep_profile(struct profile *profile);

/* Each fails the test if the load fails. `options` may be NULL. */
const struct profile *load_path(const char *path, const struct load_options *options);
const struct profile *load_data(const char *name);
const struct profile *load_bytes(struct text bytes);
const struct profile *load_text(const char *text);

/* The message of a load that must fail. */
const char *load_error(struct text contents, const struct load_options *options);

/* Unfiltered. A NULL metric is the default one. */
const struct view *view_of(const struct profile *profile, const char *metric);
const struct view *view_filtered(const struct profile *profile, const struct filter *filters, uint32_t count);

/* The first function of that name. Fails the test if there is none. */
uint32_t function_named(const struct profile *profile, const char *name);
const struct function *named(const struct profile *profile, const char *name);
bool has_function(const struct profile *profile, const char *name);
bool has_note(const struct profile *profile, const char *words);
bool has_label(const struct profile *profile, const char *key, const char *value);

double run_total(const struct view *view);
double total_labelled(const struct profile *profile, const char *label); /* KEY=VALUE */
double self_of(const struct view *view, const char *name);
double total_of(const struct view *view, const char *name);
double calls_of(const struct view *view, const char *name);

/* NULL if there is no such arc. */
const struct arc_totals *find_arc(const struct view *view, const char *caller, const char *callee);
double arc_total(const struct view *view, const char *caller, const char *callee);
double arc_calls(const struct view *view, const char *caller, const char *callee);

/* A progress that says no once only, so the work itself has to remember. It never does if `cancels_at` is 0.
 */
struct countdown {
    uint32_t reports, cancels_at;
};

bool count_down(void *context, const char *doing, double fraction);

/* A seeded generator, for property tests: a number below `limit`. */
uint32_t random_below(uint64_t *seed, uint32_t limit);

void check_figure(double got, double wanted, double tolerance, const char *what, int line);
void check_holds(const char *text, const char *part, bool wanted, int line);

/* UNKNOWN is a figure too. */
#define expect_figure(got, wanted) check_figure(got, wanted, 0, #got, __LINE__)
#define expect_near(got, wanted, tolerance) check_figure(got, wanted, tolerance, #got, __LINE__)
#define expect_holds(text, part) check_holds(text, part, true, __LINE__)
#define expect_lacks(text, part) check_holds(text, part, false, __LINE__)

#endif
