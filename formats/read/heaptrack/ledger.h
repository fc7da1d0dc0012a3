/* Replays allocations and frees, to find what each stack held at the moment when the whole was highest. */
#ifndef NCPROF_FORMATS_READ_HEAPTRACK_LEDGER_H
#define NCPROF_FORMATS_READ_HEAPTRACK_LEDGER_H

#include "core/base/random.h"
#include "formats/read/common/series.h"

/* Allocations of one size from one stack. */
struct allocation_kind {
    uint64_t size;
    uint64_t live, at_peak; /* how many; the latter as of peak number `peak` */
    uint64_t peak;
    uint64_t recent; /* allocated, and not yet in the series */
    double time;     /* of one of those, picked at random */
    uint32_t sample;
};

/* A zeroed one is empty. */
struct ledger {
    ARRAY(struct allocation_kind) kinds;
    uint64_t bytes, most_bytes;
    uint64_t peaks;  /* how often that has risen */
    id_list touched; /* the kinds that have recent allocations */
    struct series objects, space;
    double now, booked_until;
    uint64_t random;
};

/* A kind's count at the last peak is saved only when it next changes, so a peak costs nothing. */
static inline struct allocation_kind *ledger_touch(struct ledger *ledger, uint32_t number)
{
    struct allocation_kind *kind = &ledger->kinds.items[number];
    if (kind->peak != ledger->peaks) {
        kind->peak = ledger->peaks;
        kind->at_peak = kind->live;
    }
    return kind;
}

static inline void ledger_allocate(struct ledger *ledger, uint32_t number)
{
    struct allocation_kind *kind = ledger_touch(ledger, number);
    kind->live++;
    if (kind->recent++ == 0)
        array_push(&ledger->touched, number);
    if (random_share(&ledger->random) * (double)kind->recent < 1)
        kind->time = ledger->now;
    ledger->bytes += kind->size;
    ledger->peaks += ledger->bytes > ledger->most_bytes;
    ledger->most_bytes = MAX_OF(ledger->most_bytes, ledger->bytes);
}

static inline void ledger_release(struct ledger *ledger, uint32_t number)
{
    struct allocation_kind *kind = ledger_touch(ledger, number);
    if (kind->live == 0)
        return;
    kind->live--;
    ledger->bytes -= kind->size;
}

/* Says that the run has gone on for so many nanoseconds. */
void ledger_mark_time(struct ledger *ledger, double time);

/* Adds the metrics, and frees the rest. */
void ledger_finish(struct ledger *ledger, struct builder *builder);

#endif
