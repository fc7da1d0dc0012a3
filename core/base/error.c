#include "core/base/error.h"

#include <assert.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

bool error_set(struct error *error, const char *format, ...)
{
    if (error_is_set(error))
        return false;
    error->kind = ERROR_FAULT;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(error->message, sizeof error->message, format, arguments);
    va_end(arguments);
    return false;
}

bool error_cancel(struct error *error)
{
    static const struct error cancelled = {ERROR_CANCELLED, "cancelled"};
    return error_pass(error, &cancelled, NULL);
}

bool error_pass(struct error *error, const struct error *cause, const char *where)
{
    assert(error_is_set(cause));
    if (error_is_set(error))
        return false;
    error_set(error, "%s%s%s", where ? where : "", where ? ": " : "", cause->message);
    error->kind = cause->kind;
    return false;
}

void error_add_sentences(struct error *error, const char *sentences)
{
    const size_t length = strlen(error->message);
    if (error->kind == ERROR_FAULT)
        snprintf(error->message + length, sizeof error->message - length, ". %s", sentences);
}
