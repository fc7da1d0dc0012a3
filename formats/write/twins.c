#include "formats/write/twins.h"

#include "core/base/buffer.h"
#include "core/base/memo.h"

struct twins twins_find(const struct profile *profile)
{
    if (!profile->is_merged)
        return (struct twins){0};
    const uint32_t count = profile_sample_count(profile);
    const struct twins twins = {alloc_ids(count), alloc_zeroed(count, sizeof *twins.is_later)};
    struct memo firsts = {0};
    struct buffer key = {0};
    for (uint32_t sample = 0; sample < count; sample++) {
        const struct stack stack = profile_stack(profile, sample);
        const uint32_t rest[] = {profile->sample_labels.items[sample], profile_side(profile, sample)};
        buffer_set(&key, (struct text){(const char *)stack.frames, stack.depth * sizeof *stack.frames});
        buffer_add(&key, (struct text){(const char *)rest, sizeof rest});
        uint32_t *first = memo_id(&firsts, buffer_text(&key));
        if (*first == NO_ID) {
            *first = sample;
            continue;
        }
        twins.is_later[sample] = true;
        twins.next[sample] = twins.next[*first];
        twins.next[*first] = sample;
    }
    buffer_free(&key);
    memo_free(&firsts);
    return twins;
}

void twins_free(struct twins *twins)
{
    free(twins->next);
    free(twins->is_later);
}
