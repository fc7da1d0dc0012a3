/* V8's .cpuprofile and .heapprofile, from Node, Deno and Chrome. */
#include "formats/read/common/json_walk.h"
#include "formats/read/v8/v8_reading.h"

/* A trace can hold the same nodes, deep within an event. */
static enum claim v8_sniff(struct text line, struct text previous)
{
    (void)previous;
    const struct text keys = json_sniffable(line);
    if (keys.length == 0 ||
        !(text_holds(keys, "\"callFrame\"") || text_holds(keys, "\"hitCount\"") ||
          text_holds(keys, "\"selfSize\"")) ||
        json_has_key(line, "traceEvents") || json_has_key(line, "args"))
        return CLAIM_NONE;
    return text_holds(keys, "\"functionName\"") ? CLAIM_CERTAIN : CLAIM_LIKELY;
}

static bool v8_read(struct reader *reader)
{
    struct v8_reading reading = v8_reading_new(reader);
    struct v8_document *document = reading.document;
    const bool ok = v8_reading_read_file(&reading) && v8_document_build(document, reader, NO_LABELS);
    if (!document->is_heap && !document->end_is_coarse)
        builder_duration(reader->builder, round((document->end - document->start) * 1e3));
    v8_reading_free(&reading);
    return ok;
}

const struct format v8_format = {
    .name = "v8",
    .summary = "V8 .cpuprofile and .heapprofile (Node, Chrome)",
    .caveat = V8_CAVEAT,
    .sniff_line = v8_sniff,
    .read = v8_read,
};
