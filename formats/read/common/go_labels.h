/* Collects the labels of a goroutine. A zeroed collection is empty. */
#ifndef NCPROF_FORMATS_READ_COMMON_GO_LABELS_H
#define NCPROF_FORMATS_READ_COMMON_GO_LABELS_H

#include "core/model/builder.h"

struct go_labels {
    ARRAY(struct label_spec) list;
    struct dictionary texts; /* owns the keys and values */
    struct buffer unquoted;
};

void go_labels_add(struct go_labels *labels, struct text key, struct text value);

/* Adds those of {"pool":"fast", "zone":"eu west"}. Returns false if it could not read them all. */
bool go_labels_parse(struct go_labels *labels, struct text text);

/* The label set of all that were added since the last call. */
uint32_t go_labels_take(struct go_labels *labels, struct builder *builder);

void go_labels_free(struct go_labels *labels);

#endif
