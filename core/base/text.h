/* A run of bytes that someone else owns. It need not end in NUL, and a zeroed one is empty. */
#ifndef NCPROF_CORE_BASE_TEXT_H
#define NCPROF_CORE_BASE_TEXT_H

#include <stdbool.h>
#include <stddef.h>
#include <string.h>

struct text {
    const char *start;
    size_t length;
};

#define TEXT_NOT_FOUND ((size_t)-1)

/* The two arguments that printf's "%.*s" takes. */
#define TEXT_ARGS(text) (int)(text).length, (text).length ? (text).start : ""

static inline struct text text_of(const char *string)
{
    return (struct text){string, strlen(string)};
}

/* The first `length` bytes, or all there are. */
static inline struct text text_head(struct text text, size_t length)
{
    return (struct text){text.start, length < text.length ? length : text.length};
}

/* What follows the first `offset` bytes, which may be nothing. */
static inline struct text text_from(struct text text, size_t offset)
{
    if (offset > text.length)
        offset = text.length;
    return offset ? (struct text){text.start + offset, text.length - offset} : text;
}

static inline const char *text_end(struct text text)
{
    return text.start + text.length;
}

static inline struct text text_between(const char *start, const char *end)
{
    return (struct text){start, (size_t)(end - start)};
}

static inline bool text_same(struct text a, struct text b)
{
    return a.length == b.length && (a.length == 0 || memcmp(a.start, b.start, a.length) == 0);
}

static inline bool text_is(struct text text, const char *string)
{
    return text_same(text, text_of(string));
}

static inline bool text_starts_with(struct text text, struct text prefix)
{
    return text_same(text_head(text, prefix.length), prefix);
}

static inline bool text_starts(struct text text, const char *prefix)
{
    return text_starts_with(text, text_of(prefix));
}

static inline bool text_ends(struct text text, const char *suffix)
{
    const size_t length = strlen(suffix);
    return length <= text.length && text_is(text_from(text, text.length - length), suffix);
}

bool text_is_any(struct text text, const char *const *strings, size_t count);
bool text_starts_with_any(struct text text, const char *const *prefixes, size_t count);

/* Each gives an offset, or TEXT_NOT_FOUND. */
static inline size_t text_find_byte(struct text text, char byte)
{
    const char *found = text.length ? memchr(text.start, byte, text.length) : NULL;
    return found ? (size_t)(found - text.start) : TEXT_NOT_FOUND;
}
size_t text_find(struct text text, const char *needle);
size_t text_find_last(struct text text, const char *needle);

static inline bool text_holds(struct text text, const char *needle)
{
    return text_find(text, needle) != TEXT_NOT_FOUND;
}

/* What follows the last '/', and all that comes before that. */
struct text text_base_name(struct text path);
struct text text_folder(struct text path);

/* A copy that ends in NUL, for the caller to free. */
char *text_copy(struct text text) __attribute__((returns_nonnull, malloc));

#endif
