/* Where a sample's stack comes into its category. */
#ifndef NCPROF_CORE_QUERY_ENTRANCES_H
#define NCPROF_CORE_QUERY_ENTRANCES_H

#include "core/query/view.h"
#include "core/runtimes/clues.h"

struct entrances {
    const struct profile *profile;
    struct clues clues;
    uint8_t *frame_clues;
};

struct entrance {
    enum category category;
    /* The function that says most of it: the first in the category, but past those that every such call goes
     * through, and for a runtime's own lock the operation that took it. NO_ID if no frame is in the category.
     */
    uint32_t function;
    bool is_in_kernel;
};

struct entrances entrances_new(const struct view *view);
void entrances_free(struct entrances *entrances);

struct entrance entrance_of(const struct entrances *entrances, uint32_t sample);

#endif
