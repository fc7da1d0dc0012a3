#include "formats/read/gprof/gmon_file.h"

#include "core/base/sort.h"
#include "formats/input/fields.h"

enum { HEADER_BYTES = 20, UNIT_NAME_BYTES = 15 };
enum { TAG_HISTOGRAM, TAG_ARC, TAG_BLOCKS };

bool gmon_file_has_header(struct text head, bool *is_big_endian)
{
    *is_big_endian = text_starts_with(head, (struct text){"gmon\0\0\0\1", 8});
    return *is_big_endian || text_starts_with(head, (struct text){"gmon\1\0\0\0", 8});
}

static bool fail_cut(struct reader *reader)
{
    return reader_fail(reader, "the file ends in the middle of a record: it may have been cut off");
}

static bool take_number(const struct gmon_file *file, struct reader *reader, unsigned size, uint64_t *number)
{
    struct text bytes;
    *number = 0;
    if (!input_take(&reader->input, size, &bytes))
        return fail_cut(reader);
    *number = field_number(&(struct fields){bytes, file->is_big_endian}, size);
    return true;
}

static bool take_address(const struct gmon_file *file, struct reader *reader, uint64_t *address)
{
    return take_number(file, reader, file->pointer_size, address);
}

/* Bytes taken at the wrong pointer size make no sense. */
static bool fail_record(const struct gmon_file *file, struct reader *reader)
{
    return reader_fail(reader,
                       "a record that makes no sense: the file is damaged, or was not written by a "
                       "%u-bit executable such as this one",
                       file->pointer_size * 8);
}

/* The unit's name, and then a letter for it. */
static bool take_unit(struct gmon_file *file, struct reader *reader)
{
    struct text bytes;
    if (!input_take(&reader->input, UNIT_NAME_BYTES + 1, &bytes))
        return fail_cut(reader);
    const struct text unit = text_head(bytes, MIN_OF(text_find_byte(bytes, '\0'), UNIT_NAME_BYTES));
    if (unit.length == 0 || (file->has_histogram && !text_is(unit, file->unit)))
        return fail_record(file, reader);
    memcpy(file->unit, unit.start, unit.length);
    return true;
}

static bool read_histogram(struct gmon_file *file, struct reader *reader)
{
    uint64_t low, high, bins, rate;
    if (!take_address(file, reader, &low) || !take_address(file, reader, &high) ||
        !take_number(file, reader, 4, &bins) || !take_number(file, reader, 4, &rate) ||
        !take_unit(file, reader))
        return false;
    if (high <= low || bins == 0 || rate == 0 || rate > INT32_MAX || (high - low) / BIN_UNIT < bins)
        return fail_record(file, reader);
    file->low = file->has_histogram ? MIN_OF(file->low, low) : low;
    file->high = MAX_OF(file->high, high);
    file->has_histogram = true;
    const uint64_t units = (high - low) / BIN_UNIT, first = low / BIN_UNIT;
    const double width = (double)units / (double)bins;
    const double period = (strcmp(file->unit, "seconds") == 0 ? 1e9 : 1) / (double)rate;
    for (uint64_t i = 0, count; i < bins; i++) {
        if (!take_number(file, reader, 2, &count))
            return false;
        file->samples += (double)count;
        if (count)
            array_push(&file->bins, (struct bin){(first + (uint64_t)(width * (double)i)) * BIN_UNIT,
                                                 (first + (uint64_t)(width * (double)(i + 1))) * BIN_UNIT,
                                                 (double)count * period / (width * BIN_UNIT)});
    }
    return true;
}

static bool read_arc(struct gmon_file *file, struct reader *reader)
{
    uint64_t caller, callee, count;
    if (!take_address(file, reader, &caller) || !take_address(file, reader, &callee) ||
        !take_number(file, reader, 4, &count))
        return false;
    array_push(&file->sites, (struct call_site){callee, caller, (uint32_t)count});
    return true;
}

/* Each is an address and a count of the same size. */
static bool skip_blocks(const struct gmon_file *file, struct reader *reader)
{
    uint64_t count;
    builder_note_as(reader->builder, NOTE_ASIDE, "The file's counts of basic blocks are not shown.");
    return take_number(file, reader, 4, &count) &&
           (input_skip(&reader->input, count * 2 * file->pointer_size) || fail_cut(reader));
}

static bool read_record(struct gmon_file *file, struct reader *reader)
{
    uint64_t tag;
    if (!take_number(file, reader, 1, &tag))
        return false;
    if (tag == TAG_HISTOGRAM)
        return read_histogram(file, reader);
    if (tag == TAG_ARC)
        return read_arc(file, reader);
    return tag == TAG_BLOCKS ? skip_blocks(file, reader) : fail_record(file, reader);
}

/* The header of another gmon.out ends this one. */
static bool has_next_record(struct reader *reader)
{
    bool is_big_endian;
    const struct text next = input_peek(&reader->input, HEADER_BYTES);
    return next.length && !gmon_file_has_header(next, &is_big_endian);
}

bool gmon_file_read(struct gmon_file *file, struct reader *reader)
{
    if (!input_skip(&reader->input, HEADER_BYTES))
        return fail_cut(reader);
    while (has_next_record(reader))
        if (!read_record(file, reader))
            return false;
    sort_by_first_field(file->bins.items, file->bins.count, sizeof(struct bin));
    sort_by_first_field(file->sites.items, file->sites.count, sizeof(struct call_site));
    return reader_ok(reader);
}

void gmon_file_free(struct gmon_file *file)
{
    free(file->bins.items);
    free(file->sites.items);
}
