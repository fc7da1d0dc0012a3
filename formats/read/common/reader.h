/* What a format's read function is given: the input as bytes or as clean lines, the builder to feed,
 * and one way to report what went wrong. The loader owns all of it. */
#ifndef NCPROF_FORMATS_READ_COMMON_READER_H
#define NCPROF_FORMATS_READ_COMMON_READER_H

#include "core/model/builder.h"
#include "core/model/roster.h"
#include "formats/detect/foreign.h"
#include "formats/detect/format.h"
#include "formats/detect/log.h"
#include "formats/input/input.h"
#include "formats/read/common/watcher.h"

/* What the user said, beside the file's name. Any of it may be NULL. */
struct load_options {
    const struct format *format;
    const char *executable;
    const char *perf_map;
    struct binary_store *binaries; /* to share with other loads: see formats/symbols/store.h */
    const struct progress *progress;
    const struct watcher *watcher;
    bool is_to_be_combined;   /* so stacks are only finished: see core/merge/combine.h */
    bool may_seek_executable; /* in the current folder, since the user named no file at all */
};

/* Some lines of the input, for a note. */
struct line_tally {
    uint64_t count, first;
};

static inline void line_tally_add(struct line_tally *lines, uint64_t line_number)
{
    lines->first = lines->count++ ? MIN_OF(lines->first, line_number) : line_number;
}

/* A reader whose format `may_stay_open` sets this once it can. `make` is called while the reader waits for
 * bytes, and gives a builder_copy that is ready to be finished, or NULL if there are no samples yet. */
struct editor {
    struct builder *(*make)(void *context);
    void *context;
};

struct reader {
    struct input input;      /* for binary formats; text formats use reader_line */
    struct builder *builder; /* NULL between reports */
    const struct load_options *options;
    const char *path; /* NULL for standard input */
    struct error *error;
    id_list stack; /* see reader_push */
    struct editor editor;
    const char *caveat; /* in place of the format's, unless it is NULL */

    uint64_t line_number;          /* of the line last given, from 1 */
    uint64_t previous_line_number; /* of the one given before it */
    bool line_is_cut;              /* it is the last, and has no line end */

    const struct format *format;
    struct line_tally skipped; /* see reader_skip_line */
    bool within_line;          /* see reader_piece */
    bool repeat_line;          /* see reader_repeat_line */

    /* The rest is for reader_lines.c and reading.c alone. First, what has been done to the text: */
    unsigned quote_depth;
    bool is_double_spaced;
    struct log log;
    struct foreign foreign;

    /* Where the reading stands */
    struct text line;        /* last given */
    struct buffer kept_line; /* holds that from one report to the next */
    uint64_t last_line_given, lines_with_text;
    bool line_is_ours, awaits_spacing, is_at_binary;
    bool has_moved; /* in reading the last report */

    const char *title;
    struct roster roster;
    bool was_live, has_editions, is_past_first_report;

    /* What is in no report */
    struct line_tally quoted, of_others;
    struct dictionary left_out; /* notes */
};

/* The next line, without its line end, trailing blanks, colour codes, quoting or a log's prefix; it holds
 * until the next call. What is no part of the profile is passed over: lines quoted to another depth, those of
 * another process or format, and the blanks of double spacing. Returns false at the end, and after any
 * error, which the loader then reports whatever the read function returns. */
bool reader_line(struct reader *reader, struct text *line);

/* Makes reader_line give the same line again. */
void reader_repeat_line(struct reader *reader);

/* The same, with only the end of that line or piece. */
void reader_repeat_rest(struct reader *reader, struct text rest);

/* Like reader_line, for formats whose lines have no limit: a long line comes in several pieces, and
 * `within_line` is true after all but the last of them. */
bool reader_piece(struct reader *reader, struct text *piece);

/* Counts the current line as one that looks like data but was not understood. Prose needs no call. */
void reader_skip_line(struct reader *reader);
void reader_skip_line_at(struct reader *reader, uint64_t line_number);

/* Notes that the text stops in the middle of a record. */
void reader_note_cut(struct reader *reader);

/* Sets the error, with the current line or, if no line was read, byte. Returns false. For a fault
 * that has no position, or another one, use error_set(reader->error, ...). */
bool reader_fail(struct reader *reader, const char *format, ...) PRINTF_LIKE(2, 3);

/* Whether to go on: no error is set, and the builder has passed no limit. For loops over bytes. */
bool reader_ok(struct reader *reader);

/* Whether its samples come as they are taken, so that there may be no end to them. */
static inline bool reader_is_live(const struct reader *reader)
{
    const struct watcher *watcher = reader->options->watcher;
    return watcher && reader->editor.make && (watcher->is_live || input_is_live(&reader->input));
}

/* Collects the frames of a stack. */
static inline void reader_push(struct reader *reader, uint32_t frame)
{
    array_push(&reader->stack, frame);
}

/* The sample for the frames pushed since the last one. */
uint32_t reader_sample(struct reader *reader, enum stack_order order, uint32_t labels);

/* Reads one report of that format from the descriptor into the builder. Returns the format, or NULL on error.
 */
const struct format *reader_run(int descriptor, const char *path, const struct format *format,
                                const struct load_options *options, struct builder *builder,
                                struct error *error);

#endif
