/* Go's debug=1 text. */
#include "formats/read/common/legacy_text.h"

static enum claim go_text_sniff(struct text line, struct text previous)
{
    (void)previous;
    struct record_header header;
    struct record record;
    struct frame_spec frame;
    if (record_parse_header(line, &header))
        return header.is_go ? CLAIM_CERTAIN : CLAIM_NONE;
    if (record_parse(line, &record))
        return record.addresses.length && !legacy_is_padded(line) ? CLAIM_LIKELY : CLAIM_NONE;
    return record_parse_frame(line, &frame) && frame.line ? CLAIM_LIKELY : CLAIM_NONE;
}

const struct format go_text_format = {
    .name = "go-text",
    .summary = "Go's debug=1 text (mutex, block, heap, goroutine, threadcreate)",
    .caveat =
        "None of these profiles shows where processor time goes. The heap is sampled, is as of the last "
        "collection, and lacks memory from C. A wait is counted only once it has ended.",
    .sniff_line = go_text_sniff,
    .read = legacy_text_read,
};
