#include "core/summary/runtimes.h"

void runtimes_classify(struct profile *profile)
{
    for (uint32_t i = 0; i < profile->functions.count; i++)
        if (profile->functions.items[i].flags & FUNCTION_KERNEL)
            profile->functions.items[i].flags |= FUNCTION_LIBRARY;
}

uint8_t *runtimes_categories(const struct profile *profile, uint32_t metric)
{
    (void)metric;
    uint8_t *categories = alloc(profile->functions.count, 1);
    for (uint32_t i = 0; i < profile->functions.count; i++)
        categories[i] =
            profile_function(profile, i)->flags & FUNCTION_KERNEL ? CATEGORY_KERNEL : CATEGORY_PROGRAM;
    return categories;
}
