#include "formats/read/common/snapshots.h"

#include "core/model/measures.h"

struct metric_spec snapshots_of_threads(void)
{
    return (struct metric_spec){text_of("samples"), UNIT_PLAIN, METRIC_WALL,
                                "Each thread counts once in each dump, whether it runs or waits.",
                                MEASURES_THREADS};
}

struct snapshots snapshots_begin(struct reader *reader, struct metric_spec metric)
{
    return (struct snapshots){.reader = reader, .metric = builder_metric(reader->builder, metric)};
}

static void count(struct snapshots *snapshots, uint32_t sample)
{
    builder_add_value(snapshots->reader->builder, sample, snapshots->metric, 1);
    snapshots->count++;
}

void snapshots_add(struct snapshots *snapshots, uint32_t labels)
{
    count(snapshots, reader_sample(snapshots->reader, LEAF_FIRST, labels));
}

void snapshots_add_stray(struct snapshots *snapshots, uint64_t line_number)
{
    const struct stray_stack stray = {reader_sample(snapshots->reader, LEAF_FIRST, NO_LABELS), line_number};
    array_push(&snapshots->strays, stray);
}

bool snapshots_ends_in(const struct reader *reader, const char *const *names, size_t count)
{
    const struct profile *profile = builder_profile(reader->builder);
    const uint32_t function = profile->frames.items[array_last(&reader->stack)].function;
    for (size_t i = 0; i < count; i++)
        if (strcmp(profile_function(profile, function)->name, names[i]) == 0)
            return true;
    return false;
}

bool snapshots_finish(struct snapshots *snapshots)
{
    const bool is_excerpt = snapshots->count == 0;
    for (uint32_t i = 0; i < snapshots->strays.count; i++) {
        if (is_excerpt)
            count(snapshots, snapshots->strays.items[i].sample);
        else
            reader_skip_line_at(snapshots->reader, snapshots->strays.items[i].line_number);
    }
    free(snapshots->strays.items);
    builder_metric_samples(snapshots->reader->builder, snapshots->metric, snapshots->count);
    return builder_profile(snapshots->reader->builder)->stacks.count > 0 ||
           reader_fail(snapshots->reader, "no stack with a frame found");
}
