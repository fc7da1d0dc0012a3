/* What functions can be matched and grouped by, beside their names. */
#ifndef NCPROF_CORE_QUERY_FIELDS_H
#define NCPROF_CORE_QUERY_FIELDS_H

#include "core/base/task.h"
#include "core/model/profile.h"

enum field { FIELD_NAME, FIELD_PACKAGE, FIELD_FILE, FIELD_MODULE, FIELDS };

/* The group of the functions that have no value in a field. */
#define UNKNOWN_GROUP "(unknown)"

/* As the user writes it: "module", or "function" for FIELD_NAME. */
const char *field_word(enum field field);

/* FIELDS if there is none. */
enum field field_named(struct text word);

/* Takes "module", "file" or "package" and then the separator off the start, if they are there. */
enum field scan_field(struct text *text, char separator);

struct field_values {
    struct dictionary distinct; /* a function without one has the empty string */
    uint32_t *of_functions;     /* numbers in `distinct` */
};

/* For any field but the name. If the task is cancelled, the result is good only for field_values_free. */
struct field_values field_values_find(const struct profile *profile, enum field field, struct task *task);
void field_values_free(struct field_values *values);

/* What the group of a value is called. A module goes by its base name. */
struct text field_group_name(enum field field, struct text value);

typedef bool value_test(const void *context, enum field field, struct text value);

/* For each function, whether its value passes the test, which is put to each distinct value once. A value
 * ends in NUL. The caller frees the result. */
bool *field_choose(const struct profile *profile, enum field field, value_test *test, const void *context,
                   struct task *task);

/* The same for the functions of the group of that name. */
bool *field_choose_group(const struct profile *profile, enum field field, struct text name,
                         struct task *task);

#endif
