#include "core/merge/common_metrics.h"

#include "core/model/measures.h"

/* A metric of one of the parts. */
struct part_metric {
    const struct profile *profile;
    uint32_t metric;
};

/* Why a metric of the first part is not common to all: two that do not go together. */
struct obstacle {
    struct part_metric ours, theirs;
    bool is_rate; /* they count samples that were taken at different rates */
};

static const struct metric *metric_of(struct part_metric source)
{
    return &source.profile->metrics.items[source.metric];
}

static struct part_metric default_of(const struct profile *profile)
{
    return (struct part_metric){profile, profile->default_metric};
}

static bool has_metric(const struct profile *profile, const char *name)
{
    return profile_find_metric(profile, text_of(name)) != NO_ID;
}

/* The metric that may stand for `ours` in the other profile, or NO_ID. Two profilers can have different names
 * for one thing. Where a file does not say what it measures, a comparison takes the user's word. A sum, in
 * which a mistake could not be seen, does not. */
static uint32_t find_counterpart(const struct combination *all, struct part_metric ours,
                                 const struct profile *other)
{
    const struct metric *metric = metric_of(ours), *usual = metric_of(default_of(other));
    const uint32_t namesake = profile_find_metric(other, text_of(metric->name));
    if (namesake != NO_ID)
        return namesake;
    for (uint32_t i = 0; i < other->metrics.count && *metric->measures; i++) {
        const struct metric *synonym = &other->metrics.items[i];
        if (*synonym->measures && !measures_conflict(metric, synonym) &&
            !has_metric(ours.profile, synonym->name))
            return i;
    }
    const bool are_defaults =
        ours.metric == ours.profile->default_metric && !has_metric(ours.profile, usual->name);
    if (all->is_comparison && are_defaults && (measure_is_unstated(metric) || measure_is_unstated(usual)))
        return other->default_metric;
    return NO_ID;
}

static bool counts_samples(struct part_metric source)
{
    return source.metric == source.profile->sampling.count;
}

static struct part_metric sampled_by(struct part_metric count)
{
    return (struct part_metric){count.profile, count.profile->sampling.sampled};
}

/* Samples of cycles and of CPU time both show where code runs. Samples of cache misses show something else.
 */
static bool counts_agree(struct part_metric ours, struct part_metric theirs, struct obstacle *obstacle)
{
    const struct metric *a = metric_of(sampled_by(ours)), *b = metric_of(sampled_by(theirs));
    const bool are_alike = a->kind == b->kind && (a->kind != METRIC_OTHER || strcmp(a->name, b->name) == 0);
    if (!are_alike && !measure_is_unstated(a) && !measure_is_unstated(b)) {
        *obstacle = (struct obstacle){sampled_by(ours), sampled_by(theirs)};
        return false;
    }
    if (sampling_differs(ours.profile, theirs.profile)) {
        *obstacle = (struct obstacle){ours, theirs, .is_rate = true};
        return false;
    }
    return true;
}

/* How much is known of what it measures. */
static int certainty(struct part_metric source)
{
    const struct metric *metric = metric_of(source);
    const bool has_phrase = *metric->measures != '\0', has_kind = metric->kind != METRIC_OTHER;
    return 2 * has_phrase + has_kind;
}

/* Fills `found` with each part's counterpart, and gives the best known of them. Each is checked against the
 * best known before it, so that a file which says little cannot bring together two that differ. */
static bool find_counterparts(const struct combination *all, uint32_t *found, struct part_metric *best,
                              struct obstacle *obstacle)
{
    const struct part_metric first = *best;
    struct part_metric counter = first;
    found[0] = first.metric;
    for (uint32_t i = 1; i < all->count; i++) {
        const struct profile *profile = all->parts[i].profile;
        found[i] = find_counterpart(all, first, profile);
        const struct part_metric theirs =
            found[i] == NO_ID ? default_of(profile) : (struct part_metric){profile, found[i]};
        if (found[i] == NO_ID || measures_conflict(metric_of(*best), metric_of(theirs))) {
            *obstacle = (struct obstacle){*best, theirs};
            return false;
        }
        if (!counts_samples(counter))
            counter = theirs;
        if (counts_samples(theirs) && !counts_agree(counter, theirs, obstacle))
            return false;
        if (certainty(theirs) > certainty(*best))
            *best = theirs;
    }
    return true;
}

static void add_metric(struct combination *all, const uint32_t *found, const struct metric *best)
{
    const struct metric *first = &all->parts[0].profile->metrics.items[found[0]];
    const struct metric_spec spec = {text_of(first->name), first->unit,    best->kind,
                                     best->about,          best->measures, text_of(first->unit_word)};
    builder_define_metric(all->builder, builder_reserve_metric(all->builder), spec, 1);
    for (uint32_t i = 0; i < all->count; i++) {
        const struct profile *profile = all->parts[i].profile;
        const char *name = profile->metrics.items[found[i]].name;
        array_push(&all->parts[i].metrics, found[i]);
        if (strcmp(name, first->name) != 0)
            builder_note_as(all->builder, NOTE_ASIDE, "%s of %s is %s %s.", name, profile->title,
                            all->is_comparison ? "compared with" : "added to", first->name);
    }
}

/* The builder's metric that this one of the part's goes into, or NO_ID. */
static uint32_t position_of(const struct part *part, uint32_t metric)
{
    for (uint32_t i = 0; i < part->metrics.count; i++)
        if (part->metrics.items[i] == metric)
            return i;
    return NO_ID;
}

/* The same, except that counts of samples which are left out give way to what was sampled. */
static uint32_t stand_in_for(const struct part *part, uint32_t metric)
{
    const struct sampling *sampling = &part->profile->sampling;
    const uint32_t position = position_of(part, metric);
    return position == NO_ID && metric == sampling->count ? position_of(part, sampling->sampled) : position;
}

static void describe_source(struct buffer *text, struct part_metric source)
{
    const struct metric *metric = metric_of(source);
    const char *words = measure_in_words(metric);
    buffer_printf(text, "%s, which measures %s%s%s (%s)", source.profile->title, words, *words ? " as " : "",
                  metric->name, metric->unit_word);
}

static bool refuse(const struct combination *all, struct obstacle obstacle, struct error *error)
{
    const struct profile *ours = obstacle.ours.profile, *theirs = obstacle.theirs.profile;
    const struct profile *common = builder_profile(all->builder);
    struct buffer text = {0};
    if (obstacle.is_rate) {
        buffer_printf(&text, "the samples of %s with those of %s: they were taken at different rates",
                      ours->title, theirs->title);
    } else {
        describe_source(&text, obstacle.ours);
        buffer_add_string(&text, ", with ");
        describe_source(&text, obstacle.theirs);
    }
    for (uint32_t i = 0; i < common->metrics.count; i++)
        buffer_printf(&text, "%s%s", i ? ", " : "; choose a metric that they share with --metric: ",
                      common->metrics.items[i].name);
    error_set(error, "cannot %s %s", combination_verb(all), buffer_string(&text));
    buffer_free(&text);
    return false;
}

static bool check_wanted(const struct combination *all, const char *wanted, const struct obstacle *obstacles,
                         struct error *error)
{
    if (has_metric(builder_profile(all->builder), wanted))
        return true;
    for (uint32_t i = 0; i < all->count; i++)
        if (!has_metric(all->parts[i].profile, wanted))
            return error_set(error, "the profiles do not all have a metric '%s': %s has none", wanted,
                             all->parts[i].profile->title);
    return refuse(all, obstacles[profile_find_metric(all->parts[0].profile, text_of(wanted))], error);
}

static bool check_defaults(const struct combination *all, const struct obstacle *obstacles,
                           struct error *error)
{
    const struct profile *first = all->parts[0].profile;
    if (stand_in_for(&all->parts[0], first->default_metric) == NO_ID)
        return refuse(all, obstacles[first->default_metric], error);
    for (uint32_t i = 1; i < all->count; i++) {
        const struct profile *profile = all->parts[i].profile;
        if (stand_in_for(&all->parts[i], profile->default_metric) == NO_ID)
            return refuse(all, (struct obstacle){default_of(first), default_of(profile)}, error);
    }
    return true;
}

/* A metric that is all zero in the first part need not be so in all. */
static void choose_default(const struct combination *all)
{
    const struct part *first = &all->parts[0];
    const uint32_t preferred = stand_in_for(first, first->profile->preferred_metric);
    const uint32_t usual = stand_in_for(first, first->profile->default_metric);
    if (preferred != NO_ID && first->profile->states_default)
        builder_stated_default_metric(all->builder, preferred);
    else if (preferred != NO_ID)
        builder_default_metric(all->builder, preferred);
    else if (usual != NO_ID)
        builder_default_metric(all->builder, usual);
}

static void note_what_is_left_out(const struct combination *all, bool rates_differ)
{
    if (rates_differ)
        builder_note_as(all->builder, NOTE_ASIDE,
                        "The files were sampled at different rates, so counts of samples are left out.");
    for (const struct part *part = all->parts; part < all->parts + all->count; part++)
        for (uint32_t i = 0; i < part->profile->metrics.count; i++) {
            const char *name = part->profile->metrics.items[i].name;
            if (position_of(part, i) == NO_ID && !(rates_differ && strcmp(name, "samples") == 0))
                builder_note_as(all->builder, NOTE_ASIDE,
                                "The metric %s is left out, since not every file has it.", name);
        }
}

bool choose_common_metrics(struct combination *all, const char *wanted, struct error *error)
{
    const struct profile *first = all->parts[0].profile;
    struct obstacle *obstacles = alloc_zeroed(first->metrics.count, sizeof *obstacles);
    uint32_t *found = alloc_ids(all->count);
    bool rates_differ = false;
    for (uint32_t i = 0; i < first->metrics.count; i++) {
        struct part_metric best = {first, i};
        if (find_counterparts(all, found, &best, &obstacles[i]))
            add_metric(all, found, metric_of(best));
        rates_differ |= obstacles[i].is_rate;
    }
    const bool ok =
        wanted ? check_wanted(all, wanted, obstacles, error) : check_defaults(all, obstacles, error);
    choose_default(all);
    note_what_is_left_out(all, rates_differ);
    free(found);
    free(obstacles);
    return ok;
}
