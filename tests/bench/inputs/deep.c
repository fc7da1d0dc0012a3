/* A program to profile: it wanders through 64 functions to random depths, for the given number of
 * seconds of processor time. */
#include <stdint.h>
#include <stdlib.h>
#include <time.h>

/* With many more routes, perf report needs over 12 GB. */
enum { SHALLOWEST = 20, DEEPEST = 100, STEP_COUNT = 64, ROUTES = 1000, WORK = 20000 };

typedef uint64_t step(uint64_t route, unsigned depth);
static step *const steps[STEP_COUNT];
static volatile uint64_t result;

static uint64_t scramble(uint64_t number)
{
    return number * 6364136223846793005U + 1442695040888963407U;
}

/* Using the result after the call keeps the caller on the stack. */
#define DEFINE_STEP(number)                                                \
    static uint64_t step_##number(uint64_t route, unsigned depth)          \
    {                                                                      \
        if (depth > 0)                                                     \
            return steps[route >> 58](scramble(route), depth - 1) ^ route; \
        for (unsigned i = 0; i < WORK; i++)                                \
            route = scramble(route) ^ (number);                            \
        return route;                                                      \
    }
#define NAME_STEP(number) step_##number,

/* clang-format off */
#define EIGHT(each, tens) \
    each(tens##0) each(tens##1) each(tens##2) each(tens##3) each(tens##4) each(tens##5) each(tens##6) each(tens##7)
#define ALL(each) \
    EIGHT(each, 1) EIGHT(each, 2) EIGHT(each, 3) EIGHT(each, 4) EIGHT(each, 5) EIGHT(each, 6) EIGHT(each, 7) EIGHT(each, 8)

ALL(DEFINE_STEP)
static step *const steps[STEP_COUNT] = {ALL(NAME_STEP)};
/* clang-format on */

int main(int argc, char **argv)
{
    const double seconds = argc > 1 ? strtod(argv[1], NULL) : 1;
    for (uint64_t round = 0; round % 64 || (double)clock() < seconds * CLOCKS_PER_SEC; round++) {
        const uint64_t route = scramble(scramble(round % ROUTES));
        result ^= steps[0](route, SHALLOWEST + (unsigned)(route >> 32) % (DEEPEST - SHALLOWEST));
    }
    return 0;
}
