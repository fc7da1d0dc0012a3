/* Finds text in names. It is a literal substring, since names are full of *([. but text that no name holds is
 * tried as a pattern. It ignores case until it holds a capital. A function is matched by its whole name with
 * its index, however it is shown. After "module:", "file:" or "package:" the text is looked for in that
 * instead, and after "module=" and the like it is the whole name of a group. */
#ifndef NCPROF_CORE_PRESENT_SEARCH_H
#define NCPROF_CORE_PRESENT_SEARCH_H

#include "core/query/view.h"
#include "core/text/finder.h"

enum search_mode {
    SEARCH_EITHER,
    SEARCH_LITERAL, /* as for text from the profile, which must never be run as a pattern */
    SEARCH_PATTERN,
};

/* How well a function matches. Higher is better. */
enum match_grade {
    MATCH_HIDDEN, /* only among arguments or parameters */
    MATCH_PART,
    MATCH_OWN_NAME,
    MATCH_WHOLE_NAME,
};

/* A zeroed search has no text, and matches nothing. */
struct search {
    struct buffer text;
    enum search_mode mode;
    struct finder finder; /* has a pattern if the text was taken as one */
    bool is_by_field;     /* it looks at modules, files or packages, and not at names */
    bool *functions;      /* whether each matches and is listed; NULL without text */
    uint32_t count;
    uint8_t *grades; /* of those that match, but MATCH_PART where it could be MATCH_HIDDEN */
    enum match_grade best;
};

/* If cancelled, it returns false and leaves the search as it was. */
bool search_set(struct search *search, const struct view *view, struct text text, enum search_mode mode);
void search_free(struct search *search);

static inline bool search_matches(const struct search *search, uint32_t function)
{
    return search->functions && function != NO_ID && search->functions[function];
}

/* Of a function that matches. */
enum match_grade search_grade(const struct search *search, const struct view *view, uint32_t function);

/* For each function, whether none matches better. The caller frees it. */
bool *search_best(const struct search *search, const struct view *view);

/* Adds how many functions match, and their combined share. If cancelled, it returns false and adds nothing.
 */
bool search_describe(const struct search *search, const struct view *view, struct buffer *to);

#endif
