/* Decides what may be combined, and how the result is described. core/model/replay.c does the copying. */
#include "core/model/combine.h"

#include <inttypes.h>

#include "core/model/replay.h"

struct combination {
    struct builder *builder;
    struct part *parts;
    uint32_t count;
    const char *wanted; /* metric */
    bool is_comparison;
};

static const struct metric *default_metric(const struct profile *profile)
{
    return &profile->metrics.items[profile->default_metric];
}

/* Two profilers may have different names for the same thing, which a comparison can overlook. A sum cannot.
 */
static uint32_t counterpart(const struct combination *all, const struct profile *profile,
                            const struct metric *metric)
{
    const struct profile *first = all->parts[0].profile;
    uint32_t found = profile_find_metric(profile, text_of(metric->name));
    if (found == NO_ID && all->is_comparison && metric == default_metric(first) &&
        profile_find_metric(first, text_of(default_metric(profile)->name)) == NO_ID)
        found = profile->default_metric;
    return found != NO_ID && strcmp(profile->metrics.items[found].unit, metric->unit) == 0 ? found : NO_ID;
}

static void add_metric(struct combination *all, const struct metric *metric)
{
    for (uint32_t i = 0; i < all->count; i++)
        if (counterpart(all, all->parts[i].profile, metric) == NO_ID)
            return;
    const uint32_t id = builder_reserve_metric(all->builder);
    const struct metric_spec spec = {text_of(metric->name), text_of(metric->unit), metric->kind,
                                     metric->about};
    builder_define_metric(all->builder, id, spec, 1);
    if (metric == default_metric(all->parts[0].profile))
        builder_default_metric(all->builder, id);
    for (uint32_t i = 0; i < all->count; i++) {
        const struct profile *profile = all->parts[i].profile;
        const uint32_t found = counterpart(all, profile, metric);
        array_push(&all->parts[i].metrics, found);
        if (strcmp(profile->metrics.items[found].name, metric->name) != 0)
            builder_note(all->builder, "%s of %s is compared with %s.", profile->metrics.items[found].name,
                         profile->title, metric->name);
    }
}

static bool part_uses(const struct part *part, uint32_t metric)
{
    for (uint32_t i = 0; i < part->metrics.count; i++)
        if (part->metrics.items[i] == metric)
            return true;
    return false;
}

static bool fail_metrics(const struct combination *all, const struct profile *other, struct error *error)
{
    const struct profile *first = all->parts[0].profile;
    return error_set(error, "cannot %s %s, which measures %s (%s), with %s, which measures %s (%s)%s",
                     all->is_comparison ? "compare" : "merge", first->title, default_metric(first)->name,
                     default_metric(first)->unit, other->title, default_metric(other)->name,
                     default_metric(other)->unit,
                     all->parts[0].metrics.count ? "; choose a metric that both have with --metric" : "");
}

static bool choose_metrics(struct combination *all, struct error *error)
{
    const struct profile *first = all->parts[0].profile;
    for (uint32_t i = 0; i < first->metrics.count; i++)
        add_metric(all, &first->metrics.items[i]);
    if (all->wanted && profile_find_metric(builder_profile(all->builder), text_of(all->wanted)) == NO_ID)
        return error_set(error, "the profiles do not all have a metric '%s' in the same unit", all->wanted);
    for (uint32_t i = all->count; i-- > 0;) {
        const struct part *part = &all->parts[i];
        if (!all->wanted && !part_uses(part, part->profile->default_metric))
            return fail_metrics(all, all->parts[i ? i : all->count - 1].profile, error);
        for (uint32_t metric = 0; metric < part->profile->metrics.count; metric++)
            if (!part_uses(part, metric))
                builder_note(all->builder, "The metric %s is left out, since not every file has it.",
                             part->profile->metrics.items[metric].name);
    }
    return true;
}

static bool may_merge(const struct combination *all, struct error *error)
{
    const struct profile *first = all->parts[0].profile;
    for (uint32_t i = 1; i < all->count; i++) {
        const struct profile *other = all->parts[i].profile;
        if (other->body != first->body)
            return error_set(
                error, "cannot merge %s with %s: one has whole stacks, the other only callers and callees",
                first->title, other->title);
    }
    return strcmp(default_metric(first)->unit, "percent") != 0 ||
           error_set(error, "cannot merge %s: it has only percentages, of a run of unknown length",
                     first->title);
}

static bool are_lone(const struct combination *all, struct error *error)
{
    for (uint32_t i = 0; i < all->count; i++)
        if (profile_is_comparison(all->parts[i].profile))
            return error_set(error, "cannot %s %s with another profile: it is a comparison already",
                             all->is_comparison ? "compare" : "merge", all->parts[i].profile->title);
    return true;
}

static void describe(struct combination *all)
{
    const struct profile *first = all->parts[0].profile;
    struct buffer title = {0};
    const char *format = first->format;
    for (uint32_t i = 0; i < all->count; i++) {
        const struct profile *profile = all->parts[i].profile;
        if (strcmp(profile->format, first->format) != 0)
            format = "mixed formats";
        for (uint32_t note = 0; note < profile->notes.count; note++)
            builder_note(all->builder, "%s: %s", profile->title, profile->notes.items[note]);
    }
    if (all->is_comparison)
        buffer_add_string(&title, first->title);
    else
        buffer_printf(&title, "%" PRIu32 " files merged", all->count);
    builder_describe(all->builder, buffer_string(&title), format, first->caveat);
    buffer_free(&title);
}

static struct profile *combine(struct combination *all, const struct progress *progress, struct error *error)
{
    all->builder = builder_new(NULL);
    struct profile *combined = NULL;
    if (are_lone(all, error) && (all->is_comparison || may_merge(all, error)) && choose_metrics(all, error)) {
        describe(all);
        replay_parts(all->builder, all->parts, all->count);
        combined = builder_finish(all->builder, progress, error);
    } else {
        builder_discard(all->builder);
    }
    for (uint32_t i = 0; i < all->count; i++) {
        profile_free(all->parts[i].profile);
        free(all->parts[i].metrics.items);
    }
    return combined;
}

struct profile *profile_merge(struct profile *const *profiles, uint32_t count, const char *metric,
                              const struct progress *progress, struct error *error)
{
    if (count == 1)
        return profiles[0];
    struct part *parts = alloc_zeroed(count, sizeof *parts);
    for (uint32_t i = 0; i < count; i++)
        parts[i].profile = profiles[i];
    struct profile *merged =
        combine(&(struct combination){NULL, parts, count, metric, false}, progress, error);
    free(parts);
    return merged;
}

struct profile *profile_compare(struct profile *before, struct profile *after, const char *metric,
                                const struct progress *progress, struct error *error)
{
    if (before->body != after->body)
        profile_reduce_to_arcs(before->body == BODY_STACKS ? before : after);
    struct part parts[] = {{after, AFTER}, {before, BEFORE}};
    return combine(&(struct combination){NULL, parts, COUNT_OF(parts), metric, true}, progress, error);
}
