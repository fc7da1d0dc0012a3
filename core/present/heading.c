#include "core/present/heading.h"

#include "core/model/measures.h"
#include "core/present/cells.h"
#include "core/query/cores.h"
#include "core/text/escape.h"
#include "core/text/number.h"
#include "core/text/shorten.h"

enum { PER_NAME_COLUMNS = 24 };

static struct buffer *add_part(heading *parts, int priority, bool is_filter)
{
    array_push(parts, (struct heading_part){.priority = priority, .is_filter = is_filter});
    return &array_last(parts).text;
}

static void add_total(struct buffer *to, const struct metric *metric, enum side side)
{
    if (!is_known(metric->total.on[side])) {
        buffer_add_string(to, "-");
        return;
    }
    if (metric->total_is_estimate || metric->is_estimate)
        buffer_add_string(to, "~");
    number_in_unit(to, metric->total.on[side], metric->unit);
}

static void add_metric(struct buffer *to, const struct view *view)
{
    const struct metric *metric = view->metric;
    buffer_printf(to, "%s ", metric->name);
    if (profile_has(view->profile, HAS_TWO_SIDES)) {
        add_total(to, metric, BEFORE);
        buffer_add_string(to, " -> ");
    }
    add_total(to, metric, AFTER);
    if (metric->unit == UNIT_OTHER && strcmp(metric->unit_word, metric->name) != 0)
        buffer_printf(to, " %s", metric->unit_word);
}

static void add_count(heading *parts, int priority, double count, const char *noun)
{
    struct buffer *text = add_part(parts, priority, false);
    number_count(text, count);
    buffer_printf(text, " %s%s", noun, count == 1 ? "" : "s");
}

static void add_run(heading *parts, const struct profile *profile)
{
    if (profile->times.base == BY_DUMP && profile->times.end > 1)
        add_count(parts, 4, profile->times.end, "dump");
    if (!(profile->duration > 0))
        return;
    struct buffer *text = add_part(parts, 4, false);
    buffer_add_string(text, "over ");
    number_in_unit(text, profile->duration, UNIT_NANOSECONDS);
    const struct cores cores = cores_of(profile);
    buffer_add_string(text, is_known(cores.count) ? " on " : "");
    if (is_known(cores.count))
        cores_describe(text, cores);
}

static void add_scaling(heading *parts, const struct view *view)
{
    if (view->scaling.by_share && !view_time_choice(view).is_against_rest) {
        buffer_add_string(add_part(parts, 9, true), "comparing shares");
    } else if (view->scaling.divides) {
        struct buffer *text = add_part(parts, 9, true);
        buffer_add_string(text, "per ");
        if (view->scaling.per != NO_ID) {
            buffer_add_string(text, "call of ");
            shorten_name(text, profile_function(view->profile, view->scaling.per)->name, PER_NAME_COLUMNS,
                         true);
        } else {
            number_count(text, view->scaling.divisor.on[AFTER]);
        }
    }
}

/* Only the last grouping counts, and one by function is none. So does only the last range. */
static bool is_in_force(const struct view *view, uint32_t number)
{
    const struct filter *filter = &view->filters.items[number];
    if (filter->verb == FILTER_GROUP)
        return view->ungrouped && filter->id == view->grouped_by;
    if (filter->subject == SUBJECT_TIME && (filter->verb == FILTER_FOCUS || filter->verb == FILTER_RECENT))
        return number == view_time_choice(view).range_filter;
    return true;
}

static void add_filters(heading *parts, const struct view *view)
{
    for (uint32_t i = 0; i < view->filters.count; i++)
        if (is_in_force(view, i))
            filter_describe(&view->filters.items[i], view_ungrouped(view)->profile, add_part(parts, 9, true));
    const bool is_only_recent = view->filters.count == 1 && view_time_choice(view).is_recent;
    if (view->selection.dropped && view->metric->total.on[AFTER] > 0 && !is_only_recent) {
        struct buffer *text = add_part(parts, 6, true);
        number_percent(text, view->totals->selected.on[AFTER] / view->metric->total.on[AFTER]);
        buffer_add_string(text, " shown");
    }
}

heading heading_new(const struct view *view)
{
    const struct profile *profile = view->profile;
    heading parts = {0};
    const struct profile *given = view->given;
    buffer_printf(add_part(&parts, 5, false), "%s%s%s", given->base, *given->base ? " -> " : "",
                  given->title);
    buffer_add_string(add_part(&parts, 3, false), profile->format);
    add_metric(add_part(&parts, 8, false), view);
    if (!view_time_choice(view).is_against_rest)
        add_run(&parts, view_time_choice(view).is_recent ? view_ungrouped(view)->profile : given);
    const double samples = view->metric->samples.on[AFTER];
    if (is_known(samples) && samples != view->metric->total.on[AFTER] && !profile_has(profile, HAS_TWO_SIDES))
        add_count(&parts, 2, samples, observation_word(view->metric));
    uint32_t listed = 0;
    for (uint32_t i = 0; i < profile->functions.count; i++)
        listed += view_lists(view, i);
    add_count(&parts, 1, listed, field_word(view->grouped_by));
    add_scaling(&parts, view);
    add_filters(&parts, view);
    return parts;
}

void heading_free(heading *parts)
{
    for (uint32_t i = 0; i < parts->count; i++)
        buffer_free(&parts->items[i].text);
    free(parts->items);
    *parts = (heading){0};
}

void heading_write(struct buffer *to, const struct view *view)
{
    heading parts = heading_new(view);
    for (uint32_t i = 0; i < parts.count; i++) {
        escape_text(to, buffer_text(&parts.items[i].text), false);
        buffer_add_string(to, i + 1 < parts.count ? ", " : "\n");
    }
    heading_free(&parts);
}
