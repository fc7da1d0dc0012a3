/* Adds up a view's samples by the places in a function at which they stood, such as lines or instructions. */
#ifndef NCPROF_CORE_QUERY_PLACES_H
#define NCPROF_CORE_QUERY_PLACES_H

#include "core/query/view.h"

struct place_sum {
    struct cost self, total;
    uint32_t callee; /* the function that most of the rest went to, or NO_ID; see `is_machine_code` */
    bool has_more_callees;
};

struct places {
    const struct view *view;
    const id_list *frames;
    const uint32_t *of_frames; /* for each of `frames`, its place or NO_ID */
    uint32_t count;

    /* What was inlined at a place is part of it, and no callee. Only then are callees found. */
    bool is_machine_code;
};

/* The frames that the view shows as that function. The caller frees the items. */
id_list view_frames_of(const struct view *view, uint32_t function);

/* One for each place, for the caller to free, or NULL if cancelled. A stack counts once for a place. */
struct place_sum *places_add_up(const struct places *places);

#endif
