/* Finds where the stacks go on from the end of a trail. Private to the trail. */
#ifndef NCPROF_CORE_QUERY_TRAIL_STACKS_H
#define NCPROF_CORE_QUERY_TRAIL_STACKS_H

#include "core/query/view.h"

enum { OFF_TRAIL = 0 };

/* A trail as it is seen when walking one way along it. */
struct course {
    const struct view *view;
    enum direction way;
    uint32_t length;
    uint32_t *positions; /* of each function: counted from 1 in that direction, or OFF_TRAIL */
};

/* A frame at which a stack, having followed the whole course, leaves it. */
struct turn_off {
    uint32_t sample;
    uint32_t frames_read; /* up to and with that one, in the direction of the walk */
    uint32_t function;
    bool has_looped; /* the stack went back along the course on the way */
};

/* Those of one sample are next to each other. */
typedef ARRAY(struct turn_off) turn_off_list;

/* Reads every stack. The caller frees the items. */
turn_off_list turn_offs_find(const struct course *course, struct task *task);

/* Brings the list up to date once the course has grown by one function. Reads on only from where stacks
 * turned off into that. */
void turn_offs_advance(turn_off_list *turn_offs, const struct course *course, struct task *task);

#endif
