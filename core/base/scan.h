/* Takes fields off the ends of a line. A function that returns bool leaves the text as it was when it
 * returns false. A blank is a space or a tab, since pasting turns one into the other. */
#ifndef NCPROF_CORE_BASE_SCAN_H
#define NCPROF_CORE_BASE_SCAN_H

#include <stdint.h>

#include "core/base/text.h"

static inline bool is_blank(char byte)
{
    return byte == ' ' || byte == '\t';
}

static inline bool is_digit(char byte)
{
    return byte >= '0' && byte <= '9';
}

static inline bool is_capital(char byte)
{
    return byte >= 'A' && byte <= 'Z';
}

static inline bool is_small_letter(char byte)
{
    return byte >= 'a' && byte <= 'z';
}

static inline bool is_letter(char byte)
{
    return is_small_letter(byte) || is_capital(byte);
}

/* Returns whether there were any. */
static inline bool scan_blanks(struct text *text)
{
    size_t count = 0;
    while (count < text->length && is_blank(text->start[count]))
        count++;
    *text = text_from(*text, count);
    return count > 0;
}

static inline struct text trim_end(struct text text)
{
    while (text.length && is_blank(text.start[text.length - 1]))
        text.length--;
    return text;
}

static inline struct text trim(struct text text)
{
    scan_blanks(&text);
    return trim_end(text);
}

static inline bool scan_literal(struct text *text, const char *literal)
{
    if (!text_starts(*text, literal))
        return false;
    *text = text_from(*text, strlen(literal));
    return true;
}

static inline bool scan_suffix(struct text *text, const char *suffix)
{
    if (!text_ends(*text, suffix))
        return false;
    text->length -= strlen(suffix);
    return true;
}

/* The column at which the line's text starts, with tab stops every eight. */
size_t line_indent(struct text line);

/* Each takes a run of other bytes, with any blanks around it. It is empty if there is none. */
struct text scan_word(struct text *text);
struct text scan_last_word(struct text *text);

/* Takes one of a list's items, with the separator after it unless it is the last. */
static inline struct text scan_item(struct text *list, char separator)
{
    const struct text item = text_head(*list, text_find_byte(*list, separator));
    *list = text_from(*list, item.length + 1);
    return item;
}

/* Each takes a separator and what lies before it, or after it. Given one text twice, it keeps that part. */
bool scan_until(struct text *text, const char *separator, struct text *before);
bool scan_after_last(struct text *text, const char *separator, struct text *after);

/* Numbers have no sign, and no blanks are skipped. One too large for 64 bits is no number. */
bool scan_integer(struct text *text, uint64_t *value);
bool scan_hex(struct text *text, uint64_t *value);     /* digits alone */
bool scan_address(struct text *text, uint64_t *value); /* 0x and digits */

/* Digits with perhaps a fraction and an exponent, times ten to `power`: "0.31" and 9 give exactly
 * 310000000. The locale plays no part. */
bool scan_decimal(struct text *text, int power, double *value);

/* Each is true if the whole text is one such number. */
bool parse_integer(struct text text, uint64_t *value);
bool parse_hex(struct text text, uint64_t *value);
bool parse_address(struct text text, uint64_t *value);
bool parse_decimal(struct text text, int power, double *value);

/* Takes ":LINE" off the end. */
bool scan_line_number(struct text *text, uint32_t *line);

/* Takes "+0xOFFSET" off the end. */
bool scan_offset(struct text *text);

#endif
