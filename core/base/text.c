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

bool text_is_any(struct text text, const char *const *strings, size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (text_is(text, strings[i]))
            return true;
    return false;
}

bool text_starts_with_any(struct text text, const char *const *prefixes, size_t count)
{
    for (size_t i = 0; i < count && text.length; i++)
        if (text.start[0] == prefixes[i][0] && text_starts(text, prefixes[i]))
            return true;
    return false;
}

struct text text_folder(struct text path)
{
    return text_head(path, path.length - text_base_name(path).length);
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
