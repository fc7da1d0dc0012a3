/* Streams a JSON document past a reader, which lists the places in it that it cares about. Any prose around
 * the document is passed over. */
#ifndef NCPROF_FORMATS_READ_COMMON_JSON_WALK_H
#define NCPROF_FORMATS_READ_COMMON_JSON_WALK_H

#include "formats/read/common/shape.h"

/* Reads the first document with an array or object at one of the reader's places. One that is an array may
 * stop between two items. Returns false on error. */
bool json_walk(struct reader *reader, const struct json_schema *schema, void *context);

/* For sniffers: as much of the line as is worth searching for keys, which for most lines is nothing. */
struct text json_sniffable(struct text line);

/* Whether the line has that key at its own top level: in the object that it opens or, in a document of many
 * lines, where it starts. */
bool json_has_key(struct text line, const char *key);

#endif
