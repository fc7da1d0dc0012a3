/* The part of a reader that turns bytes into the profile's own lines. */
#include "core/base/limits.h"
#include "formats/input/pasted.h"
#include "formats/read/common/reader.h"

enum { PIECE_BYTES = 64 * 1024, AHEAD_BYTES = 32 * 1024 };

static bool is_binary(const struct input *input, size_t line_length)
{
    const size_t nul = text_find_byte(text_head(input->window, line_length), '\0');
    return nul != TEXT_NOT_FOUND && pasted_is_binary(text_from(input->window, nul));
}

/* Takes the rest of the line. Once `most` bytes have shown no line end it takes those, and stays
 * within the line. */
static bool take_raw(struct reader *reader, size_t most, struct text *raw)
{
    struct input *input = &reader->input;
    const size_t end = input_find_line_end(input, most);
    const bool has_end = end != TEXT_NOT_FOUND;
    if (has_end && reader->format->may_stay_open)
        input_look_ahead(input, end + AHEAD_BYTES);
    else if (has_end)
        input_peek(input, end + AHEAD_BYTES);
    reader->is_at_binary = input->has_nul && is_binary(input, end);
    if (input->window.length == 0 || reader->is_at_binary)
        return false;
    *raw = text_head(input->window, end);
    input_consume(input, raw->length + has_end);
    reader->line_number += !reader->within_line;
    reader->within_line = !has_end && !input->ended;
    reader->line_is_cut = !has_end && input->ended;
    return true;
}

/* In double-spaced text every line has one blank line after it, a blank one too. */
static bool take_spacing(struct reader *reader, struct text line)
{
    const bool is_spacing = line.length == 0 && reader->awaits_spacing;
    reader->awaits_spacing = !is_spacing;
    return is_spacing;
}

static bool is_record(const struct reader *reader, struct text line)
{
    return format_claims_line(reader->format, line, text_of("")) >= CLAIM_LIKELY;
}

static struct lookahead ahead_of(const struct reader *reader)
{
    return (struct lookahead){text_head(reader->input.window, AHEAD_BYTES), reader->input.offset};
}

static bool is_ours(struct reader *reader, enum log_line kind)
{
    if (kind == LOG_RECORD_OF_ANOTHER)
        line_tally_add(&reader->of_others, reader->line_number);
    return kind == LOG_OURS;
}

/* Returns whether the line is the profile's. */
static bool clean_line(struct reader *reader, struct text *line)
{
    const unsigned quote_depth = pasted_unquote(line);
    if (!reader->within_line)
        *line = pasted_trim(*line);
    if (quote_depth != reader->quote_depth) {
        if (is_record(reader, *line))
            line_tally_add(&reader->quoted, reader->line_number);
        return false;
    }
    if (!reader->input.is_text)
        return true;
    if (reader->log.prefix.count && !is_ours(reader, log_take_prefix(&reader->log, line, ahead_of(reader))))
        return false;
    if (log_starts_entry(*line) &&
        !is_ours(reader, log_take_entry(&reader->log, line, ahead_of(reader), reader->line.length > 0)))
        return false;
    if (reader->is_double_spaced && take_spacing(reader, *line))
        return false;
    return !foreign_is_wary(&reader->foreign, *line) ||
           foreign_lets_pass(&reader->foreign, line, reader->line_number, ahead_of(reader));
}

static bool take_clean(struct reader *reader, size_t most, struct text *text)
{
    if (reader->repeat_line) {
        reader->repeat_line = false;
        *text = reader->line;
        return true;
    }
    do {
        const bool starts_line = !reader->within_line;
        if (!reader_ok(reader) || !take_raw(reader, most, text))
            return false;
        if (starts_line)
            reader->line_is_ours = clean_line(reader, text);
    } while (!reader->line_is_ours);
    reader->line = *text;
    reader->lines_with_text += text->length > 0;
    reader->previous_line_number = reader->last_line_given;
    reader->last_line_given = reader->line_number;
    return true;
}

bool reader_line(struct reader *reader, struct text *line)
{
    if (!take_clean(reader, LIMIT_RECORD_BYTES, line))
        return false;
    if (line->length > LIMIT_RECORD_BYTES || reader->within_line)
        return reader_fail(reader, "longer than the limit of %d MiB for a line", LIMIT_RECORD_BYTES >> 20);
    return true;
}

bool reader_piece(struct reader *reader, struct text *piece)
{
    return take_clean(reader, PIECE_BYTES, piece);
}

void reader_repeat_line(struct reader *reader)
{
    reader->repeat_line = true;
}

void reader_repeat_rest(struct reader *reader, struct text rest)
{
    reader->line = rest;
    reader->repeat_line = true;
}
