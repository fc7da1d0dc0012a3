#include "core/present/search.h"

#include "core/present/cells.h"
#include "core/query/samples.h"
#include "core/text/name_parts.h"
#include "core/text/name_syntax.h"
#include "core/text/number.h"

enum { STEPS_PER_NAME = 8, BYTES_PER_STEP = 16, STEPS_PER_PATTERN = 64 };

/* `found` lies in a string. */
static bool stands_alone(struct text name, struct text found)
{
    return !is_in_name_word(*text_end(found)) &&
           (found.start == name.start || !is_in_name_word(found.start[-1]));
}

static enum match_grade grade_place(const struct name_parts *parts, struct text found)
{
    if (text_end(found) != text_end(parts->own))
        return MATCH_PART;
    if (found.start == parts->package.start)
        return MATCH_WHOLE_NAME;
    return found.start == parts->class_name.start || found.start == parts->own.start ? MATCH_OWN_NAME
                                                                                     : MATCH_PART;
}

/* `found` is the first match. The name is parsed only if some match is a word by itself, which few are. */
static enum match_grade grade_name(const struct finder *finder, struct text name, struct text found)
{
    if (found.length == name.length)
        return MATCH_WHOLE_NAME;
    struct name_parts parts = {0};
    enum match_grade grade = MATCH_PART;
    do {
        if (!stands_alone(name, found))
            continue;
        parts = parts.own.start ? parts : name_parse(name);
        grade = grade_place(&parts, found);
    } while (grade == MATCH_PART &&
             finder_find(finder, text_from(name, (size_t)(found.start - name.start) + 1), &found));
    return grade;
}

struct matcher {
    struct search *search;
    const struct view *view;
    bool may_reach_index;
};

static void match_function(const struct matcher *matcher, uint32_t id, struct text name, struct buffer *label)
{
    struct search *search = matcher->search;
    struct text found;
    search->grades[id] = MATCH_PART;
    if (search->finder.pattern) {
        search->functions[id] =
            finder_find(&search->finder, name, NULL) ||
            (text_holds(name, " ") && finder_find(&search->finder, name_without_return_type(name), NULL));
    } else if (finder_find(&search->finder, name, &found)) {
        search->functions[id] = true;
        search->grades[id] = (uint8_t)grade_name(&search->finder, name, found);
    } else if (matcher->may_reach_index) {
        buffer_set(label, name);
        add_index(label, profile_function(matcher->view->profile, id));
        search->functions[id] = finder_find(&search->finder, buffer_text(label), NULL);
    }
}

static void match_functions(void *context, unsigned part, struct range functions, struct task *task)
{
    (void)part;
    const struct matcher *matcher = context;
    const uint64_t steps = matcher->search->finder.pattern ? STEPS_PER_PATTERN : STEPS_PER_NAME;
    struct buffer label = {0};
    for (uint32_t i = functions.begin; i < functions.end; i++) {
        if (!view_lists(matcher->view, i))
            continue;
        const struct text name = text_of(profile_function(matcher->view->profile, i)->name);
        if (!task_goes_on(task, steps * (1 + name.length / BYTES_PER_STEP / STEPS_PER_NAME)))
            break;
        match_function(matcher, i, name, &label);
    }
    buffer_free(&label);
}

static void match_names(struct search *search, const struct view *view, struct task *task)
{
    const uint32_t count = view->profile->functions.count;
    struct matcher matcher = {search, view,
                              strchr(" []0123456789", search->text.bytes[search->text.length - 1]) != NULL};
    search->functions = alloc_zeroed(count, sizeof *search->functions);
    search->grades = alloc(count, sizeof *search->grades);
    /* The C library lets one thread at a time use a pattern. */
    const unsigned parts =
        search->finder.pattern ? 1 : parallel_parts(task, (uint64_t)count * STEPS_PER_NAME, 0);
    parallel_run((struct parallel_loop){{0, count}, parts, match_functions, &matcher}, task);
}

static bool value_holds(const void *finder, enum field field, struct text value)
{
    return finder_find(finder, value.length ? value : field_group_name(field, value), NULL);
}

static bool is_any_value(const void *context, enum field field, struct text value)
{
    (void)context;
    (void)field;
    (void)value;
    return true;
}

/* What the text asks for. */
struct quest {
    enum field field;
    struct text wanted;
    bool is_whole; /* the name of a group */
};

static bool *match_field(const struct finder *finder, const struct view *view, struct quest quest,
                         struct task *task)
{
    value_test *const test = quest.wanted.length ? value_holds : is_any_value;
    if (!view->ungrouped)
        return quest.is_whole ? field_choose_group(view->profile, quest.field, quest.wanted, task)
                              : field_choose(view->profile, quest.field, test, finder, task);
    bool *matches = alloc_zeroed(view->profile->functions.count, sizeof *matches);
    for (uint32_t i = 0; i < view->profile->functions.count && quest.field == view->grouped_by; i++) {
        const struct text name = text_of(profile_function(view->profile, i)->name);
        matches[i] = quest.is_whole ? text_same(name, quest.wanted) : test(finder, quest.field, name);
    }
    return matches;
}

static void forget_matches(struct search *search)
{
    finder_free(&search->finder);
    free(search->functions);
    free(search->grades);
    search->grades = NULL;
}

static void match_with(struct search *search, struct finder finder, const struct view *view,
                       struct quest quest, struct task *task)
{
    forget_matches(search);
    search->finder = finder;
    if (search->is_by_field)
        search->functions = match_field(&search->finder, view, quest, task);
    else
        match_names(search, view, task);
    search->best = MATCH_PART;
    for (uint32_t i = 0; i < view->profile->functions.count; i++) {
        if (!search->functions[i])
            continue;
        search->functions[i] = view_lists(view, i);
        search->count += search->functions[i];
        if (search->grades && search->grades[i] > search->best)
            search->best = search->grades[i];
    }
}

static void find_matches(struct search *search, const struct view *view, struct task *task)
{
    struct quest quest = {.wanted = buffer_text(&search->text)};
    quest.field = scan_field(&quest.wanted, ':');
    if (quest.field == FIELD_NAME) {
        quest.field = scan_field(&quest.wanted, '=');
        quest.is_whole = quest.field != FIELD_NAME;
    }
    search->is_by_field = quest.field != FIELD_NAME;
    const enum search_mode mode = quest.is_whole ? SEARCH_LITERAL : search->mode;
    if (mode != SEARCH_PATTERN)
        match_with(search, finder_of_literal(quest.wanted), view, quest, task);
    if (mode == SEARCH_LITERAL ||
        (mode == SEARCH_EITHER && (search->count || !could_be_pattern(quest.wanted))))
        return;
    struct finder finder = finder_of_pattern(quest.wanted);
    if (finder.pattern || mode == SEARCH_PATTERN)
        match_with(search, finder, view, quest, task);
}

bool search_set(struct search *search, const struct view *view, struct text text, enum search_mode mode)
{
    struct search fresh = {.mode = mode};
    buffer_add(&fresh.text, text);
    struct task task = view_task(view, "searching");
    if (text.length)
        find_matches(&fresh, view, &task);
    search_free(task.is_cancelled ? &fresh : search);
    if (!task.is_cancelled)
        *search = fresh;
    return !task.is_cancelled;
}

void search_free(struct search *search)
{
    buffer_free(&search->text);
    forget_matches(search);
    *search = (struct search){0};
}

/* Where the list that opens there ends, or else the name does. */
static const char *past_list(const char *at)
{
    for (unsigned depth = 0; *at; at += strcspn(at, "<([>)]")) {
        depth = *at == '<' || *at == '(' || *at == '[' ? depth + 1 : depth - 1;
        at++;
        if (depth == 0)
            break;
    }
    return at;
}

/* Whether the only matches lie in lists of arguments and parameters. */
static bool matches_only_in_lists(const struct finder *finder, struct text name)
{
    struct text found;
    for (const char *at = name.start;
         finder_find(finder, text_from(name, (size_t)(at - name.start)), &found);) {
        while (at <= found.start) {
            const char *bracket = at + strcspn(at, "<([");
            if (bracket >= found.start)
                return false;
            const bool opens_list =
                bracket > name.start && (is_in_name_word(bracket[-1]) || bracket[-1] == '>');
            at = opens_list ? past_list(bracket) : bracket + 1;
        }
    }
    /* If there is none at all, it was the index that matched. */
    return finder_find(finder, name, NULL);
}

enum match_grade search_grade(const struct search *search, const struct view *view, uint32_t function)
{
    if (!search->grades || search->finder.pattern)
        return MATCH_PART;
    if (search->grades[function] != MATCH_PART)
        return search->grades[function];
    const struct text name = text_of(profile_function(view->profile, function)->name);
    return matches_only_in_lists(&search->finder, name) ? MATCH_HIDDEN : MATCH_PART;
}

bool *search_best(const struct search *search, const struct view *view)
{
    const uint32_t count = view->profile->functions.count;
    bool *best = alloc_zeroed(count, sizeof *best), has_any = false;
    struct task task = view_task(view, "searching");
    for (uint32_t i = 0;
         i < count && search->count && task_goes_on(&task, search->functions[i] ? STEPS_PER_NAME : 1); i++) {
        best[i] = search->functions[i] && search_grade(search, view, i) >= search->best;
        has_any |= best[i];
    }
    if (!has_any && search->count)
        memcpy(best, search->functions, count * sizeof *best);
    return best;
}

struct union_sum {
    const struct view *view;
    uint8_t *marks;
    struct cost totals[MOST_PARTS];
};

static void add_marked_samples(void *context, unsigned part, struct range samples, struct task *task)
{
    struct union_sum *sum = context;
    struct cost total = {0};
    for (uint32_t i = samples.begin; i < samples.end; i++) {
        const struct stack stack = profile_stack(sum->view->profile, i);
        if (!task_goes_on(task, stack_steps(stack)))
            break;
        if (view_keeps(sum->view, i) && stack_find_marked(stack, sum->marks, 0) < stack.depth)
            view_add_sample(sum->view, i, &total);
    }
    sum->totals[part] = cost_sum(sum->totals[part], total);
}

/* The functions may call one another, so their totals cannot simply be added. */
static struct cost combined_total(const struct search *search, const struct view *view, struct task *task)
{
    if (!profile_has(view->profile, HAS_STACKS))
        return COST_UNKNOWN;
    struct union_sum sum = {view, view_mark_frames(view, search->functions)};
    scan_samples(view->profile, add_marked_samples, &sum, task);
    free(sum.marks);
    struct cost total = {0};
    for (unsigned part = 0; part < MOST_PARTS; part++)
        total = cost_sum(total, sum.totals[part]);
    return total;
}

bool search_describe(const struct search *search, const struct view *view, struct buffer *to)
{
    if (search->count == 0 && search->mode == SEARCH_PATTERN && !search->finder.pattern) {
        buffer_add_string(to, "not yet a whole pattern");
        return true;
    }
    if (search->count == 0) {
        buffer_printf(to, "no %s matches%s", field_word(view->grouped_by),
                      search->finder.pattern && search->mode == SEARCH_EITHER ? ", even as a pattern" : "");
        return true;
    }
    struct task task = view_task(view, "searching");
    struct cost self = COST_UNKNOWN, total = COST_UNKNOWN;
    struct estimates estimated = {0};
    for (uint32_t i = 0; i < view->profile->functions.count && task_goes_on(&task, 1); i++) {
        if (!search->functions[i])
            continue;
        total = view->totals->functions[i].total;
        estimated.self |= function_estimates(view, i).self;
        estimated.total |= function_estimates(view, i).total;
        cost_add_known(&self, view->totals->functions[i].self);
    }
    if (search->count > 1)
        total = combined_total(search, view, &task);
    if (task.is_cancelled)
        return false;
    buffer_add_string(to, search->finder.pattern ? "as a pattern: " : "");
    number_count(to, search->count);
    buffer_printf(to, " %s%s, self ", field_word(view->grouped_by), search->count == 1 ? "" : "s");
    add_share(to, view, self, estimated.self);
    if (cost_is_known(total)) {
        buffer_add_string(to, ", total ");
        add_share(to, view, total, estimated.total);
    }
    return true;
}
