/* What libFuzzer calls. Each target is one file that includes this. */
#ifndef NCPROF_TESTS_FUZZ_FUZZ_H
#define NCPROF_TESTS_FUZZ_FUZZ_H

#include "core/base/alloc.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

/* Writes the bytes to a new file, for the caller to remove. The path holds until the next call. */
const char *fuzz_file(const uint8_t *data, size_t size);

#endif
