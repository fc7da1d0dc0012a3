/* Any bytes as a profile. FUZZ_FORMAT names a row of the table of formats; without it, detection chooses.
 * FUZZ_EXE names an executable for the formats that have only addresses. */
#include <stdio.h>
#include <unistd.h>

#include "tests/fuzz/fuzz.h"
#include "tests/support/exercise.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    const char *name = getenv("FUZZ_FORMAT");
    const struct load_options options = {.format = name ? format_named(name) : NULL,
                                         .executable = getenv("FUZZ_EXE")};
    const char *path = fuzz_file(data, size);
    exercise_file(path, &options);
    unlink(path);
    return 0;
}
