#include "core/query/jumps.h"

#include "core/model/components.h"

/* NO_ID unless an instruction of the piece starts there. */
static uint32_t instruction_at(const struct function_code *code, const struct piece *piece, uint64_t address)
{
    struct range left = piece->instructions;
    while (left.begin < left.end) {
        const uint32_t middle = left.begin + range_length(left) / 2;
        const uint64_t found = code->instructions.items[middle].code.address;
        if (found == address)
            return middle;
        left = found < address ? (struct range){middle + 1, left.end} : (struct range){left.begin, middle};
    }
    return NO_ID;
}

/* Compilers put unlikely code at the end, from where it jumps back too. So a jump back is a loop only if it
 * lies on a cycle of the graph in which each instruction leads to those that can follow it. */
jump_list code_jumps(const struct function_code *code, struct task *task)
{
    jump_list jumps = {0};
    ARRAY(struct arc) steps = {0};
    for (uint32_t nth = 0; nth < code->pieces.count; nth++) {
        const struct piece *piece = &code->pieces.items[nth];
        for (uint32_t i = piece->instructions.begin; i < piece->instructions.end; i++) {
            const struct instruction *instruction = &code->instructions.items[i].code;
            const bool may_jump = instruction->flow == FLOW_JUMP || instruction->flow == FLOW_BRANCH;
            const uint32_t target = may_jump ? instruction_at(code, piece, instruction->target) : NO_ID;
            if (target != NO_ID) {
                array_push(&jumps, (struct jump){i, target});
                array_push(&steps, (struct arc){i, target});
            }
            if (instruction->flow != FLOW_JUMP && instruction->flow != FLOW_RETURN &&
                i + 1 < piece->instructions.end)
                array_push(&steps, (struct arc){i, i + 1});
        }
    }
    struct components cycles = components_find(code->instructions.count, steps.items, steps.count, task);
    for (uint32_t i = 0; i < jumps.count && !task->is_cancelled; i++) {
        struct jump *jump = &jumps.items[i];
        jump->is_loop =
            jump->to <= jump->from && components_enclose(&cycles, &(struct arc){jump->from, jump->to});
    }
    components_free(&cycles);
    free(steps.items);
    return jumps;
}
