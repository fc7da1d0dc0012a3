/* Finds text in names. It is a literal substring, since names are full of *([. and it ignores case until
 * it holds a capital. A function is matched by its whole name with its index, however it is shown.
 * After "module:", "file:" or "package:" the text is looked for in that instead, and after "module=" and the
 * like it is the whole name of a group. */
#ifndef NCPROF_CORE_PRESENT_SEARCH_H
#define NCPROF_CORE_PRESENT_SEARCH_H

#include "core/query/view.h"

/* A zeroed search has no text, and matches nothing. */
struct search {
    struct buffer text;
    bool ignores_case;
    bool is_by_field; /* it looks at modules, files or packages, and not at names */
    bool *functions;  /* whether each matches and is listed; NULL without text */
    uint32_t count;
};

/* If cancelled, it returns false and leaves the search as it was. */
bool search_set(struct search *search, const struct view *view, struct text text);
void search_free(struct search *search);

/* Where the text next occurs, or TEXT_NOT_FOUND. */
size_t search_in(const struct search *search, struct text text);

static inline bool search_matches(const struct search *search, uint32_t function)
{
    return search->functions && function != NO_ID && search->functions[function];
}

/* Adds how many functions match, and their combined share. If cancelled, it returns false and adds nothing.
 */
bool search_describe(const struct search *search, const struct view *view, struct buffer *to);

#endif
