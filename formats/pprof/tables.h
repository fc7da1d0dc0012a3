/* What a pprof file says beside its samples. Any part may refer to one that comes later, and Go
 * writes the strings last, so the tables are kept until the end and only then given meaning. */
#ifndef NCPROF_PPROF_TABLES_H
#define NCPROF_PPROF_TABLES_H

#include "core/util/id_map.h"
#include "formats/pprof/pprof.pb-c.h"
#include "formats/reader.h"

struct pprof_line {
    uint64_t function_id;
    int64_t line;
};

struct pprof_location {
    uint64_t mapping_id, address;
    struct range lines;
    bool is_defined;
};

struct pprof_label {
    uint64_t key, text;
    int64_t number;
};

struct pprof_tables {
    struct buffer string_bytes;
    ARRAY(size_t) string_ends;
    ARRAY(Pprof__ValueType) sample_types;
    ARRAY(Pprof__Mapping) mappings;
    ARRAY(Pprof__Function) functions;
    ARRAY(struct pprof_line) lines;
    ARRAY(struct pprof_location) locations; /* numbered as the builder's frames are */
    struct id_map mapping_ids, function_ids;
    ARRAY(struct pprof_label) labels;
    struct dictionary label_sets; /* from an array of numbers in `labels` to the builder's set */
    uint64_t period_name, default_name, drop_frames, keep_frames;
};

/* Defines the metrics, frames and label sets that the samples have used. */
bool pprof_tables_resolve(const struct pprof_tables *tables, struct reader *reader);
void pprof_tables_free(struct pprof_tables *tables);

#endif
