/* A set of byte strings, numbered from 0 as they are added, each with a value that is the caller's to
 * use. The dictionary owns copies, which end in NUL and never move. A zeroed one is empty. */
#ifndef NCPROF_CORE_BASE_DICTIONARY_H
#define NCPROF_CORE_BASE_DICTIONARY_H

#include "core/base/hash_index.h"
#include "core/base/text.h"

struct dictionary_entry {
    const char *string;
    uint32_t length;
    uint32_t value; /* NO_ID at first */
};

struct dictionary {
    ARRAY(struct dictionary_entry) entries;
    struct hash_index index;
    ARRAY(char *) blocks;
    char *room;
    size_t room_left;
};

/* The entry's number, or NO_ID. */
uint32_t dictionary_find(const struct dictionary *dictionary, struct text key);

/* The entry's number, after adding it if it is new. */
uint32_t dictionary_add(struct dictionary *dictionary, struct text key);

/* Where the key's value is kept, until the next key is added. */
static inline uint32_t *dictionary_value(struct dictionary *dictionary, struct text key)
{
    const uint32_t number = dictionary_add(dictionary, key);
    return &dictionary->entries.items[number].value;
}

static inline struct text dictionary_key(const struct dictionary *dictionary, uint32_t number)
{
    return (struct text){dictionary->entries.items[number].string, dictionary->entries.items[number].length};
}

/* The dictionary's own copy of the text. */
static inline struct text dictionary_keep(struct dictionary *dictionary, struct text text)
{
    return dictionary_key(dictionary, dictionary_add(dictionary, text));
}

void dictionary_free(struct dictionary *dictionary);

#endif
