#include "core/base/dictionary.h"

enum { BLOCK_BYTES = 64 * 1024 };

struct lookup {
    const struct dictionary *dictionary;
    struct text key;
};

static bool has_key(const void *wanted, uint32_t number)
{
    const struct lookup *lookup = wanted;
    return text_same(dictionary_key(lookup->dictionary, number), lookup->key);
}

static inline uint32_t find(const struct dictionary *dictionary, struct text key, uint32_t hash)
{
    return hash_index_find(&dictionary->index, hash, has_key, &(struct lookup){dictionary, key});
}

static const char *keep(struct dictionary *dictionary, struct text key)
{
    if (!dictionary->room || key.length >= dictionary->room_left) {
        dictionary->room_left = MAX_OF(key.length + 1, BLOCK_BYTES);
        dictionary->room = alloc(dictionary->room_left, 1);
        array_push(&dictionary->blocks, dictionary->room);
    }
    char *copy = dictionary->room;
    if (key.length)
        memcpy(copy, key.start, key.length);
    copy[key.length] = '\0';
    dictionary->room += key.length + 1;
    dictionary->room_left -= key.length + 1;
    return copy;
}

uint32_t dictionary_find(const struct dictionary *dictionary, struct text key)
{
    return find(dictionary, key, hash_bytes(key.start, key.length));
}

uint32_t dictionary_add(struct dictionary *dictionary, struct text key)
{
    const uint32_t hash = hash_bytes(key.start, key.length);
    uint32_t number = find(dictionary, key, hash);
    if (number == NO_ID) {
        const struct dictionary_entry entry = {keep(dictionary, key), (uint32_t)key.length, NO_ID};
        number = dictionary->entries.count;
        array_push(&dictionary->entries, entry);
        hash_index_add(&dictionary->index, hash, number);
    }
    return number;
}

void dictionary_free(struct dictionary *dictionary)
{
    for (uint32_t i = 0; i < dictionary->blocks.count; i++)
        free(dictionary->blocks.items[i]);
    free(dictionary->blocks.items);
    free(dictionary->entries.items);
    hash_index_free(&dictionary->index);
    *dictionary = (struct dictionary){0};
}
