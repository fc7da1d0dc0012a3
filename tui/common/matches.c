#include "tui/common/matches.h"

static void release(void *search)
{
    search_free(search);
    free(search);
}

struct counted *matches_new(const struct view *view, struct text text, enum search_mode mode)
{
    if (text.length == 0)
        return NULL;
    struct search *search = alloc_zeroed(1, sizeof *search);
    search->mode = mode;
    if (view)
        search_set(search, view, text, mode);
    else
        buffer_set(&search->text, text);
    return counted_new(search, release);
}

const struct search *matches_search(const struct counted *matches)
{
    static const struct search nothing = {0};
    return matches ? counted_thing(matches) : &nothing;
}

void matches_renew(struct counted **matches, const struct view *view)
{
    const struct search *search = matches_search(*matches);
    counted_replace(matches, matches_new(view, buffer_text(&search->text), search->mode));
}
