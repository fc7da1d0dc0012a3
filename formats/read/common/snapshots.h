/* Counts the stacks of a dump of threads, where each weighs 1. */
#ifndef NCPROF_FORMATS_READ_COMMON_SNAPSHOTS_H
#define NCPROF_FORMATS_READ_COMMON_SNAPSHOTS_H

#include "formats/read/common/reader.h"

/* A stack without its start. Such stacks are the profile if there are no others, as in an excerpt. */
struct stray_stack {
    uint32_t sample;
    uint64_t line_number;
};

struct snapshots {
    struct reader *reader;
    uint32_t metric;
    double count;
    ARRAY(struct stray_stack) strays;
};

/* The metric of a dump of a process's threads. */
struct metric_spec snapshots_of_threads(void);

struct snapshots snapshots_begin(struct reader *reader, struct metric_spec metric);

/* Each takes the frames that were pushed, leaf first. */
void snapshots_add(struct snapshots *snapshots, uint32_t labels);
void snapshots_add_stray(struct snapshots *snapshots, uint64_t line_number);

/* Whether the frame last pushed is of a function with one of these names. */
bool snapshots_ends_in(const struct reader *reader, const char *const *names, size_t count);

/* Releases what it holds. Fails the read if there was no stack. */
bool snapshots_finish(struct snapshots *snapshots);

#endif
