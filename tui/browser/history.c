#include "tui/browser/history.h"

#include <assert.h>

#include "core/base/ids.h"

/* It is no `struct counted`, since those would release a long chain by recursion. */
struct history_entry {
    unsigned holders;
    struct bookmark bookmark;
    struct history_entry *next;
};

void bookmark_free(struct bookmark *bookmark)
{
    free(bookmark->tree.path.items);
}

static struct history_entry *hold(struct history_entry *entry)
{
    if (entry)
        entry->holders++;
    return entry;
}

static void drop(struct history_entry *entry)
{
    while (entry) {
        entry->holders--;
        if (entry->holders > 0)
            return;
        struct history_entry *next = entry->next;
        bookmark_free(&entry->bookmark);
        free(entry);
        entry = next;
    }
}

static void push(struct history_entry **top, struct bookmark bookmark)
{
    struct history_entry *entry = alloc(1, sizeof *entry);
    *entry = (struct history_entry){1, bookmark, *top};
    *top = entry;
}

static struct bookmark pop(struct history_entry **top)
{
    struct history_entry *entry = *top;
    assert(entry);
    struct bookmark bookmark = entry->bookmark;
    bookmark.tree.path = ids_copy(&entry->bookmark.tree.path);
    *top = hold(entry->next);
    drop(entry);
    return bookmark;
}

void history_add(struct history *history, struct bookmark bookmark)
{
    drop(history->ahead);
    history->ahead = NULL;
    push(&history->behind, bookmark);
}

bool history_can_step(const struct history *history, bool backward)
{
    return (backward ? history->behind : history->ahead) != NULL;
}

struct bookmark history_step(struct history *history, bool backward, struct bookmark here)
{
    push(backward ? &history->ahead : &history->behind, here);
    return pop(backward ? &history->behind : &history->ahead);
}

struct history history_copy(const struct history *history)
{
    return (struct history){hold(history->behind), hold(history->ahead)};
}

void history_free(struct history *history)
{
    drop(history->behind);
    drop(history->ahead);
}
