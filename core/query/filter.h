/* Filters choose samples and hide frames, by pprof's rules: focus and drop take whole samples, and
 * are decided before anything is hidden. A range of time is cut out first (core/query/slice.h). Whose code is
 * whose is settled next, and grouping comes last.
 */
#ifndef NCPROF_CORE_QUERY_FILTER_H
#define NCPROF_CORE_QUERY_FILTER_H

#include "core/base/buffer.h"
#include "core/base/error.h"
#include "core/query/fields.h"
#include "core/query/tally.h"

enum filter_verb {
    FILTER_FOCUS,
    FILTER_DROP,
    FILTER_HIDE,
    FILTER_OWN, /* takes the subject for the user's code */
    FILTER_DISOWN,
    FILTER_GROUP,   /* by enum field `id`; it has no subject, and the last one counts */
    FILTER_RECENT,  /* of SUBJECT_TIME, without a text: takes the last few seconds, as if they were the whole
                       run */
    FILTER_COMPARE, /* of SUBJECT_TIME, without a text: sets the range against the rest of the run */
};

enum filter_subject {
    SUBJECT_PATTERN,  /* the functions that `text` matches: see core/query/matching.h */
    SUBJECT_FUNCTION, /* function `id` */
    SUBJECT_HOME,     /* the functions of home `id` */
    SUBJECT_GROUP,    /* those of the group called `text`, by enum field `id` */
    SUBJECT_CATEGORY, /* enum category `id` */
    SUBJECT_LABEL,    /* `text` is KEY=VALUE, or a pool; focusing on several of one key takes them all */
    SUBJECT_LIBRARY,  /* all that is not the user's own code */
    SUBJECT_INLINED,  /* the frames that were inlined; it can only be hidden */
    SUBJECT_TIME,     /* the range `text`: see core/query/ranges.h */
};

struct filter {
    enum filter_verb verb;
    enum filter_subject subject;
    uint32_t id;
    const char *text;
};

struct filtering {
    const struct profile *profile;
    const struct filter *filters;
    uint32_t count;
    struct selection *selection; /* gets its arrays, which the caller frees, on error too */
    uint32_t *unmatched;         /* gets the number of each pattern or label that matches nothing */
    struct task *task;
    struct error *error;
};

/* It passes over those that are about time. */
bool filters_apply(const struct filtering *filtering);

/* What they group by, which is FIELD_NAME if they do not. */
enum field filters_grouping(const struct filter *filters, uint32_t count);

/* Whether the profile can be filtered so at all. If not, and `error` is not NULL, it says why. */
bool filter_is_possible(const struct profile *profile, enum filter_verb verb, struct error *error);

/* Adds a few words, such as "focus main.work". */
void filter_describe(const struct filter *filter, const struct profile *profile, struct buffer *to);

/* Adds a sentence on a filter that matches nothing. */
void filter_describe_unmatched(const struct filter *filter, struct buffer *to);

#endif
