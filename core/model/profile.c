#include "core/model/profile.h"

#include "core/base/buffer.h"
#include "core/base/limits.h"
#include "core/model/totals.h"

uint32_t profile_find_metric(const struct profile *profile, struct text name)
{
    for (uint32_t i = 0; i < profile->metrics.count; i++)
        if (text_is(name, profile->metrics.items[i].name))
            return i;
    return NO_ID;
}

uint32_t profile_find_index(const struct profile *profile, uint32_t index)
{
    for (uint32_t i = 0; i < profile->functions.count; i++)
        if (profile->functions.items[i].index == index)
            return i;
    return NO_ID;
}

const char **profile_names(const struct profile *profile)
{
    const char **names = alloc(profile->functions.count, sizeof *names);
    for (uint32_t i = 0; i < profile->functions.count; i++)
        names[i] = profile_function(profile, i)->name;
    return names;
}

struct label profile_find_label(const struct profile *profile, uint32_t sample, const char *key)
{
    return profile_find_label_in(profile, profile->sample_labels.items[sample], key);
}

struct label profile_find_label_in(const struct profile *profile, uint32_t set, const char *key)
{
    const struct range labels = profile->label_sets.items[set];
    for (uint32_t i = labels.begin; i < labels.end; i++)
        if (strcmp(profile->labels.items[i].key, key) == 0)
            return profile->labels.items[i];
    return (struct label){key, ""};
}

const char *profile_string(struct profile *profile, struct text text)
{
    static const char empty[] = "";
    text = text_head(text, text_find_byte(text, '\0'));
    if (text.length == 0)
        return empty;
    return dictionary_keep(&profile->strings, text).start;
}

void profile_vnote(struct profile *profile, enum note_kind kind, const char *format, va_list arguments)
{
    if (profile->notes.count > LIMIT_NOTES)
        return;
    struct buffer text = {0};
    buffer_vprintf(&text, format, arguments);
    if (profile->notes.count == LIMIT_NOTES)
        buffer_set(&text, text_of("There are more notes than these."));
    const char *note = profile_string(profile, buffer_text(&text));
    buffer_free(&text);
    for (uint32_t i = 0; i < profile->notes.count; i++)
        if (profile->notes.items[i].text == note)
            return;
    array_push(&profile->notes, (struct note){note, kind});
}

void profile_note_as(struct profile *profile, enum note_kind kind, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    profile_vnote(profile, kind, format, arguments);
    va_end(arguments);
}

void profile_free(struct profile *profile)
{
    if (!profile)
        return;
    for (uint32_t i = 0; i < profile->metrics.count; i++) {
        free(profile->metrics.items[i].values.items);
        free(profile->metrics.items[i].tracks.items);
        for (int figure = 0; figure < FIGURE_COUNT; figure++)
            free(profile->metrics.items[i].columns[figure].items);
    }
    for (uint32_t i = 0; i < profile->modules.count; i++)
        code_store_release(profile->modules.items[i].store);
    free(profile->functions.items);
    free(profile->metrics.items);
    free(profile->notes.items);
    free(profile->homes.items);
    free(profile->label_clues.items);
    free(profile->frames.items);
    free(profile->stacks.items);
    free(profile->stack_starts.items);
    free(profile->sample_labels.items);
    free(profile->labels.items);
    free(profile->label_sets.items);
    free(profile->modules.items);
    free(profile->arcs.items);
    free(profile->lines.items);
    times_free(&profile->times);
    totals_free(profile->totals);
    dictionary_free(&profile->strings);
    free(profile);
}
