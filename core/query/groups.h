/* Makes a profile whose functions are the modules, files or packages of a view's. It has the samples that the
 * view keeps, in the categories that they were in, and calls within a group are gone.
 *
 * A group's number and its index depend on the profile alone, so they hold while filters come and go. */
#ifndef NCPROF_CORE_QUERY_GROUPS_H
#define NCPROF_CORE_QUERY_GROUPS_H

#include "core/model/builder.h"
#include "core/query/view.h"

/* The profile has its totals, which are of the view's metric. Returns NULL on error. */
struct profile *groups_profile(const struct view *view, enum field by, struct task *task,
                               struct error *error);

/* For the files that fill in its body. */
struct grouping {
    const struct view *view;
    struct task *task;
    struct builder *builder;
    uint32_t *of_functions; /* the builder's function for each of the view's; NO_ID for a cycle */
    ARRAY(uint32_t) label_clues;
    struct guesses *guesses; /* for the totals, or NULL */
};

void groups_add_stacks(struct grouping *grouping);
void groups_add_arcs(struct grouping *grouping);

/* Gives the totals of a body of arcs what its columns could not carry. */
void groups_mend_totals(struct grouping *grouping, struct profile *profile);

#endif
