/* Picks out the places that a reader cares about in a document of objects and arrays, such as JSON, as a
 * parser goes through it. All else is passed over.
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
#ifndef NCPROF_FORMATS_READ_COMMON_SHAPE_H
#define NCPROF_FORMATS_READ_COMMON_SHAPE_H

#include "formats/read/common/reader.h"

enum json_type { JSON_OBJECT, JSON_ARRAY, JSON_NUMBER, JSON_STRING, JSON_BOOLEAN, JSON_NULL };

/* A reader numbers its own places, above this one. */
enum { JSON_DOCUMENT, JSON_MOST_PLACES = 64 };

/* As the key of a parent's last rules, it stands for all the others. */
#define JSON_ANY_KEY "*"

/* A value of this type, under this key of `parent` (NULL in an array), is at `place`. A key may have a rule
 * for each of several types. Any other type is an error there, except that a key may be null or a boolean. */
struct json_rule {
    unsigned parent;
    const char *key;
    enum json_type type;
    unsigned place;
};

/* Its texts hold only during the call. */
struct json_value {
    double number; /* finite; a boolean is 0 or 1 */
    struct text string;
    struct text key; /* under JSON_ANY_KEY */
    enum json_type type;
};

/* Both functions return false after setting the reader's error. */
struct json_schema {
    const struct json_rule *rules; /* those of one parent together */
    size_t rule_count;
    bool (*take)(void *context, unsigned place, const struct json_value *value); /* also opens containers */
    bool (*close)(void *context, unsigned place);                                /* may be NULL */
    unsigned root_list; /* the place of a document that is an array, or 0 if it may not be */
    bool is_loose;      /* a value of another type is passed over, since writers may put anything there */
};

/* For parsers. Set the first three, zero the rest, and call shape_start. */
struct shape {
    struct reader *reader;
    const struct json_schema *schema;
    void *context;

    struct range rules_of[JSON_MOST_PLACES];
    uint32_t *key_lengths; /* of each rule */
    id_list places;        /* of the open containers that the rules know */
    uint32_t unknown;      /* open containers within those */
    struct range wanted;   /* the rules for the next value */
    struct buffer key;     /* that JSON_ANY_KEY stands for */
    bool is_ours;          /* a container within the document has been at one of the reader's places */
    bool is_closed;
};

/* It may be called again, for another try at a document. */
void shape_start(struct shape *shape);
void shape_free(struct shape *shape);

/* Whether anything is wanted of the next value. */
static inline bool shape_wants(const struct shape *shape)
{
    return !shape->unknown && shape->wanted.begin < shape->wanted.end;
}

/* Each returns false on error. */
bool shape_open(struct shape *shape, enum json_type type);
bool shape_close(struct shape *shape);
bool shape_value(struct shape *shape, struct json_value value);
void shape_key(struct shape *shape, struct text key);

/* For readers. */

/* The value as an id, an index or a count. If it is none, sets the error and returns false. */
bool json_natural(struct reader *reader, const struct json_value *value, uint32_t *natural);

/* The number as a line or a column, or 0 if it is none: writers put -1 where they do not know. */
static inline uint32_t json_position(double number)
{
    return number >= 1 && number < NO_ID ? (uint32_t)number : 0;
}

/* Tells apart the namesakes in a script. Minified code has all its functions on one line. */
static inline uint32_t json_position_tag(uint32_t line, uint32_t first_column)
{
    enum { COLUMNS_IN_LINE = 1000003 };
    return (uint32_t)((uint64_t)line * COLUMNS_IN_LINE + first_column);
}

/* Sets `to` to an id that may be written as a number or as a string. */
void json_spell(struct buffer *to, const struct json_value *value);

#endif
