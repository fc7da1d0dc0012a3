/* Inlined functions, for the tests of symbols:
 *   gcc -O1 -g -fdebug-prefix-map=$PWD=/src -nostdlib -static -Wl,--build-id,-z,noseparate-code \
 *       -o nested nested.c
 *   objcopy --only-keep-debug --compress-debug-sections nested nested.debug
 *   objcopy --strip-all --add-gnu-debuglink=nested.debug nested nested-stripped
 * nested-linked is nested with a .gnu_debugaltlink that names "shared.debug", of mesh's build id. */
volatile int sink;

static inline __attribute__((always_inline)) void inner(void)
{
    sink = 1;
}

static inline __attribute__((always_inline)) void middle(void)
{
    sink = 2;
    inner();
}

__attribute__((noinline)) void outer(void)
{
    sink = 3;
    middle();
}

void alias_of_outer(void) __attribute__((weak, alias("outer")));

void _start(void)
{
    for (;;)
        outer();
}
