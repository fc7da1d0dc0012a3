#include "formats/symbols/unwind/unwind.h"

#include "formats/input/fields.h"

enum {
    MOST_VALUES = 16,
    MOST_JUMPS = 256,
    DEEPEST_STACK_BYTES = 1 << 30, /* what is further off is no part of this stack */
};

struct machine {
    const struct thread_state *state;
    const struct processor_facts *facts;
    struct registers *own;    /* the state's */
    struct registers *caller; /* has values only for those that are `changed`, since copying all is slow */
    uint64_t changed;
    bool has_outrun;

    /* The expression being worked out. */
    uint64_t *values;
    unsigned depth;
    bool is_unknown;
};

static void push(struct machine *machine, uint64_t value)
{
    if (machine->depth < MOST_VALUES)
        machine->values[machine->depth++] = value;
    else
        machine->is_unknown = true;
}

static uint64_t pop(struct machine *machine)
{
    if (machine->depth > 0)
        return machine->values[--machine->depth];
    machine->is_unknown = true;
    return 0;
}

/* A sum with a negative offset must wrap as it does on the processor. */
static uint64_t as_word(const struct machine *machine, uint64_t value)
{
    return machine->facts->word_bytes == sizeof(uint32_t) ? (uint32_t)value : value;
}

static uint64_t load(struct machine *machine, uint64_t address, uint64_t bytes)
{
    const uint64_t offset = as_word(machine, address) - machine->state->stack_address;
    struct fields stack = {machine->state->stack};
    field_bytes(&stack, offset);
    const uint64_t value =
        bytes == sizeof(uint64_t) ? field_u64(&stack) : field_number(&stack, (unsigned)bytes);
    machine->has_outrun |= stack.is_short && !machine->is_unknown && offset < DEEPEST_STACK_BYTES;
    machine->is_unknown |= stack.is_short;
    return value;
}

static uint64_t shift_right_signed(uint64_t value, uint64_t count)
{
    const uint64_t sign = (int64_t)value < 0 ? UINT64_MAX : 0;
    return count < 64 ? ((value ^ sign) >> count) ^ sign : sign;
}

static uint64_t divide(struct machine *machine, uint64_t a, uint64_t b)
{
    machine->is_unknown |= b == 0;
    if (b == 0 || b == UINT64_MAX)
        return -a;
    return (uint64_t)((int64_t)a / (int64_t)b);
}

static uint64_t combine(struct machine *machine, enum step_kind kind)
{
    const uint64_t b = pop(machine), a = pop(machine);
    switch (kind) {
    case STEP_ADD:
        return a + b;
    case STEP_SUBTRACT:
        return a - b;
    case STEP_MULTIPLY:
        return a * b;
    case STEP_DIVIDE:
        return divide(machine, a, b);
    case STEP_REMAINDER:
        machine->is_unknown |= b == 0;
        return b ? a % b : 0;
    case STEP_AND:
        return a & b;
    case STEP_OR:
        return a | b;
    case STEP_XOR:
        return a ^ b;
    case STEP_SHIFT_LEFT:
        return b < 64 ? a << b : 0;
    case STEP_SHIFT_RIGHT:
        return b < 64 ? a >> b : 0;
    case STEP_SHIFT_RIGHT_SIGNED:
        return shift_right_signed(a, b);
    case STEP_EQUAL:
        return a == b;
    case STEP_UNEQUAL:
        return a != b;
    case STEP_LESS:
        return (int64_t)a < (int64_t)b;
    case STEP_LESS_OR_EQUAL:
        return (int64_t)a <= (int64_t)b;
    case STEP_GREATER:
        return (int64_t)a > (int64_t)b;
    case STEP_GREATER_OR_EQUAL:
        return (int64_t)a >= (int64_t)b;
    default:
        machine->is_unknown = true;
        return 0;
    }
}

static void pick(struct machine *machine, uint64_t below)
{
    if (below < machine->depth)
        push(machine, machine->values[machine->depth - 1 - below]);
    else
        machine->is_unknown = true;
}

static void sink(struct machine *machine, uint64_t under)
{
    if (under >= machine->depth) {
        machine->is_unknown = true;
        return;
    }
    uint64_t *top = &machine->values[machine->depth - 1];
    const uint64_t value = *top;
    memmove(top - under + 1, top - under, under * sizeof *top);
    *(top - under) = value;
}

static void end_expression(struct machine *machine, struct registers *to, unsigned reg, uint64_t value)
{
    registers_set(to, reg, as_word(machine, value));
    if (to == machine->caller)
        machine->changed |= REGISTER_BIT(reg);
    if (machine->is_unknown)
        to->known &= ~REGISTER_BIT(reg);
    machine->depth = 0;
    machine->is_unknown = false;
}

/* Compilers do not say when an epilogue has popped a register. Its slot is then below the stack pointer,
 * and it already has the caller's value. */
static void restore(struct machine *machine, unsigned reg)
{
    const uint64_t address = as_word(machine, pop(machine));
    const bool is_popped =
        !machine->is_unknown && reg != REGISTER_PC && address < machine->state->stack_address;
    if (is_popped)
        machine->depth = 0;
    else
        end_expression(machine, machine->caller, reg, load(machine, address, machine->facts->word_bytes));
}

static void define_frame(struct machine *machine)
{
    end_expression(machine, machine->own, REGISTER_FRAME, pop(machine));
    machine->is_unknown = !registers_know(machine->own, REGISTER_FRAME);
    end_expression(machine, machine->caller, machine->facts->stack_pointer,
                   machine->own->values[REGISTER_FRAME]);
}

/* Returns whether to jump. */
static bool take_step(struct machine *machine, const struct rule_step *step)
{
    switch (step->kind) {
    case STEP_CONSTANT:
        push(machine, step->number);
        break;
    case STEP_REGISTER:
        machine->is_unknown |= !registers_know(machine->own, step->reg);
        push(machine, machine->own->values[step->reg] + step->number);
        break;
    case STEP_PICK:
        pick(machine, step->number);
        break;
    case STEP_LOAD:
        push(machine, load(machine, pop(machine), step->number ? step->number : machine->facts->word_bytes));
        break;
    case STEP_ADD_CONSTANT:
        push(machine, pop(machine) + step->number);
        break;
    case STEP_NEGATE:
        push(machine, -pop(machine));
        break;
    case STEP_INVERT:
        push(machine, ~pop(machine));
        break;
    case STEP_ABSOLUTE: {
        const uint64_t value = pop(machine);
        push(machine, (int64_t)value < 0 ? -value : value);
        break;
    }
    case STEP_DROP:
        pop(machine);
        break;
    case STEP_SINK:
        sink(machine, step->number);
        break;
    case STEP_JUMP:
        return true;
    case STEP_JUMP_IF:
        return pop(machine) != 0;
    case STEP_UNKNOWN:
        machine->is_unknown = true;
        break;
    case STEP_DEFINE_FRAME:
        define_frame(machine);
        break;
    case STEP_RESTORE:
        restore(machine, step->reg);
        break;
    case STEP_ASSIGN:
        end_expression(machine, machine->caller, step->reg, pop(machine));
        break;
    default:
        push(machine, combine(machine, (enum step_kind)step->kind));
    }
    return false;
}

/* Returns false if the rule goes round in circles. */
static bool run(struct machine *machine, const struct unwind_rule *rule)
{
    unsigned jumps = 0;
    for (uint64_t at = 0; at < rule->count && jumps <= MOST_JUMPS;) {
        const struct rule_step *step = &rule->steps[at++];
        if (take_step(machine, step)) {
            at = step->number;
            jumps++;
        }
    }
    return jumps <= MOST_JUMPS;
}

/* Only a function that has called nothing can share its caller's stack pointer. */
static bool moves_outwards(const struct machine *machine)
{
    const unsigned reg = machine->facts->stack_pointer;
    if (!(machine->changed & machine->caller->known & REGISTER_BIT(reg)))
        return false;
    const uint64_t own = machine->own->values[reg], caller = machine->caller->values[reg];
    return caller > own || (caller == own && !machine->state->is_return);
}

enum unwind_result unwind_frame(struct thread_state *state, const struct unwind_rule *rule)
{
    if (rule->count == 0)
        return UNWIND_ROOT;
    uint64_t values[MOST_VALUES];
    struct registers caller;
    caller.values[REGISTER_PC] = 0;
    /* A call overwrites the link register, so the caller's is unknown unless the rule restores it. */
    caller.known = state->registers.known &
                   ~(REGISTER_BIT(REGISTER_PC) | REGISTER_BIT(REGISTER_FRAME) | REGISTER_BIT(ARM64_LINK));
    struct machine machine = {state, processor_facts(state->processor), &state->registers, &caller,
                              .values = values};
    if (!run(&machine, rule))
        return UNWIND_LOST;
    if (!registers_know(&caller, REGISTER_PC))
        return machine.has_outrun ? UNWIND_OUTRUN : UNWIND_LOST;
    if (caller.values[REGISTER_PC] == 0)
        return UNWIND_ROOT;
    if (!moves_outwards(&machine))
        return UNWIND_LOST;
    for (uint64_t left = machine.changed; left; left &= left - 1)
        state->registers.values[__builtin_ctzll(left)] = caller.values[__builtin_ctzll(left)];
    state->registers.known = caller.known;
    state->is_return = !rule->is_signal;
    return UNWOUND;
}
