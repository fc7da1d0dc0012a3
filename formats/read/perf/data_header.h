/* Where the parts of a recording are. Offsets count from its own start. */
#ifndef NCPROF_FORMATS_READ_PERF_DATA_HEADER_H
#define NCPROF_FORMATS_READ_PERF_DATA_HEADER_H

#include "core/base/limits.h"
#include "formats/read/perf/data.h"

enum { SECTION_BYTES = 16, FEATURE_WORDS = 4, FEATURE_COUNT = FEATURE_WORDS * 64 };

struct section {
    uint64_t offset, size;
};

struct header {
    bool is_pipe, is_trace;
    struct section data;  /* of size 0 if it lasts as long as records follow */
    struct section table; /* of events */
    uint64_t entry_size;  /* in that table */
    uint64_t features[FEATURE_WORDS];
    struct buffer bytes; /* those before the records of a file; the caller frees them */
};

static inline bool has_feature(const struct header *header, unsigned feature)
{
    return header->features[feature / 64] >> feature % 64 & 1;
}

/* perf inject can put it there. */
static inline bool table_follows_records(const struct header *header)
{
    return header->data.size && header->table.offset >= header->data.offset + header->data.size &&
           header->table.offset - (header->data.offset + header->data.size) <= LIMIT_RECORD_BYTES;
}

enum claim data_sniff(struct text head);
struct section read_section(struct fields *fields);

/* Reads the events too, unless their table follows the records. It consumes nothing. */
bool read_header(struct recording *recording, struct header *header);
bool read_event_table(struct recording *recording, const struct header *header);

/* The record that starts `ahead` bytes into the input. */
struct perf_record peek_record(struct recording *recording, size_t ahead);

/* Records that nothing counts last until something else starts, such as another recording. Any text or
 * magic number makes a far higher type than perf has. */
static inline bool is_record(struct perf_record record)
{
    return record.type <= UINT16_MAX;
}

/* The formats of tracepoints and the bytes of a trace follow their record, outside its size. */
uint64_t record_whole_size(struct perf_record record);

#endif
