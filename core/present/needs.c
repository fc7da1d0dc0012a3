#include "core/present/needs.h"

#include "core/base/heap.h"
#include "core/present/captions.h"
#include "core/text/escape.h"

/* So many by self, and as many by total. */
enum { HEAVIEST = 30 };

/* No column gives way to more than this. */
enum { LONGEST_PLAIN_NAME = 64, LONGEST_ORIGIN = 28 };

static void add_heaviest(id_list *to, const struct view *view, bool by_self)
{
    heap lightest_first = {0};
    double least = 0;
    for (uint32_t i = 0; i < view->profile->functions.count; i++) {
        const struct function_totals *totals = &view->totals->functions[i];
        const double weight = cost_weight(by_self ? totals->self : totals->total);
        if (!totals->listed || (lightest_first.count == HEAVIEST && weight <= least))
            continue;
        heap_add(&lightest_first, (struct keyed){key_descending(-weight), i});
        if (lightest_first.count > HEAVIEST)
            heap_take(&lightest_first);
        totals = &view->totals->functions[lightest_first.items[0].id];
        least = cost_weight(by_self ? totals->self : totals->total);
    }
    for (uint32_t i = 0; i < lightest_first.count; i++)
        array_push(to, lightest_first.items[i].id);
    free(lightest_first.items);
}

typedef size_t measure(const struct view *view, uint32_t function);

static size_t marks_columns(const struct view *view, uint32_t function)
{
    struct buffer marks = {0};
    add_function_marks(&marks, view->profile, profile_function(view->profile, function), SIZE_MAX);
    const size_t columns = marks.length;
    buffer_free(&marks);
    return columns;
}

static size_t plain_columns(const struct view *view, uint32_t function)
{
    return plain_name_columns(profile_function(view->profile, function)->name) +
           marks_columns(view, function);
}

static size_t whole_columns(const struct view *view, uint32_t function)
{
    return strlen(profile_function(view->profile, function)->name) + marks_columns(view, function);
}

static size_t origin_columns(const struct view *view, uint32_t function)
{
    return function_origin(view, function).length;
}

static size_t entry_rows(const struct view *view, uint32_t function)
{
    return (size_t)totals_arc_count(view->totals, function, CALLERS) + 1 +
           totals_arc_count(view->totals, function, CALLEES);
}

/* Enough for that percentage of the functions. */
static size_t enough(const struct view *view, const id_list *functions, measure *size_of, uint32_t percent)
{
    struct keyed sizes[2 * HEAVIEST] = {{0}};
    for (uint32_t i = 0; i < functions->count; i++)
        sizes[i] = (struct keyed){size_of(view, functions->items[i]), i};
    sort_keyed(sizes, functions->count);
    return (size_t)sizes[functions->count * percent / 100].key;
}

struct needs needs_of(const struct view *view)
{
    id_list heaviest = {0};
    add_heaviest(&heaviest, view, true);
    add_heaviest(&heaviest, view, false);
    const size_t plain_name = enough(view, &heaviest, plain_columns, 85),
                 origin = enough(view, &heaviest, origin_columns, 90);
    struct needs needs = {
        .plain_name = MIN_OF(plain_name, LONGEST_PLAIN_NAME),
        .whole_name = enough(view, &heaviest, whole_columns, 90),
        .usual_entry = (uint32_t)enough(view, &heaviest, entry_rows, 60),
        .long_entry = (uint32_t)enough(view, &heaviest, entry_rows, 99),
    };
    for (uint32_t i = 1; i < heaviest.count; i++) {
        const uint32_t function = heaviest.items[i], first = heaviest.items[0];
        needs.has_both_kinds |= view_is_mine(view, function) != view_is_mine(view, first);
        if (!text_same(function_origin(view, function), function_origin(view, first)))
            needs.origin = MIN_OF(origin, LONGEST_ORIGIN);
    }
    for (uint32_t i = 0; i < view->profile->functions.count; i++)
        needs.functions += view_lists(view, i);
    free(heaviest.items);
    return needs;
}
