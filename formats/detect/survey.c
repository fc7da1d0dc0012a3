#include "formats/detect/survey.h"

#include <assert.h>

enum {
    MOST_FORMATS = 64,
    ENOUGH_RECORDS = 50,   /* of one format, to stop looking for a heading */
    LINES_AFTER = 100,     /* that are looked at once the format is settled, to see how its lines lie */
    CONVINCING_RUN = 3,    /* of a plain format's records, one after another */
    SHORT_TEXT_LINES = 40, /* a message, in which a paragraph of one record can be the profile */
    RECORD_WEIGHT = 100,   /* against 1 for a line that only may be one */
};

struct evidence {
    enum claim best;
    uint64_t lines[CLAIM_CERTAIN + 1]; /* with each claim */
    unsigned quote_depth;              /* of the first record or heading */
    uint64_t run, longest_run;         /* of records with nothing else between them */
    uint64_t in_paragraph;
    bool fills_paragraph; /* a record stands among lines of which half at least are claimed */
    uint64_t touching_before,
        touching; /* lines with no blank before them, up to its first and last records */
};

struct search {
    const struct format *const *candidates;
    struct evidence evidence[MOST_FORMATS];
    uint64_t lines;       /* that are neither empty nor comments */
    uint64_t other_lines; /* of other processes */
    uint64_t paragraph_lines, touching, log_lines;
    const struct format *settled;
    const struct refusal *refusal;
    bool has_records;
};

static uint64_t records_of(const struct evidence *evidence)
{
    return evidence->lines[CLAIM_LIKELY] + evidence->lines[CLAIM_CERTAIN];
}

static void end_paragraph(struct search *search)
{
    for (size_t i = 0; search->candidates[i]; i++) {
        struct evidence *evidence = &search->evidence[i];
        evidence->fills_paragraph |=
            evidence->in_paragraph && evidence->in_paragraph * 2 >= search->paragraph_lines;
        evidence->in_paragraph = 0;
    }
    search->paragraph_lines = 0;
}

static enum claim verdict(const struct search *search, size_t candidate)
{
    const struct evidence *evidence = &search->evidence[candidate];
    const uint64_t lines = search->lines + search->other_lines;
    if (evidence->best == CLAIM_CERTAIN)
        return CLAIM_CERTAIN;
    if ((evidence->lines[CLAIM_MAYBE] + records_of(evidence)) * 2 > lines)
        return evidence->best;
    if (evidence->best == CLAIM_MAYBE)
        return CLAIM_NONE;
    const bool stands_out =
        evidence->longest_run >= CONVINCING_RUN || (evidence->fills_paragraph && lines <= SHORT_TEXT_LINES);
    return search->candidates[candidate]->is_plain && !stands_out ? CLAIM_NONE : evidence->best;
}

static void weigh(struct search *search, size_t candidate, const struct preview *preview)
{
    const enum claim claim =
        format_claims_line(search->candidates[candidate], preview->line, preview->previous);
    struct evidence *evidence = &search->evidence[candidate];
    if (claim == CLAIM_NONE) {
        evidence->run = 0;
        return;
    }
    if (claim > evidence->best && evidence->best < CLAIM_LIKELY) {
        evidence->quote_depth = preview->quote_depth;
        evidence->touching_before = search->touching;
    }
    evidence->best = MAX_OF(evidence->best, claim);
    if (claim >= MIN_OF(evidence->best, CLAIM_LIKELY))
        evidence->touching = search->touching;
    evidence->lines[claim]++;
    evidence->in_paragraph++;
    evidence->run += claim >= CLAIM_LIKELY;
    evidence->longest_run = MAX_OF(evidence->longest_run, evidence->run);
    const bool counts = claim >= CLAIM_LIKELY && verdict(search, candidate) != CLAIM_NONE;
    search->has_records |= counts;
    if (!search->settled && counts && (claim == CLAIM_CERTAIN || records_of(evidence) >= ENOUGH_RECORDS))
        search->settled = search->candidates[candidate];
}

/* A heading of something that is not read decides the matter, unless a profile has begun above it. */
static bool is_refused(struct search *search, struct text line)
{
    const struct refusal *refusal = search->has_records ? NULL : refusal_of_line(line);
    if (refusal && (!search->refusal || refusal->is_sure))
        search->refusal = refusal;
    return refusal && refusal->is_sure;
}

static void weigh_line(struct search *search, const struct preview *preview)
{
    if (preview->follows_blank)
        end_paragraph(search);
    else
        search->touching++;
    search->other_lines = preview->passed_over;
    search->lines += preview->line.start[0] != '#';
    search->paragraph_lines += preview->line.start[0] != '#';
    for (size_t i = 0; search->candidates[i]; i++)
        if (!search->settled || search->settled == search->candidates[i])
            weigh(search, i, preview);
}

static bool is_better(const struct search *search, size_t candidate, size_t best)
{
    if (search->settled)
        return search->candidates[candidate] == search->settled;
    const enum claim claim = verdict(search, candidate);
    if (claim != verdict(search, best))
        return claim > verdict(search, best);
    return search->evidence[candidate].lines[claim] > search->evidence[best].lines[claim];
}

static void conclude(const struct search *search, struct survey *survey)
{
    size_t best = 0;
    for (size_t i = 1; search->candidates[i]; i++)
        if (is_better(search, i, best))
            best = i;
    const struct evidence *evidence = &search->evidence[best];
    survey->claim = search->settled ? evidence->best : verdict(search, best);
    if (survey->claim == CLAIM_NONE)
        return;
    survey->format = search->candidates[best];
    survey->weight = records_of(evidence) * RECORD_WEIGHT + evidence->lines[CLAIM_MAYBE];
    survey->quote_depth = evidence->quote_depth;
    const uint64_t surest =
        evidence->best == CLAIM_MAYBE ? evidence->lines[CLAIM_MAYBE] : records_of(evidence);
    survey->is_double_spaced = surest > 1 && evidence->touching == evidence->touching_before;
}

struct survey survey_text(struct text text, const struct format *const *candidates,
                          const struct log_prefix *prefix)
{
    size_t count = 0;
    while (candidates[count])
        count++;
    assert(count > 0 && count <= MOST_FORMATS);

    struct search search = {.candidates = candidates};
    struct preview preview = {.rest = text, .prefix = prefix};
    const bool may_refuse = count > 1;
    bool refused = false;
    for (unsigned after = 0; after < LINES_AFTER && !refused && preview_next(&preview);) {
        refused = may_refuse && is_refused(&search, preview.line);
        if (prefix->count == 0 && log_stamp_of(preview.line).certain)
            search.log_lines++;
        else
            weigh_line(&search, &preview);
        after += search.settled != NULL;
    }
    end_paragraph(&search);
    search.other_lines = preview.passed_over;
    struct survey survey = {
        .refusal = search.refusal,
        .is_settled = search.settled || refused,
        .is_log = search.log_lines > search.lines,
        .length = text.length - preview.rest.length,
    };
    if (!refused)
        conclude(&search, &survey);
    return survey;
}
