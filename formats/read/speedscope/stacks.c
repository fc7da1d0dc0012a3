#include "formats/read/speedscope/stacks.h"

#include <inttypes.h>

#include "core/model/threads.h"

/* The labels of the stacks of one part that have the same pseudo frames. All but `part` are in
 * `label_texts`, or NO_ID. */
struct label_set {
    uint32_t part, process, thread, state;
};

static uint32_t frame_at(struct speedscope_stacks *stacks, uint32_t index)
{
    uint32_t frame = id_map_get(&stacks->frames, index);
    if (frame == NO_ID) {
        frame = builder_reserve_frame(stacks->reader->builder);
        id_map_set(&stacks->frames, index, frame);
        stacks->highest_used = MAX_OF(stacks->highest_used, index);
    }
    return frame;
}

/* py-spy has a frame for each line that it saw running, so the line is no part of the function. */
void stacks_define_frame(struct speedscope_stacks *stacks, struct text name, struct text file, uint32_t line)
{
    struct frame_spec spec = {{name, .file = file}, .line = line};
    if (spec.function.name.length == 0 && !(spec.function.file.length && spec.line))
        spec.function.name = spec.function.file.length ? spec.function.file : text_of("(anonymous)");
    builder_define_frame(stacks->reader->builder, frame_at(stacks, stacks->definitions.count), &spec, 1);
    struct speedscope_frame definition = {
        spec.function.file.length ? PSEUDO_NONE : dotnet_pseudo_frame(spec.function.name)};
    if (definition.kind != PSEUDO_NONE)
        definition.label =
            dictionary_add(&stacks->label_texts, dotnet_label(spec.function.name, definition.kind));
    array_push(&stacks->definitions, definition);
}

static uint32_t labels_for(struct speedscope_stacks *stacks, struct label_set set)
{
    const uint32_t number =
        dictionary_add(&stacks->label_sets, (struct text){(const char *)&set, sizeof set});
    if (number == stacks->labels.count)
        array_push(&stacks->labels, builder_reserve_labels(stacks->reader->builder));
    return stacks->labels.items[number];
}

/* Returns false for a frame that is a function, as one that is not yet defined must be taken to be. */
static bool take_pseudo_frame(const struct speedscope_stacks *stacks, uint32_t index, struct label_set *set)
{
    if (index >= stacks->definitions.count)
        return false;
    const struct speedscope_frame *definition = &stacks->definitions.items[index];
    const bool is_at_root = stacks->reader->stack.count == 0;
    if (definition->kind == PSEUDO_PROCESS && is_at_root)
        set->process = definition->label;
    else if (definition->kind == PSEUDO_THREAD && is_at_root)
        set->thread = definition->label;
    else if (definition->kind == PSEUDO_STATE)
        set->state = definition->label;
    else if (definition->kind == PSEUDO_GROUP)
        return is_at_root && set->process != NO_ID;
    else
        return definition->kind == PSEUDO_JOINT;
    return true;
}

uint32_t stacks_take(struct speedscope_stacks *stacks, uint32_t part)
{
    struct label_set set = {part, NO_ID, NO_ID, NO_ID};
    for (uint32_t i = 0; i < stacks->stack.count; i++) {
        const uint32_t index = stacks->stack.items[i];
        if (!take_pseudo_frame(stacks, index, &set)) {
            const uint32_t frame = frame_at(stacks, index);
            reader_push(stacks->reader, frame);
        }
    }
    stacks->stack.count = 0;
    reader_ok(stacks->reader); /* sets the error for a stack that is too deep */
    return reader_sample(stacks->reader, ROOT_FIRST, labels_for(stacks, set));
}

static struct text label_text(const struct speedscope_stacks *stacks, uint32_t label)
{
    return label == NO_ID ? text_of("") : dictionary_key(&stacks->label_texts, label);
}

bool stacks_finish(const struct speedscope_stacks *stacks, const struct text *part_names)
{
    if (stacks->frames.count > stacks->definitions.count)
        return error_set(stacks->reader->error,
                         "frame %" PRIu32 " is used, but the file defines only %" PRIu32 " frames",
                         stacks->highest_used, stacks->definitions.count);
    for (uint32_t i = 0; i < stacks->labels.count; i++) {
        struct label_set set;
        memcpy(&set, dictionary_key(&stacks->label_sets, i).start, sizeof set);
        const struct text thread =
            set.thread != NO_ID ? label_text(stacks, set.thread) : part_names[set.part];
        const struct thread_spec spec = {label_text(stacks, set.process), .name = thread,
                                         .state = label_text(stacks, set.state)};
        builder_define_thread(stacks->reader->builder, stacks->labels.items[i], spec);
    }
    return true;
}

void stacks_free(struct speedscope_stacks *stacks)
{
    free(stacks->definitions.items);
    free(stacks->stack.items);
    free(stacks->labels.items);
    dictionary_free(&stacks->label_sets);
    dictionary_free(&stacks->label_texts);
    id_map_free(&stacks->frames);
}
