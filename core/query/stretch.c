#include "core/query/stretch.h"

#include "core/base/sort.h"
#include "core/query/axis.h"
#include "core/query/samples.h"
#include "core/query/thinning.h"
#include "core/runtimes/clues.h"

enum { MOST_BINS = 250, MOST_PICKS = 20000, MOST_CANDIDATES = 2000, FEWEST_BINS = 4 };

/* A function stands out if its share of the stretch is higher than of the rest by this much and this many
 * times, */
static const double LEAST_RISE = 0.3, LEAST_RATIO = 3;
/* if the stretch has this much of its cost, so that it is not one of many bursts, */
static const double LEAST_HELD = 0.4;
/* and if the samples are too many for chance. This is the logarithm of a ratio of likelihoods. */
static const double LEAST_EVIDENCE = 16;

/* Shares of the run. A stretch with more of its length or its cost is the rule, and no exception. */
static const double LONGEST = 0.6, MOST_COST = 0.7;

/* The function must cost this much there. It takes more at an edge, or in fewer nanoseconds than one would
 * notice. */
static const double LEAST_COST = 0.005, LARGE_COST = 0.1, NOTICEABLE = 5e7, WORTH_AT_EDGE = 0.25;

/* A function and its caller have about the same stretch if their scores are this close. */
static const double AS_GOOD = 0.8;

/* The part of an event in one bin. */
struct pick {
    uint32_t sample, bin;
    double weight;
};

struct candidate {
    uint32_t function;
    double weight, depth; /* the latter times the former */
    struct range bins;
    double score; /* 0 unless it stands out */
};

struct survey {
    const struct view *view; /* of functions */
    const bool *dropped;
    struct task *task;
    struct axis axis;
    ARRAY(struct pick) picks;
    double weights[MOST_BINS], counts[MOST_BINS], total, count;
    ARRAY(struct candidate) candidates;
};

static struct axis bins_of(const struct profile *profile, uint32_t metric)
{
    const double step = axis_plain_step(axis_of_run(profile, metric, MOST_BINS).step);
    return (struct axis){step, 0, (uint32_t)axis_columns_in_run(&profile->times, step)};
}

static bool counts(const struct survey *survey, uint32_t sample)
{
    return !survey->dropped || !survey->dropped[sample];
}

static void pick_events(struct survey *survey)
{
    const struct profile *profile = survey->view->given;
    const uint32_t metric = survey->view->selection.metric;
    struct thinning thinning = {0};
    for (uint32_t i = 0; i < profile_sample_count(profile); i++)
        thinning.least += counts(survey, i) ? profile->metrics.items[metric].values.items[i] / MOST_PICKS : 0;
    struct event_walk walk = walk_events(profile, metric, ALL_TIME);
    for (struct timed_piece piece; event_walk_next(&walk, &piece) && task_goes_on(survey->task, 1);) {
        const uint32_t last = axis_column_at(survey->axis, piece.span.end);
        for (uint32_t bin = axis_column_at(survey->axis, piece.span.begin);
             bin <= last && counts(survey, piece.sample); bin++) {
            const double weight = thin_out(&thinning, axis_part(survey->axis, piece, bin));
            if (weight <= 0)
                continue;
            array_push(&survey->picks, (struct pick){piece.sample, bin, weight});
            survey->weights[bin] += weight;
            survey->counts[bin]++;
            survey->total += weight;
            survey->count++;
        }
    }
}

static bool can_be_named(const struct function *function)
{
    const struct role *role = function_role(function);
    return !(function->flags & FUNCTION_UNNAMED) && !(role->traits & TRAIT_GLUE) &&
           (function->role == NO_ROLE || role->category != CATEGORY_WAITING);
}

/* The heaviest of the functions that cost enough. */
static void find_candidates(struct survey *survey)
{
    const struct profile *profile = survey->view->given;
    struct candidate *all = alloc_zeroed(profile->functions.count, sizeof *all);
    uint32_t *last_picks = alloc_ids(profile->functions.count);
    for (uint32_t nth = 0; nth < survey->picks.count; nth++) {
        const struct pick pick = survey->picks.items[nth];
        const struct stack stack = profile_stack(profile, pick.sample);
        for (uint32_t i = 0; i < stack.depth && task_goes_on(survey->task, 1); i++) {
            const uint32_t function = survey->view->frame_functions[stack.frames[i]];
            if (function == NO_ID || last_picks[function] == nth)
                continue;
            last_picks[function] = nth;
            all[function] = (struct candidate){function, all[function].weight + pick.weight,
                                               all[function].depth + pick.weight * i};
        }
    }
    keyed_list order = {0};
    for (uint32_t i = 0; i < profile->functions.count; i++)
        if (all[i].weight > LEAST_COST * survey->total && all[i].weight < (1 - LEAST_COST) * survey->total &&
            can_be_named(profile_function(profile, i)))
            array_push(&order, (struct keyed){key_descending(all[i].weight), i});
    sort_keyed(order.items, order.count);
    for (uint32_t i = 0; i < MIN_OF(order.count, MOST_CANDIDATES); i++)
        array_push(&survey->candidates, all[order.items[i].id]);
    free(order.items);
    free(last_picks);
    free(all);
}

/* MOST_BINS weights for each candidate. */
static double *weigh_candidates(const struct survey *survey)
{
    const struct profile *profile = survey->view->given;
    double *weights = alloc_zeroed((size_t)survey->candidates.count * MOST_BINS, sizeof *weights);
    uint32_t *numbers = alloc_ids(profile->functions.count),
             *last_picks = alloc_ids(survey->candidates.count);
    for (uint32_t i = 0; i < survey->candidates.count; i++)
        numbers[survey->candidates.items[i].function] = i;
    for (uint32_t nth = 0; nth < survey->picks.count; nth++) {
        const struct pick pick = survey->picks.items[nth];
        const struct stack stack = profile_stack(profile, pick.sample);
        for (uint32_t i = 0; i < stack.depth && task_goes_on(survey->task, 1); i++) {
            const uint32_t function = survey->view->frame_functions[stack.frames[i]];
            const uint32_t number = function != NO_ID ? numbers[function] : NO_ID;
            if (number == NO_ID || last_picks[number] == nth)
                continue;
            last_picks[number] = nth;
            weights[(size_t)number * MOST_BINS + pick.bin] += pick.weight;
        }
    }
    free(numbers);
    free(last_picks);
    return weights;
}

static double sum_of(const double *figures, struct range bins)
{
    double sum = 0;
    for (uint32_t i = bins.begin; i < bins.end; i++)
        sum += figures[i];
    return sum;
}

/* The run of bins in which the weights exceed that share of all by most. */
static struct range best_bins(const struct survey *survey, const double *weights, double share)
{
    struct range best = {0}, run = {0};
    double most = 0, excess = 0;
    for (; run.end < survey->axis.count; run.end++) {
        if (excess <= 0) {
            run.begin = run.end;
            excess = 0;
        }
        excess += weights[run.end] - share * survey->weights[run.end];
        if (excess > most)
            best = (struct range){run.begin, run.end + 1};
        most = fmax(most, excess);
    }
    return best;
}

/* What one sample tells, on average, of a share being the first and not the second. */
static double divergence(double share, double expected)
{
    const double rest = 1 - share;
    return (share > 0 ? share * log(share / expected) : 0) +
           (rest > 0 ? rest * log(rest / (1 - expected)) : 0);
}

/* Every program starts and ends, so that is less of a finding. */
static bool is_at_edge(const struct survey *survey, struct range bins)
{
    const double little = fmin(sum_of(survey->weights, bins) / 4, survey->total / 20);
    return sum_of(survey->weights, (struct range){0, bins.begin}) < little ||
           sum_of(survey->weights, (struct range){bins.end, survey->axis.count}) < little;
}

static bool is_worth_telling(const struct survey *survey, struct range bins, double cost)
{
    const double length = range_length(bins);
    const bool is_brief =
        survey->view->given->times.base == BY_CLOCK && length * survey->axis.step < NOTICEABLE;
    return length <= LONGEST * survey->axis.count &&
           sum_of(survey->weights, bins) <= MOST_COST * survey->total &&
           cost >= (is_brief || is_at_edge(survey, bins) ? LARGE_COST : LEAST_COST) * survey->total;
}

static double score_of(const struct survey *survey, const struct candidate *candidate, const double *weights)
{
    const struct range bins = candidate->bins;
    const double held = sum_of(weights, bins), all = sum_of(survey->weights, bins);
    const double inside = held / all, outside = (candidate->weight - held) / (survey->total - all);
    const double count = sum_of(survey->counts, bins), overall = candidate->weight / survey->total;
    const double evidence =
        count * divergence(inside, overall) + (survey->count - count) * divergence(outside, overall);
    const bool stands_out = inside - outside >= LEAST_RISE && inside >= LEAST_RATIO * outside &&
                            held >= LEAST_HELD * candidate->weight && evidence >= LEAST_EVIDENCE;
    if (!stands_out || !is_worth_telling(survey, bins, held))
        return 0;
    return all * (inside - outside) * (is_at_edge(survey, bins) ? WORTH_AT_EDGE : 1);
}

/* The edges are found a second time, halfway between the two shares. */
static void judge(const struct survey *survey, struct candidate *candidate, const double *weights)
{
    const struct range rough = best_bins(survey, weights, candidate->weight / survey->total + LEAST_RISE / 2);
    const double held = sum_of(weights, rough), all = sum_of(survey->weights, rough);
    if (all == 0 || all >= survey->total)
        return;
    candidate->bins =
        best_bins(survey, weights, (held / all + (candidate->weight - held) / (survey->total - all)) / 2);
    candidate->score = score_of(survey, candidate, weights);
}

/* The innermost of the user's functions names a stretch best. Of a library's, the outermost does. */
static double aptness(const struct survey *survey, const struct candidate *candidate)
{
    const double depth = candidate->depth / candidate->weight;
    return view_is_mine(survey->view, candidate->function) ? 1 + depth : -depth;
}

/* NULL if none stands out. */
static const struct candidate *best_candidate(const struct survey *survey)
{
    const struct candidate *first = survey->candidates.items, *top = NULL;
    for (uint32_t i = 0; i < survey->candidates.count; i++)
        if (first[i].score > (top ? top->score : 0))
            top = &first[i];
    const struct candidate *best = top;
    for (uint32_t i = 0; top && i < survey->candidates.count; i++)
        if (first[i].score >= AS_GOOD * top->score && first[i].bins.begin < top->bins.end &&
            first[i].bins.end > top->bins.begin && aptness(survey, &first[i]) > aptness(survey, best))
            best = &first[i];
    return best;
}

/* The figures that are shown come from all the events. */
static struct stretch measure(const struct survey *survey, const struct candidate *candidate)
{
    const struct profile *profile = survey->view->given;
    const uint32_t metric = survey->view->selection.metric;
    struct stretch stretch = {STRETCH_OF_FUNCTION, axis_span(survey->axis, candidate->bins),
                              candidate->function};
    double *inside = alloc_zeroed(profile_sample_count(profile), sizeof *inside);
    struct event_walk walk = walk_events(profile, metric, stretch.span);
    for (struct timed_piece piece; event_walk_next(&walk, &piece) && task_goes_on(survey->task, 1);)
        inside[piece.sample] += piece.weight;
    uint8_t *marks = view_mark_function(survey->view, candidate->function);
    double all_inside = 0, all = 0, held = 0;
    for (uint32_t i = 0; i < profile_sample_count(profile); i++) {
        const struct stack stack = profile_stack(profile, i);
        if (!counts(survey, i) || !task_goes_on(survey->task, stack_steps(stack)))
            continue;
        const bool has_it = stack_find_marked(stack, marks, 0) < stack.depth;
        all_inside += inside[i];
        all += profile->metrics.items[metric].values.items[i];
        stretch.inside += has_it ? inside[i] : 0;
        held += has_it ? profile->metrics.items[metric].values.items[i] : 0;
    }
    stretch.outside = fmax(held - stretch.inside, 0) / (all - all_inside);
    stretch.inside /= all_inside;
    free(marks);
    free(inside);
    /* Times too large for a double to tell apart can leave either side empty. */
    return all_inside > 0 && all > all_inside ? stretch : (struct stretch){STRETCH_NONE, .function = NO_ID};
}

/* One pause, far longer than any other, in a run that is otherwise busy. */
static struct stretch find_pause(const struct survey *survey)
{
    enum { TIMES_LONGER = 4, FEWEST_MISSED = 30, TIMES_QUIETER = 20 };
    const double quiet = survey->total / survey->axis.count / TIMES_QUIETER;
    struct range longest = {0}, run = {0};
    uint32_t second = 0;
    for (; run.end < survey->axis.count; run.end++) {
        if (survey->weights[run.end] <= quiet)
            continue;
        if (run.begin > 0) {
            second = MAX_OF(second, MIN_OF(range_length(run), range_length(longest)));
            longest = range_length(run) > range_length(longest) ? run : longest;
        }
        run.begin = run.end + 1;
    }
    const uint32_t length = range_length(longest);
    const bool is_clear = length >= TIMES_LONGER * MAX_OF(second, 1) &&
                          length <= LONGEST * survey->axis.count &&
                          survey->count / (survey->axis.count - length) * length >= FEWEST_MISSED;
    return (struct stretch){is_clear ? STRETCH_QUIET : STRETCH_NONE, axis_span(survey->axis, longest), NO_ID};
}

struct stretch stretch_find(const struct view *view, const bool *dropped, struct task *task)
{
    const uint32_t metric = view->selection.metric;
    struct survey survey = {view_ungrouped(view), dropped, task, bins_of(view->given, metric)};
    struct stretch stretch = {STRETCH_NONE, .function = NO_ID};
    if (survey.axis.count < FEWEST_BINS)
        return stretch;
    pick_events(&survey);
    find_candidates(&survey);
    double *weights = weigh_candidates(&survey);
    for (uint32_t i = 0; i < survey.candidates.count && task_goes_on(task, MOST_BINS); i++)
        judge(&survey, &survey.candidates.items[i], weights + (size_t)i * MOST_BINS);
    const struct candidate *best = best_candidate(&survey);
    if (effective_kind(view->given, metric) == METRIC_CPU)
        stretch = find_pause(&survey);
    /* A pause scores the work that it stands in place of. */
    const double missed = survey.total * (stretch.span.end - stretch.span.begin) / view->given->times.end;
    if (best && (stretch.kind == STRETCH_NONE || best->score >= missed))
        stretch = measure(&survey, best);
    free(weights);
    free(survey.picks.items);
    free(survey.candidates.items);
    return task->is_cancelled ? (struct stretch){STRETCH_NONE, .function = NO_ID} : stretch;
}
