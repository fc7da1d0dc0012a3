#include "core/query/labels.h"

#include "core/base/sort.h"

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
        const uint32_t number = dictionary_add(seen, (struct text){(const char *)label, sizeof *label});
        if (number >= labels->count)
            array_push(labels, (struct label_totals){*label});
        if (seen->entries.items[number].value != set)
            labels->items[number].total = cost_sum(labels->items[number].total, total);
        seen->entries.items[number].value = set;
    }
}

label_list view_labels(const struct view *view)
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
    for (uint32_t i = 0; i < labels.count && task_goes_on(&task, 1); i++)
        labels.items[i].rank = known_or(view_rank(view, labels.items[i].total), 0);
    dictionary_free(&seen);
    free(sums);
    const label_list sorted = in_order(&labels, &task);
    free(labels.items);
    return sorted;
}
