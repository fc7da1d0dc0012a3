#include "core/query/lanes.h"

#include "core/base/id_map.h"
#include "core/base/scan.h"
#include "core/base/sort.h"
#include "core/model/threads.h"

enum { STEPS_PER_SET = 64 };

/* A lane that may turn out to add nothing. */
struct draft {
    enum lane_level level;
    double total;
    uint32_t first_set, sets, threads;
    uint32_t lane; /* that it has become, or NO_ID */
};

struct drafting {
    const struct profile *profile;
    struct lanes *lanes; /* its texts are numbered as the drafts are, until those are all made */
    ARRAY(struct draft) drafts;
    struct id_map members; /* has each pair of a draft and one of its threads */
    struct buffer label;
    uint32_t sets;
};

static bool spell(struct buffer *to, struct label label)
{
    buffer_cut(to, 0);
    if (*label.value)
        buffer_printf(to, "%s=%s", label.key, label.value);
    return *label.value;
}

static bool spell_pool(struct buffer *to, struct label label)
{
    buffer_cut(to, 0);
    buffer_printf(to, "%s=", *label.value ? label.key : "");
    return *label.value && thread_add_pool(to, label);
}

static bool spell_lane(struct buffer *to, const struct profile *profile, uint32_t set, enum lane_level level)
{
    const struct label thread = profile_find_label_in(profile, set, LABEL_THREAD);
    if (level != LANE_POOL)
        return spell(to, level == LANE_THREAD ? thread : profile_find_label_in(profile, set, LABEL_PROCESS));
    const struct label command = profile_find_label_in(profile, set, LABEL_COMMAND);
    return spell_pool(to, command) || spell(to, command) || spell_pool(to, thread) ||
           spell(to, profile_find_label_in(profile, set, LABEL_CREATOR));
}

static void draft_set(struct drafting *all, uint32_t set, double total)
{
    uint32_t *at = all->lanes->of_sets[set].at;
    all->sets++;
    for (int level = LANE_THREAD; level >= 0; level--) {
        if (!spell_lane(&all->label, all->profile, set, (enum lane_level)level))
            continue;
        at[level] = dictionary_add(&all->lanes->texts, buffer_text(&all->label));
        if (at[level] == all->drafts.count)
            array_push(&all->drafts, (struct draft){(enum lane_level)level, .first_set = set, .lane = NO_ID});
        struct draft *draft = &all->drafts.items[at[level]];
        draft->total += total;
        draft->sets++;
        const uint64_t member = id_pair(at[level], at[LANE_THREAD]);
        draft->threads += at[LANE_THREAD] != NO_ID && id_map_get(&all->members, member) == NO_ID;
        id_map_set(&all->members, member, 0);
    }
}

static bool adds_something(const struct drafting *all, const struct draft *draft)
{
    if (draft->sets == all->sets || (draft->level != LANE_THREAD && draft->threads == 1))
        return false;
    const uint32_t process = all->lanes->of_sets[draft->first_set].at[LANE_PROCESS];
    return draft->level != LANE_POOL || process == NO_ID || all->drafts.items[process].sets != draft->sets ||
           all->drafts.items[process].total != draft->total;
}

/* "worker [4321]", "worker-* (8)" or "pid 4300 (9)". */
static const char *name_lane(struct drafting *all, const struct draft *draft, const char *label)
{
    const char *value = strchr(label, '=') + 1;
    const char *command = profile_find_label_in(all->profile, draft->first_set, LABEL_COMMAND).value;
    struct buffer *name = &all->label;
    buffer_cut(name, 0);
    if (draft->level == LANE_THREAD && *command && !strchr(value, '['))
        buffer_printf(name, "%s [%s]", command, value);
    else
        buffer_printf(name, "%s%s", draft->level == LANE_PROCESS && is_digit(*value) ? "pid " : "", value);
    if (draft->threads > 1)
        buffer_printf(name, " (%u)", (unsigned)draft->threads);
    return dictionary_keep(&all->lanes->texts, buffer_text(name)).start;
}

static void make_lanes(struct drafting *all, struct task *task)
{
    struct lanes *lanes = all->lanes;
    keyed_list order = {0};
    for (uint32_t i = 0; i < all->drafts.count; i++)
        if (adds_something(all, &all->drafts.items[i]))
            array_push(&order, (struct keyed){key_descending(all->drafts.items[i].total), i});
    sort_keyed_in_task(order.items, order.count, task);
    for (uint32_t i = 0; i < order.count && task_goes_on(task, STEPS_PER_SET); i++) {
        struct draft *draft = &all->drafts.items[order.items[i].id];
        const char *label = dictionary_key(&lanes->texts, order.items[i].id).start;
        draft->lane = lanes->list.count;
        array_push(&lanes->list,
                   (struct lane){label, name_lane(all, draft, label), draft->level, draft->total});
    }
    free(order.items);
    for (uint32_t set = 0; set < all->profile->label_sets.count && all->drafts.count; set++)
        for (uint32_t *at = lanes->of_sets[set].at; at < lanes->of_sets[set].at + LANE_LEVELS; at++)
            *at = *at != NO_ID ? all->drafts.items[*at].lane : NO_ID;
}

struct lanes lanes_find(const struct profile *profile, uint32_t metric, const bool *dropped,
                        struct task *task)
{
    struct lanes lanes = {.of_sets = alloc(profile->label_sets.count, sizeof *lanes.of_sets)};
    double *totals = alloc_zeroed(profile->label_sets.count, sizeof *totals);
    for (uint32_t i = 0; i < profile_sample_count(profile) && task_goes_on(task, 1); i++)
        if (!dropped || !dropped[i])
            totals[profile->sample_labels.items[i]] += profile->metrics.items[metric].values.items[i];
    array_push(&lanes.list, (struct lane){NULL, "all", LANE_LEVELS});
    struct drafting all = {profile, &lanes};
    for (uint32_t set = 0; set < profile->label_sets.count; set++) {
        lanes.of_sets[set] = (struct set_lanes){{NO_ID, NO_ID, NO_ID}};
        lanes.list.items[WHOLE_RUN].total += totals[set];
        if (totals[set] > 0 && task_goes_on(task, STEPS_PER_SET))
            draft_set(&all, set, totals[set]);
    }
    make_lanes(&all, task);
    free(totals);
    free(all.drafts.items);
    id_map_free(&all.members);
    buffer_free(&all.label);
    return lanes;
}

void lanes_free(struct lanes *lanes)
{
    free(lanes->list.items);
    free(lanes->of_sets);
    dictionary_free(&lanes->texts);
}
