/* Writes perf.data in the layout of a pipe. The kernel has an id for each counter, more than a record can
 * list, so here all those of a kind share one. */
#ifndef NCPROF_FORMATS_RECORD_LINUX_RECORDS_H
#define NCPROF_FORMATS_RECORD_LINUX_RECORDS_H

#include "core/base/id_map.h"
#include "formats/record/linux/rings.h"
#include "formats/symbols/build_id.h"

/* The file's header, its events, and the machine. */
void write_heading(struct buffer *to, const struct plan *plan);

/* What was there before the recording began. */
struct mapped_area {
    uint64_t start, end, offset;
    uint64_t major, minor, inode;
    struct build_id build_id; /* if it is known, it stands in for those three */
    struct text path;
    bool is_data;
};

void write_thread(struct buffer *to, uint32_t pid, uint32_t tid, struct text name);
void write_user_area(struct buffer *to, uint32_t pid, const struct mapped_area *area);
void write_kernel_area(struct buffer *to, const struct mapped_area *area);

/* Tells the time, so that a stretch without samples is still a part of the run. */
void write_heartbeat(struct buffer *to);

/* Gives the result of counters_read. */
void write_count(struct buffer *to, uint64_t count);

/* Says that every buffer has been emptied. */
void write_end_of_round(struct buffer *to);

/* Says that the switches are no longer sampled. */
void write_end_of_switches(struct buffer *to);

struct harvest {
    const struct plan *plan;
    struct id_map *threads; /* gets those that have inherited the counters; may be NULL */
    uint64_t switches;      /* that were sampled */
};

/* Empties the ring. */
void write_ring(struct buffer *to, const struct ring *ring, struct harvest *harvest);

#endif
