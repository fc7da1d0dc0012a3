/* Labels for formats in which any of them can be missing. */
#ifndef NCPROF_GIVEN_LABELS_H
#define NCPROF_GIVEN_LABELS_H

#include "core/model/builder.h"

enum { MOST_GIVEN_LABELS = 4 };

/* The label set of those that have a value. */
static inline uint32_t given_labels(struct builder *builder, const struct label_spec *labels, size_t count)
{
    struct label_spec given[MOST_GIVEN_LABELS];
    uint32_t kept = 0;
    for (size_t i = 0; i < count && kept < MOST_GIVEN_LABELS; i++)
        if (labels[i].value.length)
            given[kept++] = labels[i];
    return kept ? builder_labels(builder, given, kept) : NO_LABELS;
}

#endif
