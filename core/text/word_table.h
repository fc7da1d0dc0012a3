/* Finds a name or a path in lists of known ones. A list has | between its words, and a * at either end of a
 * word matches anything: "malloc|je_*|*_traverse". A whole name wins, then the longest start, and then the
 * first of the rest. Words that start with a * are tried one by one, so keep them few. A zeroed table is
 * empty. */
#ifndef NCPROF_CORE_TEXT_WORD_TABLE_H
#define NCPROF_CORE_TEXT_WORD_TABLE_H

#include "core/base/dictionary.h"

enum { WORD_OPENINGS = 512 };

struct loose_word {
    const char *word;
    uint32_t value;
    bool is_ending;
};

struct word_table {
    struct dictionary wholes, starts, others;
    ARRAY(struct loose_word) loose;
    /* For a hash of the first two bytes, a bit for each length of a start that opens so, and bit 0 for any
     * whole name. So most names are turned away without a look-up. */
    uint64_t lengths[WORD_OPENINGS];
};

/* `list` may be NULL. `value` must not be NO_ID. */
void word_table_add(struct word_table *table, const char *list, uint32_t value);
void word_table_free(struct word_table *table);

/* The value of the list that matches, or NO_ID. */
uint32_t word_table_find(const struct word_table *table, struct text text);

static inline bool word_table_has(const struct word_table *table, struct text text)
{
    return word_table_find(table, text) != NO_ID;
}

#endif
