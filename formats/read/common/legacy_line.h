/* The lines of pprof's legacy text, which Go and gperftools both write: NUMBERS @ ADDRESSES.
 * Every text in a result lies in the line. */
#ifndef NCPROF_FORMATS_READ_COMMON_LEGACY_LINE_H
#define NCPROF_FORMATS_READ_COMMON_LEGACY_LINE_H

#include "core/model/builder.h"

enum record_shape {
    SHAPE_NONE,
    SHAPE_COUNT, /* COUNT */
    SHAPE_DELAY, /* CYCLES COUNT */
    SHAPE_HEAP,  /* OBJECTS: BYTES [OBJECTS: BYTES], in use and then allocated */
};

enum { RECORD_NUMBERS = 4 };

struct record {
    enum record_shape shape;
    uint64_t numbers[RECORD_NUMBERS];
    struct text addresses; /* all that follows the @ */
};

struct record_header {
    enum record_shape shape;
    struct text name; /* "goroutine", "mutex", "heap_v2" and the like */
    bool is_go;
    bool counts_freed;  /* the second pair of a heap record is more than a copy of the first, or zeros */
    uint64_t total;     /* of the first number of its records; 0 if it is not given */
    uint64_t heap_rate; /* mean bytes between samples; 0 if every allocation is there */
};

bool record_parse(struct text line, struct record *record);

/* Whether a line that record_parse refuses was meant as a record. */
bool record_is_damaged(struct text line);

bool record_parse_header(struct text line, struct record_header *header);

/* The lines that Go puts under a record: # 0xADDRESS NAME+0xOFFSET FILE:LINE */
bool record_is_frame(struct text line);
bool record_parse_frame(struct text line, struct frame_spec *frame);

#endif
