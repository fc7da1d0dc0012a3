/* What the summary says of time: a stretch that differs from the rest, and a run that was mostly idle. */
#include "core/present/page.h"

#include "core/model/measures.h"
#include "core/query/cores.h"
#include "core/query/ranges.h"
#include "core/query/stretch.h"
#include "core/runtimes/clues.h"
#include "core/text/number.h"

/* A run is mostly idle on fewer cores than this, and worth the remark if it took this many nanoseconds. */
static const double IDLE_CORES = 0.45, NOTICEABLE = 1e8;

/* Says what would show the waits, and returns the metric that does, or NO_ID. */
static uint32_t point_to_waits(struct buffer *to, const struct profile *profile)
{
    const uint32_t waits = profile_find_metric(profile, text_of(METRIC_NAME_OFF_CPU));
    if (waits != NO_ID)
        buffer_add_string(to, " The metric " METRIC_NAME_OFF_CPU " shows where it waited.");
    else if (*profile->waits_advice)
        buffer_printf(to, " %s", profile->waits_advice);
    return waits;
}

static void add_lead(struct page *page, struct shift shift, uint32_t function, const struct buffer *text)
{
    const uint32_t first = page->lines.count;
    page_lead(page, NO_ID, function, buffer_text(text));
    for (uint32_t i = first; i < page->lines.count; i++)
        if (page->lines.items[i].text.length)
            page->lines.items[i].shift = shift;
}

static void tell_of_stretch(struct page *page, struct stretch stretch)
{
    struct buffer text = {0};
    const struct profile *profile = page->view->profile;
    struct shift shift = {true, page->view->selection.metric, stretch.span};
    buffer_add_string(&text, "In ");
    range_describe(&text, stretch.span, profile->times.base);
    if (stretch.kind == STRETCH_QUIET) {
        buffer_add_string(&text, ", next to nothing ran.");
        shift.metric = point_to_waits(&text, profile);
        shift.is_wanted = shift.metric != NO_ID && profile_has_times(profile, shift.metric);
    } else {
        buffer_add_string(&text, ", ");
        phrase_function(&text, page, stretch.function);
        buffer_add_string(&text, page->view->metric->is_estimate ? " has ~" : " has ");
        number_percent(&text, stretch.inside);
        buffer_add_string(&text, " of ");
        phrase_whole(&text, page->view);
        buffer_add_string(&text, page->view->selection.dropped ? " that is shown, against " : ", against ");
        number_percent(&text, stretch.outside);
        buffer_add_string(&text, " in the rest of the run.");
    }
    add_lead(page, shift, stretch.function, &text);
    buffer_free(&text);
}

/* UNKNOWN unless the view is of the CPU time of a run that was mostly idle. */
static double idle_cores(const struct page *page)
{
    const struct view *view = page->view;
    const bool can_tell = view->profile == view->given && view->profile->duration >= NOTICEABLE &&
                          effective_kind(view->profile, view->selection.metric) == METRIC_CPU;
    return can_tell && cores_of(view->profile).count < IDLE_CORES ? cores_of(view->profile).count : UNKNOWN;
}

bool idleness_comes_first(const struct page *page)
{
    return idle_cores(page) < IDLE_CORES / 2;
}

void add_idleness(struct page *page)
{
    const struct profile *profile = page->view->profile;
    if (!is_known(idle_cores(page)))
        return;
    struct buffer text = {0};
    buffer_add_string(&text, "The run was mostly idle: it took ");
    number_in_unit(&text, profile->duration, UNIT_NANOSECONDS);
    buffer_add_string(&text, " and kept ");
    cores_describe(&text, cores_of(profile));
    buffer_add_string(&text, " busy. These figures are only of the time that it ran.");
    const uint32_t waits = point_to_waits(&text, profile);
    add_lead(page, (struct shift){waits != NO_ID, waits, ALL_TIME}, NO_ID, &text);
    buffer_free(&text);
}

void add_stretch(struct page *page)
{
    const struct view *view = page->view;
    if (view->profile != view->given || !view_has_times(view))
        return;
    const struct stretch stretch = stretch_find(view, view->selection.dropped, &page->task);
    /* Where samples are dropped, a pause may be only that. */
    if (stretch.kind == STRETCH_OF_FUNCTION || (stretch.kind == STRETCH_QUIET && !view->selection.dropped))
        tell_of_stretch(page, stretch);
}
