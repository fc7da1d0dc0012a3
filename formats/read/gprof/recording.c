#include "formats/read/gprof/recording.h"

#include "core/base/sort.h"

enum { HEADER_BYTES = 20, UNIT_NAME_BYTES = 15 };
enum { TAG_HISTOGRAM, TAG_ARC, TAG_BLOCKS };

bool recording_has_header(struct text head, bool *is_big_endian)
{
    *is_big_endian = text_same(text_head(head, 8), (struct text){"gmon\0\0\0\1", 8});
    return *is_big_endian || text_same(text_head(head, 8), (struct text){"gmon\1\0\0\0", 8});
}

static bool fail_cut(struct reader *reader)
{
    return reader_fail(reader, "the file ends in the middle of a record: it may have been cut off");
}

static bool take_number(const struct gmon_recording *recording, struct reader *reader, size_t size,
                        uint64_t *number)
{
    struct text bytes;
    *number = 0;
    if (!input_take(&reader->input, size, &bytes))
        return fail_cut(reader);
    for (size_t i = 0; i < size; i++)
        *number = *number << 8 | (uint8_t)bytes.start[recording->is_big_endian ? i : size - 1 - i];
    return true;
}

static bool take_address(const struct gmon_recording *recording, struct reader *reader, uint64_t *address)
{
    return take_number(recording, reader, recording->pointer_size, address);
}

/* Bytes taken at the wrong pointer size make no sense. */
static bool fail_record(const struct gmon_recording *recording, struct reader *reader)
{
    return reader_fail(reader,
                       "a record that makes no sense: the file is damaged, or was not written by a "
                       "%u-bit executable such as this one",
                       recording->pointer_size * 8);
}

/* The unit's name, and then a letter for it. */
static bool take_unit(struct gmon_recording *recording, struct reader *reader)
{
    struct text bytes;
    if (!input_take(&reader->input, UNIT_NAME_BYTES + 1, &bytes))
        return fail_cut(reader);
    const struct text unit = text_head(bytes, MIN_OF(text_find_byte(bytes, '\0'), UNIT_NAME_BYTES));
    if (unit.length == 0 || (recording->has_histogram && !text_is(unit, recording->unit)))
        return fail_record(recording, reader);
    memcpy(recording->unit, unit.start, unit.length);
    return true;
}

static bool read_histogram(struct gmon_recording *recording, struct reader *reader)
{
    uint64_t low, high, bins, rate;
    if (!take_address(recording, reader, &low) || !take_address(recording, reader, &high) ||
        !take_number(recording, reader, 4, &bins) || !take_number(recording, reader, 4, &rate) ||
        !take_unit(recording, reader))
        return false;
    if (high <= low || bins == 0 || rate == 0 || rate > INT32_MAX || (high - low) / BIN_UNIT < bins)
        return fail_record(recording, reader);
    recording->low = recording->has_histogram ? MIN_OF(recording->low, low) : low;
    recording->high = MAX_OF(recording->high, high);
    recording->has_histogram = true;
    const uint64_t units = (high - low) / BIN_UNIT, first = low / BIN_UNIT;
    const double width = (double)units / (double)bins;
    const double period = (strcmp(recording->unit, "seconds") == 0 ? 1e9 : 1) / (double)rate;
    for (uint64_t i = 0, count; i < bins; i++) {
        if (!take_number(recording, reader, 2, &count))
            return false;
        recording->samples += (double)count;
        if (count)
            array_push(&recording->bins,
                       (struct bin){(first + (uint64_t)(width * (double)i)) * BIN_UNIT,
                                    (first + (uint64_t)(width * (double)(i + 1))) * BIN_UNIT,
                                    (double)count * period / (width * BIN_UNIT)});
    }
    return true;
}

static bool read_arc(struct gmon_recording *recording, struct reader *reader)
{
    uint64_t caller, callee, count;
    if (!take_address(recording, reader, &caller) || !take_address(recording, reader, &callee) ||
        !take_number(recording, reader, 4, &count))
        return false;
    array_push(&recording->sites, (struct call_site){callee, caller, (uint32_t)count});
    return true;
}

/* Each is an address and a count of the same size. */
static bool skip_blocks(const struct gmon_recording *recording, struct reader *reader)
{
    uint64_t count;
    builder_note_as(reader->builder, NOTE_ASIDE, "The file's counts of basic blocks are not shown.");
    return take_number(recording, reader, 4, &count) &&
           (input_skip(&reader->input, count * 2 * recording->pointer_size) || fail_cut(reader));
}

static bool read_record(struct gmon_recording *recording, struct reader *reader)
{
    uint64_t tag;
    if (!take_number(recording, reader, 1, &tag))
        return false;
    if (tag == TAG_HISTOGRAM)
        return read_histogram(recording, reader);
    if (tag == TAG_ARC)
        return read_arc(recording, reader);
    return tag == TAG_BLOCKS ? skip_blocks(recording, reader) : fail_record(recording, reader);
}

/* Bins and sites both start with an address. */
/* The header of another gmon.out ends this one. */
static bool has_next_record(struct reader *reader)
{
    bool is_big_endian;
    const struct text next = input_peek(&reader->input, HEADER_BYTES);
    return next.length && !recording_has_header(next, &is_big_endian);
}

bool recording_read(struct gmon_recording *recording, struct reader *reader)
{
    if (!input_skip(&reader->input, HEADER_BYTES))
        return fail_cut(reader);
    while (has_next_record(reader))
        if (!read_record(recording, reader))
            return false;
    sort_by_first_field(recording->bins.items, recording->bins.count, sizeof(struct bin));
    sort_by_first_field(recording->sites.items, recording->sites.count, sizeof(struct call_site));
    return reader_ok(reader);
}

void recording_free(struct gmon_recording *recording)
{
    free(recording->bins.items);
    free(recording->sites.items);
}
