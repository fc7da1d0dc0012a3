/* Writes a large, repeatable CPU profile of a made-up service:
 *
 *   make-input pprof|folded|perf-script|gprof SAMPLES [SEED] > FILE
 *
 * The same numbers give the same samples in every format. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "tests/bench/inputs/service/writers.h"

static const struct {
    const char *name;
    void (*write)(struct program *program, long samples);
} writers[] = {
    {"pprof", write_pprof},
    {"folded", write_folded},
    {"perf-script", write_perf_script},
    {"gprof", write_gprof},
};

/* Returns -1 for what is no number. */
static long parse_number(const char *text)
{
    char *end;
    const long number = strtol(text, &end, 10);
    return *end ? -1 : number;
}

int main(int argc, char **argv)
{
    const long samples = argc == 3 || argc == 4 ? parse_number(argv[2]) : 0;
    const long seed = argc == 4 ? parse_number(argv[3]) : 1;
    for (int i = 0; samples > 0 && samples <= 1000000000 && seed >= 0 && i < COUNT(writers); i++) {
        if (strcmp(argv[1], writers[i].name) != 0)
            continue;
        struct program program = program_build(samples, (uint64_t)seed);
        writers[i].write(&program, samples);
        program_free(&program);
        if (fflush(stdout) == 0 && !ferror(stdout))
            return 0;
        perror("make-input");
        return 1;
    }
    fputs("usage: make-input pprof|folded|perf-script|gprof SAMPLES [SEED] > FILE\n", stderr);
    return 2;
}
