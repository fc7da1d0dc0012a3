/* Pushes a sample's frames: from its call chain, its branch records, or its copy of the stack. */
#include "formats/read/perf/data_sample.h"

#include "formats/read/perf/chain.h"

static void push_frame(struct recording *recording, const struct mapping *mapping, uint32_t nowhere,
                       uint64_t address, bool is_return)
{
    /* Showing the offset in the file, as perf does, lets all processes share a frame. */
    const uint64_t position = mapping ? mapping_position(mapping, address) : address;
    reader_push(recording->reader,
                symbolizer_frame(recording->symbolizer, mapping ? mapping->module : nowhere,
                                 (struct code_address){position, position, is_return}));
}

void walk_push_user(const struct stack_walk *walk, const struct mapping *mapping, uint64_t address,
                    bool is_return)
{
    push_frame(walk->recording, mapping, walk->recording->unmapped, address, is_return);
}

static void push_in_mode(const struct stack_walk *walk, unsigned mode, uint64_t address, bool is_return)
{
    struct recording *recording = walk->recording;
    if (mode == MODE_KERNEL)
        push_frame(recording, address_space_find(&recording->kernel, address), recording->unmapped_kernel,
                   address, is_return);
    else
        walk_push_user(walk, mode == MODE_USER ? tasks_find_mapping(walk->process, address, is_return) : NULL,
                       address, is_return);
}

/* A chain starts with its own idea of the sampled address, which a precise event knows better. It
 * lacks that address if only the other side of the kernel's boundary was recorded. */
static void push_unless_leaf(struct stack_walk *walk, unsigned mode, uint64_t address, bool is_return)
{
    if (!walk->has_leaf_alone || (mode != walk->mode && address != walk->ip))
        push_in_mode(walk, mode, address, is_return);
    walk->has_leaf_alone = false;
}

void walk_push_first(struct stack_walk *walk, uint64_t address)
{
    push_unless_leaf(walk, MODE_USER, address, false);
}

static unsigned mode_of_mark(uint64_t mark)
{
    if (mark == PERF_MARK_KERNEL)
        return MODE_KERNEL;
    return mark == PERF_MARK_USER ? MODE_USER : MODE_MASK;
}

static uint64_t peek_address(struct fields chain)
{
    return field_u64(&chain);
}

struct stack_walk walk_begin(struct recording *recording, struct sample *sample)
{
    struct task_process *process = tasks_process(&recording->tasks, sample->task.pid);
    if (sample->mode == MODE_USER)
        tasks_leave_exec(&recording->tasks, process);
    struct stack_walk walk = {recording,    sample->task, process,
                              sample->mode, sample->ip,   perf_is_code_address(sample->ip)};
    walk.tally =
        sample->attribute->counts_switches ? &recording->short_at_switches : &recording->short_stacks;
    walk.tally->samples++;
    if (walk.has_leaf_alone)
        push_in_mode(&walk, sample->mode, sample->ip, false);
    if (sample->mode == MODE_USER && peek_address(sample->chain) < PERF_FIRST_MARK)
        return walk;
    bool is_return = false;
    for (unsigned mode = sample->mode; sample->chain.rest.length;) {
        const uint64_t address = field_u64(&sample->chain);
        if (address == PERF_MARK_USER)
            break;
        if (address >= PERF_FIRST_MARK) {
            mode = mode_of_mark(address);
            is_return = false;
        } else if (address) {
            push_unless_leaf(&walk, mode, address, is_return);
            is_return = true;
        }
    }
    return walk;
}

/* The user's part comes last. What looks like a mark in it was only lying on the stack. Returns 0 at its
 * end. */
static uint64_t next_user_address(struct fields *chain)
{
    while (chain->rest.length) {
        const uint64_t address = field_u64(chain);
        if (perf_is_code_address(address))
            return address;
    }
    return 0;
}

static void push_broken_root(const struct stack_walk *walk)
{
    struct recording *recording = walk->recording;
    walk->tally->broken++;
    if (recording->broken_root == NO_ID)
        recording->broken_root =
            builder_frame(recording->reader->builder, (struct frame_spec){{text_of(BROKEN_STACK)}});
    reader_push(recording->reader, recording->broken_root);
}

/* Where code keeps no frame pointer, the kernel follows whatever is in that register. From the first address
 * that is no code, all is chance. */
static void push_callers(const struct stack_walk *walk, struct fields chain, bool is_in_known_code)
{
    for (uint64_t address = next_user_address(&chain); address; address = next_user_address(&chain)) {
        const struct mapping *mapping = tasks_find_mapping(walk->process, address, true);
        if (!mapping && is_in_known_code) {
            push_broken_root(walk);
            return;
        }
        is_in_known_code = mapping != NULL;
        walk_push_user(walk, mapping, address, true);
    }
}

static void push_chain(struct stack_walk *walk, const struct sample *sample)
{
    struct fields chain = sample->chain;
    const uint64_t first = next_user_address(&chain);
    if (!first)
        return;
    walk_push_first(walk, first);
    /* Some compilers' tables lag behind a prologue, and the chain then has that caller already. */
    const uint64_t link = walk_find_link(walk, sample, first);
    const struct mapping *mapping = link ? tasks_find_mapping(walk->process, link, true) : NULL;
    if (mapping && link != peek_address(chain))
        walk_push_user(walk, mapping, link, true);
    push_callers(walk, chain, tasks_find_mapping(walk->process, first, false) != NULL);
}

/* Each record is a call that has not returned, the latest first: from where, to where, and flags. */
static void push_calls(struct stack_walk *walk, const struct sample *sample)
{
    struct fields chain = sample->chain, calls = sample->calls;
    const uint64_t first = next_user_address(&chain);
    struct fields latest = calls;
    field_u64(&latest);
    walk_push_first(walk, first ? first : field_u64(&latest));
    uint32_t depth = 0;
    for (; calls.rest.length; depth++) {
        const uint64_t from = field_u64(&calls);
        field_bytes(&calls, BRANCH_BYTES - sizeof from);
        if (perf_is_code_address(from))
            push_in_mode(walk, MODE_USER, from, false);
    }
    struct short_stacks *tally = walk->tally;
    if (depth > tally->most_calls)
        tally->with_most_calls = 0;
    tally->most_calls = MAX_OF(tally->most_calls, depth);
    tally->with_most_calls += depth == tally->most_calls;
}

void walk_user_part(struct stack_walk *walk, const struct sample *sample)
{
    struct thread_state state;
    const bool has_copy = sample->attribute->sample_type & SAMPLE_STACK_USER;
    if (has_copy && read_thread_state(walk->recording, sample, &state)) {
        symbolizer_lock(walk->recording->symbolizer);
        walk_unwind(walk, sample, &state);
        symbolizer_unlock(walk->recording->symbolizer);
        return;
    }
    /* Such as a 32-bit process on arm64. */
    walk->tally->lost += has_copy && sample->abi != ABI_NONE;
    if (sample->calls.rest.length)
        push_calls(walk, sample);
    else
        push_chain(walk, sample);
}
