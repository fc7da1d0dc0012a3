/* What the numbers of legacy records mean. That depends on the header above them, which starts a
 * section; records without one make a section too. */
#ifndef NCPROF_FORMATS_READ_COMMON_LEGACY_METRICS_H
#define NCPROF_FORMATS_READ_COMMON_LEGACY_METRICS_H

#include "formats/read/common/legacy_line.h"
#include "formats/read/common/reader.h"

/* Set `reader` and zero the rest. */
struct record_section {
    struct reader *reader;
    enum record_shape shape;
    bool has_header, is_go;
    const char *delay_measures;       /* what the header says of its delays, or NULL */
    uint32_t metrics[RECORD_NUMBERS]; /* of each number; NO_ID if the file does not give it */
    bool has_metrics;
    uint64_t heap_rate, total;
    double cycles_per_second, period;
    double sums[RECORD_NUMBERS]; /* as the file has them */
};

/* Ends the section before, if any. */
void record_section_begin(struct record_section *section, const struct record_header *header);

/* Takes a line such as "cycles/second=2000", if it is one. */
bool record_section_set(struct record_section *section, struct text line);

/* Whether the record can be counted, after which it must be, before the next call. */
bool record_section_accepts(struct record_section *section, const struct record *record);
void record_section_count(struct record_section *section, const struct record *record, uint32_t sample);

void record_section_end(struct record_section *section);

#endif
