/* Turns the text of a folded stack into samples. */
#ifndef NCPROF_FORMATS_READ_FLAMEGRAPH_FOLDED_SAMPLES_H
#define NCPROF_FORMATS_READ_FLAMEGRAPH_FOLDED_SAMPLES_H

#include "core/base/id_map.h"
#include "formats/read/common/reader.h"
#include "formats/read/flamegraph/folded_comments.h"

struct pending_frame {
    struct text text;
    struct memo_slot fingerprint;
};

struct folded_samples {
    struct reader *reader;
    uint32_t metric;
    bool is_comparison;
    struct folded_comments comments;
    struct memo frames; /* from their texts */

    ARRAY(struct pending_frame) pending;
    struct id_map base_labels; /* from a label set to its twin in the base */
    struct cost sum;
    bool has_fractions;
};

void folded_samples_start(struct folded_samples *samples, struct reader *reader);
void folded_samples_add(struct folded_samples *samples, struct text stack, struct cost weight);

/* Defines the metric, and frees the rest. */
void folded_samples_finish(struct folded_samples *samples);

#endif
