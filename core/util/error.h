/* An error is a message for the user. A zeroed one holds none. The text is raw: escape it to show it. */
#ifndef NCPROF_ERROR_H
#define NCPROF_ERROR_H

#include "core/util/alloc.h"

struct error {
    char message[1024];
};

/* Keeps the first message, since later ones are its consequences. Returns false, to be passed on. */
bool error_set(struct error *error, const char *format, ...) PRINTF_LIKE(2, 3);

static inline bool error_is_set(const struct error *error)
{
    return error->message[0] != '\0';
}

#endif
