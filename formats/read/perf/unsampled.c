#include "formats/read/perf/unsampled.h"

static const double LEAST_SHARE = 0.05;

/* A gap that has grown by less than this share is not kept apart, so a long run keeps few. */
static const double LEAST_GROWTH = 0.001;

void unsampled_read(struct unsampled *unsampled, double time, double counted, double sampled)
{
    const struct sampling_gap gap = {time, counted - sampled};
    unsampled->counted = counted;
    struct sampling_gap first_as_large = gap;
    while (unsampled->gaps.count && array_last(&unsampled->gaps).size * (1 + LEAST_GROWTH) >= gap.size)
        first_as_large = unsampled->gaps.items[--unsampled->gaps.count];
    if (gap.size > 0)
        array_push(&unsampled->gaps, (struct sampling_gap){first_as_large.time, gap.size});
}

double unsampled_share(const struct unsampled *unsampled)
{
    const double share = unsampled->gaps.count ? array_last(&unsampled->gaps).size / unsampled->counted : 0;
    return share >= LEAST_SHARE ? share : 0;
}

void unsampled_fill(const struct unsampled *unsampled, struct builder *builder, struct series *series)
{
    uint32_t frame = builder_frame(builder, (struct frame_spec){{text_of(NOT_SAMPLED)}});
    const uint32_t sample = builder_sample(builder, &(id_list){&frame, 1}, ROOT_FIRST, NO_LABELS);
    const struct sampling_gap *gaps = unsampled->gaps.items;
    for (uint32_t i = 0; i < unsampled->gaps.count; i++)
        series_add(series, sample, gaps[i].size - (i ? gaps[i - 1].size : 0), gaps[i].time);
    series->sum.samples = 0;
}
