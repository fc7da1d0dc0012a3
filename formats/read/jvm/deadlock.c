#include "formats/read/jvm/deadlock.h"

#include "core/base/scan.h"

enum { MOST_WAITS_NAMED = 6 };

/* "monitor 0x1 (object 0x2, a CLASS)," or "ownable synchronizer 0x2, (a CLASS),". The address that is wanted
 * is the one that the threads' own lines give. */
static void take_lock(struct deadlock *deadlock, struct text line)
{
    struct text address, class_name, before;
    buffer_set(&deadlock->lock, text_of("a lock"));
    if (!scan_until(&line, ")", &line) || !scan_after_last(&line, "a ", &class_name))
        return;
    if (!scan_after_last(&line, " 0x", &address) || !scan_until(&address, ",", &before))
        return;
    buffer_cut(&deadlock->lock, 0);
    buffer_printf(&deadlock->lock, "%.*s <0x%.*s>", TEXT_ARGS(class_name), TEXT_ARGS(before));
}

static void take_holder(struct deadlock *deadlock, struct text holder)
{
    if (deadlock->count++ >= MOST_WAITS_NAMED)
        return;
    buffer_printf(&deadlock->waits, "%s%s waits for %s, which %.*s holds", deadlock->waits.length ? "; " : "",
                  buffer_string(&deadlock->thread), buffer_string(&deadlock->lock), TEXT_ARGS(holder));
}

void deadlock_finish(struct deadlock *deadlock, struct builder *builder)
{
    if (deadlock->count > MOST_WAITS_NAMED)
        buffer_printf(&deadlock->waits, "; and so on for %u more", deadlock->count - MOST_WAITS_NAMED);
    if (deadlock->is_open)
        builder_note_as(builder, NOTE_FINDING, "The JVM found a deadlock%s%s.", deadlock->count ? ": " : "",
                        buffer_string(&deadlock->waits));
    buffer_free(&deadlock->waits);
    buffer_free(&deadlock->thread);
    buffer_free(&deadlock->lock);
    *deadlock = (struct deadlock){0};
}

bool deadlock_take_line(struct deadlock *deadlock, struct builder *builder, struct text line)
{
    struct text before;
    if (text_starts(line, "Found one Java-level deadlock")) {
        deadlock_finish(deadlock, builder);
        deadlock->is_open = true;
    } else if (!deadlock->is_open) {
        return false;
    } else if (text_starts(line, "\"") && text_ends(line, "\":")) {
        buffer_set(&deadlock->thread, text_head(line, line.length - 1));
    } else if (text_starts(line, "waiting ")) {
        take_lock(deadlock, line);
    } else if (scan_until(&line, "which is held by ", &before)) {
        take_holder(deadlock, line);
    } else if (line.length && !text_starts(line, "===")) {
        deadlock_finish(deadlock, builder);
    }
    return deadlock->is_open;
}
