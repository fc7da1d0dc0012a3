/* Each writer draws samples from the program, and prints them to standard output. */
#ifndef NCPROF_BENCH_WRITERS_H
#define NCPROF_BENCH_WRITERS_H

#include "tests/bench/inputs/service/program.h"

/* Uncompressed. The thread is a label. */
void write_pprof(struct program *program, long samples);
/* One line for each sample, unmerged. The thread is the root frame. */
void write_folded(struct program *program, long samples);
/* One event for each sample. The thread is the command. */
void write_perf_script(struct program *program, long samples);
/* The flat profile and the call graph, with no threads or inlined functions. */
void write_gprof(struct program *program, long samples);

#endif
