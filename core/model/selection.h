/* What a set of totals was added up from. */
#ifndef NCPROF_CORE_MODEL_SELECTION_H
#define NCPROF_CORE_MODEL_SELECTION_H

#include "core/model/profile.h"

/* Whoever fills it in owns the arrays. */
struct selection {
    uint32_t metric;
    bool *dropped;      /* for each sample; NULL drops none */
    bool *hidden;       /* for each function; NULL hides none */
    bool *mine;         /* for each function; NULL leaves that to FUNCTION_LIBRARY */
    bool hides_inlined; /* frames, whatever their function; `hidden` then has those that have no other */
};

static inline bool selection_hides(const struct selection *selection, uint32_t function)
{
    return selection->hidden && selection->hidden[function];
}

static inline bool selection_hides_frame(const struct selection *selection, const struct frame *frame)
{
    return selection_hides(selection, frame->function) ||
           (selection->hides_inlined && frame->flags & FRAME_INLINED);
}

#endif
