/* The syntax of what an export says beyond its format: key="value", with blanks between. A value is escaped
 * ASCII without quotes or semicolons, and the text never ends in a number, so nothing takes it for a stack.
 */
#ifndef NCPROF_FORMATS_READ_COMMON_EXPORT_FIELDS_H
#define NCPROF_FORMATS_READ_COMMON_EXPORT_FIELDS_H

#include "core/base/buffer.h"

/* Each adds a blank and the field, unless the value is empty or unknown. */
void export_add_text(struct buffer *to, const char *key, struct text value);
void export_add_number(struct buffer *to, const char *key, double value);

struct export_field {
    struct text key;
    size_t start, length; /* in `values` */
};

/* A zeroed one is ready, and can be used again and again. */
struct export_fields {
    struct text source;
    ARRAY(struct export_field) list;
    struct buffer values;
};

/* The text must outlast the look-ups. Returns false if it is anything but fields. */
bool export_fields_parse(struct export_fields *fields, struct text text);
void export_fields_free(struct export_fields *fields);

/* A field that is missing gives an empty text, UNKNOWN and 0. */
struct text export_text(const struct export_fields *fields, const char *key);
double export_number(const struct export_fields *fields, const char *key);
uint32_t export_integer(const struct export_fields *fields, const char *key);

#endif
