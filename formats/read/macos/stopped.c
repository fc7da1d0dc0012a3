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
    const struct label_spec state = {text_of(LABEL_STATE), text_of(stopped->has_marks ? "not running" : "")};
    for (uint32_t i = 0; i < stopped->threads.count; i++)
        builder_define_labels_as(builder, stopped->threads.items[i].reserved,
                                 stopped->threads.items[i].labels, state);
    free(stopped->threads.items);
}
