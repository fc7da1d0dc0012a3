#include "formats/write/positions.h"

#include "core/base/memo.h"
#include "core/model/frame_lines.h"

uint32_t *distinct_tags(const struct profile *profile)
{
    uint32_t *tags = alloc(profile->functions.count, sizeof *tags);
    uint32_t spare = NO_ID;
    struct memo seen = {0};
    for (uint32_t i = 0; i < profile->functions.count; i++) {
        const struct function *function = profile_function(profile, i);
        for (tags[i] = function->tag;; tags[i] = --spare) {
            /* A profile's equal strings have equal pointers. */
            const uintptr_t key[] = {(uintptr_t)function->name, (uintptr_t)function->module,
                                     *stated_file(function) ? (uintptr_t)function->file : 0, tags[i]};
            uint32_t *holder = memo_id(&seen, (struct text){(const char *)key, sizeof key});
            if (*holder == NO_ID) {
                *holder = i;
                break;
            }
        }
    }
    memo_free(&seen);
    return tags;
}

static void find_positions(const struct profile *profile, struct position *found)
{
    struct frame_line *lines = lines_of_all_frames(profile, NULL);
    for (uint32_t i = 0; i < profile->frames.count; i++) {
        const char *own_file = profile_function(profile, profile->frames.items[i].function)->file;
        found[i] = (struct position){.line = *lines[i].file ? lines[i].line : 0, .is_found = true};
        if (found[i].line && strcmp(lines[i].file, own_file) != 0)
            found[i].file = lines[i].file;
    }
    free(lines);
}

struct position frame_position(const struct profile *profile, struct position *found, uint32_t frame)
{
    if (!found[frame].is_found)
        find_positions(profile, found);
    return found[frame];
}
