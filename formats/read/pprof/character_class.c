#include "formats/read/pprof/character_class.h"

#include "core/base/scan.h"
#include "core/text/utf8.h"

enum { CASE_BIT = 'a' - 'A' };

/* Each has the first and last characters of its spans, in order. No name holds a NUL. */
static const struct {
    const char *name, *negated_name, *ends;
} named_classes[] = {
    {"\\d", "\\D", "09"},
    {"\\s", "\\S", "\t\n\f\r  "},
    {"\\w", "\\W", "09AZ__az"},
    {"[:alnum:]", "[:^alnum:]", "09AZaz"},
    {"[:alpha:]", "[:^alpha:]", "AZaz"},
    {"[:ascii:]", "[:^ascii:]", "\x01\x7f"},
    {"[:blank:]", "[:^blank:]", "\t\t  "},
    {"[:cntrl:]", "[:^cntrl:]", "\x01\x1f\x7f\x7f"},
    {"[:digit:]", "[:^digit:]", "09"},
    {"[:graph:]", "[:^graph:]", "!~"},
    {"[:lower:]", "[:^lower:]", "az"},
    {"[:print:]", "[:^print:]", " ~"},
    {"[:punct:]", "[:^punct:]", "!/:@[`{~"},
    {"[:space:]", "[:^space:]", "\t\r  "},
    {"[:upper:]", "[:^upper:]", "AZ"},
    {"[:word:]", "[:^word:]", "09AZ__az"},
    {"[:xdigit:]", "[:^xdigit:]", "09AFaf"},
};

static bool is_ascii_letter(uint32_t character)
{
    return (character | CASE_BIT) >= 'a' && (character | CASE_BIT) <= 'z';
}

bool is_word_character(uint32_t character)
{
    return is_ascii_letter(character) || (character >= '0' && character <= '9') || character == '_';
}

static void add_spans(character_spans *spans, const char *ends, bool is_negated)
{
    uint32_t next = 0;
    for (; *ends; ends += 2) {
        const struct character_span inside = {(uint32_t)ends[0], (uint32_t)ends[1]},
                                    before = {next, inside.first - 1};
        array_push(spans, is_negated ? before : inside);
        next = inside.last + 1;
    }
    if (is_negated)
        array_push(spans, (struct character_span){next, INVALID_CHARACTER});
}

static bool scan_named_class(struct text *pattern, character_spans *spans)
{
    for (size_t i = 0; i < COUNT_OF(named_classes); i++) {
        const bool is_negated = scan_literal(pattern, named_classes[i].negated_name);
        if (is_negated || scan_literal(pattern, named_classes[i].name)) {
            add_spans(spans, named_classes[i].ends, is_negated);
            return true;
        }
    }
    return false;
}

/* After \x come two digits, or any number of them in braces. */
static bool scan_hex_escape(struct text *pattern, uint32_t *character)
{
    struct text digits = text_head(*pattern, 2);
    uint64_t value;
    if (!scan_literal(pattern, "{") && digits.length == 2)
        *pattern = text_from(*pattern, 2);
    else if (!scan_until(pattern, "}", &digits))
        return false;
    if (!scan_hex(&digits, &value) || digits.length || value >= INVALID_CHARACTER)
        return false;
    *character = (uint32_t)value;
    return true;
}

/* Up to three digits. A lone one other than 0 would be a back reference, which RE2 does not have. */
static bool scan_octal_escape(struct text *pattern, uint32_t *character)
{
    size_t count = 0;
    *character = 0;
    while (count < MIN_OF(pattern->length, 3) && pattern->start[count] >= '0' && pattern->start[count] <= '7')
        *character = *character * 8 + (uint32_t)(pattern->start[count++] - '0');
    *pattern = text_from(*pattern, count);
    return count > 1 || (count == 1 && *character == 0);
}

static bool scan_single(struct text *pattern, uint32_t *character)
{
    static const char control_letters[] = "afnrtv", controls[] = "\a\f\n\r\t\v";
    const bool is_escape = scan_literal(pattern, "\\");
    if (pattern->length == 0)
        return false;
    if (is_escape && scan_literal(pattern, "x"))
        return scan_hex_escape(pattern, character);
    if (is_escape && is_digit(pattern->start[0]))
        return scan_octal_escape(pattern, character);
    *character = scan_character(pattern);
    if (!is_escape || !is_ascii_letter(*character))
        return true;
    const char *letter = strchr(control_letters, (int)*character);
    if (letter)
        *character = (uint32_t)controls[letter - control_letters];
    return letter != NULL;
}

static bool scan_span(struct text *pattern, character_spans *spans)
{
    struct character_span span;
    if (!scan_single(pattern, &span.first))
        return false;
    span.last = span.first;
    if (!text_starts(*pattern, "-]") && scan_literal(pattern, "-") && !scan_single(pattern, &span.last))
        return false;
    array_push(spans, span);
    return span.first <= span.last;
}

static bool scan_brackets(struct text *pattern, character_spans *spans, struct character_class *class)
{
    class->is_negated = scan_literal(pattern, "^");
    do {
        if (!scan_named_class(pattern, spans) && !scan_span(pattern, spans))
            return false;
    } while (!scan_literal(pattern, "]"));
    return true;
}

bool scan_class(struct text *pattern, character_spans *spans, struct character_class *class)
{
    *class = (struct character_class){.spans.begin = spans->count};
    bool ok = true;
    if (scan_literal(pattern, "[")) {
        ok = scan_brackets(pattern, spans, class);
    } else if (scan_literal(pattern, ".")) {
        /* No real name has a line end, so the flag that lets a dot match one makes no difference. */
        class->is_negated = true;
    } else if (!scan_named_class(pattern, spans)) {
        uint32_t character = 0;
        ok = scan_single(pattern, &character);
        array_push(spans, (struct character_span){character, character});
    }
    class->spans.end = spans->count;
    return ok;
}

struct character_class scan_quoted_character(struct text *pattern, character_spans *spans)
{
    const uint32_t character = scan_character(pattern);
    array_push(spans, (struct character_span){character, character});
    return (struct character_class){{spans->count - 1, spans->count}};
}

static bool span_holds(struct character_span span, uint32_t character)
{
    return character >= span.first && character <= span.last;
}

bool class_holds(const character_spans *spans, const struct character_class *class, uint32_t character)
{
    const uint32_t twin =
        class->ignores_case && is_ascii_letter(character) ? character ^ CASE_BIT : character;
    for (uint32_t i = class->spans.begin; i < class->spans.end; i++)
        if (span_holds(spans->items[i], character) || span_holds(spans->items[i], twin))
            return !class->is_negated;
    return class->is_negated;
}
