#include "core/text/escape.h"

#include <inttypes.h>
#include <wchar.h>

#include "core/text/utf8.h"

/* Whether it could move the cursor, reorder the text around it, or hide in it. */
static bool is_control(uint32_t c)
{
    return c < 0x20 || (c >= 0x7f && c < 0xa0) || c == 0xad || c == 0x61c || (c >= 0x200b && c <= 0x200f) ||
           (c >= 0x2028 && c <= 0x202e) || (c >= 0x2060 && c <= 0x206f) || c == 0xfeff ||
           (c >= 0xfff9 && c <= 0xfffb) || (c >= 0xe0000 && c <= 0xe007f);
}

/* Takes the run of printable ASCII that starts the text, up to either of two bytes. */
static inline struct text scan_plain(struct text *text, char stop, char other_stop)
{
    size_t length = 0;
    while (length < text->length && text->start[length] >= ' ' && text->start[length] <= '~' &&
           text->start[length] != stop && text->start[length] != other_stop)
        length++;
    const struct text plain = text_head(*text, length);
    *text = text_from(*text, length);
    return plain;
}

void escape_text(struct buffer *to, struct text text, bool ascii)
{
    for (buffer_add(to, scan_plain(&text, 0, 0)); text.length; buffer_add(to, scan_plain(&text, 0, 0))) {
        const struct text before = text;
        const uint32_t character = scan_character(&text);
        if (character == INVALID_CHARACTER || character < 0x80)
            buffer_printf(to, "\\x%02x", (unsigned char)before.start[0]);
        else if (ascii || is_control(character))
            buffer_printf(to, character > 0xffff ? "\\U%08" PRIx32 : "\\u%04" PRIx32, character);
        else
            buffer_add(to, text_head(before, before.length - text.length));
    }
}

static void add_json_character(struct buffer *to, uint32_t character, struct text bytes)
{
    if (character == '"' || character == '\\')
        buffer_printf(to, "\\%c", (int)character);
    else if (character == INVALID_CHARACTER)
        buffer_printf(to, "\\\\x%02x", (unsigned char)bytes.start[0]);
    else if (!is_control(character))
        buffer_add(to, bytes);
    else if (character <= 0xffff)
        buffer_printf(to, "\\u%04" PRIx32, character);
    else
        buffer_printf(to, "\\u%04" PRIx32 "\\u%04" PRIx32, 0xd7c0 + (character >> 10),
                      0xdc00 + (character & 0x3ff));
}

void escape_json(struct buffer *to, const char *string)
{
    struct text text = text_of(string);
    buffer_add_string(to, "\"");
    for (buffer_add(to, scan_plain(&text, '"', '\\')); text.length;
         buffer_add(to, scan_plain(&text, '"', '\\'))) {
        const struct text before = text;
        const uint32_t character = scan_character(&text);
        add_json_character(to, character, text_head(before, before.length - text.length));
    }
    buffer_add_string(to, "\"");
}

static size_t scan_columns(struct text *text)
{
    const int width = wcwidth((wchar_t)scan_character(text));
    return width < 0 ? 1 : (size_t)width;
}

size_t text_columns(struct text escaped)
{
    size_t columns = scan_plain(&escaped, 0, 0).length;
    while (escaped.length)
        columns += scan_columns(&escaped);
    return columns;
}

struct text text_fit_start(struct text escaped, size_t columns)
{
    /* No character takes more columns than it has bytes. */
    struct text rest = escaped.length > columns ? escaped : text_head(escaped, 0);
    for (size_t used = 0; rest.length;) {
        const size_t left = rest.length;
        used += scan_columns(&rest);
        if (used > columns)
            return text_head(escaped, escaped.length - left);
    }
    return escaped;
}

struct text text_fit_end(struct text escaped, size_t columns)
{
    for (size_t used = text_columns(escaped); used > columns;)
        used -= scan_columns(&escaped);
    return escaped;
}
