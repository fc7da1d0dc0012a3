#include "formats/reader.h"

#include <inttypes.h>

#include "core/util/limits.h"
#include "formats/detect.h"
#include "formats/input/pasted.h"

enum { PIECE_BYTES = 64 * 1024 };

static void tally(struct line_tally *lines, uint64_t line_number)
{
    lines->first = lines->count++ ? MIN_OF(lines->first, line_number) : line_number;
}

/* Takes the rest of the line. Once `most` bytes have shown no line end it takes those, and stays
 * within the line. */
static bool take_raw(struct reader *reader, size_t most, struct text *raw)
{
    struct input *input = &reader->input;
    size_t searched = 0, end;
    while ((end = text_find_byte(text_from(input->window, searched), '\n')) == TEXT_NOT_FOUND &&
           !input->ended && input->window.length <= most) {
        searched = input->window.length;
        input_fill(input, searched + 1);
    }
    if (input->window.length == 0)
        return false;
    const bool has_end = end != TEXT_NOT_FOUND;
    *raw = has_end ? text_head(input->window, searched + end) : input->window;
    input_consume(input, raw->length + has_end);
    reader->line_number += !reader->within_line;
    reader->within_line = !has_end && !input->ended;
    reader->line_is_cut = !has_end && input->ended;
    return true;
}

static bool take_clean(struct reader *reader, size_t most, struct text *text)
{
    for (;;) {
        const bool starts_line = !reader->within_line;
        if (!reader_ok(reader) || !take_raw(reader, most, text))
            return false;
        if (starts_line)
            reader->line_is_ours = pasted_unquote(text) == reader->quote_depth;
        if (starts_line && !reader->within_line)
            *text = pasted_trim(*text);
        if (reader->line_is_ours)
            return true;
        if (starts_line && format_claims_line(reader->format, *text, text_of("")) >= CLAIM_LIKELY)
            tally(&reader->quoted, reader->line_number);
    }
}

bool reader_line(struct reader *reader, struct text *line)
{
    if (!reader->repeat_line && !take_clean(reader, LIMIT_RECORD_BYTES, &reader->line))
        return false;
    reader->repeat_line = false;
    *line = reader->line;
    return line->length <= LIMIT_RECORD_BYTES ||
           reader_fail(reader, "longer than the limit of %d MiB for a line", LIMIT_RECORD_BYTES >> 20);
}

void reader_repeat_line(struct reader *reader)
{
    reader->repeat_line = true;
}

bool reader_piece(struct reader *reader, struct text *piece)
{
    return take_clean(reader, PIECE_BYTES, piece);
}

void reader_skip_line(struct reader *reader)
{
    if (reader->line_is_cut)
        reader_note_cut(reader);
    else
        reader_skip_line_at(reader, reader->line_number);
}

void reader_skip_line_at(struct reader *reader, uint64_t line_number)
{
    tally(&reader->skipped, line_number);
}

void reader_note_cut(struct reader *reader)
{
    builder_note(reader->builder,
                 "The text stops in the middle of a record, at line %" PRIu64 ": it may have been cut off.",
                 reader->line_number);
}

bool reader_fail(struct reader *reader, const char *format, ...)
{
    struct buffer cause = {0};
    va_list arguments;
    va_start(arguments, format);
    buffer_vprintf(&cause, format, arguments);
    va_end(arguments);
    error_set(reader->error, "%s %" PRIu64 ": %s", reader->line_number ? "line" : "byte",
              reader->line_number ? reader->line_number : reader->input.offset, buffer_string(&cause));
    buffer_free(&cause);
    return false;
}

bool reader_ok(struct reader *reader)
{
    const char *problem = builder_problem(reader->builder);
    if (reader->stack.count > LIMIT_STACK_DEPTH)
        return reader_fail(reader, "a stack deeper than the limit of %d frames", LIMIT_STACK_DEPTH);
    return problem ? reader_fail(reader, "%s", problem) : !error_is_set(reader->error);
}

uint32_t reader_sample(struct reader *reader, enum stack_order order, uint32_t labels)
{
    const uint32_t sample = builder_sample(reader->builder, &reader->stack, order, labels);
    reader->stack.count = 0;
    return sample;
}

static void note_lines(struct builder *builder, struct line_tally lines, const char *what)
{
    if (lines.count == 1)
        builder_note(builder, "Line %" PRIu64 " was left out: %s.", lines.first, what);
    else if (lines.count > 1)
        builder_note(builder, "%" PRIu64 " lines were left out, the first at line %" PRIu64 ": %s.",
                     lines.count, lines.first, what);
}

static bool read_all(struct reader *reader)
{
    if (!detect_format(&reader->input, &reader->format, &reader->quote_depth, reader->error))
        return false;
    if (!reader->format->read(reader))
        return reader_fail(reader, "not valid as %s", reader->format->name);
    /* A gzip checksum is at the very end, and a program that writes to a pipe should see it drained. */
    input_skip(&reader->input, UINT64_MAX);
    note_lines(reader->builder, reader->skipped, "not understood");
    note_lines(reader->builder, reader->quoted, "quoted to another depth than the profile, as in a reply");
    return reader_ok(reader);
}

const struct format *reader_run(int descriptor, const char *path, const struct format *format,
                                const struct load_options *options, struct builder *builder,
                                struct error *error)
{
    struct reader reader = {
        .builder = builder, .options = options, .path = path, .error = error, .format = format};
    input_open(&reader.input, descriptor, options->progress, error);
    const bool ok = read_all(&reader);
    input_close(&reader.input);
    free(reader.stack.items);
    return ok ? reader.format : NULL;
}
