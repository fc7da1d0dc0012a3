/* The jumps within a function's code, and which of them close a loop. */
#ifndef NCPROF_CORE_QUERY_JUMPS_H
#define NCPROF_CORE_QUERY_JUMPS_H

#include "core/query/instructions.h"

struct jump {
    uint32_t from, to;
    bool is_loop; /* it goes back to code that leads to it again */
};

typedef ARRAY(struct jump) jump_list;

/* Between the positions of instructions in one piece. The caller frees the items. */
jump_list code_jumps(const struct function_code *code, struct task *task);

#endif
