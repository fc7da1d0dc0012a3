/* For goroutines and thread dumps: where they are stuck, and who started them. */
#include "core/present/page.h"

#include <assert.h>

#include "core/base/scan.h"
#include "core/base/sort.h"
#include "core/model/threads.h"
#include "core/present/cells.h"
#include "core/query/entrances.h"
#include "core/query/samples.h"
#include "core/text/shorten.h"

enum { MOST_CROWDS = 8, ORIGIN_COLUMNS = 48, STEPS_PER_SAMPLE = 16 };

/* Threads that are in one place for one reason, and are of one origin. */
struct crowd {
    uint32_t function; /* their owner */
    struct cost cost;
};

typedef ARRAY(struct crowd) crowd_list;

static void add_reason(struct buffer *to, const struct entrances *entrances, uint32_t sample)
{
    const struct profile *profile = entrances->profile;
    const struct entrance entrance = entrance_of(entrances, sample);
    const char *state = profile_find_label(profile, sample, LABEL_STATE).value;
    const char *meaning = entrance.function != NO_ID
                              ? function_role(profile_function(profile, entrance.function))->meaning
                              : NULL;
    if (entrance.category == CATEGORY_PROGRAM)
        buffer_add_string(to, *state ? state : "running");
    else if (meaning && *state)
        buffer_printf(to, "%s: %s", state, meaning);
    else if (meaning || *state)
        buffer_add_string(to, meaning ? meaning : state);
    else
        buffer_add_string(to, category_name(entrance.category));
}

/* The outermost function that is not the root of every thread. */
static const char *first_function(const struct profile *profile, uint32_t sample)
{
    const struct stack stack = profile_stack(profile, sample);
    for (uint32_t i = 0; i < stack.depth; i++) {
        const struct function *function =
            profile_function(profile, profile->frames.items[stack.frames[i]].function);
        if (!(function_role(function)->traits & TRAIT_GLUE))
            return function->name;
    }
    return "";
}

static void add_origin(struct buffer *to, const struct page *page, uint32_t sample)
{
    const struct profile *profile = page->view->profile;
    const struct label thread = profile_find_label(profile, sample, LABEL_THREAD);
    const char *creator = profile_find_label(profile, sample, LABEL_CREATOR).value;
    const bool is_named = *thread.value && !is_digit(thread.value[0]);
    if (*creator) {
        buffer_add_string(to, "; started by ");
        shorten_name(to, creator, ORIGIN_COLUMNS, page->ascii);
    } else if (is_named) {
        buffer_add_string(to, "; thread ");
        if (!thread_add_pool(to, thread))
            buffer_add_string(to, thread.value);
    } else if (*first_function(profile, sample)) {
        buffer_add_string(to, "; started in ");
        shorten_name(to, first_function(profile, sample), ORIGIN_COLUMNS, page->ascii);
    }
}

/* `descriptions` gets one for each crowd, after the bytes of its function. */
static crowd_list gather_crowds(struct page *page, struct dictionary *descriptions)
{
    const struct view *view = page->view;
    struct entrances entrances = entrances_new(view);
    crowd_list crowds = {0};
    struct buffer key = {0};
    for (uint32_t i = 0; i < profile_sample_count(view->profile); i++) {
        const uint32_t owner = page->owners->of_samples[i];
        if (!task_goes_on(&page->task, STEPS_PER_SAMPLE + stack_steps(profile_stack(view->profile, i))))
            break;
        if (owner == NO_ID)
            continue;
        buffer_set(&key, (struct text){(const char *)&owner, sizeof owner});
        add_reason(&key, &entrances, i);
        add_origin(&key, page, i);
        const uint32_t number = dictionary_add(descriptions, buffer_text(&key));
        if (number == crowds.count)
            array_push(&crowds, (struct crowd){owner});
        assert(number < crowds.count);
        view_add_sample(view, i, &crowds.items[number].cost);
    }
    buffer_free(&key);
    entrances_free(&entrances);
    return crowds;
}

static void add_crowd(struct page *page, const struct crowd *crowd, struct text description)
{
    const struct view *view = page->view;
    struct buffer count = {0};
    buffer_add_string(
        &count, profile_has(view->profile, HAS_TWO_SIDES) && view_figure(view, crowd->cost) > 0 ? "+" : "");
    add_amount(&count, view, view_figure(view, crowd->cost));
    page->evidence = crowd->function;
    buffer_printf(page_line(page, false), "%7s  ", buffer_string(&count));
    page_name_function(page, crowd->function, 0);
    page_remark(page, description);
    buffer_free(&count);
}

void add_census(struct page *page)
{
    struct dictionary descriptions = {0};
    const crowd_list crowds = gather_crowds(page, &descriptions);
    struct keyed *order = alloc(crowds.count, sizeof *order);
    for (uint32_t i = 0; i < crowds.count; i++)
        order[i] = (struct keyed){!page->owners->may_own[crowds.items[i].function], i};
    sort_keyed_in_task(order, crowds.count, &page->task);
    for (uint32_t i = 0; i < crowds.count; i++)
        order[i].key = key_descending(view_rank(page->view, crowds.items[order[i].id].cost));
    sort_keyed_in_task(order, crowds.count, &page->task);
    for (uint32_t i = 0; i < MIN_OF(crowds.count, MOST_CROWDS); i++) {
        const struct crowd *crowd = &crowds.items[order[i].id];
        if (!(view_rank(page->view, crowd->cost) > 0))
            break;
        if (i == 0)
            buffer_printf(page_heading(page, NO_ID, crowd->function), "Where the %s are",
                          page->view->metric->measures);
        add_crowd(page, crowd, text_from(dictionary_key(&descriptions, order[i].id), sizeof crowd->function));
    }
    free(order);
    free(crowds.items);
    dictionary_free(&descriptions);
}
