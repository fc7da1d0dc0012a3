/* A merge keeps the samples of each file apart, even where they have the same stack and labels. An export
 * would be that much larger, so it joins such twins. */
#ifndef NCPROF_FORMATS_WRITE_TWINS_H
#define NCPROF_FORMATS_WRITE_TWINS_H

#include "core/model/profile.h"

/* A zeroed one has none. */
struct twins {
    uint32_t *next; /* for each sample, another like it, or NO_ID */
    bool *is_later; /* for each sample, whether it is on an earlier one's list */
};

struct twins twins_find(const struct profile *profile);
void twins_free(struct twins *twins);

static inline uint32_t twins_next(const struct twins *twins, uint32_t sample)
{
    return twins->next ? twins->next[sample] : NO_ID;
}

static inline bool twins_is_later(const struct twins *twins, uint32_t sample)
{
    return twins->is_later && twins->is_later[sample];
}

#endif
