/* Any bytes as a perf.data of one of the small programs in the folder FUZZ_PROGRAMS. Its stacks are unwound
 * and named, and its hottest function is disassembled. Binaries stay open from run to run, since opening them
 * would take most of the time. */
#include <unistd.h>

#include "core/model/invariants.h"
#include "formats/symbols/store.h"
#include "formats/write/report.h"
#include "tests/fuzz/fuzz.h"
#include "tests/support/exercise.h"

/* The last one unless the bytes name another. */
static const char *program_of(struct text bytes)
{
    static const char *const names[] = {"/detour", "/vault", "/kiln", "/sampler"};
    size_t nth = 0;
    while (nth + 1 < COUNT_OF(names) && !text_holds(bytes, names[nth]))
        nth++;
    return names[nth];
}

static void disassemble(const char *path, const struct load_options *options)
{
    struct profile *profile = load_profile(path, options, &(struct error){0});
    if (!profile)
        return;
    if (profile_broken_invariant(profile))
        abort();
    struct view *view = view_new(profile, profile->default_metric, NULL, 0, NULL, &(struct error){0});
    exercise_report(report_kind_named(text_of("assembly")), view);
    view_free(view);
    profile_free(profile);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    enum { ONE_IN = 64 };
    static struct binary_store *binaries;
    if (!binaries)
        binaries = binary_store_hold(NULL);
    const struct text bytes = {(const char *)data, size};
    struct buffer program = {0};
    buffer_printf(&program, "%s%s", getenv("FUZZ_PROGRAMS"), program_of(bytes));
    const struct load_options options = {format_named("perf-data"), buffer_string(&program),
                                         .binaries = binaries};
    const char *path = fuzz_file(data, size);
    if (size % ONE_IN == 1)
        exercise_file(path, &options);
    else
        disassemble(path, &options);
    unlink(path);
    buffer_free(&program);
    return 0;
}
