/* What libFuzzer calls. Each target is one file that includes this. */
#ifndef NCPROF_FUZZ_H
#define NCPROF_FUZZ_H

#include "core/util/alloc.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

#endif
