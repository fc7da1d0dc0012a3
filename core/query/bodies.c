#include "core/query/bodies.h"

const struct body_queries *body_queries(const struct profile *profile)
{
    static const struct body_queries queries[] = {
        [BODY_STACKS] = {tally_stacks, tree_stacks_grow, tree_stacks_mark, tree_stacks_may_lead,
                         tree_stacks_find_place},
        [BODY_ARCS] = {tally_arcs, tree_arcs_grow, tree_arcs_mark, tree_arcs_may_lead, tree_arcs_find_place},
    };
    return &queries[profile->body];
}
