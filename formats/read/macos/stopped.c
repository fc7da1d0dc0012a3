#include "formats/read/macos/stopped.h"

#include "core/model/threads.h"

void stopped_begin_thread(struct stopped *stopped, struct builder *builder, uint32_t labels)
{
    const uint32_t reserved = builder_reserve_labels(builder);
    array_push(&stopped->threads, (struct stopped_thread){labels, reserved});
    stopped->in_thread = true;
}

void stopped_end_thread(struct stopped *stopped)
{
    stopped->in_thread = false;
}

uint32_t stopped_labels(struct stopped *stopped, struct text row)
{
    const struct text after_address = text_from(row, text_find_last(row, " [0"));
    const bool runs = text_holds(after_address, "(running") || text_holds(after_address, "(runnable");
    stopped->has_marks |= runs;
    return runs || !stopped->in_thread ? NO_LABELS : array_last(&stopped->threads).reserved;
}

void stopped_finish(struct stopped *stopped, struct builder *builder)
{
    const struct profile *profile = builder_profile(builder);
    ARRAY(struct label_spec) specs = {0};
    for (uint32_t i = 0; i < stopped->threads.count; i++) {
        const struct range labels = profile->label_sets.items[stopped->threads.items[i].labels];
        specs.count = 0;
        for (uint32_t at = labels.begin; at < labels.end; at++)
            array_push(&specs, (struct label_spec){text_of(profile->labels.items[at].key),
                                                   text_of(profile->labels.items[at].value)});
        if (stopped->has_marks)
            array_push(&specs, (struct label_spec){text_of(LABEL_STATE), text_of("not running")});
        builder_define_labels(builder, stopped->threads.items[i].reserved, specs.items, specs.count);
    }
    free(specs.items);
    free(stopped->threads.items);
}
