/* Java's thread dumps: for each thread its name in quotes, its state, and lines of `at METHOD(POSITION)`. */
#include "core/util/memo.h"
#include "core/util/scan.h"
#include "formats/format.h"
#include "formats/stacks/snapshots.h"

struct jstack {
    struct snapshots snapshots;
    struct memo frames; /* by their lines */
    struct buffer thread, state, path;
    uint64_t first_line;
    bool has_title;
    bool in_deadlock; /* whose report repeats stacks */
    bool in_dump;
};

/* "NAME" #1 prio=5 ... from jstack, "NAME" Id=1 ... from ThreadMXBean, or #1 "NAME" from jcmd. */
static bool parse_title(struct text line, struct text *name)
{
    uint64_t id;
    struct text details;
    const bool has_id = scan_literal(&line, "#") && scan_integer(&line, &id) && scan_blanks(&line);
    if (!scan_literal(&line, "\"") || !scan_after_last(&line, "\"", &details))
        return false;
    *name = line;
    return has_id || text_holds(details, "prio=") || text_holds(details, "tid=") ||
           text_holds(details, " Id=");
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

static bool parse_frame(struct text line, struct frame_spec *frame)
{
    struct text position;
    *frame = (struct frame_spec){0};
    if (scan_literal(&line, "at ") || scan_literal(&line, "at\t"))
        scan_blanks(&line);
    if (!scan_suffix(&line, ")") || !scan_after_last(&line, "(", &position) || !text_holds(line, ".") ||
        text_ends(line, " ") || text_starts(line, "-"))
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
    const struct label_spec labels[] = {{text_of("state"), buffer_text(&jstack->state)},
                                        {text_of("thread"), buffer_text(&jstack->thread)}};
    if (reader->stack.count && jstack->has_title)
        snapshots_add(&jstack->snapshots, builder_labels(reader->builder, labels, COUNT_OF(labels)));
    else if (reader->stack.count)
        snapshots_add_stray(&jstack->snapshots, jstack->first_line);
    jstack->has_title = false;
    buffer_cut(&jstack->state, 0);
}

/* jcmd's Thread.dump_to_file leaves out the "at". */
static bool is_frame(const struct jstack *jstack, struct text line)
{
    if (text_starts(line, "at ") || text_starts(line, "at\t"))
        return true;
    const struct text method = text_head(line, text_find_byte(line, '('));
    return jstack->has_title && text_ends(line, ")") && !text_holds(method, " ");
}

static void read_line(struct jstack *jstack, struct text line)
{
    struct text name;
    if (is_frame(jstack, line)) {
        if (!jstack->in_deadlock)
            read_frame(jstack, line);
    } else if (parse_title(line, &name)) {
        end_thread(jstack);
        buffer_set(&jstack->thread, name);
        jstack->has_title = true;
        jstack->in_deadlock = false;
    } else if (scan_literal(&line, "java.lang.Thread.State:")) {
        buffer_set(&jstack->state, scan_word(&line));
    } else if (line.length == 0) {
        end_thread(jstack);
    } else if (text_starts(line, "Found one Java-level deadlock")) {
        jstack->in_deadlock = true;
        builder_note(jstack->snapshots.reader->builder,
                     "The JVM found a deadlock. Its report, in the file, names the threads and their locks.");
    } else if (text_starts(line, "Full thread dump ") || text_starts(line, "JNI global ref")) {
        jstack->in_dump = line.start[0] == 'F';
    }
}

static bool jstack_read(struct reader *reader)
{
    struct jstack jstack = {.snapshots = snapshots_begin(reader, snapshots_of_threads())};
    for (struct text line; reader_line(reader, &line);)
        read_line(&jstack, trim(line));
    end_thread(&jstack);
    if (jstack.in_dump)
        reader_note_cut(reader);
    memo_free(&jstack.frames);
    buffer_free(&jstack.thread);
    buffer_free(&jstack.state);
    buffer_free(&jstack.path);
    return snapshots_finish(&jstack.snapshots);
}

static enum claim jstack_sniff(struct text line, struct text previous)
{
    struct text name;
    struct frame_spec frame;
    line = trim(line);
    if (text_starts(line, "Full thread dump "))
        return CLAIM_CERTAIN;
    if (text_starts(line, "java.lang.Thread.State: "))
        return CLAIM_LIKELY;
    if (parse_title(trim(previous), &name) && parse_frame(line, &frame))
        return CLAIM_LIKELY;
    return text_starts(line, "at ") && parse_frame(line, &frame) ? CLAIM_MAYBE : CLAIM_NONE;
}

const struct format jstack_format = {
    .name = "jstack",
    .summary = "Java thread dumps (jstack, jcmd, SIGQUIT)",
    .caveat = "Each thread counts once in each dump, whether it runs or waits, and RUNNABLE includes waiting "
              "for input. Threads are stopped only at safepoints, and the JVM's own native work is not seen.",
    .sniff_line = jstack_sniff,
    .read = jstack_read,
};
