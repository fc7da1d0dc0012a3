/* Counts the stacks of a dump of threads, where each weighs 1. */
#ifndef NCPROF_FORMATS_READ_COMMON_SNAPSHOTS_H
#define NCPROF_FORMATS_READ_COMMON_SNAPSHOTS_H

#include "core/base/id_map.h"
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
    struct track track;
    uint32_t dump;          /* the one being read, from 0 */
    uint32_t first_of_dump; /* among the track's events */
    struct id_map met;      /* from a thread's id to the last dump that had it */
};

/* The metric of a dump of a process's threads. */
struct metric_spec snapshots_of_threads(void);

struct snapshots snapshots_begin(struct reader *reader, struct metric_spec metric);

/* Begins the next dump, unless this one has no stack yet. It takes over so many of the last stacks. */
void snapshots_next_dump(struct snapshots *snapshots, uint32_t taken);

/* The same if this dump has had that thread, whose stack comes next. */
void snapshots_meet(struct snapshots *snapshots, uint64_t thread, uint32_t taken);

/* Each takes the frames that were pushed, leaf first. */
void snapshots_add(struct snapshots *snapshots, uint32_t labels);
void snapshots_add_stray(struct snapshots *snapshots, uint64_t line_number);

/* Whether the frame last pushed is of a function with one of these names. */
bool snapshots_ends_in(const struct reader *reader, const char *const *names, size_t count);

/* Releases what it holds. Fails the read if there was no stack. */
bool snapshots_finish(struct snapshots *snapshots);

#endif
