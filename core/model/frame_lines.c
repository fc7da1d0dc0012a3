#include "core/model/frame_lines.h"

#include <assert.h>

#include "core/base/sort.h"

/* The ids of `pending` are positions in `frames` and `lines`, and its keys are all one module. */
static bool ask_store(const struct profile *profile, const id_list *frames, const struct keyed *pending,
                      uint32_t count, struct frame_line *lines, const struct progress *progress)
{
    const struct module *module = &profile->modules.items[pending[0].key];
    assert(module->store);
    uint64_t *offsets = alloc(count, sizeof *offsets);
    struct frame_line *found = alloc_zeroed(count, sizeof *found);
    for (uint32_t i = 0; i < count; i++)
        offsets[i] = profile->frames.items[frames->items[pending[i].id]].offset;
    const bool is_done = module->store->find_lines(module, offsets, count, found, progress);
    for (uint32_t i = 0; i < count; i++)
        if (found[i].line)
            lines[pending[i].id] = found[i];
    free(offsets);
    free(found);
    return is_done;
}

struct frame_line *lines_of_frames(const struct profile *profile, const id_list *frames,
                                   const struct progress *progress)
{
    struct frame_line *lines = alloc(frames->count, sizeof *lines);
    keyed_list pending = {0};
    for (uint32_t i = 0; i < frames->count; i++) {
        const struct frame *frame = &profile->frames.items[frames->items[i]];
        lines[i] = (struct frame_line){frame->file, frame->line};
        if (frame->flags & FRAME_LINE_PENDING)
            array_push(&pending, (struct keyed){frame->module, i});
    }
    sort_keyed(pending.items, pending.count);
    bool goes_on = true;
    for (uint32_t begin = 0, end = 0; begin < pending.count && goes_on; begin = end) {
        end = end_of_run(pending.items, pending.count, begin);
        goes_on = ask_store(profile, frames, pending.items + begin, end - begin, lines, progress);
    }
    free(pending.items);
    if (goes_on)
        return lines;
    free(lines);
    return NULL;
}

struct frame_line *lines_of_all_frames(const struct profile *profile, const struct progress *progress)
{
    const id_list all = {alloc_ids(profile->frames.count), profile->frames.count};
    for (uint32_t i = 0; i < all.count; i++)
        all.items[i] = i;
    struct frame_line *lines = lines_of_frames(profile, &all, progress);
    free(all.items);
    return lines;
}
