/* A program to record while it runs. For each line of its input it does a fixed amount of work, and prints
 * how many seconds that took. The line names the kind of work. */
#include <pthread.h>
#include <stdint.h>
#include <stdio.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

enum { ROUNDS = 2000, WORK = 400000, FRAME_BYTES = 1024, SHALLOW = 4, DEEP = 60 };
enum { FEW_TURNS = 500, MANY_TURNS = 20000 };

static volatile uint64_t result;

static void work(unsigned steps)
{
    uint64_t number = result;
    for (unsigned i = 0; i < steps; i++)
        number = (number * 6364136223846793005U + 1) ^ i;
    result = number;
}

/* NOLINTNEXTLINE(misc-no-recursion): it is there to make a deep stack */
static __attribute__((noinline)) void descend(unsigned depth)
{
    volatile char frame[FRAME_BYTES];
    frame[0] = 1;
    if (depth > 0)
        descend(depth - 1);
    else
        work(WORK);
    result += (uint64_t)frame[0];
}

static int there[2], back[2];

/* Does as many steps of work as it is sent, and answers. */
static void *serve(void *argument)
{
    for (unsigned steps; read(there[0], &steps, sizeof steps) > 0;) {
        work(steps);
        if (write(back[1], "", 1) < 0)
            break;
    }
    return argument;
}

static void take_turns(unsigned turns)
{
    const unsigned steps = ROUNDS * WORK / turns / 2;
    for (unsigned i = 0; i < turns; i++) {
        work(steps);
        if (write(there[1], &steps, sizeof steps) < 0 || read(back[0], &(char){0}, 1) < 0)
            break;
    }
}

static double seconds_now(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + (double)now.tv_nsec / 1e9;
}

int main(void)
{
    pthread_t other;
    if (pipe(there) != 0 || pipe(back) != 0 || pthread_create(&other, NULL, serve, NULL) != 0)
        return 1;
    for (char kind[32]; fgets(kind, sizeof kind, stdin); fflush(stdout)) {
        const double start = seconds_now();
        if (strcmp(kind, "switching\n") == 0)
            take_turns(MANY_TURNS);
        else if (strcmp(kind, "waiting\n") == 0)
            take_turns(FEW_TURNS);
        else
            for (int i = 0; i < ROUNDS; i++)
                descend(strcmp(kind, "deep\n") == 0 ? DEEP : SHALLOW);
        printf("%f\n", seconds_now() - start);
    }
    return 0;
}
