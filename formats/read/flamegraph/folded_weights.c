#include "formats/read/flamegraph/folded_weights.h"

#include "core/base/memo.h"
#include "core/base/scan.h"
#include "formats/read/flamegraph/folded_line.h"

enum { ENOUGH_BYTES = 8 << 20 };

bool held_add(struct held_lines *held, struct text stack, double last_number)
{
    array_push(&held->lines, (struct held_line){held->texts.length, stack.length, last_number});
    buffer_add(&held->texts, stack);
    return held->texts.length < ENOUGH_BYTES;
}

struct text held_stack(const struct held_lines *held, uint32_t line)
{
    return (struct text){held->texts.bytes + held->lines.items[line].start, held->lines.items[line].length};
}

static struct memo find_callers(const struct held_lines *held)
{
    struct memo callers = {0};
    for (uint32_t i = 0; i < held->lines.count; i++)
        for (struct text rest = held_stack(held, i), caller; scan_until(&rest, ";", &caller);)
            *memo_id(&callers, caller) = i;
    return callers;
}

static bool ends_in_caller(const struct memo *callers, struct text stack)
{
    struct text leaf;
    return scan_after_last(&stack, ";", &leaf) && memo_find(callers, leaf) != NO_ID;
}

enum weights held_weights(const struct held_lines *held)
{
    struct memo callers = find_callers(held), stacks = {0};
    bool is_in_name = false, is_weight = false, has_repeats = false;
    for (uint32_t i = 0; i < held->lines.count; i++) {
        struct text stack = held_stack(held, i);
        is_in_name |= ends_in_caller(&callers, stack);
        scan_weight(&stack, false, &(double){0});
        /* A profiler writes no stack that it never saw, and a name does not end in a semicolon. */
        is_weight |=
            ends_in_caller(&callers, stack) || held->lines.items[i].last_number == 0 || text_ends(stack, ";");
        uint32_t *same = memo_id(&stacks, stack);
        has_repeats |= *same != NO_ID;
        *same = i;
    }
    memo_free(&callers);
    memo_free(&stacks);
    /* A comparison has one line for each stack, where "worker 1" and "worker 2" would make two. */
    if (held->lines.count == 0 || is_in_name || (has_repeats && !is_weight))
        return ONE_WEIGHT;
    return is_weight ? TWO_WEIGHTS : PERHAPS_TWO_WEIGHTS;
}

void held_free(struct held_lines *held)
{
    buffer_free(&held->texts);
    free(held->lines.items);
    *held = (struct held_lines){0};
}
