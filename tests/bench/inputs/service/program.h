/* A made-up program: a layered call graph that grows with the number of samples. Each sample is a
 * Zipf-weighted walk down it, so depth, shared prefixes and compression are close to a real profile's. */
#ifndef NCPROF_BENCH_PROGRAM_H
#define NCPROF_BENCH_PROGRAM_H

#include <stddef.h>
#include <stdint.h>

enum { LAYERS = 40, MAX_DEPTH = 128, THREADS = 16, TEXT_START = 0x400000, SITE_BYTES = 64, NONE = -1 };
#define TICK_NS 10000000ULL
#define BINARY "/srv/bin/service"
#define COUNT(array) ((int)(sizeof(array) / sizeof *(array)))

struct function {
    char name[200], file[64];
    int first_site, site_count;
    int partner; /* The function that it is mutually recursive with, through its second site, or NONE. */
};

/* An address in a function: a call, or its own work if the callee is NONE. */
struct site {
    int function, inlined, callee;
};

struct sample {
    int depth, thread;
    unsigned ticks;
    int sites[MAX_DEPTH]; /* Root first. */
};

struct program {
    struct function *functions;
    struct site *sites;
    int function_count, site_count;
    int layer_start[LAYERS + 2]; /* The extra layer is only ever inlined. */
    uint64_t random;
};

struct program program_build(long samples, uint64_t seed);
void program_free(struct program *program);
void program_sample(struct program *program, struct sample *sample);
uint64_t site_address(int site);

/* Zeroed memory, or the end of the process. */
void *allocate(int count, size_t size);

#endif
