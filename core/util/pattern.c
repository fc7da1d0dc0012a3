#include "core/util/pattern.h"

#include <regex.h>

#include "core/util/buffer.h"

enum { LONGEST_FOREIGN = 4096, MOST_FOREIGN_GROUPS = 64 };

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

/* Counted repeats, repeats of a repeat or a group, anchors and back references are what blow up. */
static bool is_tame(struct text expression)
{
    size_t groups = 0;
    char previous = '(';
    for (size_t i = 0; i < expression.length; i++) {
        char byte = expression.start[i];
        if (byte == '\\') {
            if (++i == expression.length || !strchr(".[]()*+?|{}^$\\/:-", expression.start[i]))
                return false;
            byte = 'a';
        }
        groups += byte == '(';
        if (strchr("{$", byte) || (byte == '^' && previous != '[') ||
            (byte == '?' && strchr("*+?", previous)) || (strchr("*+", byte) && strchr("*+?)", previous)))
            return false;
        previous = byte;
    }
    return expression.length <= LONGEST_FOREIGN && groups <= MOST_FOREIGN_GROUPS;
}

struct pattern *pattern_new_foreign(struct text expression, struct error *error)
{
    if (!is_tame(expression)) {
        error_set(error, "its pattern is too intricate to run safely");
        return NULL;
    }
    struct buffer whole = {0};
    buffer_printf(&whole, "^(%.*s)$", TEXT_ARGS(expression));
    struct pattern *pattern = pattern_new(buffer_string(&whole), error);
    buffer_free(&whole);
    return pattern;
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
