/* Inflates perf's records, and sorts them by time. perf empties one processor's buffer after another,
 * so a sample can be written before the fork or the mapping that it needs. */
#include "formats/read/perf/data.h"

#include <assert.h>
#include <inttypes.h>
#include <zstd.h>

#include "core/base/limits.h"
#include "core/base/memory.h"
#include "core/base/sort.h"

enum { INFLATED_BYTES = 256 * 1024 }; /* room for several of the longest records */

/* Precedes the body of a record that waits. */
struct waiting {
    uint64_t offset;
    uint32_t type, attribute;
    uint16_t misc, size;
};

/* No record waits past the end of the round after its own, so two rounds are held. */
#define OF_LAST_ROUND (UINT32_C(1) << 31)

struct record_stream {
    struct buffer held, last_round;
    keyed_list queue;         /* times, and offsets in `held` or with OF_LAST_ROUND in the other */
    uint64_t latest, settled; /* the latest time so far, and that at the end of the round before */
    uint64_t held_limit;

    ZSTD_DStream *zstd;
    ZSTD_outBuffer inflated;
    uint64_t inflation_left;
};

struct perf_record recording_parse_record(const struct recording *recording, struct text bytes,
                                          uint64_t offset)
{
    struct perf_record record = {
        .body = recording_fields(recording, bytes), .offset = offset, .attribute = NO_ID};
    record.type = field_u32(&record.body);
    record.misc = field_u16(&record.body);
    record.size = field_u16(&record.body);
    if (record.size >= RECORD_HEADER_BYTES)
        record.body.rest = field_bytes(&record.body, record.size - RECORD_HEADER_BYTES);
    return record;
}

bool recording_fail(const struct recording *recording, const struct perf_record *record, const char *what)
{
    return error_set(recording->reader->error, "byte %" PRIu64 ": a record of type %" PRIu32 " %s",
                     record->offset, record->type, what);
}

bool recording_check_size(const struct recording *recording, const struct perf_record *record)
{
    return record->size >= RECORD_HEADER_BYTES ||
           recording_fail(recording, record, "is shorter than its own header: the file is corrupt");
}

struct record_stream *record_stream_new(void)
{
    struct record_stream *stream = alloc_zeroed(1, sizeof *stream);
    /* A buffer can be twice its contents, and there are two. */
    stream->held_limit = MIN_OF(memory_for_load() / 4, OF_LAST_ROUND - 1);
    stream->inflation_left = memory_available() * LIMIT_INFLATED_MEMORIES;
    return stream;
}

void record_stream_free(struct record_stream *stream)
{
    buffer_free(&stream->held);
    buffer_free(&stream->last_round);
    free(stream->queue.items);
    ZSTD_freeDStream(stream->zstd);
    free(stream->inflated.dst);
    free(stream);
}

static void hold(struct record_stream *stream, const struct perf_record *record, uint64_t time)
{
    const struct waiting waiting = {record->offset, record->type, record->attribute, record->misc,
                                    record->size};
    array_push(&stream->queue, (struct keyed){time, (uint32_t)stream->held.length});
    buffer_add(&stream->held, (struct text){(const char *)&waiting, sizeof waiting});
    buffer_add(&stream->held, record->body.rest);
}

static struct perf_record held_record(const struct recording *recording, const char *bytes)
{
    struct waiting waiting;
    memcpy(&waiting, bytes, sizeof waiting);
    const struct text body = {bytes + sizeof waiting, waiting.size - (size_t)RECORD_HEADER_BYTES};
    return (struct perf_record){waiting.type,   waiting.misc,
                                waiting.size,   recording_fields(recording, body),
                                waiting.offset, waiting.attribute};
}

static bool goes_on(const struct recording *recording)
{
    struct reader *reader = recording->reader;
    const double size = (double)recording->input->file_size, offset = (double)recording->input->offset;
    if (progress_report(reader->options->progress, "reading", offset < size ? offset / size : NAN))
        return true;
    return error_cancel(reader->error);
}

/* Passes on the records up to a time. */
static bool release(struct recording *recording, uint64_t until)
{
    enum { RECORDS_PER_REPORT = 4096 };
    struct record_stream *stream = recording->stream;
    sort_keyed(stream->queue.items, stream->queue.count);
    uint32_t done = 0;
    for (; done < stream->queue.count && stream->queue.items[done].key <= until; done++) {
        const uint32_t at = stream->queue.items[done].id;
        const struct buffer *round = at & OF_LAST_ROUND ? &stream->last_round : &stream->held;
        struct perf_record record = held_record(recording, round->bytes + (at & ~OF_LAST_ROUND));
        if (!recording_read_record(recording, &record) ||
            (done % RECORDS_PER_REPORT == RECORDS_PER_REPORT - 1 && !goes_on(recording)))
            return false;
    }
    stream->queue.count -= done;
    for (uint32_t i = 0; i < stream->queue.count; i++)
        stream->queue.items[i] = stream->queue.items[done + i];
    return true;
}

/* When a round ends, every buffer has been emptied since the round before, so nothing older than that
 * can follow. */
static bool finish_round(struct recording *recording)
{
    struct record_stream *stream = recording->stream;
    const uint64_t until = stream->settled;
    stream->settled = stream->latest;
    if (!release(recording, until))
        return false;
    for (uint32_t i = 0; i < stream->queue.count; i++) {
        assert(!(stream->queue.items[i].id & OF_LAST_ROUND));
        stream->queue.items[i].id |= OF_LAST_ROUND;
    }
    const struct buffer emptied = stream->last_round;
    stream->last_round = stream->held;
    stream->held = emptied;
    buffer_cut(&stream->held, 0);
    return true;
}

/* What a round has missed was written while it emptied the buffers, which takes perf far less than this. */
bool record_stream_catch_up(struct recording *recording)
{
    static const uint64_t margin = 100000000;
    const struct record_stream *stream = recording->stream;
    return stream->held.length > 0 || release(recording, stream->latest - MIN_OF(stream->latest, margin));
}

static bool add_plain(struct recording *recording, struct perf_record record)
{
    struct record_stream *stream = recording->stream;
    if (record.type == RECORD_FINISHED_ROUND)
        return finish_round(recording);
    const bool is_sample = record.type == RECORD_SAMPLE;
    if (record.type < RECORD_ATTRIBUTE)
        record.attribute = attributes_of_record(&recording->attributes, record.body, is_sample);
    const uint64_t time = record.attribute == NO_ID
                              ? 0
                              : attribute_record_time(&recording->attributes.list.items[record.attribute],
                                                      record.body, is_sample);
    if (time == 0 || time == UINT64_MAX)
        return recording_read_record(recording, &record);
    if (stream->held.length > stream->held_limit)
        return recording_fail(recording, &record, "waits behind more unsorted records than memory allows");
    stream->latest = MAX_OF(stream->latest, time);
    hold(stream, &record, time);
    return true;
}

/* A record can straddle two compressed ones, so what is left stays for the next. */
static bool add_inflated(struct recording *recording, uint64_t offset)
{
    ZSTD_outBuffer *inflated = &recording->stream->inflated;
    struct text rest = {inflated->dst, inflated->pos};
    for (;;) {
        struct perf_record record = recording_parse_record(recording, rest, offset);
        if (record.body.is_short)
            break;
        if (!recording_check_size(recording, &record) || !add_plain(recording, record))
            return false;
        rest = text_from(rest, record.size);
    }
    memmove(inflated->dst, rest.start, rest.length);
    inflated->pos = rest.length;
    return true;
}

/* All the compressed records together are one zstd stream. */
static bool inflate_record(struct recording *recording, struct perf_record record)
{
    struct record_stream *stream = recording->stream;
    const uint64_t size =
        record.type == RECORD_COMPRESSED2 ? field_u64(&record.body) : record.body.rest.length;
    const struct text bytes = field_bytes(&record.body, size);
    if (record.body.is_short)
        return recording_fail(recording, &record, "claims more compressed bytes than it has");
    if (!stream->zstd) {
        stream->inflated = (ZSTD_outBuffer){alloc(INFLATED_BYTES, 1), INFLATED_BYTES, 0};
        stream->zstd = ZSTD_createDStream();
        if (!stream->zstd)
            alloc_failed();
    }
    ZSTD_inBuffer input = {bytes.start, bytes.length, 0};
    for (bool is_full = false; is_full || input.pos < input.size;) {
        const size_t before = stream->inflated.pos;
        if (ZSTD_isError(ZSTD_decompressStream(stream->zstd, &stream->inflated, &input)))
            return recording_fail(recording, &record, "is not valid zstd: the file is corrupt");
        if (stream->inflated.pos - before > stream->inflation_left)
            return recording_fail(recording, &record,
                                  "takes the file past the limit for its decompressed size");
        stream->inflation_left -= stream->inflated.pos - before;
        is_full = stream->inflated.pos == stream->inflated.size;
        if (!add_inflated(recording, record.offset) || !goes_on(recording))
            return false;
    }
    return true;
}

bool record_stream_add(struct recording *recording, struct perf_record record)
{
    const bool is_compressed = record.type == RECORD_COMPRESSED || record.type == RECORD_COMPRESSED2;
    return is_compressed ? inflate_record(recording, record) : add_plain(recording, record);
}

bool record_stream_finish(struct recording *recording)
{
    if (recording->stream->inflated.pos)
        builder_note(recording->reader->builder, "The compressed data stops in the middle of a record.");
    return release(recording, UINT64_MAX);
}
