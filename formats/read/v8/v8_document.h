/* What a V8 .cpuprofile or .heapprofile holds, whichever of the layouts it came in. */
#ifndef NCPROF_FORMATS_READ_V8_V8_DOCUMENT_H
#define NCPROF_FORMATS_READ_V8_V8_DOCUMENT_H

#include "core/base/id_map.h"
#include "formats/read/common/reader.h"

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

/* Returns false on error. The caller frees the document either way. */
bool v8_document_read(struct v8_document *document, struct reader *reader);
void v8_document_free(struct v8_document *document);

#endif
