#include "formats/read/common/reader.h"

#include <inttypes.h>

#include "core/base/limits.h"

void reader_skip_line(struct reader *reader)
{
    if (reader->line_is_cut)
        reader_note_cut(reader);
    else
        reader_skip_line_at(reader, reader->line_number);
}

void reader_skip_line_at(struct reader *reader, uint64_t line_number)
{
    line_tally_add(&reader->skipped, line_number);
}

void reader_note_cut(struct reader *reader)
{
    builder_note(reader->builder,
                 "The text stops in the middle of a record, at line %" PRIu64 ": it may have been cut off.",
                 reader->line_number);
}

bool reader_fail(struct reader *reader, const char *format, ...)
{
    struct buffer cause = {0};
    va_list arguments;
    va_start(arguments, format);
    buffer_vprintf(&cause, format, arguments);
    va_end(arguments);
    error_set(reader->error, "%s %" PRIu64 ": %s", reader->line_number ? "line" : "byte",
              reader->line_number ? reader->line_number : reader->input.offset, buffer_string(&cause));
    buffer_free(&cause);
    return false;
}

bool reader_ok(struct reader *reader)
{
    const char *problem = reader->builder ? builder_problem(reader->builder) : NULL;
    if (reader->stack.count > LIMIT_STACK_DEPTH)
        return reader_fail(reader, "a stack deeper than the limit of %d frames", LIMIT_STACK_DEPTH);
    return problem ? reader_fail(reader, "%s", problem) : !error_is_set(reader->error);
}

uint32_t reader_sample(struct reader *reader, enum stack_order order, uint32_t labels)
{
    const uint32_t sample = builder_sample(reader->builder, &reader->stack, order, labels);
    reader->stack.count = 0;
    return sample;
}
