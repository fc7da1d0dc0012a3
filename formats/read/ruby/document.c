#include "formats/read/ruby/document.h"

#include "core/base/scan.h"

enum place {
    MODE = JSON_DOCUMENT + 1,
    SAMPLES,
    MISSED,
    FRAMES,
    FRAME,
    NAME,
    FILE_NAME,
    FIRST_LINE,
    SELF,
    TOTAL,
    EDGES,
    EDGE,
    LINES,
    LINE,
    LINE_FIGURE,
    RAW,
    RAW_ITEM,
    RAW_LINES,
    RAW_LINE,
    DELTAS,
    DELTA
};

static const struct json_rule rules[] = {
    {JSON_DOCUMENT, "mode", JSON_STRING, MODE},
    {JSON_DOCUMENT, "samples", JSON_NUMBER, SAMPLES},
    {JSON_DOCUMENT, "missed_samples", JSON_NUMBER, MISSED},
    {JSON_DOCUMENT, "frames", JSON_OBJECT, FRAMES},
    {JSON_DOCUMENT, "raw", JSON_ARRAY, RAW},
    {JSON_DOCUMENT, "raw_lines", JSON_ARRAY, RAW_LINES},
    {JSON_DOCUMENT, "raw_timestamp_deltas", JSON_ARRAY, DELTAS},
    {FRAMES, JSON_ANY_KEY, JSON_OBJECT, FRAME},
    {FRAME, "name", JSON_STRING, NAME},
    {FRAME, "file", JSON_STRING, FILE_NAME},
    {FRAME, "line", JSON_NUMBER, FIRST_LINE},
    {FRAME, "samples", JSON_NUMBER, SELF},
    {FRAME, "total_samples", JSON_NUMBER, TOTAL},
    {FRAME, "edges", JSON_OBJECT, EDGES},
    {FRAME, "lines", JSON_OBJECT, LINES},
    {EDGES, JSON_ANY_KEY, JSON_NUMBER, EDGE},
    {LINES, JSON_ANY_KEY, JSON_ARRAY, LINE},
    {LINE, NULL, JSON_NUMBER, LINE_FIGURE},
    {RAW, NULL, JSON_NUMBER, RAW_ITEM},
    {RAW_LINES, NULL, JSON_NUMBER, RAW_LINE},
    {DELTAS, NULL, JSON_NUMBER, DELTA},
};

static bool take_keyed(struct stackprof *document, unsigned place, const struct json_value *value)
{
    uint64_t key;
    if (!parse_integer(value->key, &key))
        return reader_fail(document->reader, "\"%.*s\" cannot be an id or a line",
                           TEXT_ARGS(text_head(value->key, 40)));
    if (place == FRAME) {
        id_map_set(&document->numbers, key, document->frames.count);
        array_push(&document->frames, (struct ruby_frame){0});
    } else if (place == EDGE) {
        array_push(&document->edges, (struct ruby_edge){document->frames.count - 1, key, value->number});
    } else {
        array_push(&document->lines,
                   (struct ruby_line){document->frames.count - 1, json_position((double)key)});
        document->line_figures = 0;
    }
    return true;
}

static void take_in_frame(struct stackprof *document, unsigned place, const struct json_value *value)
{
    struct ruby_frame *frame = &array_last(&document->frames);
    if (place == NAME || place == FILE_NAME)
        *(place == NAME ? &frame->name : &frame->file) = dictionary_add(&document->strings, value->string);
    else if (place == FIRST_LINE)
        frame->line = json_position(value->number);
    else if (place == SELF || place == TOTAL)
        *(place == SELF ? &frame->self : &frame->total) = value->number;
    else if (place == LINE_FIGURE)
        *(document->line_figures++ ? &array_last(&document->lines).self
                                   : &array_last(&document->lines).total) = value->number;
}

static bool take(void *context, unsigned place, const struct json_value *value)
{
    struct stackprof *document = context;
    const bool may_be_negative = place == DELTA || place == FIRST_LINE || place == RAW_LINE;
    if (!(fabs(value->number) < 0x1p63) || (value->number < 0 && !may_be_negative))
        return reader_fail(document->reader, "%g cannot be an id or a count", value->number);
    if (place == RAW_ITEM)
        array_push(&document->raw, value->number);
    else if (place == RAW_LINE)
        array_push(&document->raw_lines, value->number);
    else if (place == DELTA)
        array_push(&document->deltas, value->number);
    else if (place == FRAME || place == EDGE || place == LINE)
        return take_keyed(document, place, value);
    else if (place == JSON_DOCUMENT)
        dictionary_add(&document->strings, text_of(""));
    else if (place == MODE)
        document->mode = dictionary_add(&document->strings, value->string);
    else if (place == SAMPLES || place == MISSED)
        *(place == SAMPLES ? &document->samples : &document->missed) = value->number;
    else if (document->frames.count)
        take_in_frame(document, place, value);
    return true;
}

const struct json_schema stackprof_schema = {rules, COUNT_OF(rules), take};

void stackprof_free(struct stackprof *document)
{
    free(document->frames.items);
    id_map_free(&document->numbers);
    free(document->edges.items);
    free(document->lines.items);
    free(document->raw.items);
    free(document->raw_lines.items);
    free(document->deltas.items);
    dictionary_free(&document->strings);
}
