/* The heap and contention profiles of gperftools and its kin, which are text. */
#include "formats/read/common/legacy_text.h"

static enum claim sniff_native(struct text line, enum record_shape shape)
{
    struct record_header header;
    struct record record;
    if (record_parse_header(line, &header))
        return !header.is_go && header.shape == shape ? CLAIM_CERTAIN : CLAIM_NONE;
    return record_parse(line, &record) && record.shape == shape && record.addresses.length &&
                   legacy_is_padded(line)
               ? CLAIM_LIKELY
               : CLAIM_NONE;
}

static enum claim heap_sniff(struct text line, struct text previous)
{
    (void)previous;
    return sniff_native(line, SHAPE_HEAP);
}

static enum claim contention_sniff(struct text line, struct text previous)
{
    (void)previous;
    return sniff_native(line, SHAPE_DELAY);
}

const struct format gperftools_heap_format = {
    .name = "gperftools-heap",
    .summary = "heap and growth profiles from gperftools and tcmalloc",
    .caveat = "Only memory from tcmalloc is seen: not stacks, static data or the program's own mmap calls, "
              "nor what the allocator holds free.",
    .sniff_line = heap_sniff,
    .read = legacy_text_read,
};

const struct format contention_format = {
    .name = "contention",
    .summary = "pprof's legacy contentionz text",
    .caveat = "Only waits for the locks that report to the profiler are seen, and only a sample of those.",
    .sniff_line = contention_sniff,
    .read = legacy_text_read,
};
