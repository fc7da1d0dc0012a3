/* What stackprof's hash holds, whether it came as JSON or as Marshal. */
#ifndef NCPROF_FORMATS_READ_RUBY_DOCUMENT_H
#define NCPROF_FORMATS_READ_RUBY_DOCUMENT_H

#include "core/base/id_map.h"
#include "formats/read/common/shape.h"

struct ruby_frame {
    uint32_t name, file; /* among the strings, of which 0 is the empty one */
    uint32_t line;
    double self, total;
};

struct ruby_edge {
    uint32_t caller; /* a frame's number */
    uint64_t callee; /* an id */
    double count;
};

struct ruby_line {
    uint32_t frame, line;
    double total, self;
};

typedef ARRAY(double) number_list;

/* Set `reader`, and zero the rest. */
struct stackprof {
    struct reader *reader;
    ARRAY(struct ruby_frame) frames;
    struct id_map numbers; /* of the frames, by id */
    ARRAY(struct ruby_edge) edges;
    ARRAY(struct ruby_line) lines;
    number_list raw, raw_lines, deltas;
    struct dictionary strings;
    uint32_t mode;
    double samples, missed;
    unsigned line_figures; /* so far, of the last line */
};

/* Its context is a struct stackprof. */
extern const struct json_schema stackprof_schema;

void stackprof_free(struct stackprof *document);

#endif
