#include "formats/read/heaptrack/ledger.h"

#include "core/base/limits.h"
#include "formats/read/common/metrics.h"

static void book_recent(struct ledger *ledger)
{
    for (uint32_t i = 0; i < ledger->touched.count; i++) {
        struct allocation_kind *kind = &ledger->kinds.items[ledger->touched.items[i]];
        series_add(&ledger->objects, kind->sample, (double)kind->recent, kind->time);
        series_add(&ledger->space, kind->sample, (double)kind->recent * (double)kind->size, kind->time);
        kind->recent = 0;
    }
    ledger->touched.count = 0;
    ledger->booked_until = ledger->now;
    series_thin(&ledger->objects, LIMIT_LIVE_TIMES);
    series_thin(&ledger->space, LIMIT_LIVE_TIMES);
}

/* Past so many times, a kind gets one for each stretch of the run so far, so a long run keeps few more than a
 * short one. */
void ledger_mark_time(struct ledger *ledger, double time)
{
    enum { MOST_EXACT_TIMES = 250000, STRETCHES = 16 };
    ledger->now = fmax(ledger->now, time);
    const bool is_rough = ledger->objects.sum.samples >= MOST_EXACT_TIMES;
    ledger->objects.track.is_rough = ledger->space.track.is_rough = is_rough;
    if (!is_rough || ledger->now - ledger->booked_until > ledger->now / STRETCHES)
        book_recent(ledger);
}

static void add_timed(struct builder *builder, const char *name, enum unit unit, struct series *series)
{
    builder_metric_samples(
        builder, series_add_metric(builder, metric_named(text_of(name), unit), &(struct term){series, 1}, 1),
        UNKNOWN);
    series_free(series);
}

void ledger_finish(struct ledger *ledger, struct builder *builder)
{
    const struct metric_spec leaked = {text_of("leaked_space"), UNIT_BYTES, METRIC_MEMORY,
                                       "Bytes that had not been freed when the recording ended."};
    const uint32_t peak_metric = builder_metric(builder, metric_at_peak());
    book_recent(ledger);
    add_timed(builder, "alloc_objects", UNIT_PLAIN, &ledger->objects);
    add_timed(builder, "alloc_space", UNIT_BYTES, &ledger->space);
    const uint32_t leak_metric = builder_metric(builder, leaked);
    for (uint32_t i = 0; i < ledger->kinds.count; i++) {
        const struct allocation_kind *kind = ledger_touch(ledger, i);
        builder_add_value(builder, kind->sample, peak_metric, (double)kind->at_peak * (double)kind->size);
        builder_add_value(builder, kind->sample, leak_metric, (double)kind->live * (double)kind->size);
    }
    builder_duration(builder, ledger->now);
    free(ledger->kinds.items);
    free(ledger->touched.items);
}
