/* The formats that spell out every stack. */
#include <stdio.h>

#include "tests/bench/inputs/service/writers.h"

void write_folded(struct program *program, long samples)
{
    for (struct sample sample; samples--;) {
        program_sample(program, &sample);
        printf("worker-%d", sample.thread);
        for (int i = 0; i < sample.depth; i++) {
            const struct site *site = &program->sites[sample.sites[i]];
            printf(";%s", program->functions[site->function].name);
            if (site->inlined != NONE)
                printf(";%s", program->functions[site->inlined].name);
        }
        printf(" %llu\n", sample.ticks * TICK_NS);
    }
}

static void print_perf_frame(const struct program *program, int number)
{
    const struct site *site = &program->sites[number];
    const struct function *function = &program->functions[site->function];
    const unsigned long long address = site_address(number);
    const unsigned long long offset = address - TEXT_START - SITE_BYTES * (uint64_t)function->first_site;
    if (site->inlined != NONE)
        printf("\t%16llx %s+0x%llx (inlined)\n", address, program->functions[site->inlined].name, offset);
    printf("\t%16llx %s+0x%llx (" BINARY ")\n", address, function->name, offset);
}

void write_perf_script(struct program *program, long samples)
{
    unsigned long long microseconds = 1000000000;
    for (struct sample sample; samples--;) {
        program_sample(program, &sample);
        microseconds += sample.ticks * TICK_NS / 1000 / THREADS;
        printf("worker-%d %5d %5llu.%06llu: %10llu cpu-clock: \n", sample.thread, 4200 + sample.thread,
               microseconds / 1000000, microseconds % 1000000, sample.ticks * TICK_NS);
        for (int i = sample.depth; i--;)
            print_perf_frame(program, sample.sites[i]);
        putchar('\n');
    }
}
