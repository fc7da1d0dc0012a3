#include "formats/read/perf/script_frames.h"

#include "formats/read/perf/chain.h"
#include "formats/symbols/names.h"

/* Of a name or path that one frame takes from another. */
enum { LONGEST_BORROWED = 4096 };

void script_frames_push(struct script_frames *frames, struct text line)
{
    if (script_frames_push_known(frames, line))
        return;
    struct new_frame frame = {.id = NO_ID, .depth = frames->reader->stack.count};
    script_parse_frame(dictionary_keep(&frames->texts, line), &frame.parsed);
    const struct frame_spec *spec = &frame.parsed.spec;
    frames->has_modules |= frame.parsed.has_module;
    frames->has_offsets |= frame.parsed.has_offset;
    /* Tools that imitate perf's text give names without addresses. */
    if (spec->function.name.length || spec->line || perf_is_code_address(spec->address)) {
        frame.id = *memo_id(&frames->ids, line) = builder_reserve_frame(frames->reader->builder);
        while (frames->addresses.count <= frame.id)
            array_push(&frames->addresses, spec->address);
        frame.parsed.spec.address_is_vague = perf_may_be_offset(spec->address);
        array_push(&frames->fresh, frame);
    }
    frames->has_gaps |= frame.id == NO_ID;
    reader_push(frames->reader, frame.id);
}

void script_frames_place_last(struct script_frames *frames, const struct frame_spec *position)
{
    if (frames->fresh.count == 0 || array_last(&frames->fresh).depth + 1 != frames->reader->stack.count)
        return;
    struct frame_spec *spec = &array_last(&frames->fresh).parsed.spec;
    spec->flags |= position->flags;
    if (position->line) {
        spec->file = dictionary_keep(&frames->texts, position->file);
        spec->line = position->line;
    }
}

static bool is_known_name(const struct script_frames *frames, struct text name)
{
    const struct profile *profile = builder_profile(frames->reader->builder);
    for (uint32_t i = 0; i < profile->functions.count; i++)
        if (text_is(name, profile_function(profile, i)->name))
            return true;
    return false;
}

bool script_frames_is_whole(const struct script_frames *frames, struct text line)
{
    struct script_frame frame;
    if (!script_parse_frame(line, &frame))
        return false;
    /* What ends in a bracket can also be half a name: "Q<void (*)". */
    if (frame.has_module)
        return frame.spec.function.module.length == 0 || frame.has_offset ||
               strchr("/[", frame.spec.function.module.start[0]);
    if (frames->has_modules)
        return false;
    return frames->has_offsets ? frame.has_offset : is_known_name(frames, frame.spec.function.name);
}

static struct text borrowed(const char *string)
{
    return (struct text){string, strnlen(string, LONGEST_BORROWED)};
}

/* Returns false for a gap, and for a frame that is not defined yet. */
static bool recall(const struct script_frames *frames, uint32_t id, struct frame_spec *spec)
{
    if (id == NO_ID)
        return false;
    const struct stray *stray = strays_find(&frames->strays, id);
    if (stray) {
        *spec = stray->spec;
        return true;
    }
    const struct profile *profile = builder_profile(frames->reader->builder);
    const struct frame *frame = &profile->frames.items[id];
    if (frame->function == NO_ID)
        return false;
    const struct function *function = profile_function(profile, frame->function);
    *spec = (struct frame_spec){.function = {borrowed(function->name), borrowed(function->module)},
                                .address = frames->addresses.items[id],
                                .flags = frame->flags};
    return true;
}

/* The kernel calls no user code, so a caller of that with a kernel's address was misread from the stack. */
static void unmark_false_kernel_frames(struct script_frames *frames)
{
    bool is_in_user_part = false;
    for (uint32_t i = 0, depth = 0; i < frames->fresh.count; i++) {
        struct frame_spec *spec = &frames->fresh.items[i].parsed.spec, inner;
        for (; !is_in_user_part && depth < frames->fresh.items[i].depth; depth++)
            if (recall(frames, frames->reader->stack.items[depth], &inner))
                is_in_user_part = !(inner.flags & FRAME_KERNEL);
        if (is_in_user_part && spec->function.name.length == 0 && spec->function.module.length == 0)
            spec->flags &= ~(uint32_t)FRAME_KERNEL;
        is_in_user_part |= !(spec->flags & FRAME_KERNEL);
    }
}

/* perf prints every lambda that has no symbol under one name. */
static bool is_bare_lambda(struct text name)
{
    return text_starts(name, "operator()") || text_starts(name, "{closure#") ||
           text_starts(name, "{{closure}}");
}

/* What the frames nearer the root say of the next one. */
struct surroundings {
    struct frame_spec caller;
    struct text name; /* the nearest that is not a bare lambda's */
};

static void enter(struct surroundings *around, const struct frame_spec *spec)
{
    around->caller = *spec;
    if (spec->function.name.length && !is_bare_lambda(spec->function.name))
        around->name = text_head(spec->function.name, LONGEST_BORROWED);
}

static void complete_inlined(struct script_frames *frames, const struct surroundings *around,
                             struct frame_spec *spec)
{
    /* It shares its address with the frame that holds it, which alone names the module. */
    if (around->caller.address == spec->address)
        spec->function.module = text_head(around->caller.function.module, LONGEST_BORROWED);
    if (!is_bare_lambda(spec->function.name) || around->name.length == 0)
        return;
    struct buffer name = {0}, caller = {0};
    char *raw = text_copy(around->name);
    const bool is_cleaned = names_clean(raw, &caller);
    buffer_printf(&name, "%.*s in %s", TEXT_ARGS(spec->function.name), is_cleaned ? caller.bytes : raw);
    spec->function.name = dictionary_keep(&frames->texts, buffer_text(&name));
    free(raw);
    buffer_free(&caller);
    buffer_free(&name);
}

static bool is_at(const struct script_frames *frames, uint32_t id, uint64_t address)
{
    return id != NO_ID && frames->addresses.items[id] == address;
}

static void keep_stray(struct script_frames *frames, const struct new_frame *frame)
{
    const id_list *stack = &frames->reader->stack;
    const uint64_t address = frame->parsed.spec.address;
    const uint32_t caller = frame->depth + 1 < stack->count ? stack->items[frame->depth + 1] : NO_ID;
    const struct stray *outer = is_at(frames, caller, address) ? strays_find(&frames->strays, caller) : NULL;
    struct stray stray = {frame->parsed.spec, frame->id, outer ? outer->holder : frame->id, {caller, NO_ID}};
    for (uint32_t depth = frame->depth; !outer && depth-- > 0;) {
        if (!is_at(frames, stack->items[depth], address)) {
            stray.neighbours[1] = stack->items[depth];
            break;
        }
    }
    strays_add(&frames->strays, stray);
}

static void define(struct script_frames *frames, const struct new_frame *frame)
{
    const struct frame_spec *spec = &frame->parsed.spec;
    if (spec->flags & FRAME_INLINED && spec->function.module.length == 0)
        keep_stray(frames, frame);
    else
        builder_define_frame(frames->reader->builder, frame->id, spec, 1);
}

static void define_fresh(struct script_frames *frames)
{
    const id_list *stack = &frames->reader->stack;
    struct surroundings around = {0};
    for (uint32_t depth = stack->count; frames->fresh.count; frames->fresh.count--) {
        struct new_frame *frame = &array_last(&frames->fresh);
        struct frame_spec *spec = &frame->parsed.spec, outer;
        for (; spec->flags & FRAME_INLINED && depth > frame->depth + 1; depth--)
            if (recall(frames, stack->items[depth - 1], &outer))
                enter(&around, &outer);
        if (spec->flags & FRAME_INLINED)
            complete_inlined(frames, &around, spec);
        define(frames, frame);
    }
}

static void close_gaps(id_list *stack)
{
    uint32_t count = 0;
    for (uint32_t i = 0; i < stack->count; i++)
        if (stack->items[i] != NO_ID)
            stack->items[count++] = stack->items[i];
    stack->count = count;
}

void script_frames_end_stack(struct script_frames *frames)
{
    unmark_false_kernel_frames(frames);
    define_fresh(frames);
    dictionary_free(&frames->texts);
    if (frames->has_gaps)
        close_gaps(&frames->reader->stack);
    frames->has_gaps = false;
}

void script_frames_complete_copy(const struct script_frames *frames, struct builder *copy)
{
    strays_define(&frames->strays, copy, &frames->addresses);
    for (uint32_t i = 0; i < frames->fresh.count; i++)
        builder_define_frame(copy, frames->fresh.items[i].id, &frames->fresh.items[i].parsed.spec, 1);
}

bool script_frames_finish(struct script_frames *frames)
{
    const bool has_frames = frames->ids.count > 0;
    strays_define(&frames->strays, frames->reader->builder, &frames->addresses);
    strays_free(&frames->strays);
    memo_free(&frames->ids);
    free(frames->fresh.items);
    dictionary_free(&frames->texts);
    free(frames->addresses.items);
    return has_frames;
}
