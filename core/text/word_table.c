#include "core/text/word_table.h"

#include <assert.h>

#include "core/base/scan.h"

enum { LONGEST_START = 63 };

static size_t opening_of(struct text text)
{
    const size_t first = text.length > 0 ? (unsigned char)text.start[0] : 0;
    const size_t second = text.length > 1 ? (unsigned char)text.start[1] : 0;
    return (first * 37 + second) % WORD_OPENINGS;
}

static void add_word(struct word_table *table, struct text word, uint32_t value)
{
    const bool is_open_before = scan_literal(&word, "*"), is_open_after = scan_suffix(&word, "*");
    if (is_open_before) {
        array_push(&table->loose,
                   (struct loose_word){dictionary_keep(&table->others, word).start, value, !is_open_after});
        return;
    }
    assert(!is_open_after || (word.length >= 2 && word.length <= LONGEST_START));
    *dictionary_value(is_open_after ? &table->starts : &table->wholes, word) = value;
    table->lengths[opening_of(word)] |= UINT64_C(1) << (is_open_after ? word.length : 0);
}

void word_table_add(struct word_table *table, const char *list, uint32_t value)
{
    assert(value != NO_ID);
    for (struct text rest = text_of(list ? list : ""); rest.length;) {
        const struct text word = text_head(rest, text_find_byte(rest, '|'));
        add_word(table, word, value);
        rest = text_from(rest, word.length + 1);
    }
}

void word_table_free(struct word_table *table)
{
    dictionary_free(&table->wholes);
    dictionary_free(&table->starts);
    dictionary_free(&table->others);
    free(table->loose.items);
}

static uint32_t value_of(const struct dictionary *dictionary, struct text word)
{
    const uint32_t number = dictionary_find(dictionary, word);
    return number != NO_ID ? dictionary->entries.items[number].value : NO_ID;
}

uint32_t word_table_find(const struct word_table *table, struct text text)
{
    const uint64_t lengths = table->lengths[opening_of(text)];
    uint32_t value = lengths & 1 ? value_of(&table->wholes, text) : NO_ID;
    for (size_t length = MIN_OF(text.length, LONGEST_START); lengths > 1 && length > 0 && value == NO_ID;
         length--)
        if (lengths >> length & 1)
            value = value_of(&table->starts, text_head(text, length));
    for (uint32_t i = 0; i < table->loose.count && value == NO_ID; i++) {
        const struct loose_word *loose = &table->loose.items[i];
        if (loose->is_ending ? text_ends(text, loose->word) : text_holds(text, loose->word))
            value = loose->value;
    }
    return value;
}
