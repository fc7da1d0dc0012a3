#include "core/base/text.h"

#include "core/base/alloc.h"

size_t text_find(struct text text, const char *needle)
{
    if (!*needle)
        return 0;
    const char *found = text.length ? memmem(text.start, text.length, needle, strlen(needle)) : NULL;
    return found ? (size_t)(found - text.start) : TEXT_NOT_FOUND;
}

size_t text_find_last(struct text text, const char *needle)
{
    const size_t length = strlen(needle);
    if (length == 0 || length > text.length)
        return TEXT_NOT_FOUND;
    for (size_t at = text.length - length + 1; at-- > 0;)
        if (text.start[at] == needle[0] && memcmp(text.start + at, needle, length) == 0)
            return at;
    return TEXT_NOT_FOUND;
}

struct text text_base_name(struct text path)
{
    const size_t slash = text_find_last(path, "/");
    return slash == TEXT_NOT_FOUND ? path : text_from(path, slash + 1);
}

char *text_copy(struct text text)
{
    char *copy = alloc(text.length + 1, 1);
    if (text.length)
        memcpy(copy, text.start, text.length);
    copy[text.length] = '\0';
    return copy;
}
