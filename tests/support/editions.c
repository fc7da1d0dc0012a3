#include "tests/support/editions.h"

#include <unistd.h>

#include "core/base/scan.h"

/* Of silence, so that all that was sent has been read. */
enum { ASKS_PER_PART = 8 };

struct sender {
    const struct text *parts;
    size_t count, sent;
    unsigned asks;
    int descriptor;
    struct profile **editions;
};

static void send_next(struct sender *sender)
{
    sender->asks = 0;
    if (sender->sent == sender->count) {
        close(sender->descriptor);
    } else {
        const struct text part = sender->parts[sender->sent];
        cr_assert_eq(write(sender->descriptor, part.start, part.length), (ssize_t)part.length);
    }
    sender->sent++;
}

static enum watching ask(void *context)
{
    struct sender *sender = context;
    return sender->sent <= sender->count && ++sender->asks > ASKS_PER_PART ? WATCH_EDITION : WATCH_ON;
}

static void take(void *context, struct profile *edition)
{
    struct sender *sender = context;
    cr_assert(edition);
    sender->editions[sender->sent - 1] = edition;
    send_next(sender);
}

void load_editions(const struct text *parts, size_t count, struct profile **editions)
{
    int ends[2];
    cr_assert(pipe(ends) == 0);
    struct sender sender = {parts, count, .descriptor = ends[1], .editions = editions};
    const struct watcher watcher = {ask, take, &sender};
    struct error error = {0};
    send_next(&sender);
    editions[count] =
        load_open_file(ends[0], NULL, "pipe", &(struct load_options){.watcher = &watcher}, &error);
    cr_assert(editions[count], "%s", error.message);
    close(ends[0]);
}

const char *script_sample(const char *thread, double seconds, const char *frames)
{
    const char *text = format_string("%s 7/%d %.6f: 1000000 cpu-clock:\n", thread, thread[0], 100 + seconds);
    for (struct text rest = text_of(frames); rest.length;) {
        const struct text name = scan_word(&rest);
        text = format_string("%s\t%x %.*s+0x1 (/bin/app)\n", text, 0x400000 + name.start[0] * 256,
                             TEXT_ARGS(name));
    }
    return format_string("%s\n", text);
}
