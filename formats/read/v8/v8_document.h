/* What a V8 .cpuprofile or .heapprofile holds, whichever of the layouts it came in. */
#ifndef NCPROF_FORMATS_READ_V8_V8_DOCUMENT_H
#define NCPROF_FORMATS_READ_V8_V8_DOCUMENT_H

#include "core/base/id_map.h"
#include "formats/read/common/reader.h"

#define V8_CAVEAT                                                                                      \
    "V8 profiles one thread's JavaScript. It does not see workers, the thread pool, frames in native " \
    "code or memory outside its heap, and a stack does not reach back across an await or a callback."

/* Ticks that fell on one line of a node's function. */
struct v8_position {
    uint32_t line, ticks;
};

struct v8_node {
    uint32_t parent;       /* a node's number, or NO_ID */
    uint32_t name, url;    /* in `strings` */
    uint32_t line, column; /* from 1, or 0 */
    uint32_t hits;
    double bytes;
    struct range positions;
    bool has_children;
};

struct v8_document {
    ARRAY(struct v8_node) nodes;
    ARRAY(struct v8_position) positions;
    struct dictionary strings;
    id_list samples;     /* each one's node, or NO_ID if the file has no such node */
    ARRAY(double) times; /* of the samples, in microseconds */
    double start, end;   /* in microseconds, or UNKNOWN */
    bool end_is_coarse;  /* the old layout may give whole seconds */
    bool is_heap;
    uint64_t allocations; /* that a heap profile lists as sampled */
};

/* Gives it to the reader's builder, beside any that it has already. Its samples get those labels, and are put
 * in order. Returns false on error. */
bool v8_document_build(struct v8_document *document, struct reader *reader, uint32_t labels);

#endif
