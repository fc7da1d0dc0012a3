#include "formats/read/common/export_fields.h"

#include "core/base/scan.h"
#include "core/model/cost.h"
#include "core/text/escape.h"
#include "core/text/number.h"
#include "core/text/utf8.h"

static void open_field(struct buffer *to, const char *key)
{
    buffer_add_string(to, " ");
    buffer_add_string(to, key);
    buffer_add_string(to, "=\"");
}

static bool is_syntax(char byte)
{
    return byte == '"' || byte == '\\' || byte == ';' || byte == '\0';
}

void export_add_text(struct buffer *to, const char *key, struct text value)
{
    if (value.length == 0)
        return;
    open_field(to, key);
    while (value.length) {
        size_t plain = 0;
        while (plain < value.length && !is_syntax(value.start[plain]))
            plain++;
        escape_text(to, text_head(value, plain), true);
        if (plain < value.length)
            buffer_printf(to, "\\x%02x", (unsigned char)value.start[plain]);
        value = text_from(value, plain + 1);
    }
    buffer_add_string(to, "\"");
}

void export_add_number(struct buffer *to, const char *key, double value)
{
    if (!is_known(value))
        return;
    open_field(to, key);
    number_exact(to, value);
    buffer_add_string(to, "\"");
}

static bool scan_digits(struct text *text, size_t count, uint64_t *value)
{
    struct text digits = text_head(*text, count);
    if (digits.length < count || !scan_hex(&digits, value) || digits.length)
        return false;
    *text = text_from(*text, count);
    return true;
}

static bool unescape(struct buffer *to, struct text text)
{
    for (struct text plain; scan_until(&text, "\\", &plain);) {
        buffer_add(to, plain);
        const size_t digits = text_starts(text, "U") ? 8 : 4;
        uint64_t value;
        if (scan_literal(&text, "x")) {
            if (!scan_digits(&text, 2, &value))
                return false;
            buffer_repeat(to, (char)value, 1);
        } else if (scan_literal(&text, "u") || scan_literal(&text, "U")) {
            if (!scan_digits(&text, digits, &value) || value >= INVALID_CHARACTER)
                return false;
            buffer_add_character(to, (uint32_t)value);
        } else {
            return false;
        }
    }
    buffer_add(to, text);
    return true;
}

bool export_fields_parse(struct export_fields *fields, struct text text)
{
    fields->source = text;
    fields->list.count = 0;
    buffer_cut(&fields->values, 0);
    for (scan_blanks(&text); text.length; scan_blanks(&text)) {
        struct export_field field = {.start = fields->values.length};
        struct text value;
        if (!scan_until(&text, "=\"", &field.key) || !scan_until(&text, "\"", &value) ||
            !unescape(&fields->values, value))
            return false;
        field.length = fields->values.length - field.start;
        array_push(&fields->list, field);
    }
    return true;
}

void export_fields_free(struct export_fields *fields)
{
    free(fields->list.items);
    buffer_free(&fields->values);
}

struct text export_text(const struct export_fields *fields, const char *key)
{
    for (uint32_t i = 0; i < fields->list.count; i++) {
        const struct export_field *field = &fields->list.items[i];
        if (text_is(field->key, key))
            return text_head(text_from(buffer_text(&fields->values), field->start), field->length);
    }
    return text_of("");
}

double export_number(const struct export_fields *fields, const char *key)
{
    struct text text = export_text(fields, key);
    const double sign = scan_literal(&text, "-") ? -1 : 1;
    double value;
    return parse_decimal(text, 0, &value) ? sign * value : UNKNOWN;
}

uint32_t export_integer(const struct export_fields *fields, const char *key)
{
    uint64_t value;
    return parse_integer(export_text(fields, key), &value) && value <= UINT32_MAX ? (uint32_t)value : 0;
}
