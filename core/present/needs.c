#include "core/present/needs.h"

#include "core/base/heap.h"
#include "core/present/captions.h"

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
        heap_add(&lightest_first, (struct keyed){key_ascending(weight), i});
        if (lightest_first.count > HEAVIEST)
            heap_take(&lightest_first);
        totals = &view->totals->functions[lightest_first.items[0].id];
        least = cost_weight(by_self ? totals->self : totals->total);
    }
    for (uint32_t i = 0; i < lightest_first.count; i++)
        array_push(to, lightest_first.items[i].id);
    free(lightest_first.items);
}

/* Of the heaviest functions. */
struct sizes {
    size_t plain[2 * HEAVIEST], whole[2 * HEAVIEST], origin[2 * HEAVIEST], entry[2 * HEAVIEST];
};

static struct sizes measure(const struct view *view, const id_list *functions)
{
    struct sizes sizes = {{0}};
    captions_measure(sizes.plain, functions->items, functions->count, view);
    for (uint32_t i = 0; i < functions->count; i++) {
        const uint32_t id = functions->items[i];
        const char *name = profile_function(view->profile, id)->name;
        sizes.whole[i] = sizes.plain[i] + strlen(name) - MIN_OF(plain_name_columns(name), strlen(name));
        sizes.origin[i] = function_origin(view, id).length;
        sizes.entry[i] = (size_t)totals_arc_count(view->totals, id, CALLERS) + 1 +
                         totals_arc_count(view->totals, id, CALLEES);
    }
    return sizes;
}

/* Enough for that percentage of them. */
static size_t enough(const size_t *sizes, uint32_t count, uint32_t percent)
{
    struct keyed order[2 * HEAVIEST] = {{0}};
    for (uint32_t i = 0; i < count; i++)
        order[i] = (struct keyed){sizes[i], i};
    sort_keyed(order, count);
    return (size_t)order[count * percent / 100].key;
}

struct needs needs_of(const struct view *view)
{
    id_list heaviest = {0};
    add_heaviest(&heaviest, view, true);
    add_heaviest(&heaviest, view, false);
    const struct sizes sizes = measure(view, &heaviest);
    const size_t plain_name = enough(sizes.plain, heaviest.count, 85),
                 origin = enough(sizes.origin, heaviest.count, 90);
    struct needs needs = {
        .plain_name = MIN_OF(plain_name, LONGEST_PLAIN_NAME),
        .whole_name = enough(sizes.whole, heaviest.count, 90),
        .usual_entry = (uint32_t)enough(sizes.entry, heaviest.count, 60),
        .long_entry = (uint32_t)enough(sizes.entry, heaviest.count, 99),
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

struct needs needs_join(struct needs a, struct needs b)
{
    return (struct needs){
        .plain_name = MAX_OF(a.plain_name, b.plain_name),
        .whole_name = MAX_OF(a.whole_name, b.whole_name),
        .origin = MAX_OF(a.origin, b.origin),
        .functions = MAX_OF(a.functions, b.functions),
        .usual_entry = MAX_OF(a.usual_entry, b.usual_entry),
        .long_entry = MAX_OF(a.long_entry, b.long_entry),
        .has_both_kinds = a.has_both_kinds || b.has_both_kinds,
    };
}
