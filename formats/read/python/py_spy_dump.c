/* What py-spy dump prints: for each thread a title, and its frames from the leaf up. */
#include "core/base/memo.h"
#include "core/base/scan.h"
#include "core/model/threads.h"
#include "formats/read/common/snapshots.h"

struct dump {
    struct reader *reader;
    struct snapshots snapshots;
    struct memo frames;
    struct buffer process;
    uint32_t labels; /* of the thread that is open, or NO_ID */
    size_t indent;   /* of its frames, once it has one */
};

/* Process PID: COMMAND */
static bool parse_process(struct text line, struct text *id, uint64_t *number)
{
    return scan_literal(&line, "Process ") && scan_until(&line, ":", id) && parse_integer(*id, number);
}

/* Thread ID (STATE): "NAME", of which the name may be missing. */
static bool parse_thread(struct text line, struct thread_spec *thread)
{
    struct text id;
    if (!scan_literal(&line, "Thread ") || !scan_until(&line, " (", &id) || text_holds(id, " ") ||
        !scan_until(&line, ")", &thread->state))
        return false;
    if (scan_literal(&line, ": \"") && scan_suffix(&line, "\""))
        thread->name = line;
    else if (line.length == 0)
        thread->id = id;
    else
        return false;
    return text_starts(thread->state, "active") || text_starts(thread->state, "idle") ||
           text_is(thread->state, "gil");
}

/* NAME (FILE:LINE). With --native, code that has no line has its library there. */
static bool parse_frame(struct text line, struct frame_spec *frame)
{
    struct text name;
    *frame = (struct frame_spec){0};
    if (!scan_suffix(&line, ")") || !scan_until(&line, " (", &name))
        return false;
    const bool has_source =
        scan_line_number(&line, &frame->line) || text_ends(line, ".py") || text_ends(line, ">");
    *(has_source ? &frame->function.file : &frame->function.module) = line;
    if (!parse_address(name, &frame->address))
        frame->function.name = name;
    return name.length > 0;
}

static enum claim dump_sniff(struct text line, struct text previous)
{
    struct text id;
    struct frame_spec frame;
    line = trim(line);
    if (text_starts(line, "Python v") && parse_process(trim(previous), &id, &(uint64_t){0}))
        return CLAIM_CERTAIN;
    if (parse_thread(line, &(struct thread_spec){0}))
        return CLAIM_LIKELY;
    return parse_thread(trim(previous), &(struct thread_spec){0}) && parse_frame(line, &frame) ? CLAIM_CERTAIN
                                                                                               : CLAIM_NONE;
}

static void end_thread(struct dump *dump)
{
    if (dump->labels != NO_ID)
        snapshots_add(&dump->snapshots, dump->labels);
    dump->labels = NO_ID;
}

/* With --locals, values follow a frame, further in, and can look like anything. */
static void read_frame(struct dump *dump, struct text line, size_t indent)
{
    struct reader *reader = dump->reader;
    if (reader->stack.count && indent > dump->indent)
        return;
    if (text_is(line, "Arguments:") || text_is(line, "Locals:")) {
        reader_fail(reader,
                    "the dump has lost its indentation, so its values cannot be told from its frames");
        return;
    }
    uint32_t frame = memo_find(&dump->frames, line);
    struct frame_spec spec;
    if (frame == NO_ID && parse_frame(line, &spec))
        frame = *memo_id(&dump->frames, line) = builder_frame(reader->builder, spec);
    if (frame != NO_ID && (reader->stack.count == 0 || indent == dump->indent)) {
        dump->indent = indent;
        reader_push(reader, frame);
    } else if (reader->line_is_cut) {
        reader_note_cut(reader);
    }
}

static void read_line(struct dump *dump, struct text line)
{
    const size_t indent = line_indent(line);
    const bool is_value = dump->reader->stack.count && indent > dump->indent;
    struct thread_spec thread = {buffer_text(&dump->process)};
    struct text id;
    uint64_t pid;
    line = trim(line);
    if (!is_value && parse_process(line, &id, &pid)) {
        end_thread(dump);
        snapshots_meet(&dump->snapshots, pid, 0);
        buffer_set(&dump->process, id);
    } else if (!is_value && parse_thread(line, &thread)) {
        end_thread(dump);
        dump->labels = builder_thread(dump->reader->builder, thread);
    } else if (line.length == 0) {
        end_thread(dump);
    } else if (dump->labels != NO_ID) {
        read_frame(dump, line, indent);
    }
}

static bool dump_read(struct reader *reader)
{
    struct dump dump = {reader, snapshots_begin(reader, snapshots_of_threads()), .labels = NO_ID};
    for (struct text line; reader_line(reader, &line);)
        read_line(&dump, line);
    end_thread(&dump);
    memo_free(&dump.frames);
    buffer_free(&dump.process);
    return snapshots_finish(&dump.snapshots);
}

const struct format py_spy_dump_format = {
    .name = "py-spy-dump",
    .summary = "what py-spy dump prints",
    .caveat = "A dump shows where each thread was at one moment. One that is idle waits: for input, for a "
              "lock, or for its turn to run Python.",
    .sniff_line = dump_sniff,
    .may_stay_open = true,
    .read = dump_read,
};
