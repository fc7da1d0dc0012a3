/* The summary's first sentences: the largest share, the user's function behind it, and the path that leads
 * there. */
#include "core/present/page.h"

#include "core/model/measures.h"
#include "core/model/threads.h"
#include "core/present/cells.h"
#include "core/runtimes/clues.h"

enum { MOST_OWN_FUNCTIONS = 5 };

/* Each is a share of what is shown. */
static const double WORTH_A_SECOND_SENTENCE = 0.1, WORTH_A_LINE = 0.005;

/* An owner with less than this part of a category is not the one behind it. */
static const double BEHIND_A_CATEGORY = 0.25;

struct finding {
    enum category category; /* or CATEGORY_COUNT, for all that a function owns */
    struct culprit owner;
    double interest; /* 0 if nothing was found */
};

static double share_of_shown(const struct page *page, struct cost cost)
{
    return known_or(cost_weight(cost) / cost_weight(page->view->totals->selected), 0);
}

static void find_own_functions(const struct page *page, struct culprit *best, int count)
{
    const struct owners *owners = page->owners;
    const struct culprit *least = &best[count - 1];
    culprits_clear(best, count);
    for (uint32_t i = 0; i < page->view->profile->functions.count; i++)
        if (owners->may_own[i] && cost_weight(owners->costs[i]) > cost_weight(least->cost))
            culprits_consider(best, count,
                              (struct culprit){i, owners->costs[i], owners->guessed && owners->guessed[i]},
                              page->view);
}

static struct finding find_function(const struct page *page)
{
    struct finding finding = {CATEGORY_COUNT};
    find_own_functions(page, &finding.owner, 1);
    const struct culprit library = page->blame.categories[CATEGORY_PROGRAM].owners[0];
    /* The user can do more about a function of their own. */
    if (cost_weight(library.cost) > 2 * cost_weight(finding.owner.cost))
        finding.owner = library;
    finding.interest = share_of_shown(page, finding.owner.cost);
    return finding;
}

static struct finding find_category(const struct page *page)
{
    struct finding best = {CATEGORY_PROGRAM, {NO_ID}};
    for (int i = 0; i < page->verdict.large; i++) {
        const enum category category = page->verdict.categories[i];
        struct finding finding = {category, page->blame.categories[category].owners[0],
                                  share_of_shown(page, view_category(page->view, category))};
        /* A thread that waits with nothing of the user's on its stack is most likely idle, and one with
         * something may be. One at a lock never is. */
        if (category == CATEGORY_WAITING && page->view->metric->kind != METRIC_DELAY)
            finding.interest = fmax(share_of_shown(page, finding.owner.cost) / 2, finding.interest / 10);
        if (category != CATEGORY_PROGRAM && finding.interest > best.interest)
            best = finding;
    }
    return best;
}

/* "12.0% of the CPU time goes to ", or "12.0% of the threads are ". */
static void add_subject(struct buffer *to, const struct page *page, struct cost cost, bool is_estimate)
{
    add_share(to, page->view, cost, is_estimate);
    buffer_add_string(to, " of ");
    const bool is_plural = phrase_whole(to, page->view);
    if (measure_is_census(page->view->metric))
        buffer_add_string(to, " are ");
    else
        buffer_add_string(to, is_plural ? " go to " : " goes to ");
}

static const char *category_phrase(enum category category, bool is_census)
{
    static const char *const phrases[CATEGORY_COUNT][2] = {
        [CATEGORY_PROFILER] = {"the profiler itself", "the profiler's own"},
        [CATEGORY_COLLECTOR] = {"the garbage collector", "in the garbage collector"},
        [CATEGORY_SCHEDULER] = {"the scheduler", "in the scheduler"},
        [CATEGORY_COMPILER] = {"the runtime's compiler", "in the runtime's compiler"},
        [CATEGORY_ALLOCATOR] = {"allocating and freeing", "in the allocator"},
        [CATEGORY_LOCKS] = {"locks", "held up at locks"},
        [CATEGORY_WAITING] = {"waiting", "waiting"},
        [CATEGORY_KERNEL] = {"the kernel", "in the kernel"},
    };
    return phrases[category][is_census];
}

/* Once for each function. */
static void add_route(struct buffer *to, struct page *page, const struct route *route)
{
    const uint32_t function = route->stops[route->count - 1].function;
    if (function != page->routed)
        phrase_route(to, page, route);
    page->routed = function;
}

/* ", in a channel send" or ", in malloc". */
static void add_entrance(struct buffer *to, const struct page *page, uint32_t function)
{
    const struct role *role = function_role(profile_function(page->view->profile, function));
    buffer_add_string(to, ", in ");
    if (role->traits & TRAIT_OPERATION)
        buffer_add_string(to, role->meaning);
    else
        phrase_function(to, page, function);
}

static void add_label(struct buffer *to, const struct page *page, uint32_t sample, const char *key,
                      const char *before)
{
    const char *value = profile_find_label(page->view->profile, sample, key).value;
    if (*value)
        buffer_printf(to, "%s%s", before, value);
}

static bool has_one_behind(const struct page *page, struct finding finding)
{
    return finding.owner.function != NO_ID &&
           cost_weight(finding.owner.cost) >=
               BEHIND_A_CATEGORY * cost_weight(view_category(page->view, finding.category));
}

static void tell_of_owner(struct buffer *to, struct page *page, struct finding finding)
{
    const struct route route =
        route_find(page->view, page->owners, finding.owner.function, finding.category, &page->task);
    const bool is_all =
        cost_weight(finding.owner.cost) >= cost_weight(view_category(page->view, finding.category));
    buffer_add_string(to, is_all && !finding.owner.is_estimate ? ", all" : ": ");
    if (!is_all || finding.owner.is_estimate)
        add_share(to, page->view, finding.owner.cost, finding.owner.is_estimate);
    buffer_add_string(to, " under ");
    phrase_function(to, page, finding.owner.function);
    if (route.entrance != NO_ID && route.entrance != finding.owner.function)
        add_entrance(to, page, route.entrance);
    else if (route.sample != NO_ID && measure_is_census(page->view->metric))
        add_label(to, page, route.sample, LABEL_STATE, ", in the state ");
    if (route.sample != NO_ID)
        add_label(to, page, route.sample, LABEL_CREATOR, ", started by ");
    buffer_add_string(to, ".");
    add_route(to, page, &route);
}

/* A collector mostly runs on threads of its own, and is given work by whoever allocates. */
static uint32_t tell_of_allocator(struct buffer *to, struct page *page)
{
    const struct culprit owner = page->blame.categories[CATEGORY_ALLOCATOR].owners[0];
    if (owner.function == NO_ID || share_of_shown(page, owner.cost) < WORTH_A_LINE)
        return NO_ID;
    const struct route route =
        route_find(page->view, page->owners, owner.function, CATEGORY_ALLOCATOR, &page->task);
    buffer_add_string(to, " Of your code, ");
    phrase_function(to, page, owner.function);
    buffer_add_string(to, " spends most on allocating.");
    add_route(to, page, &route);
    return owner.function;
}

/* Each tell_ function for a finding returns the function that it names, or NO_ID. */
static uint32_t tell_of_category(struct buffer *to, struct page *page, struct finding finding)
{
    add_subject(to, page, view_category(page->view, finding.category), false);
    buffer_add_string(to, category_phrase(finding.category, measure_is_census(page->view->metric)));
    if (has_one_behind(page, finding)) {
        tell_of_owner(to, page, finding);
        return finding.owner.function;
    }
    buffer_add_string(to, ".");
    return finding.category == CATEGORY_COLLECTOR ? tell_of_allocator(to, page) : NO_ID;
}

static uint32_t tell_of_function(struct buffer *to, struct page *page, struct finding finding)
{
    const struct view *view = page->view;
    const uint32_t function = finding.owner.function;
    const struct route route = route_find(view, page->owners, function, CATEGORY_COUNT, &page->task);
    const double own = cost_weight(finding.owner.cost);
    add_subject(to, page, finding.owner.cost, finding.owner.is_estimate);
    buffer_add_string(to, measure_is_census(view->metric) ? "in " : "");
    phrase_function(to, page, function);
    if (route.callee != NO_ID && cost_weight(route.callee_cost) >= own / 2) {
        buffer_add_string(to, ", mostly in its calls to ");
        phrase_function(to, page, route.callee);
    } else if (cost_weight(view->totals->functions[function].self) < own * 0.9) {
        buffer_add_string(to, " and the library code that it calls");
    }
    buffer_add_string(to, ".");
    add_route(to, page, &route);
    const bool is_dependency =
        view->profile->homes.items[profile_function(view->profile, function)->home].is_package;
    if (page->owners->any_may_own && !page->owners->may_own[function] && is_dependency &&
        profile_has(view->profile, HAS_STACKS))
        buffer_add_string(to,
                          " None of your code is on those stacks. If some should be, they were cut short.");
    return function;
}

static uint32_t add_finding(struct page *page, struct finding finding)
{
    const bool is_function = finding.category == CATEGORY_COUNT;
    struct buffer text = {0};
    const uint32_t named =
        is_function ? tell_of_function(&text, page, finding) : tell_of_category(&text, page, finding);
    const uint32_t evidence =
        named != NO_ID ? named : page->blame.categories[finding.category].entries[0].function;
    page_lead(page, is_function ? NO_ID : finding.category, evidence, buffer_text(&text));
    buffer_free(&text);
    return named;
}

/* Whether the function's cost is nearly all in the category, so that one sentence says both. */
static bool are_one(struct finding function, struct finding category)
{
    return function.owner.function == category.owner.function &&
           cost_weight(category.owner.cost) >= 0.75 * cost_weight(function.owner.cost);
}

/* What is known of a function's waiting is no more of a problem than the waiting is. */
static double without_waiting(const struct page *page, struct finding function)
{
    const struct culprit *waiters = page->blame.categories[CATEGORY_WAITING].owners;
    for (int i = 0; i < MOST_BLAMED && page->view->metric->kind != METRIC_DELAY; i++)
        if (waiters[i].function == function.owner.function)
            return function.interest - share_of_shown(page, waiters[i].cost) / 2;
    return function.interest;
}

void add_answer(struct page *page)
{
    struct finding first = find_function(page), second = find_category(page);
    page->routed = NO_ID;
    first.interest = first.interest > 0 ? without_waiting(page, first) : 0;
    const bool is_one = second.interest > 0 && are_one(first, second);
    if (is_one || second.interest > first.interest) {
        const struct finding function = first;
        first = second;
        second = function;
    }
    if (first.interest == 0)
        return;
    /* Something of the user's is worth naming, even if it is small. */
    const bool names_none = add_finding(page, first) == NO_ID;
    const bool is_first_of_mine =
        names_none && second.interest >= WORTH_A_LINE && page->owners->may_own[second.owner.function];
    if (!is_one && (is_first_of_mine || second.interest >= WORTH_A_SECOND_SENTENCE))
        add_finding(page, second);
}

void add_own_functions(struct page *page)
{
    struct culprit best[MOST_OWN_FUNCTIONS];
    find_own_functions(page, best, MOST_OWN_FUNCTIONS);
    const double least = WORTH_A_LINE * view_rank(page->view, page->view->totals->selected);
    if (best[0].function == NO_ID || view_rank(page->view, best[0].cost) < least)
        return;
    buffer_printf(page_heading(page, NO_ID, best[0].function), "Your %ss%s",
                  field_word(page->view->grouped_by),
                  page->owners->libraries_cost ? ", with the libraries that they call" : "");
    page_culprits(page, NULL, best, MOST_OWN_FUNCTIONS, least);
}
