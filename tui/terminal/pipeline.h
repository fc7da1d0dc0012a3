/* The browser takes C-c as a key, so the terminal does not pass it on to the rest of the pipeline. But perf
 * keeps its latest samples until it gets one. */
#ifndef NCPROF_TUI_TERMINAL_PIPELINE_H
#define NCPROF_TUI_TERMINAL_PIPELINE_H

#include <stdbool.h>

/* Interrupts the first program of the pipeline that ends in standard input, so that the others finish by
 * themselves. Only the job's own processes count, and never the shell that waits for it. Returns whether
 * there was one. It finds none on a system without /proc. */
bool pipeline_interrupt(void);

#endif
