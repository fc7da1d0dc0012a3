/* A function's machine code, with the cost of each instruction. */
#ifndef NCPROF_CORE_QUERY_INSTRUCTIONS_H
#define NCPROF_CORE_QUERY_INSTRUCTIONS_H

#include "core/query/view.h"

struct instruction_totals {
    struct instruction code;
    struct cost self, total;
    bool has_cost;
    bool is_estimate; /* it has a part of what the profiler counted for a few bytes together */

    /* The function that most of its calls were seen to go to, or NO_ID. */
    uint32_t callee;
    bool has_more_callees;

    struct frame_line line; /* 0 if unknown */
};

/* The code of one symbol. A function has several if it was inlined, or was merged from several builds. */
struct piece {
    const char *name; /* of the symbol; may be empty */
    uint32_t module;
    bool is_own; /* the function is that symbol, and is not just inlined into it */
    struct range instructions;
    double heat;
};

/* A zeroed one is empty. */
struct function_code {
    ARRAY(struct piece) pieces; /* the hottest first */
    ARRAY(struct instruction_totals) instructions;
    struct buffer trouble; /* sentences: why some or all of the code is missing, and the cure */
    struct dictionary texts;
};

/* In a comparison it is the code of the later side, and the base's costs are unknown unless it ran the same
 * build. It can take long, and gives nothing if it is cancelled. */
struct function_code view_instructions(const struct view *view, uint32_t function, enum syntax syntax);
void function_code_free(struct function_code *code);

/* The function that an instruction of that piece calls or jumps to, or NO_ID if the profile has none. */
uint32_t instruction_callee(const struct view *view, const struct piece *piece,
                            const struct instruction_totals *instruction);

#endif
