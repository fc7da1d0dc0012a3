/* Tells the user what a recording lacks, and how to get it. */
#include "formats/read/perf/data.h"

#include <inttypes.h>

#include "core/model/measures.h"
#include "formats/symbols/binary.h"

static void note_losses(const struct recording *recording, struct builder *builder)
{
    /* Newer versions of perf report one loss in both ways. */
    const uint64_t lost = MAX_OF(recording->lost_records, recording->lost_samples);
    const bool is_own = perf_events_are_own(&recording->events);
    if (lost)
        builder_note(builder,
                     "%s lost %" PRIu64 " records and kept %" PRIu64
                     " samples, so the figures are too low. Record with a lower %s.",
                     is_own ? "The kernel" : "perf", lost, recording->samples,
                     is_own ? "--frequency" : "-F or a larger -m");
    if (recording->lost_switches && !recording->events.gave_up_switches)
        builder_note(builder,
                     "The kernel lost %" PRIu64
                     " records of context switches, so some waits are missing or too long.",
                     recording->lost_switches);
    if (recording->throttles)
        builder_note(builder,
                     "The kernel paused the sampling at times, since it cost too much, so the "
                     "figures may be too low. Record with a lower %s.",
                     is_own ? "--frequency" : "-F");
    if (recording->unusable_samples)
        builder_note(builder,
                     "Samples of an unknown event, or with an impossible period, were left out: %" PRIu64 ".",
                     recording->unusable_samples);
}

static const struct short_stacks *tally_of(const struct recording *recording)
{
    return recording->short_stacks.samples ? &recording->short_stacks : &recording->short_at_switches;
}

static void note_short(const struct recording *recording, struct builder *builder, uint64_t count,
                       const char *cause, const char *cure)
{
    builder_note_short_stacks(
        builder, (struct lost_callers){(double)count / (double)tally_of(recording)->samples, cause, cure});
}

static void note_outrun(const struct recording *recording, struct builder *builder)
{
    enum { LARGEST_COPY = 65528 };
    const struct short_stacks *tally = tally_of(recording);
    /* The kernel takes the rest of the sample out of the largest size. */
    const bool can_grow = tally->copy_bytes < LARGEST_COPY * 3 / 4;
    struct buffer cause = {0};
    buffer_printf(&cause, "are deeper than the %zu bytes that were copied", tally->copy_bytes);
    struct buffer cure = {0};
    if (perf_events_are_own(&recording->events))
        buffer_add_string(&cure, can_grow ? "More can be, with more memory to lock: see ulimit -l." : "");
    else if (can_grow)
        buffer_printf(&cure, "Record with --call-graph dwarf,%zu.",
                      MIN_OF(tally->copy_bytes * 4, LARGEST_COPY));
    else
        buffer_add_string(&cure,
                          "No more can be copied: build with -fno-omit-frame-pointer, and record with -g.");
    note_short(recording, builder, tally->outrun, buffer_string(&cause), buffer_string(&cure));
    buffer_free(&cause);
    buffer_free(&cure);
}

static void note_stacks(const struct recording *recording, struct builder *builder)
{
    const struct short_stacks *tally = tally_of(recording);
    note_outrun(recording, builder);
    note_short(recording, builder, tally->without_binary, "end in code whose unwind tables are not at hand",
               binary_is_supported()
                   ? "Open the recording where it was made, or bring its files with perf archive."
                   : "This ncprof was built without elfutils: use perf script -F +pid | ncprof.");
    note_short(recording, builder, tally->lost, "could not be followed to their root", "");
    /* Processors keep 8, 16 or 32 calls, and a recording need not say which. */
    const bool may_be_full = tally->most_calls == 8 || tally->most_calls == 16 || tally->most_calls == 32;
    note_short(recording, builder, may_be_full ? tally->with_most_calls : 0,
               "seem to fill the processor's record of calls", "Record with --call-graph dwarf.");
    note_short(recording, builder, tally->broken, "lead through code without frame pointers to " BROKEN_STACK,
               "Record with --call-graph dwarf, or build with -fno-omit-frame-pointer.");
}

static void note_fields(const struct recording *recording, struct builder *builder)
{
    bool has_chains = false, has_branches = false;
    for (uint32_t i = 0; i < recording->attributes.list.count; i++) {
        const struct attribute *attribute = &recording->attributes.list.items[i];
        has_chains |= attribute->sample_type & (SAMPLE_CALLCHAIN | SAMPLE_STACK_USER) ||
                      attribute->branches_are_calls || attribute_is_off_cpu(attribute);
        has_branches |= attribute->sample_type & SAMPLE_BRANCH_STACK && !attribute->branches_are_calls;
    }
    if (!has_chains)
        builder_note(builder, "The recording has no stacks, so there are no callers. Record with -g.");
    if (has_branches)
        builder_note_as(builder, NOTE_ASIDE, "The recording's branch records are not shown.");
}

/* A wait is seen as it begins. */
static void note_sleepers(const struct recording *recording, struct builder *builder)
{
    if (profile_find_metric(builder_profile(builder), text_of(METRIC_NAME_OFF_CPU)) == NO_ID)
        return;
    uint32_t count = 0;
    for (size_t i = 0; i < recording->tasks.by_tid.size; i++) {
        const struct id_slot thread = recording->tasks.by_tid.slots[i];
        count += thread.id < recording->first_threads &&
                 recording->tasks.threads.items[thread.id].labels == NO_ID &&
                 id_map_get(&recording->events.waits.by_tid, thread.key) == NO_ID;
    }
    if (count)
        builder_note_as(
            builder, NOTE_ASIDE,
            "%" PRIu32 " of the %" PRIu32 " threads that were there at the start gave no sample. "
            "A wait that began before the recording is not seen: gdb -p PID shows where those are.",
            count, recording->first_threads);
}

void recording_note_gaps(const struct recording *recording, struct builder *builder)
{
    note_losses(recording, builder);
    note_stacks(recording, builder);
    note_fields(recording, builder);
    note_sleepers(recording, builder);
}
