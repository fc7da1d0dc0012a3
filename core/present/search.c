#include "core/present/search.h"

#include <wctype.h>

#include "core/present/cells.h"
#include "core/query/samples.h"
#include "core/text/number.h"
#include "core/text/utf8.h"

enum { STEPS_PER_NAME = 8, BYTES_PER_STEP = 16 };

static inline uint32_t lower(uint32_t character)
{
    if (character < 0x80)
        return character >= 'A' && character <= 'Z' ? character + ('a' - 'A') : character;
    return (uint32_t)towlower((wint_t)character);
}

static bool starts_with(const struct search *search, struct text text)
{
    for (struct text wanted = buffer_text(&search->text); wanted.length;) {
        if (text.length == 0)
            return false;
        const uint32_t character = scan_character(&text);
        if ((search->ignores_case ? lower(character) : character) != scan_character(&wanted))
            return false;
    }
    return true;
}

size_t search_in(const struct search *search, struct text text)
{
    if (search->text.length == 0 || text.length < search->text.length)
        return TEXT_NOT_FOUND;
    /* The first and last bytes rule out nearly every place. Setting bit 5 folds ASCII's case. */
    const size_t last = search->text.length - 1;
    const char first_byte = search->text.bytes[0], last_byte = search->text.bytes[last];
    for (size_t at = 0; at + last < text.length; at++)
        if ((((text.start[at] ^ first_byte) & ~0x20) == 0 || first_byte & 0x80) &&
            (((text.start[at + last] ^ last_byte) & ~0x20) == 0 || last_byte & 0x80) &&
            starts_with(search, text_from(text, at)))
            return at;
    return TEXT_NOT_FOUND;
}

struct matcher {
    struct search *search;
    const struct view *view;
    bool may_reach_index;
};

static void match_functions(void *context, unsigned part, struct range functions, struct task *task)
{
    (void)part;
    const struct matcher *matcher = context;
    struct buffer label = {0};
    for (uint32_t i = functions.begin; i < functions.end; i++) {
        const struct function *function = profile_function(matcher->view->profile, i);
        if (!view_lists(matcher->view, i))
            continue;
        struct text text = text_of(function->name);
        if (!task_goes_on(task, STEPS_PER_NAME + text.length / BYTES_PER_STEP))
            break;
        if (matcher->may_reach_index) {
            buffer_set(&label, text);
            add_index(&label, function);
            text = buffer_text(&label);
        }
        matcher->search->functions[i] = search_in(matcher->search, text) != TEXT_NOT_FOUND;
    }
    buffer_free(&label);
}

static void match_names(struct search *search, const struct view *view, struct task *task)
{
    const uint32_t count = view->profile->functions.count;
    struct matcher matcher = {search, view,
                              strchr(" []0123456789", search->text.bytes[search->text.length - 1]) != NULL};
    search->functions = alloc_zeroed(count, sizeof *search->functions);
    const unsigned parts = parallel_parts(task, (uint64_t)count * STEPS_PER_NAME, 0);
    parallel_run((struct parallel_loop){{0, count}, parts, match_functions, &matcher}, task);
}

static bool value_holds(const void *search, enum field field, struct text value)
{
    const struct search *part = search;
    const struct text searched = value.length ? value : field_group_name(field, value);
    return part->text.length == 0 || search_in(part, searched) != TEXT_NOT_FOUND;
}

/* Whether each function has the text in that field, or has just that if `is_whole`. */
static bool *match_field(const struct search *search, const struct view *view, enum field field,
                         struct text wanted, bool is_whole, struct task *task)
{
    struct search part = {.ignores_case = search->ignores_case};
    buffer_add(&part.text, wanted);
    bool *matches;
    if (view->ungrouped) {
        matches = alloc_zeroed(view->profile->functions.count, sizeof *matches);
        for (uint32_t i = 0; i < view->profile->functions.count && field == view->grouped_by; i++) {
            const struct text name = text_of(profile_function(view->profile, i)->name);
            matches[i] = is_whole ? text_same(name, wanted) : value_holds(&part, field, name);
        }
    } else if (is_whole) {
        matches = field_choose_group(view->profile, field, wanted, task);
    } else {
        matches = field_choose(view->profile, field, value_holds, &part, task);
    }
    buffer_free(&part.text);
    return matches;
}

static void find_matches(struct search *search, const struct view *view, struct task *task)
{
    struct text wanted = buffer_text(&search->text);
    const enum field part = scan_field(&wanted, ':');
    const enum field field = part != FIELD_NAME ? part : scan_field(&wanted, '=');
    search->is_by_field = field != FIELD_NAME;
    if (field == FIELD_NAME)
        match_names(search, view, task);
    else
        search->functions = match_field(search, view, field, wanted, part == FIELD_NAME, task);
    for (uint32_t i = 0; i < view->profile->functions.count; i++) {
        search->functions[i] &= view_lists(view, i);
        search->count += search->functions[i];
    }
}

bool search_set(struct search *search, const struct view *view, struct text text)
{
    struct search fresh = {.ignores_case = true};
    buffer_add(&fresh.text, text);
    while (text.length) {
        const uint32_t character = scan_character(&text);
        fresh.ignores_case &= lower(character) == character;
    }
    struct task task = view_task(view, "searching");
    if (fresh.text.length)
        find_matches(&fresh, view, &task);
    if (task.is_cancelled) {
        search_free(&fresh);
        return false;
    }
    search_free(search);
    *search = fresh;
    return true;
}

void search_free(struct search *search)
{
    buffer_free(&search->text);
    free(search->functions);
    *search = (struct search){0};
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
    struct union_sum sum = {view, marks_by_frame(view->profile, search->functions)};
    scan_samples(view->profile, add_marked_samples, &sum, task);
    free(sum.marks);
    struct cost total = {0};
    for (unsigned part = 0; part < MOST_PARTS; part++)
        total = cost_sum(total, sum.totals[part]);
    return total;
}

bool search_describe(const struct search *search, const struct view *view, struct buffer *to)
{
    if (search->count == 0) {
        buffer_printf(to, "no %s matches", field_word(view->grouped_by));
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
        for (int side = 0; side < SIDES; side++)
            if (is_known(view->totals->functions[i].self.on[side]))
                add_figure(&self.on[side], view->totals->functions[i].self.on[side]);
    }
    if (search->count > 1)
        total = combined_total(search, view, &task);
    if (task.is_cancelled)
        return false;
    number_count(to, search->count);
    buffer_printf(to, " %s%s, self ", field_word(view->grouped_by), search->count == 1 ? "" : "s");
    add_share(to, view, self, estimated.self);
    if (cost_is_known(total)) {
        buffer_add_string(to, ", total ");
        add_share(to, view, total, estimated.total);
    }
    return true;
}
