#include "core/present/stack_line.h"

#include "core/text/escape.h"
#include "core/text/shorten.h"

enum { NAME_COLUMNS = 32, MOST_SHOWN = 32 };

static uint32_t place_of_subject(const struct view *view, const id_list *functions)
{
    for (uint32_t at = functions->count; at-- > 0;)
        if (view_is_mine(view, functions->items[at]) &&
            !(profile_function(view->profile, functions->items[at])->flags & FUNCTION_UNNAMED))
            return at;
    return functions->count - 1;
}

uint32_t stack_line_subject(const struct view *view, const id_list *functions)
{
    return functions->count ? functions->items[place_of_subject(view, functions)] : NO_ID;
}

static void want(id_list *places, uint32_t at)
{
    for (uint32_t i = 0; i < places->count; i++)
        if (places->items[i] == at)
            return;
    if (places->count < MOST_SHOWN)
        array_push(places, at);
}

/* Those that tell most come first. */
static id_list places_by_worth(const struct view *view, const id_list *functions)
{
    const uint32_t subject = place_of_subject(view, functions), last = functions->count - 1;
    id_list places = {0};
    want(&places, subject);
    want(&places, MIN_OF(subject + 1, last));
    for (uint32_t at = subject, callers = 0; at-- > 0;) {
        if (view_is_mine(view, functions->items[at]))
            want(&places, at);
        if (++callers == 1)
            want(&places, last);
    }
    for (uint32_t at = last + 1; at-- > 0 && places.count < MOST_SHOWN;)
        want(&places, at);
    return places;
}

static void add_places(struct buffer *to, const struct view *view, const id_list *functions,
                       const id_list *places, bool ascii)
{
    const char *arrow = ascii ? " > " : " → ";
    for (uint32_t from = 0; from < functions->count;) {
        uint32_t at = functions->count;
        for (uint32_t i = 0; i < places->count; i++)
            at = places->items[i] >= from ? MIN_OF(at, places->items[i]) : at;
        buffer_add_string(to, from > 0 ? arrow : "");
        if (at > from)
            buffer_printf(to, "%s%s", ellipsis(ascii), at < functions->count ? arrow : "");
        if (at < functions->count)
            shorten_to_mention(to, profile_function(view->profile, functions->items[at])->name, NAME_COLUMNS,
                               ascii);
        from = at + 1;
    }
}

void add_stack_line(struct buffer *to, const struct view *view, const id_list *functions, size_t columns,
                    bool ascii)
{
    if (functions->count == 0)
        return;
    id_list places = places_by_worth(view, functions);
    struct buffer line = {0}, longer = {0};
    for (id_list shown = {places.items, 1}; shown.count <= places.count; shown.count++) {
        buffer_cut(&longer, 0);
        add_places(&longer, view, functions, &shown, ascii);
        if (shown.count > 1 && text_columns(buffer_text(&longer)) > columns)
            break;
        buffer_set(&line, buffer_text(&longer));
    }
    shorten_end(to, buffer_text(&line), columns, ascii);
    buffer_free(&line);
    buffer_free(&longer);
    free(places.items);
}
