#include "formats/format.h"

const struct format *format_named(const char *name)
{
    for (const struct format *const *format = formats; *format; format++)
        if (strcmp((*format)->name, name) == 0)
            return *format;
    return NULL;
}

void format_list_names(struct buffer *list)
{
    for (const struct format *const *format = formats; *format; format++)
        buffer_printf(list, "%s%s", format == formats ? "" : ", ", (*format)->name);
}

enum claim format_claims_line(const struct format *format, struct text line, struct text previous)
{
    return format->sniff_line && line.length ? format->sniff_line(line, previous) : CLAIM_NONE;
}
