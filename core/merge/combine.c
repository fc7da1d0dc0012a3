/* Decides what may be combined, and how the result is described. core/merge/replay.c does the copying. */
#include "core/merge/combine.h"

#include <inttypes.h>

#include "core/merge/common_metrics.h"
#include "core/merge/replay.h"
#include "core/model/capability.h"
#include "core/query/prepare.h"

static bool check_part(const struct combination *all, const struct profile *profile, struct error *error)
{
    const struct profile *first = all->parts[0].profile;
    if (profile_has(profile, HAS_TWO_SIDES))
        return error_set(error, "cannot %s %s with another profile: it is a comparison already",
                         combination_verb(all), profile->title);
    if (all->is_comparison)
        return true;
    if (profile->body != first->body)
        return error_set(error,
                         "cannot merge %s with %s: one has whole stacks, the other only callers and callees",
                         first->title, profile->title);
    if (profile->metrics.items[profile->default_metric].unit == UNIT_PERCENT)
        return error_set(error, "cannot merge %s: it has only percentages, of a run of unknown length",
                         profile->title);
    return true;
}

static bool plan(struct combination *all, const char *metric, struct error *error)
{
    for (uint32_t i = 0; i < all->count; i++)
        if (!check_part(all, all->parts[i].profile, error))
            return false;
    return choose_common_metrics(all, metric, error);
}

static void describe(const struct combination *all)
{
    const struct profile *first = all->parts[0].profile;
    const char *format = first->format;
    bool has_one_title = true;
    for (uint32_t i = 0; i < all->count; i++) {
        has_one_title &= strcmp(all->parts[i].profile->title, first->title) == 0;
        if (strcmp(all->parts[i].profile->format, first->format) != 0)
            format = "mixed formats";
    }
    for (uint32_t i = 0; i < all->count; i++) {
        const struct profile *profile = all->parts[i].profile;
        for (uint32_t nth = 0; nth < profile->notes.count; nth++) {
            const struct note note = profile->notes.items[nth];
            if (has_one_title)
                builder_note_as(all->builder, note.kind, "%s", note.text);
            else
                builder_note_as(all->builder, note.kind, "%s: %s", profile->title, note.text);
        }
    }
    struct buffer title = {0};
    if (all->is_comparison || has_one_title)
        buffer_add_string(&title, first->title);
    else
        buffer_printf(&title, "%" PRIu32 " files merged", all->count);
    builder_describe(all->builder, buffer_string(&title), format, first->caveat);
    buffer_free(&title);
}

static void free_parts(struct combination *all)
{
    for (uint32_t i = 0; i < all->count; i++) {
        free(all->parts[i].metrics.items);
        free(all->parts[i].functions);
        free(all->parts[i].arcs);
        free(all->parts[i].lines);
    }
    free(all->parts);
}

static struct profile *combine(struct profile *const *profiles, struct combination all, const char *metric,
                               struct error *error)
{
    const uint32_t count = all.count;
    all.builder = builder_new(NULL);
    all.parts = alloc_zeroed(count, sizeof *all.parts);
    for (uint32_t i = 0; i < count; i++)
        all.parts[i] = (struct part){profiles[i], all.is_comparison && i > 0 ? BEFORE : AFTER};
    bool ok = plan(&all, metric, error);
    if (ok) {
        describe(&all);
        ok = replay_parts(&all, profiles) || error_cancel(error);
    }
    free_parts(&all);
    for (uint32_t i = 0; i < count; i++)
        profile_free(profiles[i]);
    if (ok)
        return prepare_profile(all.builder, all.progress, error);
    builder_discard(all.builder);
    return NULL;
}

bool profile_may_merge(const struct profile *first, const struct profile *other, struct error *error)
{
    struct combination all = {builder_new(NULL), alloc_zeroed(2, sizeof *all.parts), 2};
    all.parts[0].profile = first;
    all.parts[1].profile = other;
    const bool ok = plan(&all, NULL, error);
    free_parts(&all);
    builder_discard(all.builder);
    return ok;
}

struct profile *profile_merge(struct profile *const *profiles, uint32_t count, const char *metric,
                              const struct progress *progress, struct error *error)
{
    if (count == 1)
        return profiles[0];
    return combine(profiles, (struct combination){.count = count, .progress = progress}, metric, error);
}

struct profile *profile_compare(struct profile *before, struct profile *after, const char *metric,
                                const struct progress *progress, struct error *error)
{
    struct profile *of_stacks = before->body == BODY_STACKS ? before : after;
    if (before->body != after->body) {
        if (!of_stacks->totals && !prepare_finished(of_stacks, progress, error)) {
            profile_free(before);
            profile_free(after);
            return NULL;
        }
        profile_reduce_to_arcs(of_stacks);
    }
    struct profile *const profiles[] = {after, before};
    return combine(profiles, (struct combination){.count = 2, .is_comparison = true, .progress = progress},
                   metric, error);
}
