/* Remembers an id for each text that it is shown, without keeping the text. It knows a text by 96 bits of
 * hash, seeded anew in each run; among a billion texts, the chance that two are confused is under 1 in 10^11.
 * So a look-up touches one cache line where a dictionary's touches three, and readers spend most of their
 * time on such look-ups. A zeroed memo is empty. */
#ifndef NCPROF_CORE_BASE_MEMO_H
#define NCPROF_CORE_BASE_MEMO_H

#include "core/base/alloc.h"
#include "core/base/text.h"

/* A text's fingerprint, and in the memo its id. */
struct memo_slot {
    uint64_t hash;
    uint32_t check; /* never 0, which marks a free slot */
    uint32_t id;
};

struct memo {
    struct memo_slot *slots;
    size_t size, count;
};

/* Also starts fetching its slot, so take the fingerprints of a batch before looking any of them up. */
struct memo_slot memo_fingerprint(const struct memo *memo, struct text text);

/* Where the id is kept, until the next text is added. It is NO_ID at first:
 *     uint32_t *frame = memo_id(&seen, line);
 *     if (*frame == NO_ID)
 *         *frame = parse_frame(line); */
uint32_t *memo_id_of(struct memo *memo, struct memo_slot fingerprint);

static inline uint32_t *memo_id(struct memo *memo, struct text text)
{
    return memo_id_of(memo, memo_fingerprint(memo, text));
}

/* The text's id, or NO_ID. Adds nothing. */
uint32_t memo_find(const struct memo *memo, struct text text);

void memo_free(struct memo *memo);

#endif
