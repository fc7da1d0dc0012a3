#include "core/text/utf8.h"

/* The first character that needs so many bytes. */
static const uint32_t smallest[] = {0, 0, 0x80, 0x800, 0x10000};

uint32_t scan_character(struct text *text)
{
    const unsigned char *bytes = (const unsigned char *)text->start;
    const size_t length = character_length(bytes[0]);
    bool valid = length > 0 && length <= text->length;
    uint32_t character = length == 1 ? bytes[0] : bytes[0] & (0x7FU >> length);
    for (size_t i = 1; valid && i < length; i++) {
        valid = (bytes[i] & 0xc0) == 0x80;
        character = character << 6 | (bytes[i] & 0x3FU);
    }
    valid = valid && character >= smallest[length] && character < INVALID_CHARACTER &&
            (character < 0xd800 || character > 0xdfff);
    *text = text_from(*text, valid ? length : 1);
    return valid ? character : INVALID_CHARACTER;
}

void buffer_add_character(struct buffer *buffer, uint32_t character)
{
    char bytes[4];
    size_t length = sizeof bytes;
    while (character < smallest[length])
        length--;
    for (size_t i = length - 1; i > 0; i--, character >>= 6)
        bytes[i] = (char)(0x80 | (character & 0x3f));
    bytes[0] = (char)(length == 1 ? character : 0xF00U >> length | character);
    buffer_add(buffer, (struct text){bytes, length});
}
