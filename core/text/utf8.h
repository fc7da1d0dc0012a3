/* UTF-8, which profiles are in whatever the locale is. */
#ifndef NCPROF_CORE_TEXT_UTF8_H
#define NCPROF_CORE_TEXT_UTF8_H

#include "core/base/buffer.h"

enum { INVALID_CHARACTER = 0x110000 };

/* How many bytes a character has that starts with this one; 0 if none can. */
static inline size_t character_length(unsigned char first)
{
    if (first < 0x80)
        return 1;
    if (first < 0xc0 || first >= 0xf8)
        return 0;
    if (first < 0xe0)
        return 2;
    return first < 0xf0 ? 3 : 4;
}

/* Takes one character off text that is not empty. An invalid byte gives INVALID_CHARACTER. */
uint32_t scan_character(struct text *text);

void buffer_add_character(struct buffer *buffer, uint32_t character);

#endif
