#include "formats/read/common/legacy_line.h"

#include "core/base/scan.h"

/* In `pattern`, N stands for a number. Blanks may come between any two of its parts. */
static bool scan_numbers(struct text *text, const char *pattern, uint64_t *numbers)
{
    struct text rest = *text;
    for (; *pattern; pattern++) {
        scan_blanks(&rest);
        if (*pattern != 'N' && rest.length && rest.start[0] == *pattern)
            rest = text_from(rest, 1);
        else if (*pattern != 'N' || !scan_integer(&rest, numbers) || *numbers++ > INT64_MAX)
            return false;
    }
    *text = trim(rest);
    return true;
}

static bool scan_record(struct text line, struct record *record)
{
    static const char *const patterns[] = {
        [SHAPE_COUNT] = "N@", [SHAPE_DELAY] = "NN@", [SHAPE_HEAP] = "N:N[N:N]@"};
    for (enum record_shape shape = SHAPE_COUNT; shape <= SHAPE_HEAP; shape++) {
        *record = (struct record){.shape = shape, .addresses = line};
        if (scan_numbers(&record->addresses, patterns[shape], record->numbers))
            return true;
    }
    return false;
}

bool record_parse(struct text line, struct record *record)
{
    return scan_record(line, record) &&
           (record->addresses.length == 0 || text_starts(record->addresses, "0x"));
}

bool record_is_damaged(struct text line)
{
    scan_blanks(&line);
    return text_holds(line, "@ 0x") || text_starts(line, "0x") ||
           (line.length && is_digit(line.start[0]) && text_holds(line, " @"));
}

static bool parse_heap_header(struct text line, struct record_header *header)
{
    struct record sums;
    if (!scan_record(line, &sums) || sums.shape != SHAPE_HEAP)
        return false;
    struct text rate = scan_word(&sums.addresses);
    *header = (struct record_header){.shape = SHAPE_HEAP, .name = rate, .total = sums.numbers[0]};
    if (scan_until(&rate, "/", &header->name) && !parse_integer(rate, &header->heap_rate))
        return false;
    header->is_go = text_is(header->name, "heap");
    header->counts_freed =
        header->is_go || text_is(header->name, "heapprofile") || sums.numbers[2] > sums.numbers[0];
    if (header->is_go)
        header->heap_rate /= 2;
    return header->name.length > 0;
}

static bool parse_delay_header(struct text line, struct record_header *header)
{
    struct text name = scan_word(&line);
    const bool is_go = scan_suffix(&name, ":");
    *header = (struct record_header){.shape = SHAPE_DELAY, .name = name, .is_go = is_go};
    return is_go ? line.length == 0 && (text_is(name, "mutex") || text_is(name, "contention"))
                 : text_is(name, "contentionz");
}

bool record_parse_header(struct text line, struct record_header *header)
{
    const struct text name = scan_word(&line);
    if (text_is(name, "---"))
        return parse_delay_header(line, header);
    if (!scan_literal(&line, "profile:"))
        return false;
    if (text_is(name, "heap") && parse_heap_header(line, header))
        return true;
    *header = (struct record_header){.shape = SHAPE_COUNT, .name = name, .is_go = true};
    return text_is(scan_word(&line), "total") && parse_integer(line, &header->total);
}

static bool scan_frame_mark(struct text *line)
{
    scan_blanks(line);
    return scan_literal(line, "#") && scan_blanks(line) && text_starts(*line, "0x");
}

bool record_is_frame(struct text line)
{
    return scan_frame_mark(&line);
}

bool record_parse_frame(struct text line, struct frame_spec *frame)
{
    *frame = (struct frame_spec){0};
    if (!scan_frame_mark(&line) || !parse_address(scan_word(&line), &frame->address))
        return false;
    if (line.length == 0)
        return true;
    /* Names and paths can both hold blanks, so the offset is what parts them. */
    uint64_t offset;
    if (!scan_until(&line, "+0x", &frame->function.name) || !scan_hex(&line, &offset))
        return false;
    if (scan_line_number(&line, &frame->line))
        frame->function.file = trim(line);
    return true;
}
