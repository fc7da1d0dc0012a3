/* Streams a JSON document past a reader, which lists the places in it that it cares about. All else is
 * passed over, and so is any prose around the document.
 *
 * A place is the reader's own number for one position in the document's shape. With the rules
 *
 *     {JSON_DOCUMENT, "nodes", JSON_ARRAY,  NODES}
 *     {NODES,         NULL,    JSON_OBJECT, NODE}
 *     {NODE,          "id",    JSON_NUMBER, NODE_ID}
 *
 * the text {"nodes": [{"id": 7, "extra": {"id": 8}}]} gives these calls, and "extra" none:
 *
 *     take(JSON_DOCUMENT) take(NODES) take(NODE) take(NODE_ID, 7)
 *     close(NODE) close(NODES) close(JSON_DOCUMENT)
 */
#ifndef NCPROF_FORMATS_READ_COMMON_JSON_WALK_H
#define NCPROF_FORMATS_READ_COMMON_JSON_WALK_H

#include "formats/read/common/reader.h"

enum json_type { JSON_OBJECT, JSON_ARRAY, JSON_NUMBER, JSON_STRING };

/* A reader numbers its own places, above this one. */
enum { JSON_DOCUMENT, JSON_MOST_PLACES = 64 };

/* A value of this type, under this key of `parent` (NULL in an array), is at `place`. A key may have a rule
 * for each of several types. Any other type is an error there, except that a key may be null. */
struct json_rule {
    unsigned parent;
    const char *key;
    enum json_type type;
    unsigned place;
};

struct json_value {
    double number;      /* finite */
    struct text string; /* holds only during the call */
};

/* Both functions return false after setting the reader's error. */
struct json_schema {
    const struct json_rule *rules; /* those of one parent together */
    size_t rule_count;
    bool (*take)(void *context, unsigned place, const struct json_value *value); /* also opens containers */
    bool (*close)(void *context, unsigned place);
};

/* Reads the first document with an array or object at one of the reader's places. Returns false on error. */
bool json_walk(struct reader *reader, const struct json_schema *schema, void *context);

/* The value as an id, an index or a count. If it is none, sets the error and returns false. */
bool json_natural(struct reader *reader, const struct json_value *value, uint32_t *natural);

/* The number as a line or a column, or 0 if it is none: writers put -1 where they do not know. */
static inline uint32_t json_position(double number)
{
    return number >= 1 && number < NO_ID ? (uint32_t)number : 0;
}

/* For sniffers: as much of the line as is worth searching for keys, which for most lines is nothing. */
struct text json_sniffable(struct text line);

#endif
