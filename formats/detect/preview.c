#include "formats/detect/preview.h"

#include "core/base/scan.h"
#include "formats/input/pasted.h"

static bool take_line(struct preview *preview, struct text *line)
{
    while (preview->rest.length) {
        *line = scan_item(&preview->rest, '\n');
        preview->quote_depth = pasted_unquote(line);
        *line = pasted_trim(*line);
        if (!preview->prefix || log_prefix_take(preview->prefix, line) == LIKE_SAME)
            return true;
        preview->passed_over += line->length > 0;
    }
    return false;
}

bool preview_next(struct preview *preview)
{
    struct text line;
    unsigned blanks = 0;
    for (;; blanks++) {
        if (!take_line(preview, &line))
            return false;
        if (line.length)
            break;
    }
    const bool may_be_double_spaced = blanks == 1 && preview->follows_blank;
    preview->previous = blanks == 0 || may_be_double_spaced ? preview->line : text_of("");
    preview->follows_blank = blanks > 0 || preview->line.length == 0;
    preview->line = line;
    return true;
}
