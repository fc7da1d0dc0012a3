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

static void add_count_and_order(const struct snapshots *snapshots, struct builder *builder,
                                struct track *track)
{
    builder_use_track(builder, snapshots->metric,
                      (struct track_use){builder_track(builder, BY_DUMP, track), 1});
    builder_metric_samples(builder, snapshots->metric, snapshots->count);
}

static struct builder *make_edition(void *context)
{
    const struct snapshots *snapshots = context;
    struct builder *copy = builder_copy(snapshots->reader->builder);
    struct track track = track_copy(&snapshots->track);
    add_count_and_order(snapshots, copy, &track);
    return copy;
}

static void count(struct snapshots *snapshots, uint32_t sample)
{
    builder_add_value(snapshots->reader->builder, sample, snapshots->metric, 1);
    track_add(&snapshots->track, snapshots->dump, 1, sample);
    snapshots->count++;
    snapshots->reader->editor = (struct editor){make_edition, snapshots};
}

void snapshots_next_dump(struct snapshots *snapshots, uint32_t taken)
{
    struct track *track = &snapshots->track;
    const uint32_t count = track->events.count - snapshots->first_of_dump;
    if (count == 0)
        return;
    snapshots->dump++;
    snapshots->first_of_dump = track->events.count - MIN_OF(taken, count - 1);
    for (uint32_t i = snapshots->first_of_dump; i < track->events.count; i++)
        track->events.items[i].at = snapshots->dump;
}

void snapshots_meet(struct snapshots *snapshots, uint64_t thread, uint32_t taken)
{
    if (id_map_get(&snapshots->met, thread) == snapshots->dump)
        snapshots_next_dump(snapshots, taken);
    id_map_set(&snapshots->met, thread, snapshots->dump);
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
    id_map_free(&snapshots->met);
    add_count_and_order(snapshots, snapshots->reader->builder, &snapshots->track);
    return builder_profile(snapshots->reader->builder)->stacks.count > 0 ||
           reader_fail(snapshots->reader, "no stack with a frame found");
}
