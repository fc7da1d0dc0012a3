/* An error is a message for the user. A zeroed one holds none. The text is raw: escape it to show it. */
#ifndef NCPROF_CORE_BASE_ERROR_H
#define NCPROF_CORE_BASE_ERROR_H

#include "core/base/alloc.h"

enum error_kind {
    ERROR_NONE,
    ERROR_FAULT,     /* in the input, the command line or the system */
    ERROR_CANCELLED, /* the user stopped the work, and needs no more than a word */
};

struct error {
    enum error_kind kind;
    char message[1024];
};

/* Each keeps the first error, since later ones are its consequences, and returns false, to be passed on. */
bool error_set(struct error *error, const char *format, ...) PRINTF_LIKE(2, 3);

/* Adds to the message of a fault, as far as there is room. */
void error_add_sentences(struct error *error, const char *sentences);

bool error_cancel(struct error *error);

/* Passes a cause on, with its kind. `where` goes before its message, unless it is NULL. */
bool error_pass(struct error *error, const struct error *cause, const char *where);

static inline bool error_is_set(const struct error *error)
{
    return error->kind != ERROR_NONE;
}

#endif
