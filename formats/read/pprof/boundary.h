/* Finds where one pprof message ends and the next begins, as after `cat a.pb.gz b.pb.gz`.
 *
 * A protobuf has no end mark, and its fields may come in any order. But a profile has just one set of sample
 * types and one table of strings, which starts with the empty one. So a further sample type belongs to
 * another profile, as do the settings or strings that lead up to it. */
#ifndef NCPROF_FORMATS_READ_PPROF_BOUNDARY_H
#define NCPROF_FORMATS_READ_PPROF_BOUNDARY_H

#include "formats/read/pprof/tables.h"
#include "formats/read/pprof/wire.h"

/* The order of the message so far. It starts zeroed. */
struct pprof_layout {
    uint32_t seen;           /* a bit for each number of a field */
    uint32_t before_strings; /* those that came before the first string */
    bool has_late_samples;   /* some came after it */
};

enum boundary { SAME_PROFILE, NEXT_PROFILE, BOUNDARY_UNCLEAR };

/* Call this once for each field, which must be at the start of the input. It may peek further. */
enum boundary boundary_before(struct pprof_layout *layout, const struct pprof_tables *tables,
                              struct input *input, struct wire_field field);

#endif
