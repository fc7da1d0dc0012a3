#include "formats/read/pprof/printed_line.h"

#include "core/base/scan.h"
#include "formats/read/common/metrics.h"

bool printed_parse_figure(struct text word, struct printed_figure *figure)
{
    const bool is_negative = scan_literal(&word, "-");
    if (word.length == 0 || !is_digit(word.start[0]) || !scan_decimal(&word, 0, &figure->value))
        return false;
    double scale = 1;
    figure->unit = UNIT_PLAIN;
    if (text_is(word, "mins") || text_is(word, "hrs"))
        word.length--;
    if (text_is(word, "TB"))
        *figure = (struct printed_figure){ldexp(figure->value, 40), UNIT_BYTES};
    else if (word.length)
        figure->unit = unit_standardise(word, &scale);
    figure->value = round(figure->value * scale) * (is_negative ? -1 : 1);
    return fabs(figure->value) < 1e24 &&
           (word.length == 0 || figure->unit == UNIT_BYTES || figure->unit == UNIT_NANOSECONDS);
}

static bool scan_share(struct text *line)
{
    return text_ends(scan_word(line), "%");
}

bool printed_parse_row(struct text line, struct printed_figure *self, struct printed_figure *total,
                       struct text *name)
{
    if (!printed_parse_figure(scan_word(&line), self) || !scan_share(&line) || !scan_share(&line) ||
        !printed_parse_figure(scan_word(&line), total) || !scan_share(&line))
        return false;
    scan_literal(&line, "|");
    *name = trim(line);
    return name->length > 0;
}

bool printed_parse_neighbour(struct text line, struct printed_figure *cost, struct text *name)
{
    if (!printed_parse_figure(scan_word(&line), cost) || !scan_share(&line) || !scan_literal(&line, "|"))
        return false;
    *name = trim(line);
    return name->length > 0;
}

struct frame_spec printed_frame(struct text name)
{
    enum { ADDRESS_DIGITS = 16 };
    struct frame_spec frame = {0};
    if (scan_suffix(&name, " (inline)"))
        frame.flags = FRAME_INLINED;
    scan_suffix(&name, " (partial-inline)");
    struct text rest = name, word = scan_word(&rest);
    uint64_t address;
    if (word.length == ADDRESS_DIGITS && scan_hex(&word, &address) && word.length == 0) {
        frame.address = address;
        name = rest;
    }
    rest = name;
    word = scan_last_word(&rest);
    if (rest.length && scan_line_number(&word, &frame.line)) {
        scan_line_number(&word, &frame.line); /* the first was the column, unless it is alone */
        frame.file = word;
        name = rest;
    }
    frame.function.name = name;
    return frame;
}
