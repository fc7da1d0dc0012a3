/* Finds the boxes of a flame graph in SVG. Parsing starts at the svg element, past any declarations, so no
 * entity is ever defined or fetched. */
#ifndef NCPROF_FORMATS_READ_FLAMEGRAPH_SVG_BOXES_H
#define NCPROF_FORMATS_READ_FLAMEGRAPH_SVG_BOXES_H

#include "formats/read/common/reader.h"

struct svg_box {
    double x, y, count;
    double width; /* 0 for a sliver, whose edges were both rounded to one place; UNKNOWN if not given */
    uint32_t name;
};

/* A zeroed one is empty. */
struct svg_boxes {
    ARRAY(struct svg_box) list;
    struct dictionary names;
    struct buffer unit;
    bool is_differential;
    uint64_t uncounted_line; /* of the first box whose title gives no count, or 0 */
};

/* Returns false on error. Free the boxes either way. */
bool svg_boxes_read(struct svg_boxes *boxes, struct reader *reader);
void svg_boxes_free(struct svg_boxes *boxes);

#endif
