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

struct pattern *pattern_to_find(const char *expression, bool ignores_case)
{
    struct pattern *pattern = alloc(1, sizeof *pattern);
    if (regcomp(&pattern->compiled, expression, REG_EXTENDED | (ignores_case ? REG_ICASE : 0)) == 0)
        return pattern;
    free(pattern);
    return NULL;
}

bool pattern_find(const struct pattern *pattern, struct text text, struct text *found)
{
    char *string = text_copy(text);
    regmatch_t match;
    const bool is_found = regexec(&pattern->compiled, string, found ? 1 : 0, &match, 0) == 0;
    free(string);
    if (is_found && found)
        *found = (struct text){text.start + match.rm_so, (size_t)(match.rm_eo - match.rm_so)};
    return is_found;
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
