/* Finds the user's frames of a sample from its registers and its copy of the stack. */
#include "formats/read/perf/data_sample.h"

#include "formats/read/perf/chain.h"

enum { UNUSED = UINT8_MAX };

/* From perf's numbers to DWARF's. perf has ax, bx, cx, dx, si, di, bp, sp, ip, the flags and six segments,
 * then r8 to r15. On arm64 both have x0 to x30 and sp, and perf then has pc. */
static unsigned dwarf_register(enum processor processor, unsigned reg)
{
    static const uint8_t x86_64[] = {0,           3,      2,      1,      4,      5,      6,      7,
                                     REGISTER_PC, UNUSED, UNUSED, UNUSED, UNUSED, UNUSED, UNUSED, UNUSED,
                                     8,           9,      10,     11,     12,     13,     14,     15};
    static const uint8_t x86_32[] = {0, 3, 1, 2, 6, 7, 5, 4, REGISTER_PC};
    if (processor == PROCESSOR_X86_64)
        return reg < COUNT_OF(x86_64) ? x86_64[reg] : UNUSED;
    if (processor == PROCESSOR_I386)
        return reg < COUNT_OF(x86_32) ? x86_32[reg] : UNUSED;
    return reg <= REGISTER_PC ? reg : UNUSED;
}

static enum processor processor_of(const struct recording *recording, const struct sample *sample)
{
    const enum processor machine = recording_processor(recording, sample->attribute);
    if (sample->abi == ABI_32)
        return machine == PROCESSOR_X86_64 || machine == PROCESSOR_I386 ? PROCESSOR_I386 : PROCESSOR_OTHER;
    return sample->abi == ABI_64 ? machine : PROCESSOR_OTHER;
}

static struct registers read_registers(const struct sample *sample, enum processor processor)
{
    struct registers registers = {0};
    struct fields values = sample->registers;
    const uint64_t word = processor == PROCESSOR_I386 ? UINT32_MAX : UINT64_MAX;
    for (unsigned reg = 0; values.rest.length; reg++) {
        if (!(sample->attribute->user_registers >> reg & 1))
            continue;
        const uint64_t value = field_u64(&values);
        if (dwarf_register(processor, reg) != UNUSED)
            registers_set(&registers, dwarf_register(processor, reg), value & word);
    }
    return registers;
}

bool read_thread_state(const struct recording *recording, const struct sample *sample,
                       struct thread_state *state)
{
    const enum processor processor = processor_of(recording, sample);
    if (processor == PROCESSOR_OTHER)
        return false;
    const unsigned stack_pointer = processor_facts(processor)->stack_pointer;
    *state = (struct thread_state){processor, read_registers(sample, processor), sample->stack};
    state->stack_address = state->registers.values[stack_pointer];
    return registers_know(&state->registers, stack_pointer) &&
           perf_is_code_address(state->registers.values[REGISTER_PC]);
}

/* A recording does not say how many bits an address has, and the signature takes the rest. But the vdso and
 * the libraries lie near the top. */
static uint64_t without_signature(const struct stack_walk *walk, uint64_t address)
{
    uint64_t mask = UINT32_MAX;
    while (mask < tasks_code_end(walk->process))
        mask = mask << 1 | 1;
    return address & mask;
}

static struct unwind_advice advice_at(const struct stack_walk *walk, const struct mapping *mapping,
                                      uint64_t address, enum processor processor)
{
    if (!mapping)
        return (struct unwind_advice){0};
    return symbolizer_unwind_advice(walk->recording->symbolizer, mapping->module,
                                    mapping_position(mapping, address), processor);
}

uint64_t walk_find_link(const struct stack_walk *walk, const struct sample *sample, uint64_t address)
{
    if (processor_of(walk->recording, sample) != PROCESSOR_ARM64)
        return 0;
    symbolizer_lock(walk->recording->symbolizer);
    const struct unwind_rule *rule =
        advice_at(walk, tasks_find_mapping(walk->process, address, false), address, PROCESSOR_ARM64).rule;
    symbolizer_unlock(walk->recording->symbolizer);
    if (!rule || !rule_uses_link(rule))
        return 0;
    return without_signature(walk, read_registers(sample, PROCESSOR_ARM64).values[ARM64_LINK]);
}

/* Code that no table describes was compiled at run time or written by hand, and as a rule keeps a frame
 * pointer. Other code may not, and to follow that register from there would skip callers unnoticed. */
static const struct unwind_rule *choose_rule(struct recording *recording, struct unwind_advice advice,
                                             enum processor processor)
{
    if (advice.rule || advice.lacks_binary)
        return advice.rule;
    const struct unwind_rule **rule = &recording->frame_pointer_rules[processor];
    if (!*rule) {
        const uint32_t number = rule_of_frame_pointer(&recording->rules, processor);
        *rule = recording->rules.rules.items[number];
    }
    return *rule;
}

/* Moves the state to the caller, and gives that one's mapping. */
static enum unwind_result step_out(const struct stack_walk *walk, struct thread_state *state,
                                   const struct unwind_rule *rule, const struct mapping **mapping)
{
    /* The outermost frame has a frame pointer of 0, whatever its rule leads to. */
    const unsigned frame_pointer = processor_facts(state->processor)->frame_pointer;
    const bool is_outermost =
        registers_know(&state->registers, frame_pointer) && state->registers.values[frame_pointer] == 0;
    enum unwind_result result = unwind_frame(state, rule);
    if (result == UNWOUND) {
        uint64_t *address = &state->registers.values[REGISTER_PC];
        if (state->processor == PROCESSOR_ARM64)
            *address = without_signature(walk, *address);
        *mapping = tasks_find_mapping(walk->process, *address - state->is_return, true);
        result = *mapping ? UNWOUND : UNWIND_LOST;
    }
    return result == UNWIND_LOST && is_outermost ? UNWIND_ROOT : result;
}

void walk_unwind(struct stack_walk *walk, const struct sample *sample, struct thread_state *state)
{
    struct recording *recording = walk->recording;
    uint64_t address = state->registers.values[REGISTER_PC];
    const struct mapping *mapping = tasks_find_mapping(walk->process, address, false);
    struct unwind_advice advice = advice_at(walk, mapping, address, state->processor);
    walk_push_first(walk, address);
    /* Each frame but the first takes a word at least. */
    enum unwind_result result = UNWOUND;
    for (size_t left = state->stack.length / sizeof(uint32_t) + 2; left > 0; left--) {
        const struct unwind_rule *rule = choose_rule(recording, advice, state->processor);
        if (!rule) {
            walk->tally->without_binary++;
            return;
        }
        result = step_out(walk, state, rule, &mapping);
        if (result != UNWOUND)
            break;
        address = state->registers.values[REGISTER_PC];
        advice = advice_at(walk, mapping, address - state->is_return, state->processor);
        /* A signal handler returns to the start of its trampoline, which never called it. */
        walk_push_user(walk, mapping, address, state->is_return && !(advice.rule && advice.rule->is_signal));
    }
    if (result == UNWIND_OUTRUN && sample->stack_is_full) {
        walk->tally->outrun++;
        walk->tally->copy_bytes = MAX_OF(walk->tally->copy_bytes, sample->stack.length);
    } else if (result != UNWIND_ROOT) {
        walk->tally->lost++;
    }
}
