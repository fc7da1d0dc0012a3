#include "core/text/pattern.h"

#include <regex.h>

struct pattern {
    regex_t compiled;
};

struct pattern *pattern_new(const char *expression, struct error *error)
{
    struct pattern *pattern = alloc(1, sizeof *pattern);
    const int status = regcomp(&pattern->compiled, expression, REG_EXTENDED | REG_NOSUB);
    if (status == 0)
        return pattern;
    char cause[128];
    regerror(status, &pattern->compiled, cause, sizeof cause);
    error_set(error, "bad pattern '%.200s': %s", expression, cause);
    free(pattern);
    return NULL;
}

bool pattern_matches(const struct pattern *pattern, const char *name)
{
    return regexec(&pattern->compiled, name, 0, NULL, 0) == 0;
}

void pattern_free(struct pattern *pattern)
{
    if (pattern)
        regfree(&pattern->compiled);
    free(pattern);
}
