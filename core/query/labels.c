#include "core/query/labels.h"

#include <assert.h>

#include "core/base/sort.h"
#include "core/model/threads.h"

/* A label is hashed, looked up and copied. */
enum { STEPS_PER_LABEL = 4 };

struct set_sum {
    struct cost total;
    bool is_used;
};

/* Each sort keeps the order of ties, so the last one decides most. */
static label_list in_order(const label_list *labels, struct task *task)
{
    struct keyed *order = alloc_zeroed(labels->count, sizeof *order);
    const char **strings = alloc(labels->count, sizeof *strings);
    for (uint32_t i = 0; i < labels->count && task_goes_on(task, 1); i++) {
        order[i].id = i;
        strings[i] = labels->items[i].label.value;
    }
    sort_by_string(order, labels->count, strings, task);
    for (uint32_t i = 0; i < labels->count && task_goes_on(task, 1); i++) {
        order[i].key = key_descending(labels->items[order[i].id].rank);
        strings[i] = labels->items[i].label.key;
    }
    sort_keyed_in_task(order, labels->count, task);
    for (uint32_t i = 0; i < labels->count && task_goes_on(task, 1); i++)
        order[i].key = labels->items[order[i].id].is_in_pool;
    sort_keyed_in_task(order, labels->count, task);
    sort_by_string(order, labels->count, strings, task);
    label_list sorted = {0};
    for (uint32_t i = 0; i < labels->count && task_goes_on(task, 1); i++)
        array_push(&sorted, labels->items[order[i].id]);
    free((void *)strings);
    free(order);
    if (!task->is_cancelled)
        return sorted;
    free(sorted.items);
    return (label_list){0};
}

static void add_set(label_list *labels, struct dictionary *seen, const struct profile *profile, uint32_t set,
                    struct cost total)
{
    for (uint32_t i = profile->label_sets.items[set].begin; i < profile->label_sets.items[set].end; i++) {
        /* Equal strings have equal pointers, so a label's own bytes identify it. */
        const struct label *label = &profile->labels.items[i];
        if (strcmp(label->key, LABEL_CATEGORY) == 0)
            continue;
        const uint32_t number = dictionary_add(seen, (struct text){(const char *)label, sizeof *label});
        if (number >= labels->count)
            array_push(labels, (struct label_totals){*label});
        if (seen->entries.items[number].value != set)
            labels->items[number].total = cost_sum(labels->items[number].total, total);
        seen->entries.items[number].value = set;
    }
}

/* A pool's name is kept after its key and an =. */
static void add_pools(label_list *labels, struct dictionary *names, struct task *task)
{
    label_list pools = {0};
    uint32_t *pool_of = alloc_ids(labels->count);
    struct buffer name = {0};
    for (uint32_t i = 0; i < labels->count && task_goes_on(task, STEPS_PER_LABEL); i++) {
        const struct label label = labels->items[i].label;
        buffer_set(&name, text_of(label.key));
        buffer_add_string(&name, "=");
        if (!thread_add_pool(&name, label))
            continue;
        const uint32_t pool = pool_of[i] = dictionary_add(names, buffer_text(&name));
        if (pool == pools.count)
            array_push(&pools, (struct label_totals){
                                   {label.key, dictionary_key(names, pool).start + strlen(label.key) + 1}});
        assert(pool < pools.count);
        pools.items[pool].total = cost_sum(pools.items[pool].total, labels->items[i].total);
        pools.items[pool].members++;
    }
    for (uint32_t i = 0; i < labels->count; i++)
        labels->items[i].is_in_pool = pool_of[i] < pools.count && pools.items[pool_of[i]].members > 1;
    for (uint32_t i = 0; i < pools.count; i++)
        if (pools.items[i].members > 1)
            array_push(labels, pools.items[i]);
    buffer_free(&name);
    free(pool_of);
    free(pools.items);
}

label_list view_labels(const struct view *view, struct dictionary *pools)
{
    const struct profile *profile = view->profile;
    struct task task = view_task(view, "adding up");
    struct set_sum *sums = alloc_zeroed(profile->label_sets.count, sizeof *sums);
    for (uint32_t i = 0; i < profile_sample_count(profile) && task_goes_on(&task, 1); i++) {
        if (view_keeps(view, i)) {
            view_add_sample(view, i, &sums[profile->sample_labels.items[i]].total);
            sums[profile->sample_labels.items[i]].is_used = true;
        }
    }
    label_list labels = {0};
    struct dictionary seen = {0};
    for (uint32_t set = 0; set < profile->label_sets.count; set++)
        if (sums[set].is_used &&
            task_goes_on(&task, (uint64_t)STEPS_PER_LABEL * range_length(profile->label_sets.items[set])))
            add_set(&labels, &seen, profile, set, sums[set].total);
    add_pools(&labels, pools, &task);
    for (uint32_t i = 0; i < labels.count && task_goes_on(&task, 1); i++)
        labels.items[i].rank = view_order(view, labels.items[i].total);
    dictionary_free(&seen);
    free(sums);
    const label_list sorted = in_order(&labels, &task);
    free(labels.items);
    return sorted;
}
