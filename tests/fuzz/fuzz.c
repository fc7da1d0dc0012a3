#include "tests/fuzz/fuzz.h"

#include <stdio.h>
#include <unistd.h>

_Noreturn void alloc_failed(void)
{
    abort();
}

const char *fuzz_file(const uint8_t *data, size_t size)
{
    static char path[sizeof "/tmp/ncprof-fuzz-XXXXXX"];
    snprintf(path, sizeof path, "/tmp/ncprof-fuzz-XXXXXX");
    const int descriptor = mkstemp(path);
    if (descriptor < 0 || write(descriptor, data, size) != (ssize_t)size)
        abort();
    close(descriptor);
    return path;
}
