#include "core/query/labels.h"

struct set_sum {
    struct cost total;
    bool is_used;
};

static int by_key_and_rank(const void *left, const void *right)
{
    const struct label_totals *a = left, *b = right;
    if (a->label.key != b->label.key)
        return strcmp(a->label.key, b->label.key);
    return a->rank != b->rank ? ORDER_OF(b->rank, a->rank) : strcmp(a->label.value, b->label.value);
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
    struct set_sum *sums = alloc_zeroed(profile->label_sets.count, sizeof *sums);
    for (uint32_t i = 0; i < profile_sample_count(profile); i++) {
        if (view_keeps(view, i)) {
            view_add_sample(view, i, &sums[profile->sample_labels.items[i]].total);
            sums[profile->sample_labels.items[i]].is_used = true;
        }
    }
    label_list labels = {0};
    struct dictionary seen = {0};
    for (uint32_t set = 0; set < profile->label_sets.count; set++)
        if (sums[set].is_used)
            add_set(&labels, &seen, profile, set, sums[set].total);
    for (uint32_t i = 0; i < labels.count; i++)
        labels.items[i].rank = known_or(view_rank(view, labels.items[i].total), 0);
    sort_items(labels.items, labels.count, sizeof *labels.items, by_key_and_rank);
    dictionary_free(&seen);
    free(sums);
    return labels;
}
