#include "core/query/lines.h"

#include "core/model/frame_lines.h"
#include "core/query/places.h"

static int by_position(const void *left, const void *right)
{
    const struct line_totals *a = left, *b = right;
    const int order = strcmp(a->file, b->file);
    return order ? order : ORDER_OF(a->line, b->line);
}

struct line_set {
    line_list lines;
    struct dictionary numbers; /* of `lines` */
    struct buffer key;
};

/* Finds the line, or adds it with unknown costs. NO_ID if it is not a line. */
static uint32_t number_of_line(struct line_set *set, const char *file, uint32_t line)
{
    if (!*file || line == 0)
        return NO_ID;
    buffer_set(&set->key, (struct text){(const char *)&line, sizeof line});
    buffer_add_string(&set->key, file);
    const uint32_t number = dictionary_add(&set->numbers, buffer_text(&set->key));
    if (number == set->lines.count)
        array_push(&set->lines, (struct line_totals){file, line, COST_UNKNOWN, COST_UNKNOWN});
    return number;
}

static void add_up_stacks(const struct view *view, uint32_t function, struct line_set *set)
{
    id_list frames = view_frames_of(view, function);
    struct frame_line *found = lines_of_frames(view->profile, &frames, view->progress);
    uint32_t *numbers = alloc_ids(frames.count);
    for (uint32_t i = 0; found && i < frames.count; i++)
        numbers[i] = number_of_line(set, found[i].file, found[i].line);
    struct place_sum *sums =
        set->lines.count ? places_add_up(&(struct places){view, &frames, numbers, set->lines.count}) : NULL;
    if (!sums)
        set->lines.count = 0;
    for (uint32_t i = 0; i < set->lines.count; i++) {
        set->lines.items[i].self = sums[i].self;
        set->lines.items[i].total = sums[i].total;
    }
    free(sums);
    free(numbers);
    free(found);
    free(frames.items);
}

/* A line may come once for each of its instructions. Recursion can count its calls more than once. */
static void add_up_arcs(const struct view *view, uint32_t function, struct line_set *set)
{
    const cost_column *columns = view->metric->columns;
    const struct cost most = column_get(&columns[FUNCTION_TOTAL], function);
    for (uint32_t i = 0; i < view->profile->lines.count; i++) {
        const struct source_line *line = &view->profile->lines.items[i];
        const uint32_t number =
            line->function == function ? number_of_line(set, line->file, line->line) : NO_ID;
        if (number == NO_ID)
            continue;
        struct line_totals *sum = &set->lines.items[number];
        cost_add_known(&sum->self, column_get(&columns[LINE_SELF], i));
        cost_add_known(&sum->total, column_get(&columns[LINE_TOTAL], i));
        for (int side = 0; side < SIDES; side++)
            if (sum->total.on[side] > most.on[side])
                sum->total.on[side] = most.on[side];
    }
}

line_list view_lines(const struct view *view, uint32_t function)
{
    struct line_set set = {0};
    if (profile_has(view->profile, HAS_STACKS))
        add_up_stacks(view, function, &set);
    else
        add_up_arcs(view, function, &set);
    buffer_free(&set.key);
    dictionary_free(&set.numbers);
    sort_items(set.lines.items, set.lines.count, sizeof *set.lines.items, by_position);
    return set.lines;
}

double place_heat(const struct view *view, struct cost self, struct cost total)
{
    const double of_both = known_or(view_rank(view, total), view_rank(view, self));
    return known_or(of_both, fabs(known_or(total.on[AFTER], known_or(self.on[AFTER], 0))));
}

uint32_t hottest_line(const struct view *view, const line_list *lines)
{
    uint32_t hottest = NO_ID;
    double most = -1;
    for (uint32_t i = 0; i < lines->count; i++) {
        const double heat = place_heat(view, lines->items[i].self, lines->items[i].total);
        if (heat > most) {
            hottest = i;
            most = heat;
        }
    }
    return hottest;
}

static bool has_moved_function(const struct profile *profile, const char *file)
{
    for (uint32_t i = 0; i < profile->functions.count; i++)
        if (profile_function(profile, i)->flags & FUNCTION_MOVED &&
            strcmp(profile_function(profile, i)->file, file) == 0)
            return true;
    return false;
}

enum sameness view_sameness(const struct view *view, uint32_t function, const char *file)
{
    const struct profile *profile = view->profile;
    bool has_build = false;
    for (uint32_t i = 0; i < profile->frames.count; i++) {
        const struct module *module = &profile->modules.items[profile->frames.items[i].module];
        if (profile->frames.items[i].function != function)
            continue;
        if (module->side == ONLY_BEFORE)
            return OTHER_BUILD;
        has_build |= module->side == ON_BOTH_SIDES;
    }
    if (has_build)
        return SAME_BUILD;
    return has_moved_function(profile, file) ? FUNCTIONS_MOVED : SAME_AS_FAR_AS_KNOWN;
}

void lines_forget_base(line_list *lines, const char *file)
{
    uint32_t kept = 0;
    for (uint32_t i = 0; i < lines->count; i++) {
        struct line_totals line = lines->items[i];
        if (strcmp(line.file, file) == 0)
            line.self.on[BEFORE] = line.total.on[BEFORE] = UNKNOWN;
        if (strcmp(line.file, file) != 0 || cost_weight(line.self) + cost_weight(line.total) > 0)
            lines->items[kept++] = line;
    }
    lines->count = kept;
}
