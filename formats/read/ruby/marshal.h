/* Ruby's Marshal, which is walked as if it were JSON. A symbol is a string, and a number that is a key is its
 * digits. */
#ifndef NCPROF_FORMATS_READ_RUBY_MARSHAL_H
#define NCPROF_FORMATS_READ_RUBY_MARSHAL_H

#include "formats/read/common/shape.h"

#define RUBY_MARSHAL_MARK "\x04\x08"

/* Consumes one document and nothing after it. Returns false on error. */
bool ruby_marshal_walk(struct reader *reader, const struct json_schema *schema, void *context);

#endif
