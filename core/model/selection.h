/* What a set of totals was added up from. */
#ifndef NCPROF_CORE_MODEL_SELECTION_H
#define NCPROF_CORE_MODEL_SELECTION_H

#include <stdbool.h>
#include <stdint.h>

/* Whoever fills it in owns the arrays. */
struct selection {
    uint32_t metric;
    bool *dropped; /* for each sample; NULL drops none */
    bool *hidden;  /* for each function; NULL hides none */
    bool *mine;    /* for each function; NULL leaves that to FUNCTION_LIBRARY */
};

static inline bool selection_hides(const struct selection *selection, uint32_t function)
{
    return selection->hidden && selection->hidden[function];
}

#endif
