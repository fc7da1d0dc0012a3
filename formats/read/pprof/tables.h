/* What a pprof file says beside its samples. Any part may refer to one that comes later, and Go
 * writes the strings last, so the tables are kept until the end and only then given meaning. */
#ifndef NCPROF_FORMATS_READ_PPROF_TABLES_H
#define NCPROF_FORMATS_READ_PPROF_TABLES_H

#include "core/base/id_map.h"
#include "formats/read/common/reader.h"
#include "formats/read/pprof/pprof.pb-c.h"

struct pprof_line {
    uint64_t function_id;
    int64_t line;
};

struct pprof_location {
    uint64_t mapping_id, address;
    struct range lines;
    bool is_defined, is_inlined;
};

struct pprof_function {
    uint64_t name, system_name, file;
    int64_t start_line;
    uint32_t identity; /* in `identities`, or NO_ID */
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
    ARRAY(struct pprof_function) functions;
    ARRAY(Pprof__Identity) identities;
    ARRAY(struct pprof_line) lines;
    ARRAY(struct pprof_location) locations; /* numbered as the builder's frames are */
    struct id_map mapping_ids, function_ids;
    ARRAY(struct pprof_label) labels;
    struct dictionary label_sets; /* from an array of numbers in `labels` to the builder's set */
    uint64_t period_name, default_name, drop_frames, keep_frames;
    uint64_t size;             /* of the message, in bytes */
    uint32_t value_count;      /* of each sample, or 0 before the first */
    uint64_t last_string_used; /* by a function */
};

/* The label that pprof's -diff_base gives the samples of the base, whose values it negates. */
#define PPROF_BASE_KEY "pprof::base"
#define PPROF_BASE_VALUE "true"

/* Ends an error that comes of reading two profiles as one. */
#define PPROF_IF_JOINED "; if two profiles were joined, give them as separate files"

/* A protobuf has no end mark, so a file cut between two fields shows only in what it then lacks. */
bool pprof_fail_missing(struct reader *reader, const char *what, uint64_t id);

/* One that is missing is empty, and sets the error. */
struct text pprof_string(const struct pprof_tables *tables, struct reader *reader, uint64_t position);

/* `is_base` has an entry for each label set. */
bool pprof_define_metrics(const struct pprof_tables *tables, struct reader *reader, const bool *is_base);

/* Defines the metrics, frames and label sets that the samples have used. */
bool pprof_tables_resolve(const struct pprof_tables *tables, struct reader *reader);
void pprof_tables_free(struct pprof_tables *tables);

#endif
