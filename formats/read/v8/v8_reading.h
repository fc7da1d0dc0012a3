/* Fills a v8_document from JSON, which is a file of its own or comes in parts within a trace. */
#ifndef NCPROF_FORMATS_READ_V8_V8_READING_H
#define NCPROF_FORMATS_READ_V8_V8_READING_H

#include "formats/read/common/shape.h"
#include "formats/read/v8/v8_document.h"

enum v8_place {
    NODES = JSON_DOCUMENT + 1,
    NODE,
    CALL_FRAME,
    ID,
    PARENT_ID,
    CHILDREN,
    CHILD_ID,
    HITS,
    SELF_SIZE,
    NAME,
    URL,
    LINE,
    COLUMN,
    OLD_LINE,
    OLD_COLUMN,
    POSITIONS,
    POSITION,
    POSITION_LINE,
    POSITION_TICKS,
    SAMPLES,
    SAMPLE,
    ALLOCATION,
    DELTAS,
    DELTA,
    TIMESTAMPS,
    TIMESTAMP,
    START,
    END,
    V8_PLACES
};

/* For all that lies within the nodes and the lists of samples. */
/* clang-format off */
#define V8_RULES \
    {NODES, NULL, JSON_OBJECT, NODE}, \
    {NODE, "id", JSON_NUMBER, ID}, \
    {NODE, "callFrame", JSON_OBJECT, CALL_FRAME}, \
    {NODE, "hitCount", JSON_NUMBER, HITS}, \
    {NODE, "children", JSON_ARRAY, CHILDREN}, \
    {NODE, "positionTicks", JSON_ARRAY, POSITIONS}, \
    {NODE, "selfSize", JSON_NUMBER, SELF_SIZE}, \
    {NODE, "parent", JSON_NUMBER, PARENT_ID}, \
    {NODE, "functionName", JSON_STRING, NAME}, \
    {NODE, "url", JSON_STRING, URL}, \
    {NODE, "lineNumber", JSON_NUMBER, OLD_LINE}, \
    {NODE, "columnNumber", JSON_NUMBER, OLD_COLUMN}, \
    {CALL_FRAME, "functionName", JSON_STRING, NAME}, \
    {CALL_FRAME, "url", JSON_STRING, URL}, \
    {CALL_FRAME, "lineNumber", JSON_NUMBER, LINE}, \
    {CALL_FRAME, "columnNumber", JSON_NUMBER, COLUMN}, \
    {CHILDREN, NULL, JSON_NUMBER, CHILD_ID}, \
    {CHILDREN, NULL, JSON_OBJECT, NODE}, \
    {POSITIONS, NULL, JSON_OBJECT, POSITION}, \
    {POSITION, "line", JSON_NUMBER, POSITION_LINE}, \
    {POSITION, "ticks", JSON_NUMBER, POSITION_TICKS}, \
    {SAMPLES, NULL, JSON_NUMBER, SAMPLE}, \
    {SAMPLES, NULL, JSON_OBJECT, ALLOCATION}, \
    {DELTAS, NULL, JSON_NUMBER, DELTA}, \
    {TIMESTAMPS, NULL, JSON_NUMBER, TIMESTAMP}
/* clang-format on */

/* A node's mention of another by its id, which may not have been met yet. */
struct v8_link {
    uint32_t node, id;
    bool is_to_parent;
};

struct v8_reading {
    struct reader *reader;
    struct v8_document *document;
    struct id_map numbers; /* of the nodes, by id */
    ARRAY(struct v8_link) links;
    uint32_t open; /* the innermost open node, or NO_ID */
    bool has_deltas, has_node_list;
};

/* It owns its document. */
struct v8_reading v8_reading_new(struct reader *reader);
void v8_reading_free(struct v8_reading *reading);

/* Each of the rest that can fail returns false on error. */
bool v8_reading_read_file(struct v8_reading *reading);

/* For a schema that has V8_RULES. The context is a reading. */
bool v8_reading_take(void *context, unsigned place, const struct json_value *value);
bool v8_reading_close(void *context, unsigned place);

/* Adds a part, whose samples have the times since the one before. */
void v8_reading_add(struct v8_reading *whole, const struct v8_reading *part);
bool v8_reading_finish(struct v8_reading *reading);

#endif
