#include "formats/detect/format.h"

void format_list_names(const struct format *const *formats, struct buffer *names)
{
    for (const struct format *const *format = formats; *format; format++)
        buffer_printf(names, "%s%s", format == formats ? "" : ", ", (*format)->name);
}

enum claim format_claims_line(const struct format *format, struct text line, struct text previous)
{
    return format->sniff_line && line.length ? format->sniff_line(line, previous) : CLAIM_NONE;
}
