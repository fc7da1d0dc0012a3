#include "core/merge/replay.h"

#include "core/merge/figures.h"
#include "core/merge/match.h"
#include "core/model/builder_parts.h"
#include "core/model/frame_lines.h"
#include "core/model/propagate.h"
#include "core/model/totals.h"
#include "core/query/tally.h"

/* These say something of one part's function that holds for the whole too. */
enum { LASTING_FLAGS = FUNCTION_KERNEL | FUNCTION_TOTAL_ESTIMATED | FUNCTION_BLURRED | FUNCTION_SHARED_OUT };

struct replay {
    struct combination *all;
    bool propagates;  /* totals and cycles are worked out anew from the summed calls */
    bool keeps_order; /* all the parts are dumps */
    double dumps;     /* so far */
    struct matches matches;
    uint32_t *copies;       /* for each function that leads its matches, the builder's */
    id_list modules[SIDES]; /* the builder's, in a comparison */
};

static uint32_t copy_function(const struct combination *all, enum side side, struct function function)
{
    function.name = builder_string(all->builder, text_of(function.name));
    function.module = builder_string(all->builder, text_of(function.module));
    function.file = builder_string(all->builder, text_of(function.file));
    if (!all->is_comparison || side == BEFORE)
        function.index = 0;
    if (all->is_comparison)
        function.flags |= side == BEFORE ? FUNCTION_GONE : FUNCTION_NEW;
    return builder_append_function(all->builder, function);
}

static void replay_functions(const struct replay *replay, uint32_t number)
{
    struct part *part = &replay->all->parts[number];
    const struct profile *from = part->profile;
    struct profile *to = replay->all->builder->profile;
    const uint32_t *leaders = replay->matches.leaders + replay->matches.starts[number];
    part->functions = alloc_ids(from->functions.count);
    for (uint32_t i = 0; i < from->functions.count; i++) {
        const struct function *function = profile_function(from, i);
        if (replay->propagates && function->flags & FUNCTION_CYCLE)
            continue;
        uint32_t *copy = &replay->copies[leaders[i]];
        if (*copy == NO_ID)
            *copy = copy_function(replay->all, part->side, *replay->matches.functions[leaders[i]]);
        else
            to->functions.items[*copy].flags &= (uint16_t)~FUNCTION_NEW;
        struct function *merged = &to->functions.items[*copy];
        merged->flags |= function->flags & LASTING_FLAGS;
        if (part->side == BEFORE && merged->line && function->line && merged->line != function->line)
            merged->flags |= FUNCTION_MOVED;
        part->functions[i] = *copy;
    }
    for (uint32_t i = 0; i < from->functions.count && !replay->propagates; i++)
        if (from->functions.items[i].cycle != NO_ID && to->functions.items[part->functions[i]].cycle == NO_ID)
            builder_join_cycle(replay->all->builder, part->functions[i],
                               part->functions[from->functions.items[i].cycle]);
}

/* Lines of a function's own file go with it, so that those of a program in two folders meet. */
static struct text file_of_line(const struct builder *builder, const struct part *part, uint32_t function,
                                const char *file)
{
    const struct function *own = profile_function(part->profile, function);
    const struct function *copy = profile_function(builder->profile, part->functions[function]);
    const bool both_state_it = *file && *copy->file && !own->file_is_guessed && !copy->file_is_guessed;
    return text_of(both_state_it && strcmp(file, own->file) == 0 ? copy->file : file);
}

static uint32_t *replay_modules(struct builder *builder, const struct profile *from)
{
    uint32_t *modules = alloc_ids(from->modules.count);
    modules[NO_MODULE] = NO_MODULE;
    for (uint32_t i = NO_MODULE + 1; i < from->modules.count; i++) {
        const struct module *module = &from->modules.items[i];
        modules[i] = builder_module(
            builder, (struct module_spec){text_of(module->path), text_of(module->build_id), module->mapping,
                                          module->store, module->binary, text_of(module->trouble)});
    }
    return modules;
}

static void replay_arcs_and_lines(struct builder *builder, struct part *part, const uint32_t *modules)
{
    const struct profile *from = part->profile;
    part->arcs = alloc_ids(from->arcs.count);
    part->lines = alloc_ids(from->lines.count);
    for (uint32_t i = 0; i < from->arcs.count; i++)
        part->arcs[i] = builder_arc(builder, part->functions[from->arcs.items[i].caller],
                                    part->functions[from->arcs.items[i].callee]);
    for (uint32_t i = 0; i < from->lines.count; i++) {
        struct source_line line = from->lines.items[i];
        const struct text file = file_of_line(builder, part, line.function, line.file);
        line.function = part->functions[line.function];
        line.module = modules[line.module];
        part->lines[i] = builder_line_of_code(builder, file, line);
    }
}

/* A line that is still to be found could not go with its function's file, so where that file changes its
 * name, the line is found now. Returns false if cancelled. */
static bool settle_moving_lines(const struct combination *all, const struct part *part, struct profile *from)
{
    id_list moving = {0};
    for (uint32_t i = 0; i < from->frames.count; i++) {
        const struct frame *frame = &from->frames.items[i];
        if (!(frame->flags & FRAME_LINE_PENDING))
            continue;
        const char *own = profile_function(from, frame->function)->file;
        if (!text_is(file_of_line(all->builder, part, frame->function, own), own))
            array_push(&moving, i);
    }
    struct frame_line *lines = lines_of_frames(from, &moving, all->progress);
    const bool is_done = lines != NULL;
    for (uint32_t i = 0; is_done && i < moving.count; i++) {
        struct frame *frame = &from->frames.items[moving.items[i]];
        frame->file = lines[i].file;
        frame->line = lines[i].line;
        frame->flags &= ~(uint32_t)FRAME_LINE_PENDING;
    }
    free(lines);
    free(moving.items);
    return is_done;
}

/* A function's frames are nearly all in one file, which is then looked up once. */
static uint32_t *replay_frames(struct builder *builder, const struct part *part, const uint32_t *modules)
{
    struct {
        const char *from, *to;
    } *files = alloc_zeroed(part->profile->functions.count, sizeof *files);
    uint32_t *frames = alloc_ids(part->profile->frames.count);
    for (uint32_t i = 0; i < part->profile->frames.count; i++) {
        struct frame frame = part->profile->frames.items[i];
        if (files[frame.function].from != frame.file) {
            files[frame.function].from = frame.file;
            files[frame.function].to =
                builder_string(builder, file_of_line(builder, part, frame.function, frame.file));
        }
        frame.file = files[frame.function].to;
        frame.function = part->functions[frame.function];
        frame.module = modules[frame.module];
        frames[i] = builder_intern_frame(builder, frame);
    }
    free(files);
    return frames;
}

static uint32_t *replay_label_sets(struct builder *builder, const struct profile *from)
{
    uint32_t *sets = alloc_ids(from->label_sets.count);
    struct label_spec *specs = alloc(from->labels.count, sizeof *specs);
    for (uint32_t i = 0; i < from->labels.count; i++)
        specs[i] =
            (struct label_spec){text_of(from->labels.items[i].key), text_of(from->labels.items[i].value)};
    for (uint32_t i = 0; i < from->label_sets.count; i++) {
        const struct range set = from->label_sets.items[i];
        sets[i] = builder_labels(builder, specs + set.begin, set.end - set.begin);
    }
    free(specs);
    return sets;
}

/* Dumps follow in the order of their files. */
static void replay_dumps(struct replay *replay, const struct part *part, struct profile *from,
                         uint32_t first_sample)
{
    struct builder *builder = replay->all->builder;
    const uint32_t first_track = builder->profile->times.tracks.count;
    for (uint32_t nth = 0; nth < from->times.tracks.count; nth++) {
        struct track *track = &from->times.tracks.items[nth];
        for (uint32_t i = 0; i < track->events.count; i++) {
            track->events.items[i].at += replay->dumps;
            track->events.items[i].sample += first_sample;
        }
        builder_track(builder, BY_DUMP, track);
    }
    for (uint32_t metric = 0; metric < part->metrics.count; metric++) {
        const track_uses *uses = &from->metrics.items[part->metrics.items[metric]].tracks;
        for (uint32_t i = 0; i < uses->count; i++) {
            struct track_use use = uses->items[i];
            use.track += first_track;
            builder_use_track(builder, metric, use);
        }
    }
    replay->dumps += from->times.end;
}

static void replay_samples(struct replay *replay, const struct part *part, struct profile *from,
                           const uint32_t *modules)
{
    struct builder *builder = replay->all->builder;
    const uint32_t first = profile_sample_count(builder->profile);
    uint32_t *frames = replay_frames(builder, part, modules), *sets = replay_label_sets(builder, from);
    builder_take_samples(builder, &(struct lent_samples){from, frames, sets, part->metrics.items});
    if (replay->keeps_order)
        replay_dumps(replay, part, from, first);
    if (part->side == AFTER)
        builder->profile->sides[AFTER].end = profile_sample_count(builder->profile);
    free(frames);
    free(sets);
}

static bool replay_body(struct replay *replay, uint32_t number, struct profile *from)
{
    struct combination *all = replay->all;
    struct part *part = &all->parts[number];
    replay_functions(replay, number);
    uint32_t *modules = replay_modules(all->builder, from);
    replay_arcs_and_lines(all->builder, part, modules);
    const bool has_stacks = all->builder->profile->body == BODY_STACKS;
    const bool goes_on = !has_stacks || settle_moving_lines(all, part, from);
    if (has_stacks && goes_on)
        replay_samples(replay, part, from, modules);
    for (uint32_t i = NO_MODULE + 1; all->is_comparison && i < from->modules.count; i++)
        array_push(&replay->modules[part->side], modules[i]);
    free(modules);
    return goes_on;
}

/* Nothing is said of a module unless it can be told from that of the other side. */
static enum module_side side_of(const struct profile *profile, const struct module *module, enum side side,
                                const id_list *others)
{
    bool has_rival = false;
    for (uint32_t i = 0; i < others->count; i++) {
        const struct module *other = &profile->modules.items[others->items[i]];
        if (modules_are_one_build(module, other))
            return ON_BOTH_SIDES;
        has_rival |= (*module->build_id && *other->build_id) || (module->binary && other->binary);
    }
    if (!has_rival)
        return SIDE_UNKNOWN;
    return side == AFTER ? ONLY_AFTER : ONLY_BEFORE;
}

static bool replay_bodies(struct replay *replay, struct profile *const *profiles)
{
    struct combination *all = replay->all;
    replay->copies = alloc_ids(replay->matches.starts[all->count]);
    for (uint32_t i = 0; i < all->count; i++)
        if (!combination_goes_on(all, (double)i / all->count) || !replay_body(replay, i, profiles[i]))
            return false;
    const struct profile *profile = all->builder->profile;
    for (enum side side = 0; side < SIDES; side++) {
        for (uint32_t i = 0; i < replay->modules[side].count; i++) {
            struct module *module = &profile->modules.items[replay->modules[side].items[i]];
            module->side = side_of(profile, module, side, &replay->modules[side == AFTER ? BEFORE : AFTER]);
        }
    }
    return true;
}

bool replay_parts(struct combination *all, struct profile *const *profiles)
{
    struct builder *builder = all->builder;
    struct replay replay = {all, .propagates = !all->is_comparison, .keeps_order = !all->is_comparison};
    for (uint32_t i = 0; i < all->count; i++) {
        replay.propagates &= profiles[i]->totals_from_calls;
        replay.keeps_order &= profiles[i]->times.base == BY_DUMP;
    }
    builder->profile->is_merged = true;
    builder->profile->body = profiles[0]->body;
    if (all->is_comparison)
        builder->profile->base = builder_string(builder, text_of(profiles[1]->title));
    const bool done = match_functions(all, &replay.matches) && replay_bodies(&replay, profiles) &&
                      sum_figures(all, replay.propagates);
    matches_free(&replay.matches);
    free(replay.copies);
    free(replay.modules[AFTER].items);
    free(replay.modules[BEFORE].items);
    if (done && replay.propagates)
        propagate_totals(builder);
    return done;
}

void profile_reduce_to_arcs(struct profile *profile)
{
    for (uint32_t id = 0; id < profile->metrics.count; id++) {
        /* Every metric meets the same arcs in the same order, since they come from the same stacks. */
        struct totals *totals = totals_new(profile, &(struct selection){.metric = id}, NULL);
        cost_column *columns = profile->metrics.items[id].columns;
        for (uint32_t i = 0; i < profile->functions.count; i++) {
            array_push(&columns[FUNCTION_SELF], totals->functions[i].self);
            array_push(&columns[FUNCTION_TOTAL], totals->functions[i].total);
        }
        profile->arcs.count = 0;
        for (uint32_t i = 0; i < totals->arcs.count; i++) {
            const struct arc_totals *arc = &totals->arcs.items[i];
            array_push(&profile->arcs, (struct arc){arc->caller, arc->callee, COST_UNKNOWN});
            array_push(&columns[ARC_SELF], arc->self);
            array_push(&columns[ARC_TOTAL], arc->total);
        }
        totals_free(totals);
    }
    profile->body = BODY_ARCS;
}
