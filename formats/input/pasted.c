#include "formats/input/pasted.h"

#include "core/util/scan.h"

static bool is_padding(char byte)
{
    return is_blank(byte) || byte == '\r' || byte == '\f';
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
