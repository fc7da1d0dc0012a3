/* Folded stacks: frames from the root down, joined by ';', then a blank and a weight. */
#include "core/util/limits.h"
#include "core/util/memo.h"
#include "core/util/scan.h"
#include "formats/format.h"
#include "formats/names.h"

/* A lone frame and its weight look like any sentence that ends in a number. Such a line waits until
 * the rest of the file shows which it is. */
struct doubtful {
    uint32_t text; /* in `doubtful_texts` */
    double weight;
    uint64_t line_number;
    uint64_t paragraph;
    bool follows_stack, precedes_stack; /* within its paragraph */
};

struct pending_frame {
    struct text text;
    struct memo_slot fingerprint;
};

struct folded {
    struct reader *reader;
    uint32_t metric;
    struct memo frames;
    ARRAY(struct pending_frame) pending;
    struct dictionary doubtful_texts;
    ARRAY(struct doubtful) doubtful;
    uint64_t paragraph, last_stack_paragraph;
    double samples; /* the sum of the weights, as long as they are whole */
};

static bool split_weight(struct text line, struct text *stack, double *weight)
{
    *stack = line;
    const struct text number = scan_last_word(stack);
    scan_blanks(stack);
    return number.length < line.length && parse_decimal(number, 0, weight);
}

/* Prose puts a blank after each semicolon. */
static bool joins_frames(struct text stack)
{
    for (size_t at; (at = text_find_byte(stack, ';')) != TEXT_NOT_FOUND;) {
        stack = text_from(stack, at + 1);
        if (stack.length == 0 || (!is_blank(stack.start[0]) && stack.start[0] != ';'))
            return true;
    }
    return false;
}

/* Several words, with none of the marks that only names have. */
static bool reads_as_prose(struct text frame)
{
    struct text rest = frame;
    const struct text first = scan_word(&rest);
    if (text_ends(first, ":") || text_ends(frame, ":"))
        return true;
    return rest.length && !text_ends(frame, ")") && !text_ends(frame, "]") && !text_ends(frame, ">") &&
           !text_holds(frame, "::") && !text_holds(frame, " - ");
}

static enum claim folded_sniff(struct text line, struct text previous)
{
    (void)previous;
    struct text stack;
    double weight;
    if (text_starts(line, "#") || !split_weight(line, &stack, &weight) || stack.length == 0)
        return CLAIM_NONE;
    if (joins_frames(stack))
        return is_blank(line.start[0]) && reads_as_prose(stack) ? CLAIM_MAYBE : CLAIM_LIKELY;
    return reads_as_prose(stack) ? CLAIM_NONE : CLAIM_MAYBE;
}

static void scan_annotation(struct frame_spec *frame)
{
    struct text *name = &frame->function.name;
    if (scan_suffix(name, "_[k]"))
        frame->flags = FRAME_KERNEL;
    else if (scan_suffix(name, "_[i]"))
        frame->flags = FRAME_INLINED;
    else if (!scan_suffix(name, "_[j]"))
        scan_suffix(name, "_[w]");
}

/* py-spy writes "name (FILE:LINE)" or "name (FILE)". */
static void scan_python_position(struct frame_spec *frame)
{
    struct text name = frame->function.name, file;
    uint32_t line = 0;
    if (!scan_suffix(&name, ")") || !scan_after_last(&name, " (", &file))
        return;
    scan_line_number(&file, &line);
    if (text_ends(file, ".py") || (text_starts(file, "<") && text_ends(file, ">"))) {
        frame->function.name = name;
        frame->function.file = file;
        frame->line = line;
    }
}

static uint32_t find_frame(struct folded *folded, const struct pending_frame *pending)
{
    uint32_t *frame = memo_id_of(&folded->frames, pending->fingerprint);
    if (*frame == NO_ID) {
        struct frame_spec spec = {.function.name = pending->text};
        scan_annotation(&spec);
        scan_python_position(&spec);
        names_split_jit_label(&spec);
        *frame = builder_frame(folded->reader->builder, spec);
    }
    return *frame;
}

/* py-spy puts `process 7:"command"` and `thread (7): name` before the frames. */
static bool scan_label(struct text *stack, struct label_spec *label)
{
    struct text rest = *stack;
    uint64_t id;
    size_t length = text_find_byte(rest, ';');
    if (scan_literal(&rest, "process ") && scan_integer(&rest, &id) && scan_literal(&rest, ":\"")) {
        const size_t quote = text_find(*stack, "\";");
        length = quote == TEXT_NOT_FOUND ? quote : quote + 1;
    } else if (!scan_literal(&rest, "thread (") || rest.length == 0 || !is_digit(rest.start[0])) {
        return false;
    }
    label->value = text_head(*stack, length);
    *stack = text_from(*stack, label->value.length + 1);
    label->key = scan_word(&label->value);
    return true;
}

static uint32_t scan_labels(struct builder *builder, struct text *stack)
{
    /* A subprocess comes after its parents, and takes their place. */
    struct label_spec labels[2], label;
    uint32_t count = 0;
    while (scan_label(stack, &label)) {
        if (count == 0 || (count == 1 && !text_same(labels[0].key, label.key)))
            count++;
        labels[count - 1] = label;
    }
    return count ? builder_labels(builder, labels, count) : NO_LABELS;
}

static void add_stack(struct folded *folded, struct text stack, double weight)
{
    struct reader *reader = folded->reader;
    const uint32_t labels = scan_labels(reader->builder, &stack);
    folded->samples += weight == floor(weight) ? weight : UNKNOWN;
    folded->pending.count = 0;
    while (stack.length && folded->pending.count <= LIMIT_STACK_DEPTH) {
        const struct text frame = text_head(stack, text_find_byte(stack, ';'));
        if (frame.length)
            array_push(&folded->pending,
                       (struct pending_frame){frame, memo_fingerprint(&folded->frames, frame)});
        stack = text_from(stack, frame.length + 1);
    }
    for (uint32_t i = 0; i < folded->pending.count; i++) {
        const uint32_t frame = find_frame(folded, &folded->pending.items[i]);
        reader_push(reader, frame);
    }
    builder_add_value(reader->builder, reader_sample(reader, ROOT_FIRST, labels), folded->metric, weight);
}

static void note_stack_line(struct folded *folded)
{
    folded->last_stack_paragraph = folded->paragraph;
    for (uint32_t i = folded->doubtful.count; i-- > 0;) {
        struct doubtful *line = &folded->doubtful.items[i];
        if (line->paragraph != folded->paragraph || line->precedes_stack)
            break;
        line->precedes_stack = true;
    }
}

static void read_line(struct folded *folded, struct text line)
{
    struct text stack;
    double weight;
    if (!split_weight(line, &stack, &weight)) {
        if (joins_frames(text_head(line, line.length - 1)) ||
            (folded->last_stack_paragraph == folded->paragraph && !reads_as_prose(line)))
            reader_skip_line(folded->reader);
    } else if (stack.length == 0 || joins_frames(stack)) {
        note_stack_line(folded);
        add_stack(folded, stack, weight);
    } else {
        const struct doubtful doubtful = {dictionary_add(&folded->doubtful_texts, stack),
                                          weight,
                                          folded->reader->line_number,
                                          folded->paragraph,
                                          folded->last_stack_paragraph == folded->paragraph,
                                          false};
        array_push(&folded->doubtful, doubtful);
    }
}

static bool is_stack(const struct folded *folded, const struct doubtful *line, struct text text)
{
    if ((line->follows_stack && line->precedes_stack) || memo_find(&folded->frames, text) != NO_ID)
        return true;
    const bool file_has_stacks = folded->last_stack_paragraph > 0;
    return !reads_as_prose(text) && (line->follows_stack || line->precedes_stack || !file_has_stacks);
}

static void settle_doubts(struct folded *folded)
{
    for (uint32_t i = 0; i < folded->doubtful.count; i++) {
        const struct doubtful *line = &folded->doubtful.items[i];
        const struct text text = dictionary_key(&folded->doubtful_texts, line->text);
        if (is_stack(folded, line, text))
            add_stack(folded, text, line->weight);
        else
            reader_skip_line_at(folded->reader, line->line_number);
    }
}

static bool folded_read(struct reader *reader)
{
    const struct metric_spec samples = {
        text_of("samples"), text_of("count"), METRIC_OTHER,
        "The number at the end of each line. The file does not say what it counts."};
    struct folded folded = {
        .reader = reader, .metric = builder_metric(reader->builder, samples), .paragraph = 1};
    for (struct text line; reader_line(reader, &line);) {
        if (line.length == 0)
            folded.paragraph++;
        else if (line.start[0] != '#')
            read_line(&folded, line);
    }
    settle_doubts(&folded);
    builder_metric_samples(reader->builder, folded.metric, folded.samples);
    memo_free(&folded.frames);
    free(folded.pending.items);
    dictionary_free(&folded.doubtful_texts);
    free(folded.doubtful.items);
    return profile_sample_count(builder_profile(reader->builder)) > 0 ||
           reader_fail(reader, "no folded stacks found");
}

const struct format folded_format = {
    .name = "folded",
    .summary = "folded stacks (FlameGraph, py-spy, async-profiler)",
    .caveat = "Folded stacks keep no unit and no call counts, and do not say whether waiting was sampled.",
    .sniff_line = folded_sniff,
    .read = folded_read,
};
