#include "formats/read/macos/macos.h"

#include "core/base/scan.h"
#include "core/model/threads.h"
#include "formats/read/common/metrics.h"

static bool is_guide(char byte)
{
    return byte == ' ' || byte == '+' || byte == '!' || byte == ':' || byte == '|';
}

bool macos_split_row(struct text line, struct macos_row *row)
{
    size_t at = 0, tabbed = 0;
    for (;; at++) {
        while (at < line.length && is_guide(line.start[at]))
            at++;
        if (at == line.length || line.start[at] != '\t')
            break;
        tabbed += 7 - (at + tabbed) % 8;
    }
    row->text = text_from(line, at);
    row->is_kernel = scan_literal(&row->text, "*");
    row->column = at + tabbed + row->is_kernel;
    return scan_integer(&row->text, &row->count) && scan_blanks(&row->text);
}

bool macos_scan_address(struct text *text, struct frame_spec *frame)
{
    struct text rest = *text, others;
    if (!scan_literal(&rest, "[") || !(scan_address(&rest, &frame->address) || scan_literal(&rest, "0")) ||
        !scan_until(&rest, "]", &others) || (others.length && others.start[0] != ','))
        return false;
    *text = rest;
    return true;
}

/* Takes the text up to a closing parenthesis. A module's name can hold pairs of them. */
static bool scan_enclosed(struct text *text, struct text *inside)
{
    size_t depth = 1;
    for (size_t at = 0; at < text->length; at++) {
        depth += text->start[at] == '(';
        if (text->start[at] == ')' && --depth == 0) {
            *inside = text_head(*text, at);
            *text = trim(text_from(*text, at + 1));
            return true;
        }
    }
    return false;
}

static void take_position(struct text position, struct frame_spec *frame)
{
    if (scan_line_number(&position, &frame->line))
        frame->file = position;
}

bool macos_parse_frame(struct text text, struct frame_spec *frame)
{
    struct function_spec *function = &frame->function;
    struct text rest = text, position;
    if (scan_after_last(&text, "(in ", &rest)) {
        if (!scan_enclosed(&rest, &function->module) || trim_end(text).length == text.length)
            return false;
        function->name = trim_end(text);
    } else if (!text_starts(text, "???")) {
        return false;
    }
    if (text_is(function->module, "<unknown binary>"))
        function->module.length = 0;
    if (scan_literal(&rest, "(") && scan_enclosed(&rest, &position))
        take_position(position, frame);
    /* With its address trimmed off, a frame needs something else that "(in total)" in a sentence lacks. */
    if (text_find_byte(rest, '[') == TEXT_NOT_FOUND)
        return function->name.length && (text_ends(text, "  ") || text_starts(rest, "+ ") || frame->line);
    rest = text_from(rest, text_find_byte(rest, '['));
    if (text_is(function->name, "???"))
        function->name.length = 0;
    if (!macos_scan_address(&rest, frame))
        return false;
    take_position(trim(rest), frame);
    return true;
}

void macos_open(struct macos_report *report, struct reader *reader)
{
    *report =
        (struct macos_report){.tree = {.reader = reader, .step = 2, .metric_count = 1}, .interval = UNKNOWN};
    report->tree.metrics[0] = (struct indented_metric){builder_reserve_metric(reader->builder), 0, UNKNOWN};
}

double macos_parse_time(struct text text)
{
    double amount, scale;
    if (scan_decimal(&text, 0, &amount) && amount > 0 &&
        unit_standardise(scan_word(&text), &scale) == UNIT_NANOSECONDS)
        return amount * scale;
    return UNKNOWN;
}

void macos_take_interval(struct macos_report *report, struct text text)
{
    report->interval = known_or(macos_parse_time(text), report->interval);
}

/* The samples that a thread's rows leave over are a part of the run, with no stack. */
static void end_thread(struct macos_report *report)
{
    struct indented_tree *tree = &report->tree;
    indented_end(tree);
    const double rest = tree->metrics[0].whole - tree->held[0];
    report->samples += tree->held[0];
    if (rest > 0) {
        const uint32_t sample = reader_sample(tree->reader, ROOT_FIRST, tree->labels);
        builder_add_value(tree->reader->builder, sample, tree->metrics[0].id, rest);
        report->samples += rest;
    }
}

void macos_begin_process(struct macos_report *report, struct text name)
{
    buffer_set(&report->process, name);
    macos_begin_thread(report, (struct macos_thread){.samples = UNKNOWN});
}

void macos_begin_thread(struct macos_report *report, struct macos_thread thread)
{
    end_thread(report);
    const struct thread_spec spec = {buffer_text(&report->process), thread.id, thread.name,
                                     .queue = thread.queue};
    report->tree.labels = builder_thread(report->tree.reader->builder, spec);
    report->tree.metrics[0].whole = thread.samples;
}

void macos_add_row(struct macos_report *report, const struct macos_row *row, uint32_t frame, uint32_t labels)
{
    indented_add(
        &report->tree,
        &(struct indented_row){
            row->column, report->tree.reader->line_number, frame, {(double)row->count}, .labels = labels});
}

/* Reports that were sampled at different intervals can be added and compared only by this. */
static void add_time(const struct macos_report *report, enum metric_kind kind)
{
    struct builder *builder = report->tree.reader->builder;
    const struct metric_spec spec = {text_of("time"), UNIT_NANOSECONDS, kind,
                                     "The samples, times the sampling interval that the report states."};
    const uint32_t time = builder_metric(builder, spec);
    const struct metric *counts = &builder_profile(builder)->metrics.items[report->tree.metrics[0].id];
    for (uint32_t i = 0; i < counts->values.count; i++)
        builder_add_value(builder, i, time, counts->values.items[i] * report->interval);
    builder_metric_samples(builder, time, report->samples);
}

bool macos_close(struct macos_report *report, struct metric_spec counts)
{
    struct reader *reader = report->tree.reader;
    const uint32_t metric = report->tree.metrics[0].id;
    end_thread(report);
    counts.name = text_of("samples");
    counts.unit = UNIT_PLAIN;
    builder_define_metric(reader->builder, metric, counts, 1);
    builder_metric_samples(reader->builder, metric, report->samples);
    if (is_known(report->interval))
        add_time(report, counts.kind);
    memo_free(&report->frames);
    buffer_free(&report->process);
    return indented_finish(&report->tree) &&
           (report->tree.rows > 0 || reader_fail(reader, "the report ends with no samples in a call tree"));
}
