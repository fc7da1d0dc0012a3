/* Each namesake starts as a group of its own. Rounds go from strict to lenient. Each sorts the groups by a
 * key and joins those that share one, unless that would put two of one profile together. With `load` in
 *
 *     A: /rel1/db/util.py  /rel1/ui/util.py  /rel1/util.py
 *     B: /rel2/ui/util.py  /rel2/util.py     /rel2/db/util.py
 *
 * whole paths and ends of three names join nothing. Ends of two join those in db/ and those in ui/. That
 * leaves one on each side for util.py alone. */
#include "core/merge/namesakes.h"

#include "core/base/id_map.h"

enum module_rule {
    SAME_MODULE,
    MODULE_UNSTATED_SAME_MODE, /* some do not say, but all or none are the kernel's */
    MODULE_UNSTATED,
    MODULE_RENAMED,
};

enum file_rule { SAME_PATH, SAME_END, FOLDERS_UNSTATED, FILE_UNSTATED };

enum mark_rule { SAME_CALLERS, SAME_TAG, SAME_LINE, ANY_MARK };

struct round {
    enum module_rule module;
    enum file_rule file;
    uint32_t end; /* for SAME_END, its length */
    enum mark_rule mark;
};

struct key {
    uint32_t module, file;
    uint64_t mark;
};

struct group {
    struct key key;              /* in this round */
    const struct traits *traits; /* its leader's */
    uint32_t leader, last;       /* the ends of the list of its members */
    uint32_t size;               /* 0 once it has joined another */
};

typedef ARRAY(struct group *) group_list;

/* Of the groups that share a key, the smallest with a member from some profile. */
struct best_group {
    uint64_t stamp;
    const struct group *group; /* NULL if several are as small */
    uint32_t size;
};

struct pairing {
    const struct paths *paths;
    bool is_comparison;
    struct best_group *best_of_profile; /* for each profile */
    struct best_group *best_of_format;  /* for each format, of which there are no more than profiles */
    uint64_t stamp;

    const struct namesake *namesakes;
    id_list next; /* for each namesake, in its group */
    ARRAY(struct group) groups;
    group_list keyed, chosen, sides[2];
    uint32_t open_groups; /* those that lack a profile */
};

struct pairing *pairing_new(const struct paths *paths, bool is_comparison)
{
    struct pairing *pairing = alloc_zeroed(1, sizeof *pairing);
    pairing->paths = paths;
    pairing->is_comparison = is_comparison;
    pairing->best_of_profile = alloc_zeroed(paths->profiles, sizeof *pairing->best_of_profile);
    pairing->best_of_format = alloc_zeroed(paths->profiles, sizeof *pairing->best_of_format);
    return pairing;
}

void pairing_free(struct pairing *pairing)
{
    free(pairing->best_of_profile);
    free(pairing->best_of_format);
    free(pairing->next.items);
    free(pairing->groups.items);
    free(pairing->keyed.items);
    free(pairing->chosen.items);
    free(pairing->sides[0].items);
    free(pairing->sides[1].items);
    free(pairing);
}

static const struct path *path_of(const struct pairing *pairing, const struct group *group)
{
    return group->traits->file == NO_ID ? NULL : &pairing->paths->list.items[group->traits->file];
}

/* ---- Keys ---- */

static bool may_end_at(const struct pairing *pairing, const struct group *group, uint32_t length)
{
    const struct path *path = path_of(pairing, group);
    /* A file that every profile has in one place has not moved. */
    if (!path || path->length < length || path->profiles == pairing->paths->profiles)
        return false;
    return length >= path->least_end || group->traits->names_package;
}

/* Each returns whether the group takes part in the round. */
static bool set_file_key(const struct pairing *pairing, struct round round, struct group *group)
{
    const struct path *path = path_of(pairing, group);
    switch (round.file) {
    case SAME_PATH:
        group->key.file = group->traits->file;
        return true;
    case SAME_END:
        if (!may_end_at(pairing, group, round.end))
            return false;
        group->key.file = paths_end(pairing->paths, path, round.end);
        return true;
    case FOLDERS_UNSTATED:
        if (!path || path->length == 0)
            return false;
        group->key.file = paths_end(pairing->paths, path, 1);
        return true;
    case FILE_UNSTATED:
        break;
    }
    return true;
}

static bool set_module_key(struct round round, struct group *group)
{
    if (round.module == SAME_MODULE)
        group->key.module = group->traits->module;
    else if (round.module != MODULE_UNSTATED)
        group->key.module = group->traits->is_kernel;
    return round.module != MODULE_RENAMED || !group->traits->is_address;
}

static bool set_mark_key(struct round round, struct group *group)
{
    const struct traits *traits = group->traits;
    switch (round.mark) {
    case SAME_CALLERS:
        group->key.mark = traits->callers;
        return traits->callers != 0;
    case SAME_TAG:
        /* In one format 0 is the first of several, and in another it is all of them. */
        group->key.mark = id_pair(traits->tag ? 0 : traits->format, traits->tag);
        return true;
    case SAME_LINE:
        group->key.mark = traits->line;
        return traits->line != 0;
    case ANY_MARK:
        break;
    }
    return true;
}

/* Within a line, a tag is the column. */
static uint64_t position_of(const struct group *group)
{
    return id_pair(group->traits->line, group->traits->tag);
}

static int order_of_keys(struct key a, struct key b)
{
    if (a.module != b.module)
        return ORDER_OF(a.module, b.module);
    return a.file != b.file ? ORDER_OF(a.file, b.file) : ORDER_OF(a.mark, b.mark);
}

static int by_key_and_position(const void *left, const void *right)
{
    const struct group *a = *(struct group *const *)left, *b = *(struct group *const *)right;
    const int order = order_of_keys(a->key, b->key);
    return order ? order : ORDER_OF(position_of(a), position_of(b));
}

/* ---- Joining ---- */

static int detail_of(const struct pairing *pairing, const struct group *group)
{
    const struct path *path = path_of(pairing, group);
    const bool has_module = group->traits->module != NO_ID, has_file = path != NULL;
    const bool has_folders = has_file && !path->is_bare;
    return 4 * has_module + 2 * has_file + has_folders;
}

/* In a merge the one that says most leads, so that the order of the files does not matter. */
static bool leads(const struct pairing *pairing, const struct group *a, const struct group *b)
{
    if (pairing->is_comparison)
        return pairing->namesakes[a->leader].profile == 0;
    if (detail_of(pairing, a) != detail_of(pairing, b))
        return detail_of(pairing, a) > detail_of(pairing, b);
    if (a->traits->file != b->traits->file)
        return strcmp(path_of(pairing, a)->text, path_of(pairing, b)->text) < 0;
    const int order = strcmp(a->traits->module_path, b->traits->module_path);
    if (order != 0)
        return order < 0;
    return a->traits->line != b->traits->line ? a->traits->line > b->traits->line
                                              : a->traits->tag < b->traits->tag;
}

/* Gives whichever of the two now holds the members of both. */
static struct group *join(struct pairing *pairing, struct group *a, struct group *b)
{
    struct group *kept = leads(pairing, b, a) ? b : a;
    struct group *lost = kept == a ? b : a;
    pairing->next.items[kept->last] = lost->leader;
    kept->last = lost->last;
    kept->size += lost->size;
    lost->size = 0;
    pairing->open_groups -= kept->size == pairing->paths->profiles ? 2 : 1;
    return kept;
}

/* Where a profile has members in several of the groups, a larger group has been paired on better evidence,
 * and drops out. Groups that are equally small all do. Those that remain have no profile in common. */
static void choose_groups(struct pairing *pairing, struct group *const *groups, uint32_t count)
{
    const uint64_t stamp = ++pairing->stamp;
    for (uint32_t i = 0; i < count; i++) {
        for (uint32_t member = groups[i]->leader; member != NO_ID; member = pairing->next.items[member]) {
            struct best_group *best = &pairing->best_of_profile[pairing->namesakes[member].profile];
            if (best->stamp != stamp || groups[i]->size < best->size)
                *best = (struct best_group){stamp, groups[i], groups[i]->size};
            else if (groups[i]->size == best->size)
                best->group = NULL;
        }
    }
    pairing->chosen.count = 0;
    for (uint32_t i = 0; i < count; i++) {
        uint32_t member = groups[i]->leader;
        while (member != NO_ID &&
               pairing->best_of_profile[pairing->namesakes[member].profile].group == groups[i])
            member = pairing->next.items[member];
        if (member == NO_ID)
            array_push(&pairing->chosen, groups[i]);
    }
}

/* Whether `value` is unstated or agrees with what was stated before, which `*stated` keeps. */
static bool agrees(uint32_t *stated, uint32_t value)
{
    if (*stated == NO_ID)
        *stated = value;
    return value == NO_ID || value == *stated;
}

/* What a round leaves out of its key may be unstated, but not contradicted. */
static bool places_agree(const struct pairing *pairing, struct round round, struct group *const *groups,
                         uint32_t count)
{
    uint32_t module = NO_ID, file = NO_ID, lasting_module = NO_ID;
    for (uint32_t i = 0; i < count; i++) {
        const struct traits *traits = groups[i]->traits;
        if (round.module != MODULE_RENAMED && !agrees(&module, traits->module))
            return false;
        if (traits->module_is_in_all && !agrees(&lasting_module, traits->module))
            return false;
        const bool states_file = round.file == FILE_UNSTATED ||
                                 (round.file == FOLDERS_UNSTATED && !path_of(pairing, groups[i])->is_bare);
        if (states_file && !agrees(&file, traits->file))
            return false;
    }
    return true;
}

/* Two groups of one format that are still apart here differ in their tags, so one file would keep them apart.
 */
static bool formats_differ(struct pairing *pairing, struct group *const *groups, uint32_t count)
{
    const uint64_t stamp = ++pairing->stamp;
    for (uint32_t i = 0; i < count; i++) {
        for (uint32_t member = groups[i]->leader; member != NO_ID; member = pairing->next.items[member]) {
            struct best_group *best = &pairing->best_of_format[pairing->namesakes[member].traits.format];
            if (best->stamp == stamp && best->group != groups[i])
                return false;
            *best = (struct best_group){stamp, groups[i]};
        }
    }
    return true;
}

static void join_unambiguous(struct pairing *pairing, struct round round, struct group *const *groups,
                             uint32_t count)
{
    choose_groups(pairing, groups, count);
    const group_list *chosen = &pairing->chosen;
    if (chosen->count < 2 || !places_agree(pairing, round, chosen->items, chosen->count))
        return;
    const bool ignores_tags = round.mark == SAME_LINE || round.mark == ANY_MARK;
    if (ignores_tags && !pairing->is_comparison && !formats_differ(pairing, chosen->items, chosen->count))
        return;
    struct group *joined = chosen->items[0];
    for (uint32_t i = 1; i < chosen->count; i++)
        joined = join(pairing, joined, chosen->items[i]);
}

/* ---- Lines that have shifted ---- */

static bool share_a_file(const struct group *a, const struct group *b)
{
    return a->traits->file == b->traits->file && a->traits->module == b->traits->module;
}

/* Whether they follow one another in one file. */
static bool form_a_run(const group_list *groups)
{
    for (uint32_t i = 1; i < groups->count; i++) {
        const struct group *previous = groups->items[i - 1], *group = groups->items[i];
        if (!share_a_file(previous, group) || previous->traits->line == 0 ||
            position_of(previous) == position_of(group))
            return false;
    }
    return true;
}

static void join_runs(struct pairing *pairing, struct round round)
{
    group_list *after = &pairing->sides[0], *before = &pairing->sides[1];
    if (after->count == before->count && form_a_run(after) && form_a_run(before))
        for (uint32_t i = 0; i < after->count; i++)
            if (places_agree(pairing, round, (struct group *[]){after->items[i], before->items[i]}, 2))
                join(pairing, after->items[i], before->items[i]);
    after->count = before->count = 0;
}

/* An edit shifts a file's lambdas, but keeps their order. So between two that are paired already, the rest
 * are paired in order of their lines, if each side has as many. */
static void join_in_order(struct pairing *pairing, struct round round, struct group *const *groups,
                          uint32_t count)
{
    struct group unpaired = {0};
    for (uint32_t i = 0; i < count; i++)
        if (groups[i]->size == 1 && pairing->namesakes[groups[i]->leader].profile == 0)
            unpaired = *groups[i];
    for (uint32_t i = 0; i < count && unpaired.size; i++) {
        if (groups[i]->size == 1)
            array_push(&pairing->sides[pairing->namesakes[groups[i]->leader].profile], groups[i]);
        else if (groups[i]->traits->line && share_a_file(groups[i], &unpaired))
            join_runs(pairing, round);
    }
    join_runs(pairing, round);
}

/* ---- Rounds ---- */

static void play_round(struct pairing *pairing, struct round round)
{
    if (pairing->open_groups < 2)
        return;
    group_list *keyed = &pairing->keyed;
    keyed->count = 0;
    for (uint32_t i = 0; i < pairing->groups.count; i++) {
        struct group *group = &pairing->groups.items[i];
        group->key = (struct key){0};
        if (group->size && set_module_key(round, group) && set_file_key(pairing, round, group) &&
            set_mark_key(round, group))
            array_push(keyed, group);
    }
    sort_items(keyed->items, keyed->count, sizeof(struct group *), by_key_and_position);
    for (uint32_t begin = 0, end = 0; begin < keyed->count; begin = end) {
        while (end < keyed->count && order_of_keys(keyed->items[begin]->key, keyed->items[end]->key) == 0)
            end++;
        if (end - begin < 2)
            continue;
        if (round.mark == ANY_MARK && pairing->is_comparison)
            join_in_order(pairing, round, keyed->items + begin, end - begin);
        else
            join_unambiguous(pairing, round, keyed->items + begin, end - begin);
    }
}

static void try_marks(struct pairing *pairing, enum module_rule module, enum file_rule file, uint32_t end)
{
    static const enum mark_rule marks[] = {SAME_CALLERS, SAME_TAG, SAME_LINE, ANY_MARK};
    for (size_t i = 0; i < COUNT_OF(marks); i++)
        play_round(pairing, (struct round){module, file, end, marks[i]});
}

static void try_files(struct pairing *pairing, enum module_rule module, uint32_t longest_end)
{
    try_marks(pairing, module, SAME_PATH, 0);
    for (uint32_t end = longest_end; end > 0; end--)
        try_marks(pairing, module, SAME_END, end);
    try_marks(pairing, module, FOLDERS_UNSTATED, 0);
    try_marks(pairing, module, FILE_UNSTATED, 0);
}

void group_namesakes(struct pairing *pairing, struct namesake *namesakes, uint32_t count)
{
    uint32_t longest_end = 0;
    bool modules_differ = false;
    pairing->namesakes = namesakes;
    pairing->groups.count = pairing->next.count = 0;
    pairing->open_groups = count;
    for (uint32_t i = 0; i < count; i++) {
        array_push(&pairing->groups,
                   (struct group){.traits = &namesakes[i].traits, .leader = i, .last = i, .size = 1});
        array_push(&pairing->next, NO_ID);
        const struct path *path = path_of(pairing, &pairing->groups.items[i]);
        if (path)
            longest_end = MAX_OF(longest_end, path->length);
        modules_differ |= namesakes[i].traits.module != namesakes[0].traits.module;
    }
    try_files(pairing, SAME_MODULE, longest_end);
    if (modules_differ) {
        try_files(pairing, MODULE_UNSTATED_SAME_MODE, longest_end);
        try_files(pairing, MODULE_UNSTATED, longest_end);
    }
    if (modules_differ && pairing->is_comparison)
        try_files(pairing, MODULE_RENAMED, longest_end);
    for (uint32_t i = 0; i < count; i++) {
        if (pairing->groups.items[i].size == 0)
            continue;
        for (uint32_t member = i; member != NO_ID; member = pairing->next.items[member])
            namesakes[member].leader = i;
    }
}
