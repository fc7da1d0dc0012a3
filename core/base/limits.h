/* How much ncprof accepts. Each limit is far above real use, and is listed in docs/limits.md. */
#ifndef NCPROF_CORE_BASE_LIMITS_H
#define NCPROF_CORE_BASE_LIMITS_H

enum {
    LIMIT_RECORD_BYTES = 16 << 20,  /* one line of text, or one binary record */
    LIMIT_SOURCE_BYTES = 16 << 20,  /* a source file */
    LIMIT_FUNCTION_BYTES = 4 << 20, /* the code of one function, to be shown as assembly */
    LIMIT_STACK_DEPTH = 100000,     /* frames in a stack, and levels of any nesting */
    LIMIT_METRICS = 256,
    LIMIT_FUNCTIONS = 250000000,
    LIMIT_LABELS = 1024,             /* on one sample */
    LIMIT_INDEX = 1000000000,        /* a function's [index] */
    LIMIT_LIVE_TIMES = 1 << 21,      /* that are kept exactly, for each event of a recording that goes on */
    LIMIT_LIVE_BYTES = 1 << 30,      /* of memory, for a recording that ncprof makes */
    LIMIT_BACKLOG_BYTES = 256 << 20, /* of samples that have come down a pipe, and wait to be read */
    LIMIT_NOTES = 50,                /* kept for one profile */
    LIMIT_INFLATED_MEMORIES = 4,     /* decompressed size, in multiples of memory_available() */
    LIMIT_INFLATED_RATIO = 400,      /* of decompressed to compressed size, once past the next: */
    LIMIT_ANY_RATIO_BYTES = 256 << 20,
    LIMIT_MEMORY_DIVISOR = 2, /* a load may take memory_available() divided by this */
};

#endif
