#include "core/text/finder.h"

#include <wctype.h>

#include "core/text/utf8.h"

static const char SPECIAL[] = "^$.*+?[](){}|\\";

static inline uint32_t lower(uint32_t character)
{
    if (character < 0x80)
        return character >= 'A' && character <= 'Z' ? character + ('a' - 'A') : character;
    return (uint32_t)towlower((wint_t)character);
}

static bool has_no_capital(struct text text)
{
    while (text.length) {
        const uint32_t character = scan_character(&text);
        if (lower(character) != character)
            return false;
    }
    return true;
}

struct finder finder_of_literal(struct text wanted)
{
    struct finder finder = {.ignores_case = has_no_capital(wanted)};
    buffer_add(&finder.literal, wanted);
    return finder;
}

bool could_be_pattern(struct text wanted)
{
    for (size_t i = 0; i < wanted.length; i++)
        if (strchr(SPECIAL, wanted.start[i]))
            return true;
    return false;
}

/* The longest run of plain characters that every match must hold, of those before any bracket. The C library
 * takes a hundred times longer over a name than it takes to look for that. */
static struct text required_part(const char *expression)
{
    struct text best = text_of("");
    for (const char *at = strchr(expression, '|') ? "" : expression; *at && !strchr("[({", *at);) {
        size_t length = strcspn(at, SPECIAL);
        const char *after = at + length;
        /* The last character is optional then. */
        if (length > 0 && *after && strchr("*?{+", *after))
            for (length--; length > 0 && ((unsigned char)at[length] & 0xc0) == 0x80;)
                length--;
        best = length > best.length ? (struct text){at, length} : best;
        at = after + (*after && !strchr("[({", *after));
        if (*after == '\\' && *at)
            at += strspn(at, SPECIAL) ? 1 : strcspn(at, SPECIAL);
    }
    return best;
}

struct finder finder_of_pattern(struct text wanted)
{
    char *expression = text_copy(wanted);
    struct finder finder = {.ignores_case = has_no_capital(wanted)};
    finder.pattern = pattern_to_find(expression, finder.ignores_case);
    if (finder.pattern)
        buffer_add(&finder.literal, required_part(expression));
    free(expression);
    return finder;
}

void finder_free(struct finder *finder)
{
    buffer_free(&finder->literal);
    pattern_free(finder->pattern);
    *finder = (struct finder){0};
}

static bool starts_with(const struct finder *finder, struct text text)
{
    for (struct text wanted = buffer_text(&finder->literal); wanted.length;) {
        if (text.length == 0)
            return false;
        const uint32_t character = scan_character(&text);
        if ((finder->ignores_case ? lower(character) : character) != scan_character(&wanted))
            return false;
    }
    return true;
}

typedef unsigned char block __attribute__((vector_size(16)));

/* Up to a block's worth from there on; the rest is zero. */
static inline block block_at(struct text text, size_t at)
{
    block bytes = {0};
    if (at + sizeof bytes <= text.length)
        memcpy(&bytes, text.start + at, sizeof bytes);
    else
        memcpy(&bytes, text.start + at, text.length - at);
    return bytes;
}

/* The bits in which a byte must equal that one to match it. Bit 5 is ASCII's case; beyond ASCII any may
 * differ. */
static unsigned char telling_bits(char byte)
{
    return byte & 0x80 ? 0 : 0xdf;
}

/* The first and last bytes rule out nearly every place, and are tried for a block of places at once. */
static size_t find_literal(const struct finder *finder, struct text text)
{
    if (finder->literal.length == 0)
        return TEXT_NOT_FOUND;
    const size_t last = finder->literal.length - 1;
    const char first_byte = finder->literal.bytes[0], last_byte = finder->literal.bytes[last];
    for (size_t at = 0; at + last < text.length; at += sizeof(block)) {
        const block differs =
            ((block_at(text, at) ^ (unsigned char)first_byte) & telling_bits(first_byte)) |
            ((block_at(text, at + last) ^ (unsigned char)last_byte) & telling_bits(last_byte));
        const block may_match = (block)(differs == 0);
        uint64_t halves[2];
        memcpy(halves, &may_match, sizeof halves);
        for (size_t i = 0; (halves[0] | halves[1]) && i < sizeof(block) && at + i + last < text.length; i++)
            if (may_match[i] && starts_with(finder, text_from(text, at + i)))
                return at + i;
    }
    return TEXT_NOT_FOUND;
}

bool finder_find(const struct finder *finder, struct text text, struct text *found)
{
    const size_t at = find_literal(finder, text);
    if (finder->pattern)
        return (at != TEXT_NOT_FOUND || finder->literal.length == 0) &&
               pattern_find(finder->pattern, text, found);
    if (found && at != TEXT_NOT_FOUND)
        *found = (struct text){text.start + at, finder->literal.length};
    return at != TEXT_NOT_FOUND;
}
