/* What a gmon.out holds: a histogram of the addresses that were sampled, and counts of calls from one
 * address to another. Its pointer size and byte order are the executable's. */
#ifndef NCPROF_FORMATS_READ_GPROF_GMON_FILE_H
#define NCPROF_FORMATS_READ_GPROF_GMON_FILE_H

#include "formats/read/common/reader.h"

/* gprof places bins on multiples of this many bytes. */
enum { BIN_UNIT = 2 };

/* A bin that has samples. Its ends are rounded, so it can be narrower or wider than the average. */
struct bin {
    uint64_t start, end;
    double cost_per_byte;
};

struct call_site {
    uint64_t callee; /* where the callee calls the profiler, a little past its start */
    uint64_t caller;
    uint32_t count;
};

/* All but the pointer size and the byte order start zeroed. */
struct gmon_file {
    unsigned pointer_size;
    bool is_big_endian;

    bool has_histogram;
    uint64_t low, high; /* around all histograms */
    char unit[16];      /* of the bins' costs, which are in nanoseconds if it is "seconds" */
    double samples;
    ARRAY(struct bin) bins;        /* sorted by start */
    ARRAY(struct call_site) sites; /* sorted by callee */
};

/* Whether the bytes start as a gmon.out does, and if so in which byte order. */
bool gmon_file_has_header(struct text head, bool *is_big_endian);

/* Call gmon_file_free whether it fails or not. */
bool gmon_file_read(struct gmon_file *file, struct reader *reader);
void gmon_file_free(struct gmon_file *file);

#endif
