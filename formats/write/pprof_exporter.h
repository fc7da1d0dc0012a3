/* What the files of the pprof export share. */
#ifndef NCPROF_FORMATS_WRITE_PPROF_EXPORTER_H
#define NCPROF_FORMATS_WRITE_PPROF_EXPORTER_H

#define ZLIB_CONST
#include <zlib.h>

#include "core/base/id_map.h"
#include "formats/read/pprof/tables.h"
#include "formats/write/positions.h"
#include "formats/write/pprof_mappings.h"
#include "formats/write/twins.h"
#include "formats/write/writers.h"

/* A frame and those inlined into it are one location. A chain is such a run of frames, or the start of one.
 */
struct chain {
    uint32_t frame;
    uint32_t outer;    /* the chain without that last frame */
    uint32_t location; /* its id, or 0 while no sample has used it */
};

enum { EMPTY_CHAIN = 0 };

struct exporter {
    struct report *report;
    const struct profile *profile;
    double *scales; /* for each metric: the power of ten that makes its values whole */
    struct dictionary strings;
    struct module_layout layout;
    uint32_t mapping_count;
    struct id_map name_mappings; /* from the string of a function's module to a mapping with no range */
    struct id_map function_ids;  /* from the file's string and the function */
    struct id_map chain_numbers; /* from the outer chain and the frame */
    ARRAY(struct chain) chains;
    id_list locations; /* their chains */
    struct twins twins;
    uint32_t *tags;
    struct position *positions;
    struct buffer packed;
    z_stream zlib;
};

/* The position of the text among the strings. */
uint64_t exporter_string(struct exporter *exporter, const char *text);

/* Messages that follow one another merge into one, so the profile is written a few fields at a time. */
void exporter_emit(struct exporter *exporter, Pprof__Profile *part);

void emit_samples(struct exporter *exporter);

/* Only what the samples use is named, since what a filter left out may not be meant for whoever gets the
 * file. */
void emit_tables(struct exporter *exporter);

#endif
