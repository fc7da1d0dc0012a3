#include "formats/input/pasted.h"

#include "core/base/alloc.h"
#include "core/base/scan.h"

static bool is_padding(char byte)
{
    return is_blank(byte) || byte == '\r' || byte == '\f';
}

/* A link of a terminal's: ESC ] 8 ; TARGET, and then BEL or ESC \\. */
static size_t link_length(struct text text)
{
    for (size_t i = 1; i < text.length && text.start[i] != '\n'; i++) {
        if (text.start[i] == '\a')
            return i + 1;
        if (text.start[i] == '\x1b')
            return text_starts(text_from(text, i + 1), "\\") ? i + 2 : 0;
    }
    return 0;
}

/* Of the code at the start of the text, or 0. With colours come codes that clear a line's end or set a mode.
 * Any other stays, to be spelt out on the screen. */
static size_t colour_code_length(struct text text)
{
    if (text_starts(text, "\x1b(B"))
        return strlen("\x1b(B");
    if (text_starts(text, "\x1b]8;"))
        return link_length(text);
    if (!text_starts(text, "\x1b["))
        return 0;
    for (size_t i = strlen("\x1b["); i < text.length && text.start[i]; i++)
        if (!strchr("0123456789;:?", text.start[i]))
            return strchr("mKhl", text.start[i]) ? i + 1 : 0;
    return 0;
}

size_t pasted_tidy(char *bytes, size_t length)
{
    static const char no_break_space[] = "\xc2\xa0";
    const struct text all = {bytes, length};
    const size_t escape = text_find_byte(all, '\x1b'), space = text_find_byte(all, no_break_space[0]);
    size_t to = MIN_OF(MIN_OF(escape, space), length);
    for (size_t from = to; from < length;) {
        const struct text rest = text_head(text_from(all, from), LONGEST_COLOUR_CODE);
        const size_t code = bytes[from] == '\x1b' ? colour_code_length(rest) : 0;
        if (code) {
            from += code;
        } else if (text_starts(rest, no_break_space)) {
            bytes[to++] = ' ';
            from += strlen(no_break_space);
        } else {
            bytes[to++] = bytes[from++];
        }
    }
    return to;
}

bool pasted_is_binary(struct text bytes)
{
    enum { SAMPLE_BYTES = 1024, ONE_IN = 64 };
    while (bytes.length && bytes.start[0] == '\0')
        bytes = text_from(bytes, 1);
    bytes = text_head(bytes, SAMPLE_BYTES);
    size_t controls = 0;
    for (size_t i = 0; i < bytes.length; i++) {
        const unsigned char byte = (unsigned char)bytes.start[i];
        controls += byte < '\a' || (byte > '\r' && byte < ' ' && byte != '\x1b');
    }
    return controls > 1 && controls * ONE_IN > bytes.length;
}

unsigned pasted_unquote(struct text *line)
{
    /* Any line can have a mark, where files were appended to one another. */
    scan_literal(line, "\xef\xbb\xbf");
    unsigned depth = 0;
    while (text_starts(*line, ">")) {
        size_t marks = 1;
        while (marks < line->length && line->start[marks] == '>')
            marks++;
        /* Without a blank after them they begin a name, such as Haskell's >>=. */
        if (marks < line->length && !is_padding(line->start[marks]))
            break;
        *line = text_from(*line, marks);
        scan_literal(line, " ");
        depth += (unsigned)marks;
    }
    return depth;
}

struct text pasted_trim(struct text line)
{
    while (line.length && is_padding(line.start[line.length - 1]))
        line.length--;
    while (scan_literal(&line, "\f"))
        continue;
    if (text_starts(line, "```") || text_starts(line, "~~~"))
        line.length = 0;
    return line;
}
