#include "core/query/matching.h"

#include "core/text/name_parts.h"
#include "core/text/pattern.h"

/* About what a regular expression takes over one byte of a name. */
enum { STEPS_PER_MATCHED_BYTE = 2 };

static struct pattern *compile(const char *pattern, enum field *field, struct error *error)
{
    struct text expression = text_of(pattern);
    *field = scan_field(&expression, ':');
    return pattern_new(expression.start, error);
}

bool matching_is_valid(const char *pattern, struct error *error)
{
    enum field field;
    struct pattern *compiled = compile(pattern, &field, error);
    const bool is_valid = compiled != NULL;
    pattern_free(compiled);
    return is_valid;
}

static bool value_matches(const void *pattern, enum field field, struct text value)
{
    return pattern_matches(pattern, value.start) ||
           pattern_matches(pattern, field_group_name(field, value).start);
}

static bool *match_names(const struct profile *profile, const struct pattern *pattern, struct task *task)
{
    bool *chosen = alloc_zeroed(profile->functions.count, sizeof *chosen);
    for (uint32_t i = 0; i < profile->functions.count; i++) {
        const struct text name = text_of(profile_function(profile, i)->name);
        if (!task_goes_on(task, 1 + name.length * STEPS_PER_MATCHED_BYTE))
            break;
        chosen[i] = pattern_matches(pattern, name_without_return_type(name).start);
    }
    return chosen;
}

bool *matching_functions(const struct profile *profile, const char *pattern, struct task *task,
                         struct error *error)
{
    enum field field;
    struct pattern *compiled = compile(pattern, &field, error);
    if (!compiled)
        return NULL;
    bool *chosen = field == FIELD_NAME ? match_names(profile, compiled, task)
                                       : field_choose(profile, field, value_matches, compiled, task);
    pattern_free(compiled);
    return chosen;
}

static void set_mine(struct profile *profile, const bool *mine)
{
    for (uint32_t i = 0; i < profile->functions.count; i++) {
        struct function *function = &profile->functions.items[i];
        if (mine[i])
            function->flags &= (uint16_t)~FUNCTION_LIBRARY;
        else
            function->flags |= FUNCTION_LIBRARY;
    }
    profile->mine_is_given = true;
}

void matching_describe_none(struct buffer *to, const char *pattern)
{
    struct text rest = text_of(pattern);
    buffer_printf(to, "No %s matches '%s'.", field_word(scan_field(&rest, ':')), pattern);
}

static void note_none(struct profile *profile, const char *pattern)
{
    struct buffer note = {0};
    matching_describe_none(&note, pattern);
    profile_note_as(profile, NOTE_CAUTION, "%s", buffer_string(&note));
    buffer_free(&note);
}

bool matching_make_mine(struct profile *profile, const char *const *patterns, uint32_t count, bool must_match,
                        struct task *task, struct error *error)
{
    const uint32_t functions = profile->functions.count;
    bool *mine = alloc_zeroed(functions, sizeof *mine), has_any = false;
    for (uint32_t nth = 0; nth < count && !error_is_set(error); nth++) {
        bool *chosen = matching_functions(profile, patterns[nth], task, error);
        const bool matches = chosen && memchr(chosen, true, functions);
        for (uint32_t i = 0; matches && i < functions; i++)
            mine[i] |= chosen[i];
        free(chosen);
        has_any |= matches;
        if (task->is_cancelled)
            error_cancel(error);
        else if (!matches && must_match)
            note_none(profile, patterns[nth]);
    }
    if (has_any || must_match)
        set_mine(profile, mine);
    free(mine);
    return !error_is_set(error);
}
