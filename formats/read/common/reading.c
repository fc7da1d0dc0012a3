#include "formats/read/common/reading.h"

#include <inttypes.h>

#include "core/model/capability.h"
#include "core/query/prepare.h"
#include "formats/detect/detect.h"
#include "formats/input/read_ahead.h"
#include "formats/symbols/names.h"

static struct profile *prepare(struct reader *reader, struct builder *builder)
{
    builder_describe(builder, reader->title, reader->format->name,
                     reader->caveat ? reader->caveat : reader->format->caveat);
    if (reader->options->is_to_be_combined && profile_has(builder_profile(builder), HAS_STACKS))
        return builder_finish(builder, reader->error);
    return prepare_edition(builder,
                           reader->has_editions && !reader->is_past_first_report ? &reader->roster : NULL,
                           reader->options->progress, reader->error);
}

/* A later report is only a part of the profile, so it has no editions. */
static bool attend(void *attendant)
{
    struct reader *reader = attendant;
    const struct watcher *watcher = reader->options->watcher;
    if (!reader->was_live && !reader_is_live(reader))
        return true;
    if (!reader->was_live)
        read_ahead_keep_up(reader->input.ahead);
    reader->was_live = true;
    const enum watching wish = watcher->ask(watcher->context);
    if (wish == WATCH_EDITION && reader->editor.make && !reader->is_past_first_report) {
        struct builder *builder = reader->editor.make(reader->editor.context);
        reader->has_editions |= builder != NULL;
        watcher->take(watcher->context, builder ? prepare(reader, builder) : NULL);
    }
    return wish != WATCH_NO_MORE && !error_is_set(reader->error);
}

bool reading_open(struct reader *reader, int descriptor, const char *path,
                  const struct format *const *formats, const struct load_options *options,
                  struct error *error)
{
    *reader = (struct reader){.options = options, .path = path, .error = error};
    input_open(&reader->input, descriptor, options->progress, error);
    reader->input.attend = options->watcher ? attend : NULL;
    reader->input.attendant = reader;
    struct finding finding;
    if (!detect_format(&reader->input, formats, formats[1] ? options->format : formats[0], &finding, error))
        return false;
    reader->format = finding.format;
    reader->line_number = finding.lines_passed;
    reader->quote_depth = finding.quote_depth;
    reader->is_double_spaced = finding.is_double_spaced;
    reader->log = (struct log){finding.format, finding.prefix};
    /* If the format does not know its own lines, it cannot tell which are another's. */
    reader->foreign = (struct foreign){finding.is_claimed ? finding.format : NULL, formats,
                                       &reader->log.prefix, &reader->left_out};
    return true;
}

void reading_close(struct reader *reader)
{
    input_close(&reader->input);
    log_free(&reader->log);
    foreign_free(&reader->foreign);
    buffer_free(&reader->kept_line);
    dictionary_free(&reader->left_out);
    roster_free(&reader->roster);
    free(reader->stack.items);
}

void reading_note(struct reader *reader, const char *format, ...)
{
    struct buffer note = {0};
    va_list arguments;
    va_start(arguments, format);
    buffer_vprintf(&note, format, arguments);
    va_end(arguments);
    dictionary_add(&reader->left_out, buffer_text(&note));
    buffer_free(&note);
}

static void note_lines(struct reader *reader, struct line_tally lines, const char *why)
{
    if (lines.count == 1)
        reading_note(reader, "Line %" PRIu64 " was left out: %s.", lines.first, why);
    else if (lines.count > 1)
        reading_note(reader, "%" PRIu64 " lines were left out, the first at line %" PRIu64 ": %s.",
                     lines.count, lines.first, why);
}

static bool check_understanding(struct reader *reader, uint64_t lines, uint64_t skipped)
{
    if (reader->options->format || skipped <= 1 || skipped * 2 <= lines)
        return true;
    return error_set(reader->error,
                     "line %" PRIu64 ": it looks like %s, but %" PRIu64 " of its %" PRIu64
                     " lines were not understood; to read the rest all the same, use --format=%s",
                     reader->skipped.first, reader->format->name, skipped, lines, reader->format->name);
}

bool reading_report(struct reader *reader, struct builder *builder)
{
    const uint64_t lines = reader->lines_with_text, skipped = reader->skipped.count;
    const uint64_t offset = reader->input.offset;
    const size_t repeated = reader->repeat_line ? reader->line.length : 0;
    reader->builder = builder;
    reader->stack.count = 0;
    bool ok = reader->format->read(reader) ? reader_ok(reader)
                                           : reader_fail(reader, "not valid as %s", reader->format->name);
    reader->has_moved =
        reader->input.offset > offset || (reader->repeat_line ? reader->line.length : 0) < repeated;
    ok = ok && check_understanding(reader, reader->lines_with_text - lines, reader->skipped.count - skipped);
    reader->builder = NULL;
    reader->editor = (struct editor){0};
    return ok;
}

struct profile *reading_profile(struct reader *reader, const char *title)
{
    struct builder *builder = builder_new(names_clean);
    reader->title = title;
    if (!reading_report(reader, builder)) {
        builder_discard(builder);
        return NULL;
    }
    struct profile *profile = prepare(reader, builder);
    reader->is_past_first_report = true;
    return profile;
}

static bool sees_record(struct reader *reader, size_t bytes)
{
    struct preview next = {.rest = input_peek(&reader->input, bytes), .prefix = &reader->log.prefix};
    while (preview_next(&next))
        if (next.quote_depth == reader->quote_depth &&
            format_claims_line(reader->format, next.line, next.previous) >= CLAIM_LIKELY)
            return true;
    return false;
}

/* A report can start with lines that say nothing by themselves, so this looks ahead before it consumes any.
 */
static bool has_text_report(struct reader *reader)
{
    if (reader->repeat_line) {
        struct buffer kept = {0};
        buffer_set(&kept, reader->line);
        buffer_free(&reader->kept_line);
        reader->kept_line = kept;
        reader->line = buffer_text(&kept);
        if (format_claims_line(reader->format, reader->line, text_of("")) != CLAIM_NONE)
            return true;
    }
    while (!reader->is_at_binary) {
        if (sees_record(reader, DETECT_NEAR_BYTES) || sees_record(reader, DETECT_FAR_BYTES))
            return true;
        const uint64_t halfway = reader->input.offset + DETECT_FAR_BYTES / 2;
        for (struct text piece; reader->input.offset < halfway;) {
            if (!reader_piece(reader, &piece))
                return false;
            const enum claim claim = format_claims_line(reader->format, piece, text_of(""));
            if (claim >= CLAIM_LIKELY) {
                reader_repeat_line(reader);
                return true;
            }
            if (claim == CLAIM_MAYBE)
                reader_skip_line_at(reader, reader->line_number);
        }
    }
    return false;
}

static bool has_binary_report(struct reader *reader)
{
    reader->line_number = 0;
    const struct text head = text_head(input_peek(&reader->input, DETECT_NEAR_BYTES), DETECT_NEAR_BYTES);
    return head.length && reader->format->sniff_bytes(head) != CLAIM_NONE;
}

bool reading_has_report(struct reader *reader)
{
    /* Or the same report would be read for ever. */
    if (!reader->has_moved)
        return false;
    return reader->format->sniff_bytes ? has_binary_report(reader) : has_text_report(reader);
}

/* Returns whether anything else follows. */
static bool pass_padding(struct input *input)
{
    for (struct text rest; (rest = input_peek(input, 1)).length; input_consume(input, 1))
        if (rest.start[0] != '\0' && rest.start[0] != '\n' && rest.start[0] != '\r')
            return true;
    return false;
}

static void note_rest(struct reader *reader)
{
    const uint64_t offset = reader->input.offset;
    if (reader->is_at_binary)
        reading_note(reader, "Binary data follows the text, from line %" PRIu64 " on, and was left out.",
                     reader->line_number + 1);
    else if (pass_padding(&reader->input))
        reading_note(reader, "Other data follows the profile, from byte %" PRIu64 " on, and was left out.",
                     offset);
}

/* A checksum is at the very end, and a program that writes to a pipe should see it drained. */
void reading_skip_rest(struct reader *reader)
{
    input_skip(&reader->input, UINT64_MAX);
    reader->is_at_binary = false;
}

bool reading_finish(struct reader *reader)
{
    note_rest(reader);
    reading_skip_rest(reader);
    note_lines(reader, reader->skipped, "not understood");
    note_lines(reader, reader->quoted, "quoted to another depth than the profile, as in a reply");
    note_lines(reader, reader->of_others,
               "the log has them from another process, or as messages of their own");
    if (reader->log.has_several_processes)
        reading_note(reader,
                     "The log holds the reports of several processes, one after another. They are added up.");
    return !error_is_set(reader->error);
}

/* Where there was one report, its builder gets the notes. */
static bool finish_into(struct reader *reader, struct builder *builder)
{
    if (!reading_finish(reader))
        return false;
    for (uint32_t i = 0; i < reader->left_out.entries.count; i++)
        builder_note(builder, "%s", dictionary_key(&reader->left_out, i).start);
    return true;
}

const struct format *reader_run(int descriptor, const char *path, const struct format *format,
                                const struct load_options *options, struct builder *builder,
                                struct error *error)
{
    const struct format *const only[] = {format, NULL};
    struct reader reader;
    const bool ok = reading_open(&reader, descriptor, path, only, options, error) &&
                    reading_report(&reader, builder) && finish_into(&reader, builder);
    reading_close(&reader);
    return ok ? reader.format : NULL;
}
