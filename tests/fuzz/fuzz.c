#include "tests/fuzz/fuzz.h"

_Noreturn void alloc_failed(void)
{
    abort();
}
