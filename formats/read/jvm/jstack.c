/* Java's thread dumps: for each thread its name in quotes, its state, and lines of `at METHOD(POSITION)`. */
#include "core/base/memo.h"
#include "core/base/scan.h"
#include "core/model/threads.h"
#include "formats/read/common/reader.h"
#include "formats/read/common/snapshots.h"
#include "formats/read/jvm/deadlock.h"

struct jstack {
    struct snapshots snapshots;
    struct deadlock deadlock;
    struct memo frames; /* by their lines */
    struct buffer thread, state, path;
    id_list carrier; /* the frames of the thread that carries the virtual one being read */
    uint64_t first_line;
    bool has_title;
    bool is_aside; /* the frames here are an exception's, or are repeated by the report of a deadlock */
    bool in_dump;
};

struct title {
    struct text name, state;
    uint64_t id; /* 0 if it gives none */
};

static struct text find_state(struct text details)
{
    static const char *const states[] = {"NEW",     "RUNNABLE",      "BLOCKED",
                                         "WAITING", "TIMED_WAITING", "TERMINATED"};
    while (details.length) {
        const struct text word = scan_word(&details);
        if (text_is_any(word, states, COUNT_OF(states)))
            return word;
    }
    return details;
}

/* "NAME" #1 prio=5 ... from jstack, "NAME" Id=1 STATE ... from ThreadMXBean, or #1 "NAME" STATE from jcmd. */
static bool parse_title(struct text line, struct title *title)
{
    uint64_t id = 0;
    struct text details, before;
    const bool has_id = scan_literal(&line, "#") && scan_integer(&line, &id) && scan_blanks(&line);
    if (!scan_literal(&line, "\""))
        return false;
    line = text_head(line, text_find(line, " owned by \""));
    if (!scan_after_last(&line, "\"", &details) || (details.length && !is_blank(details.start[0])))
        return false;
    const bool has_state = has_id || text_holds(details, " Id=");
    struct text number = details;
    if (scan_literal(&number, " #") || scan_until(&number, " Id=", &before))
        scan_integer(&number, &id);
    *title = (struct title){line, has_state ? find_state(details) : text_of(""), id};
    return has_state || text_holds(details, "prio=") || text_holds(details, "tid=");
}

/* Takes LOADER/MODULE@VERSION/ off the front. The slash in a lambda's name has a number after it. */
static void scan_module(struct text *text, struct text *module)
{
    for (struct text rest = *text, part; scan_until(&rest, "/", &part);) {
        if (rest.length && is_digit(rest.start[0]))
            return;
        *module = text_head(part, text_find_byte(part, '@'));
        *text = rest;
    }
}

static bool scan_at(struct text *line)
{
    if (!scan_literal(line, "at ") && !scan_literal(line, "at\t"))
        return false;
    scan_blanks(line);
    return true;
}

/* A name may have spaces, as Kotlin's do. But where a line was cut and another follows on, it has more. */
static bool is_method(struct text name)
{
    return text_holds(name, ".") && !text_ends(name, " ") && !text_starts(name, "-") &&
           !text_holds(name, "\t") && !text_holds(name, "\"") && !text_holds(name, "  ") &&
           !text_holds(name, " at ");
}

static bool parse_frame(struct text line, struct frame_spec *frame)
{
    struct text position;
    *frame = (struct frame_spec){0};
    scan_at(&line);
    if (!scan_suffix(&line, ")") || !scan_after_last(&line, "(", &position) || !is_method(line))
        return false;
    scan_module(&line, &frame->function.module);
    scan_module(&position, &frame->function.module);
    frame->function.name = line;
    if (scan_line_number(&position, &frame->line) && !text_is(position, "Unknown Source"))
        frame->file = position;
    return true;
}

/* Java names a source file without its folder, which is the class's package. */
static struct text source_path(struct buffer *path, struct text method, struct text file)
{
    struct text part;
    buffer_cut(path, 0);
    if (file.length && scan_after_last(&method, ".", &part))
        while (scan_until(&method, ".", &part))
            buffer_printf(path, "%.*s/", TEXT_ARGS(part));
    buffer_add(path, file);
    return buffer_text(path);
}

static void read_frame(struct jstack *jstack, struct text line)
{
    struct reader *reader = jstack->snapshots.reader;
    uint32_t *frame = memo_id(&jstack->frames, line);
    if (*frame == NO_ID) {
        struct frame_spec spec;
        if (!parse_frame(line, &spec)) {
            if (jstack->has_title || reader->stack.count)
                reader_skip_line(reader);
            return;
        }
        spec.file = source_path(&jstack->path, spec.function.name, spec.file);
        *frame = builder_frame(reader->builder, spec);
    }
    if (reader->stack.count == 0)
        jstack->first_line = reader->line_number;
    reader_push(reader, *frame);
}

static void end_thread(struct jstack *jstack)
{
    struct reader *reader = jstack->snapshots.reader;
    for (uint32_t i = 0; i < jstack->carrier.count; i++)
        reader_push(reader, jstack->carrier.items[i]);
    jstack->carrier.count = 0;
    const struct thread_spec thread = {.name = buffer_text(&jstack->thread),
                                       .state = buffer_text(&jstack->state)};
    if (reader->stack.count && jstack->has_title)
        snapshots_add(&jstack->snapshots, builder_thread(reader->builder, thread));
    else if (reader->stack.count)
        snapshots_add_stray(&jstack->snapshots, jstack->first_line);
    jstack->has_title = false;
    buffer_cut(&jstack->state, 0);
}

/* A virtual thread is printed below the thread that carries it, but runs on top of it. */
static void mount_virtual_thread(struct jstack *jstack)
{
    id_list *stack = &jstack->snapshots.reader->stack;
    for (uint32_t i = 0; i < stack->count; i++)
        array_push(&jstack->carrier, stack->items[i]);
    stack->count = 0;
}

/* jcmd's Thread.dump_to_file leaves out the "at" before Java 25. */
static bool is_frame(struct text line, bool has_title)
{
    if (scan_at(&line))
        return true;
    const struct text method = text_head(line, text_find_byte(line, '('));
    return has_title && text_ends(line, ")") && !text_holds(method, " ");
}

static bool is_class(struct text word)
{
    struct text name;
    return !text_holds(word, " ") && scan_after_last(&word, ".", &name) && name.length &&
           is_capital(name.start[0]) && !text_holds(name, "(");
}

/* A class and perhaps a message, or a line of a log that names an exception. */
static bool starts_exception(struct text line)
{
    if (text_starts(line, "- "))
        return false;
    if (text_starts(line, "Caused by: ") || is_class(text_head(line, text_find_byte(line, ':'))))
        return true;
    if (!text_holds(line, "Exception") && !text_holds(line, "Error"))
        return false;
    while (line.length) {
        struct text word = scan_word(&line);
        scan_suffix(&word, ":");
        if (is_class(word) && (text_ends(word, "Exception") || text_ends(word, "Error")))
            return true;
    }
    return false;
}

static bool starts_dump(struct text line)
{
    return text_starts(line, "Full thread dump ") && text_ends(line, ":");
}

static void begin_thread(struct jstack *jstack, struct title title)
{
    end_thread(jstack);
    if (title.id)
        snapshots_meet(&jstack->snapshots, title.id, 0);
    buffer_set(&jstack->thread, title.name);
    buffer_set(&jstack->state, title.state);
    jstack->has_title = true;
    jstack->is_aside = false;
}

static void set_aside(struct jstack *jstack)
{
    end_thread(jstack);
    jstack->is_aside = true;
}

/* Whether a last line without its end is the start of a title, or of something in a thread. */
static bool is_cut_record(const struct jstack *jstack, struct text line)
{
    if (!jstack->snapshots.reader->line_is_cut || line.length == 0)
        return false;
    if (text_starts(line, "- ") && (text_ends(line, ")") || text_ends(line, ">")))
        return false;
    return jstack->has_title || (!jstack->is_aside && strchr("#\"", line.start[0]));
}

static void read_other_line(struct jstack *jstack, struct text line)
{
    struct reader *reader = jstack->snapshots.reader;
    if (text_starts(line, "Mounted virtual thread ")) {
        mount_virtual_thread(jstack);
    } else if (starts_dump(line) || text_starts(line, "JNI global ref")) {
        if (jstack->in_dump && starts_dump(line))
            reader_note_cut(reader);
        jstack->in_dump = starts_dump(line);
        set_aside(jstack);
        if (jstack->in_dump)
            snapshots_next_dump(&jstack->snapshots, 0);
    } else if (text_is(line, "...") && jstack->has_title) {
        builder_note_as(
            reader->builder, NOTE_ASIDE,
            "Some stacks end in \"...\": the tool that printed them left out their outer frames.");
    } else if (is_cut_record(jstack, line)) {
        reader_note_cut(reader);
    } else if (starts_exception(line)) {
        /* Any more frames of the thread could not be told from the exception's. */
        if (jstack->has_title)
            reader_skip_line(reader);
        set_aside(jstack);
    }
}

static void read_line(struct jstack *jstack, struct text line)
{
    struct title title;
    if (deadlock_take_line(&jstack->deadlock, jstack->snapshots.reader->builder, line)) {
        set_aside(jstack);
    } else if (is_frame(line, jstack->has_title)) {
        if (!jstack->is_aside)
            read_frame(jstack, line);
    } else if (parse_title(line, &title)) {
        begin_thread(jstack, title);
        if (jstack->snapshots.reader->line_is_cut)
            reader_note_cut(jstack->snapshots.reader);
    } else if (scan_literal(&line, "java.lang.Thread.State:")) {
        buffer_set(&jstack->state, scan_word(&line));
        jstack->is_aside = false;
    } else if (line.length == 0) {
        end_thread(jstack);
    } else {
        read_other_line(jstack, line);
    }
}

static bool jstack_read(struct reader *reader)
{
    struct jstack jstack = {.snapshots = snapshots_begin(reader, snapshots_of_threads())};
    for (struct text line; reader_line(reader, &line);)
        read_line(&jstack, trim(line));
    end_thread(&jstack);
    deadlock_finish(&jstack.deadlock, reader->builder);
    if (jstack.in_dump)
        reader_note_cut(reader);
    memo_free(&jstack.frames);
    buffer_free(&jstack.thread);
    buffer_free(&jstack.state);
    buffer_free(&jstack.path);
    free(jstack.carrier.items);
    return snapshots_finish(&jstack.snapshots);
}

/* A dump gives a frame's module inside the brackets, and an exception before the method. */
static bool has_module_in_position(struct text line)
{
    struct text position;
    return scan_after_last(&line, "(", &position) && text_holds(position, "@") && text_holds(position, "/");
}

static bool is_lock(struct text line)
{
    return text_starts(line, "- ") && text_holds(line, " <0x") && text_holds(line, "> (a ");
}

/* Frames alone prove nothing, since an exception has them too. */
static enum claim jstack_sniff(struct text line, struct text previous)
{
    struct title title;
    struct frame_spec frame;
    line = trim(line);
    previous = trim(previous);
    if (starts_dump(line))
        return CLAIM_CERTAIN;
    if (scan_literal(&line, "java.lang.Thread.State: "))
        return find_state(scan_word(&line)).length ? CLAIM_LIKELY : CLAIM_NONE;
    if (is_lock(line))
        return is_frame(previous, false) ? CLAIM_LIKELY : CLAIM_NONE;
    if (parse_title(line, &title))
        return text_holds(line, "prio=") && text_holds(line, " tid=") ? CLAIM_LIKELY : CLAIM_NONE;
    const bool follows_title = parse_title(previous, &title);
    if (!is_frame(line, follows_title) || !parse_frame(line, &frame))
        return CLAIM_NONE;
    return follows_title || has_module_in_position(line) ? CLAIM_LIKELY : CLAIM_NONE;
}

const struct format jstack_format = {
    .name = "jstack",
    .summary = "Java thread dumps (jstack, jcmd, SIGQUIT)",
    .caveat = "Each thread counts once in each dump, whether it runs or waits, and RUNNABLE includes waiting "
              "for input. Threads are stopped only at safepoints, and the JVM's own native work is not seen.",
    .sniff_line = jstack_sniff,
    .may_stay_open = true,
    .read = jstack_read,
};
