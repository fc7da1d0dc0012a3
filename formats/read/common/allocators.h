/* In a heap profile, the cost belongs to what called the allocator, so the allocator's own frames come off
 * the stacks. */
#ifndef NCPROF_FORMATS_READ_COMMON_ALLOCATORS_H
#define NCPROF_FORMATS_READ_COMMON_ALLOCATORS_H

#include "core/model/builder.h"

/* Call it once every frame has its name. */
void allocators_prune(struct builder *builder);

#endif
