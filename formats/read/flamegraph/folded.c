/* Folded stacks: frames from the root down, joined by ';', then a blank and a weight, or two in a comparison.
 * This file decides which lines are stacks. */
#include "core/base/scan.h"
#include "formats/read/common/reader.h"
#include "formats/read/flamegraph/folded_line.h"
#include "formats/read/flamegraph/folded_samples.h"
#include "formats/read/flamegraph/folded_weights.h"

/* A command and what it printed may well stand right beside a few stacks. */
enum { FEW_OTHER_LINES = 4, CHANCE_STACKS = 2 };

/* A lone frame and its weight look like any sentence that ends in a number. Such a line waits until
 * the rest of the file shows which it is. */
struct doubtful {
    uint32_t text; /* in `doubtful_texts` */
    double weight;
    uint64_t line_number;
    uint64_t paragraph;
    bool follows_stack, precedes_stack; /* within its paragraph */
    bool is_row;                        /* it would do better in a table */
};

struct folded {
    struct reader *reader;
    struct folded_samples samples;
    struct held_lines held;
    bool knows_weights;
    struct dictionary doubtful_texts;
    ARRAY(struct doubtful) doubtful;
    uint64_t paragraph, last_stack_paragraph;

    /* Whether this is folded stacks at all */
    uint64_t stacks;
    uint64_t other_lines, other_lines_here; /* in the paragraphs that may hold stacks; in this one so far */
    size_t heading_semicolons; /* in a first line without a weight, while each stack has as many */
};

static enum claim folded_sniff(struct text line, struct text previous)
{
    (void)previous;
    if (text_starts(line, COMMENT_METRIC " name=\""))
        return CLAIM_CERTAIN;
    return text_starts(line, "#") ? CLAIM_NONE : folded_line_claim(line);
}

/* Given a line without its last number, takes the other one too if there must be two. */
static bool scan_weights(const struct folded *folded, struct text *stack, double last_number,
                         struct cost *weight)
{
    *weight = (struct cost){.on[AFTER] = last_number};
    return !folded->samples.is_comparison ||
           scan_weight(stack, folded->samples.comments.has_metric, &weight->on[BEFORE]);
}

static void add_stack(struct folded *folded, struct text stack, double last_number)
{
    struct cost weight;
    if (scan_weights(folded, &stack, last_number, &weight))
        folded_samples_add(&folded->samples, stack, weight);
    else
        reader_skip_line(folded->reader);
}

static void settle_weights(struct folded *folded, enum weights weights)
{
    if (folded->knows_weights)
        return;
    folded->knows_weights = true;
    folded->samples.is_comparison = weights != ONE_WEIGHT;
    if (weights == PERHAPS_TWO_WEIGHTS)
        builder_note(
            folded->reader->builder,
            "Each line ends in two numbers, which are read as before and after. If the first is part of "
            "a name, put a ; after it.");
    for (uint32_t i = 0; i < folded->held.lines.count; i++)
        add_stack(folded, held_stack(&folded->held, i), folded->held.lines.items[i].last_number);
    held_free(&folded->held);
}

static bool ends_in_number(struct text stack)
{
    return scan_weight(&stack, false, &(double){0});
}

static void note_one_number(struct folded *folded)
{
    const bool is_cut_comparison = folded->reader->line_is_cut && held_weights(&folded->held) == TWO_WEIGHTS;
    settle_weights(folded, is_cut_comparison ? TWO_WEIGHTS : ONE_WEIGHT);
}

static void read_stack(struct folded *folded, struct text stack, double last_number)
{
    folded->stacks++;
    folded->last_stack_paragraph = folded->paragraph;
    for (uint32_t i = folded->doubtful.count; i-- > 0;) {
        struct doubtful *line = &folded->doubtful.items[i];
        if (line->paragraph != folded->paragraph || line->precedes_stack)
            break;
        line->precedes_stack = true;
    }
    if (folded->heading_semicolons && folded->heading_semicolons != count_byte(stack, ';'))
        folded->heading_semicolons = 0;
    if (!folded->knows_weights && !ends_in_number(stack))
        note_one_number(folded);
    if (folded->knows_weights)
        add_stack(folded, stack, last_number);
    else if (!held_add(&folded->held, stack, last_number))
        settle_weights(folded, held_weights(&folded->held));
}

static void read_doubtful(struct folded *folded, struct text line, struct text stack, double last_number)
{
    const bool follows_stack = folded->last_stack_paragraph == folded->paragraph;
    if (follows_stack && !ends_in_number(stack) && !reads_as_prose(stack))
        note_one_number(folded);
    array_push(&folded->doubtful,
               (struct doubtful){.text = dictionary_add(&folded->doubtful_texts, stack),
                                 .weight = last_number,
                                 .line_number = folded->reader->line_number,
                                 .paragraph = folded->paragraph,
                                 .follows_stack = follows_stack,
                                 .is_row = last_number == 0 || folded_line_claim(line) == CLAIM_NONE});
}

static void read_other(struct folded *folded, struct text line)
{
    const bool is_joined = joins_frames(text_head(line, line.length - 1));
    if (is_joined || (folded->last_stack_paragraph == folded->paragraph && !reads_as_prose(line)))
        reader_skip_line(folded->reader);
    if (is_joined && folded->reader->line_number == 1)
        folded->heading_semicolons = count_byte(line, ';');
    folded->other_lines_here += !is_joined || reads_as_log(line);
}

static void read_line(struct folded *folded, struct text line)
{
    const bool is_export = folded->samples.comments.has_metric;
    struct text stack = line;
    double last_number;
    if (!scan_weight(&stack, is_export, &last_number) || (stack.length == 0 && !is_blank(line.start[0])) ||
        (!is_export && reads_as_log(stack)))
        read_other(folded, line);
    else if (stack.length == 0 || joins_frames(stack) || folded->samples.comments.parts.count)
        read_stack(folded, stack, last_number);
    else
        read_doubtful(folded, line, stack, last_number);
}

static void end_paragraph(struct folded *folded)
{
    const bool has_doubtful =
        folded->doubtful.count && array_last(&folded->doubtful).paragraph == folded->paragraph;
    if (folded->last_stack_paragraph == folded->paragraph || (has_doubtful && folded->stacks == 0))
        folded->other_lines += folded->other_lines_here;
    folded->other_lines_here = 0;
    folded->paragraph++;
}

static bool is_stack(const struct folded *folded, const struct doubtful *line, struct text text)
{
    if (text.length == 0 || (line->follows_stack && line->precedes_stack) ||
        memo_find(&folded->samples.frames, text) != NO_ID)
        return true;
    const bool file_has_stacks = folded->last_stack_paragraph > 0;
    return !reads_as_prose(text) && (line->follows_stack || line->precedes_stack || !file_has_stacks);
}

static void settle_doubts(struct folded *folded)
{
    for (uint32_t i = 0; i < folded->doubtful.count; i++) {
        const struct doubtful *line = &folded->doubtful.items[i];
        struct text text = dictionary_key(&folded->doubtful_texts, line->text);
        struct cost weight;
        const bool counts =
            scan_weights(folded, &text, line->weight, &weight) && is_stack(folded, line, text);
        if (counts)
            folded_samples_add(&folded->samples, text, weight);
        else
            reader_skip_line_at(folded->reader, line->line_number);
        folded->stacks += counts && !line->is_row;
        folded->other_lines +=
            line->is_row && (!folded->last_stack_paragraph || line->follows_stack || line->precedes_stack);
    }
}

/* A line or two can look like a stack by chance, and so can every row of a table. */
static bool is_something_else(const struct folded *folded)
{
    if (folded->samples.comments.has_metric || folded->reader->options->format)
        return false;
    if (folded->last_stack_paragraph == 0)
        return folded->other_lines > 0;
    return folded->heading_semicolons ||
           (folded->stacks <= CHANCE_STACKS && folded->other_lines > FEW_OTHER_LINES);
}

/* Returns false where another export starts. */
static bool read_comment(struct folded *folded, struct text line, bool follows_opening)
{
    struct folded_comments *comments = &folded->samples.comments;
    const bool has_begun = folded->stacks || folded->doubtful.count || comments->has_metric;
    /* Anywhere but after the opening, the metric is this export's own, and the lines have been sorted. */
    if (text_starts(line, COMMENT_METRIC " ") && ((has_begun && follows_opening) || comments->has_metric))
        return false;
    if (!comments_read(comments, line))
        reader_skip_line(folded->reader);
    if (comments->has_metric)
        settle_weights(folded, comments->is_comparison ? TWO_WEIGHTS : ONE_WEIGHT);
    return true;
}

static void read_lines(struct folded *folded)
{
    bool follows_opening = false;
    for (struct text line; reader_line(folded->reader, &line);) {
        if (line.length == 0) {
            end_paragraph(folded);
            continue;
        }
        if (line.start[0] != '#') {
            read_line(folded, line);
        } else if (!read_comment(folded, line, follows_opening)) {
            reader_repeat_line(folded->reader);
            break;
        }
        follows_opening = text_is(line, COMMENT_OPENING);
    }
    end_paragraph(folded);
}

static bool folded_read(struct reader *reader)
{
    struct folded folded = {.reader = reader, .paragraph = 1};
    folded_samples_start(&folded.samples, reader);
    read_lines(&folded);
    settle_weights(&folded, held_weights(&folded.held));
    settle_doubts(&folded);
    if (is_something_else(&folded))
        error_set(reader->error,
                  "not in a format that ncprof knows: some lines end in a number, as folded stacks "
                  "do, but it reads as a table or a log. If they are stacks, add --format=folded");
    else if (profile_sample_count(builder_profile(reader->builder)) == 0 &&
             !folded.samples.comments.has_metric)
        reader_fail(reader, "no folded stacks found");
    folded_samples_finish(&folded.samples);
    dictionary_free(&folded.doubtful_texts);
    free(folded.doubtful.items);
    return reader_ok(reader);
}

const struct format folded_format = {
    .name = "folded",
    .summary = "folded stacks (FlameGraph, py-spy, async-profiler)",
    .caveat = "Folded stacks keep no call counts. Unless ncprof wrote them, they keep no unit, and do not "
              "say whether waiting was sampled.",
    .sniff_line = folded_sniff,
    .is_plain = true,
    .read = folded_read,
};
