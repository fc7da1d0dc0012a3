#include "formats/read/debuggers/numbered.h"

#include "core/base/memo.h"
#include "core/base/scan.h"
#include "formats/read/common/snapshots.h"

struct backtraces {
    struct snapshots snapshots;
    const struct backtrace_style *style;
    struct memo frames;
    struct buffer process;
    uint32_t labels;
    uint64_t last_thread; /* its number */
    int direction;        /* in which the numbers go, once that is known */

    struct buffer frame; /* waits for the lines that continue it */
    uint64_t frame_line; /* 0 if none waits */
    uint64_t first_line, next_number;
    bool starts_at_leaf, ignores_next_frame, awaits_frames;
    bool is_in_frame; /* the last line was a frame, or went on with one */
};

bool scan_frame_number(struct text *line, uint64_t *number)
{
    struct text rest = *line;
    scan_blanks(&rest);
    if (!scan_literal(&rest, "#") || !scan_integer(&rest, number) || !scan_blanks(&rest))
        return false;
    *line = rest;
    return true;
}

static uint32_t find_frame(struct backtraces *all, struct text caller)
{
    const struct text text = buffer_text(&all->frame);
    uint32_t once = NO_ID;
    uint32_t *frame = all->style->frames_repeat ? memo_id(&all->frames, text) : &once;
    if (*frame == NO_ID) {
        struct frame_spec spec = {0};
        if (all->style->parse_frame(text, caller, &spec))
            *frame = builder_frame(all->snapshots.reader->builder, spec);
    }
    return *frame;
}

static void push_frame(struct backtraces *all, struct text caller)
{
    if (!all->frame_line)
        return;
    struct reader *reader = all->snapshots.reader;
    const uint32_t frame = find_frame(all, caller);
    if (frame != NO_ID)
        reader_push(reader, frame);
    else if (all->frame_line == reader->line_number)
        reader_skip_line(reader);
    else
        reader_skip_line_at(reader, all->frame_line);
    all->frame_line = 0;
}

static void end_stack(struct backtraces *all)
{
    push_frame(all, text_of(""));
    all->next_number = 0;
    if (all->snapshots.reader->stack.count == 0)
        return;
    /* A backtrace without a title is of the one thread that there is. */
    if (all->starts_at_leaf && all->labels == NO_LABELS)
        snapshots_next_dump(&all->snapshots, 0);
    if (all->starts_at_leaf)
        snapshots_add(&all->snapshots, all->labels);
    else
        snapshots_add_stray(&all->snapshots, all->first_line);
    all->labels = NO_LABELS;
}

static void read_frame(struct backtraces *all, uint64_t number, struct text text)
{
    struct reader *reader = all->snapshots.reader;
    if (number < all->next_number)
        end_stack(all);
    push_frame(all, text);
    if (all->next_number == 0) {
        all->starts_at_leaf = number == 0;
        all->first_line = reader->line_number;
    } else if (number > all->next_number) {
        builder_note_as(reader->builder, NOTE_ASIDE,
                        "Some backtraces skip frame numbers. The functions on either side of "
                        "a gap may not call each other.");
    }
    buffer_set(&all->frame, text);
    all->frame_line = reader->line_number;
    all->next_number = number + 1;
    all->awaits_frames = false;
    all->is_in_frame = true;
}

/* gdb starts with the newest thread, which the last dump may not have had. So its numbers tell. */
static void find_dump(struct backtraces *all, const struct backtrace_title *title)
{
    uint64_t id;
    if (title->number == 0) {
        const bool is_process = title->thread.process.length > 0;
        if (parse_integer(is_process ? title->thread.process : title->thread.id, &id))
            snapshots_meet(&all->snapshots, id * 2 + is_process, 0);
        return;
    }
    const int direction = ORDER_OF(title->number, all->last_thread);
    /* Unless it is told otherwise, gdb counts down. */
    if (all->direction == 0 && all->last_thread)
        all->direction = all->last_thread == 1 && title->number == 2 ? 1 : -1;
    if (direction != all->direction)
        snapshots_next_dump(&all->snapshots, 0);
    all->last_thread = title->number;
}

static void read_title(struct backtraces *all, struct backtrace_title title)
{
    struct thread_spec thread = title.thread;
    end_stack(all);
    find_dump(all, &title);
    if (thread.process.length)
        buffer_set(&all->process, thread.process);
    thread.process = buffer_text(&all->process);
    all->labels = builder_thread(all->snapshots.reader->builder, thread);
    all->awaits_frames = true;
    all->ignores_next_frame = false;
}

static void read_line(struct backtraces *all, struct text line)
{
    struct backtrace_title title = {0};
    uint64_t number;
    all->is_in_frame = false;
    if (scan_frame_number(&line, &number)) {
        if (!all->ignores_next_frame)
            read_frame(all, number, line);
        all->ignores_next_frame = false;
    } else if (all->frame_line && scan_blanks(&line) &&
               all->style->continues(buffer_text(&all->frame), line)) {
        buffer_add(&all->frame, text_of("\t"));
        buffer_add(&all->frame, line);
        all->is_in_frame = true;
    } else if (all->style->parse_title(trim(line), &title)) {
        read_title(all, title);
    } else if (all->style->announces_frame && all->style->announces_frame(trim(line))) {
        all->ignores_next_frame = true;
    } else if (line.length == 0) {
        push_frame(all, line);
    } else if (line.start[0] == '#' && all->next_number && (line.length == 1 || is_digit(line.start[1]))) {
        reader_skip_line(all->snapshots.reader);
    }
}

/* The frame that an earlier line gave that address, if this one's text is a part of what that had. */
static uint32_t find_whole_frame(const struct profile *profile, struct frame_spec cut)
{
    for (uint32_t i = 0; i < profile->frames.count && cut.address; i++) {
        const struct frame *frame = &profile->frames.items[i];
        const struct text name = text_of(profile_function(profile, frame->function)->name);
        if (frame->address == cut.address && text_starts_with(name, cut.function.name))
            return i;
    }
    return NO_ID;
}

static bool is_root_elsewhere(const struct profile *profile, uint32_t frame)
{
    for (uint32_t i = 0; i < profile_sample_count(profile); i++) {
        const struct stack stack = profile_stack(profile, i);
        if (stack.depth && stack.frames[0] == frame)
            return true;
    }
    return false;
}

/* The last line is a frame without a line end. It may have lost only that, or any part of a name, and all
 * the frames after it. */
static void end_in_frame(struct backtraces *all)
{
    static const char *const roots[] = {"main",    "_start",   "clone",        "clone3",
                                        "__clone", "__clone3", "thread_start", "runtime.goexit"};
    struct reader *reader = all->snapshots.reader;
    const struct profile *profile = builder_profile(reader->builder);
    struct frame_spec spec = {0};
    if (!all->style->parse_frame(buffer_text(&all->frame), text_of(""), &spec))
        return;
    const uint32_t whole = find_whole_frame(profile, spec);
    if (whole == NO_ID) {
        push_frame(all, text_of(""));
    } else {
        reader_push(reader, whole);
        all->frame_line = 0;
    }
    if (!snapshots_ends_in(reader, roots, COUNT_OF(roots)) &&
        !is_root_elsewhere(profile, array_last(&reader->stack)))
        reader_note_cut(reader);
}

bool read_numbered_backtraces(struct reader *reader, const struct backtrace_style *style)
{
    struct backtraces all = {.snapshots = snapshots_begin(reader, snapshots_of_threads()), .style = style};
    for (struct text line; reader_line(reader, &line);)
        read_line(&all, line);
    if (all.awaits_frames)
        reader_note_cut(reader);
    if (reader->line_is_cut && all.frame_line && all.is_in_frame)
        end_in_frame(&all);
    end_stack(&all);
    memo_free(&all.frames);
    buffer_free(&all.process);
    buffer_free(&all.frame);
    return snapshots_finish(&all.snapshots);
}
