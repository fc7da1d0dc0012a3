#include "core/base/scan.h"

#include <math.h>
#include <stdlib.h>

size_t line_indent(struct text line)
{
    size_t column = 0;
    for (size_t i = 0; i < line.length && is_blank(line.start[i]); i++)
        column = line.start[i] == '\t' ? (column / 8 + 1) * 8 : column + 1;
    return column;
}

struct text scan_word(struct text *text)
{
    scan_blanks(text);
    size_t length = 0;
    while (length < text->length && !is_blank(text->start[length]))
        length++;
    const struct text word = text_head(*text, length);
    *text = text_from(*text, length);
    scan_blanks(text);
    return word;
}

struct text scan_last_word(struct text *text)
{
    const struct text all = trim_end(*text);
    size_t start = all.length;
    while (start > 0 && !is_blank(all.start[start - 1]))
        start--;
    *text = trim_end(text_head(all, start));
    return text_from(all, start);
}

bool scan_until(struct text *text, const char *separator, struct text *before)
{
    const size_t at = text_find(*text, separator);
    if (at == TEXT_NOT_FOUND)
        return false;
    const struct text whole = *text;
    *text = text_from(whole, at + strlen(separator));
    *before = text_head(whole, at);
    return true;
}

bool scan_after_last(struct text *text, const char *separator, struct text *after)
{
    const size_t at = text_find_last(*text, separator);
    if (at == TEXT_NOT_FOUND)
        return false;
    const struct text whole = *text;
    *text = text_head(whole, at);
    *after = text_from(whole, at + strlen(separator));
    return true;
}

/* Past any base if it is no digit. A table, since a branch between digits and letters cannot be foreseen. */
static inline unsigned digit_value(char byte)
{
    /* clang-format off */
    static const uint8_t one_more[UINT8_MAX + 1] = {
        ['0'] = 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, ['A'] = 11, 12, 13, 14, 15, 16, ['a'] = 11, 12, 13, 14, 15, 16};
    /* clang-format on */
    return one_more[(uint8_t)byte] - 1U;
}

static inline bool scan_digits(struct text *text, unsigned base, uint64_t *value)
{
    uint64_t sum = 0;
    size_t count = 0;
    for (; count < text->length && digit_value(text->start[count]) < base; count++) {
        const unsigned digit = digit_value(text->start[count]);
        if (sum >= UINT64_MAX / base && sum > (UINT64_MAX - digit) / base)
            return false;
        sum = sum * base + digit;
    }
    if (count == 0)
        return false;
    *value = sum;
    *text = text_from(*text, count);
    return true;
}

bool scan_integer(struct text *text, uint64_t *value)
{
    return scan_digits(text, 10, value);
}

bool scan_hex(struct text *text, uint64_t *value)
{
    return scan_digits(text, 16, value);
}

bool scan_address(struct text *text, uint64_t *value)
{
    struct text rest = *text;
    if (!scan_literal(&rest, "0x") || !scan_hex(&rest, value))
        return false;
    *text = rest;
    return true;
}

/* Appends the digits after the point, as far as they fit, and returns how many it kept. */
static int scan_fraction(struct text *text, uint64_t *digits)
{
    int kept = 0;
    if (text->length < 2 || text->start[0] != '.' || !is_digit(text->start[1]))
        return 0;
    for (*text = text_from(*text, 1); text->length && is_digit(text->start[0]); *text = text_from(*text, 1)) {
        if (*digits < UINT64_MAX / 10 - 1 && kept < 400) {
            *digits = *digits * 10 + digit_value(text->start[0]);
            kept++;
        }
    }
    return kept;
}

static int scan_exponent(struct text *text)
{
    struct text rest = *text;
    uint64_t size;
    if (!scan_literal(&rest, "e") && !scan_literal(&rest, "E"))
        return 0;
    const bool negative = !scan_literal(&rest, "+") && scan_literal(&rest, "-");
    if (!scan_integer(&rest, &size) || size > 999)
        return 0;
    *text = rest;
    return negative ? -(int)size : (int)size;
}

static double power_of_ten(int exponent)
{
    static const double exact[] = {1e0, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9, 1e10, 1e11, 1e12};
    return exponent < (int)(sizeof exact / sizeof *exact) ? exact[exponent] : pow(10, exponent);
}

bool scan_decimal(struct text *text, int power, double *value)
{
    struct text rest = *text;
    uint64_t digits;
    if (!scan_integer(&rest, &digits))
        return false;
    int exponent = -scan_fraction(&rest, &digits);
    exponent += scan_exponent(&rest) + power;
    const double scale = power_of_ten(abs(exponent));
    const double number = exponent < 0 ? (double)digits / scale : (double)digits * scale;
    if (!(number <= (double)UINT64_MAX * power_of_ten(abs(power))))
        return false;
    *value = number;
    *text = rest;
    return true;
}

bool parse_integer(struct text text, uint64_t *value)
{
    return scan_integer(&text, value) && text.length == 0;
}

bool parse_hex(struct text text, uint64_t *value)
{
    return scan_hex(&text, value) && text.length == 0;
}

bool parse_address(struct text text, uint64_t *value)
{
    return scan_address(&text, value) && text.length == 0;
}

bool parse_decimal(struct text text, int power, double *value)
{
    return scan_decimal(&text, power, value) && text.length == 0;
}

/* Takes a mark and the digits that follow it off the end. */
static bool scan_last_digits(struct text *text, const char *mark, unsigned base, uint64_t limit,
                             uint64_t *value)
{
    struct text rest = *text;
    while (rest.length && digit_value(rest.start[rest.length - 1]) < base)
        rest.length--;
    struct text digits = text_from(*text, rest.length);
    if (!scan_suffix(&rest, mark) || !scan_digits(&digits, base, value) || *value > limit)
        return false;
    *text = rest;
    return true;
}

bool scan_line_number(struct text *text, uint32_t *line)
{
    uint64_t value;
    if (!scan_last_digits(text, ":", 10, UINT32_MAX, &value))
        return false;
    *line = (uint32_t)value;
    return true;
}

bool scan_offset(struct text *text)
{
    uint64_t offset;
    return scan_last_digits(text, "+0x", 16, UINT64_MAX, &offset);
}
