#include "core/model/threads.h"

#include "core/base/scan.h"

enum { THREAD_LABELS = 5 };

struct thread_labels {
    struct label_spec items[THREAD_LABELS];
};

/* The labels may point into `room`. */
static struct thread_labels labels_of(struct thread_spec thread, struct buffer *room)
{
    struct text called = thread.name.length ? thread.name : thread.id;
    if (thread.name.length && thread.id.length) {
        buffer_printf(room, "%.*s [%.*s]", TEXT_ARGS(thread.name), TEXT_ARGS(thread.id));
        called = buffer_text(room);
    }
    return (struct thread_labels){{
        {text_of(LABEL_COMMAND), thread.command},
        {text_of(LABEL_PROCESS), thread.process},
        {text_of(LABEL_STATE), thread.state},
        {text_of(LABEL_THREAD), called},
        {text_of(LABEL_QUEUE), thread.queue},
    }};
}

uint32_t builder_thread(struct builder *builder, struct thread_spec thread)
{
    struct buffer room = {0};
    const struct thread_labels labels = labels_of(thread, &room);
    const uint32_t set = builder_labels(builder, labels.items, THREAD_LABELS);
    buffer_free(&room);
    return set;
}

void builder_define_thread(struct builder *builder, uint32_t set, struct thread_spec thread)
{
    struct buffer room = {0};
    const struct thread_labels labels = labels_of(thread, &room);
    builder_define_labels(builder, set, labels.items, THREAD_LABELS);
    buffer_free(&room);
}

static struct text without_id(struct text called)
{
    struct text id;
    if (text_ends(called, "]"))
        scan_after_last(&called, " [", &id);
    return called;
}

bool thread_is_named(struct label label, struct text name)
{
    return strcmp(label.key, LABEL_THREAD) == 0 && text_same(without_id(text_of(label.value)), name);
}

bool thread_add_pool(struct buffer *to, struct label label)
{
    if (strcmp(label.key, LABEL_THREAD) != 0 && strcmp(label.key, LABEL_COMMAND) != 0)
        return false;
    const struct text whole = text_of(label.value);
    struct text name = without_id(whole);
    while (name.length && is_digit(name.start[name.length - 1]))
        name.length--;
    if (name.length == 0 || name.length == whole.length || text_starts(name, "0x"))
        return false;
    buffer_add(to, name);
    buffer_add_string(to, "*");
    return true;
}
