/* Filters choose samples and hide frames, by pprof's rules: focus and drop take whole samples, and
 * are decided before anything is hidden. */
#ifndef NCPROF_CORE_QUERY_FILTER_H
#define NCPROF_CORE_QUERY_FILTER_H

#include "core/base/buffer.h"
#include "core/base/error.h"
#include "core/query/tally.h"

enum filter_verb { FILTER_FOCUS, FILTER_DROP, FILTER_HIDE };

enum filter_subject {
    SUBJECT_PATTERN,  /* the functions whose names match `text` */
    SUBJECT_FUNCTION, /* function `id` */
    SUBJECT_CATEGORY, /* enum category `id` */
    SUBJECT_LABEL,    /* `text` is KEY=VALUE; focusing on several values of one key takes them all */
    SUBJECT_LIBRARY,  /* all that is not the user's own code */
};

struct filter {
    enum filter_verb verb;
    enum filter_subject subject;
    uint32_t id;
    const char *text;
};

/* Fills in what `selection` drops and hides. The caller frees both arrays, on error too. */
bool filters_apply(const struct profile *profile, const struct filter *filters, uint32_t count,
                   struct selection *selection, struct task *task, struct error *error);

/* Adds a few words, such as "focus main.work". */
void filter_describe(const struct filter *filter, const struct profile *profile, struct buffer *to);

#endif
