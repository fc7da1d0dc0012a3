/* The homes of a view's functions: which are the user's, and which cost most. */
#include "core/present/mine.h"

#include "core/base/id_map.h"
#include "core/base/sort.h"
#include "core/model/measures.h"
#include "core/present/page.h"
#include "core/query/estimates.h"
#include "core/text/escape.h"
#include "core/text/shorten.h"

enum { MOST_NAMED = 4, MOST_HEAVY = 6 };

static const double WORTH_A_LINE = 0.01;

struct home_totals {
    struct cost self;
    double heaviest; /* the largest total of those of its functions that are the user's */
    bool is_mine, is_estimate;
};

static struct home_totals *add_up_homes(const struct view *view)
{
    const struct profile *profile = view->profile;
    struct home_totals *homes = alloc_zeroed(profile->homes.count, sizeof *homes);
    for (uint32_t i = 0; i < profile->functions.count; i++) {
        const struct function_totals *totals = &view->totals->functions[i];
        struct home_totals *home = &homes[profile_function(profile, i)->home];
        if (!totals->listed)
            continue;
        for (int side = 0; side < SIDES; side++)
            home->self.on[side] += known_or(totals->self.on[side], 0);
        home->is_estimate |= function_estimates(view, i).self != 0;
        if (view_is_mine(view, i)) {
            home->is_mine = true;
            home->heaviest =
                fmax(home->heaviest, fmax(cost_weight(totals->total), cost_weight(totals->self)));
        }
    }
    return homes;
}

bool mine_describe(struct buffer *to, const struct view *view)
{
    view = view_ungrouped(view);
    struct home_totals *homes = add_up_homes(view);
    keyed_list mine = {0};
    /* A namespace is often named after its program. Equal names have equal pointers. */
    struct id_map seen = {0};
    for (uint32_t i = 0; i < view->profile->homes.count; i++) {
        const char *name = view->profile->homes.items[i].name;
        if (!homes[i].is_mine || id_map_get(&seen, (uintptr_t)name) != NO_ID)
            continue;
        id_map_set(&seen, (uintptr_t)name, i);
        array_push(&mine, (struct keyed){key_descending(*name ? homes[i].heaviest : UNKNOWN), i});
    }
    id_map_free(&seen);
    sort_keyed(mine.items, mine.count);
    const uint32_t named = mine.count <= MOST_NAMED + 1 ? mine.count : MOST_NAMED;
    if (mine.count && view->profile->mine_is_given)
        buffer_add_string(to, "what your patterns match, in ");
    for (uint32_t i = 0; i < named; i++) {
        if (i > 0)
            buffer_add_string(to, i + 1 == mine.count ? " and " : ", ");
        buffer_add_string(to, home_name(&view->profile->homes.items[mine.items[i].id]));
    }
    if (named < mine.count)
        buffer_printf(to, " and %u more", (unsigned)(mine.count - named));
    free(mine.items);
    free(homes);
    return named > 0;
}

static void add_home(struct page *page, const struct home *home, const struct home_totals *totals)
{
    struct buffer name = {0};
    escape_text(&name, text_of(home_name(home)), page->ascii);
    buffer_add_string(&name, totals->is_mine ? " (yours)" : "");
    struct buffer *line = page_share_line(page, (struct culprit){NO_ID, totals->self, totals->is_estimate});
    shorten_end(line, buffer_text(&name), page->columns - MIN_OF(line->length, page->columns), page->ascii);
    buffer_free(&name);
}

static void add_heaviest_homes(struct page *page)
{
    const struct view *view = page->view;
    struct home_totals *homes = add_up_homes(view);
    const double least = WORTH_A_LINE * cost_weight(view_scaled(view, view->totals->selected)) /
                         profile_side_count(view->profile);
    /* A culprit's function stands for a home here. */
    struct culprit best[MOST_HEAVY];
    culprits_clear(best, MOST_HEAVY);
    for (uint32_t i = 0; i < view->profile->homes.count; i++)
        if (view_rank(view, homes[i].self) >= least)
            culprits_consider(best, MOST_HEAVY, (struct culprit){i, homes[i].self}, view);
    if (best[0].function != NO_ID && view->profile->homes.count > 1) {
        buffer_printf(page_heading(page, NO_ID, NO_ID), "The heaviest %ss, by self",
                      field_word(view->ungrouped ? view->grouped_by : FIELD_PACKAGE));
        for (int i = 0; i < MOST_HEAVY && best[i].function != NO_ID; i++)
            add_home(page, &view->profile->homes.items[best[i].function], &homes[best[i].function]);
    }
    free(homes);
}

void add_homes(struct page *page)
{
    if (!measure_is_census(page->view->metric) && page->view->metric->kind != METRIC_DELAY)
        add_heaviest_homes(page);
    struct buffer mine = {0};
    const bool has_any = mine_describe(&mine, page->view);
    buffer_add_string(page_heading(page, NO_ID, NO_ID), "Your code");
    if (!has_any)
        page_paragraph(page, "Nothing here was taken to be yours. --mine=PATTERN says what is.");
    else if (view_ungrouped(page->view)->profile->mine_is_given)
        page_paragraph(page, "It is %s.", buffer_string(&mine));
    else
        page_paragraph(page, "It was taken to be %s. --mine=PATTERN overrules that.", buffer_string(&mine));
    buffer_free(&mine);
}
