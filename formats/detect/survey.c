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

struct census {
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

static void end_paragraph(struct census *census)
{
    for (size_t i = 0; census->candidates[i]; i++) {
        struct evidence *evidence = &census->evidence[i];
        evidence->fills_paragraph |=
            evidence->in_paragraph && evidence->in_paragraph * 2 >= census->paragraph_lines;
        evidence->in_paragraph = 0;
    }
    census->paragraph_lines = 0;
}

static enum claim verdict(const struct census *census, size_t candidate)
{
    const struct evidence *evidence = &census->evidence[candidate];
    const uint64_t lines = census->lines + census->other_lines;
    if (evidence->best == CLAIM_CERTAIN)
        return CLAIM_CERTAIN;
    if ((evidence->lines[CLAIM_MAYBE] + records_of(evidence)) * 2 > lines)
        return evidence->best;
    if (evidence->best == CLAIM_MAYBE)
        return CLAIM_NONE;
    const bool stands_out =
        evidence->longest_run >= CONVINCING_RUN || (evidence->fills_paragraph && lines <= SHORT_TEXT_LINES);
    return census->candidates[candidate]->is_plain && !stands_out ? CLAIM_NONE : evidence->best;
}

static void weigh(struct census *census, size_t candidate, const struct preview *preview)
{
    const enum claim claim =
        format_claims_line(census->candidates[candidate], preview->line, preview->previous);
    struct evidence *evidence = &census->evidence[candidate];
    if (claim == CLAIM_NONE) {
        evidence->run = 0;
        return;
    }
    if (claim > evidence->best && evidence->best < CLAIM_LIKELY) {
        evidence->quote_depth = preview->quote_depth;
        evidence->touching_before = census->touching;
    }
    evidence->best = MAX_OF(evidence->best, claim);
    if (claim >= MIN_OF(evidence->best, CLAIM_LIKELY))
        evidence->touching = census->touching;
    evidence->lines[claim]++;
    evidence->in_paragraph++;
    evidence->run += claim >= CLAIM_LIKELY;
    evidence->longest_run = MAX_OF(evidence->longest_run, evidence->run);
    const bool counts = claim >= CLAIM_LIKELY && verdict(census, candidate) != CLAIM_NONE;
    census->has_records |= counts;
    if (!census->settled && counts && (claim == CLAIM_CERTAIN || records_of(evidence) >= ENOUGH_RECORDS))
        census->settled = census->candidates[candidate];
}

/* A heading of something that is not read decides the matter, unless a profile has begun above it. */
static bool is_refused(struct census *census, struct text line)
{
    const struct refusal *refusal = census->has_records ? NULL : refusal_of_line(line);
    if (refusal && (!census->refusal || refusal->is_sure))
        census->refusal = refusal;
    return refusal && refusal->is_sure;
}

static void weigh_line(struct census *census, const struct preview *preview)
{
    if (preview->follows_blank)
        end_paragraph(census);
    else
        census->touching++;
    census->other_lines = preview->passed_over;
    census->lines += preview->line.start[0] != '#';
    census->paragraph_lines += preview->line.start[0] != '#';
    for (size_t i = 0; census->candidates[i]; i++)
        if (!census->settled || census->settled == census->candidates[i])
            weigh(census, i, preview);
}

static bool is_better(const struct census *census, size_t candidate, size_t best)
{
    if (census->settled)
        return census->candidates[candidate] == census->settled;
    const enum claim claim = verdict(census, candidate);
    if (claim != verdict(census, best))
        return claim > verdict(census, best);
    return census->evidence[candidate].lines[claim] > census->evidence[best].lines[claim];
}

static void conclude(const struct census *census, struct survey *survey)
{
    size_t best = 0;
    for (size_t i = 1; census->candidates[i]; i++)
        if (is_better(census, i, best))
            best = i;
    const struct evidence *evidence = &census->evidence[best];
    survey->claim = census->settled ? evidence->best : verdict(census, best);
    if (survey->claim == CLAIM_NONE)
        return;
    survey->format = census->candidates[best];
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

    struct census census = {.candidates = candidates};
    struct preview preview = {.rest = text, .prefix = prefix};
    const bool may_refuse = count > 1;
    bool refused = false;
    for (unsigned after = 0; after < LINES_AFTER && !refused && preview_next(&preview);) {
        refused = may_refuse && is_refused(&census, preview.line);
        if (prefix->count == 0 && log_stamp_of(preview.line).certain)
            census.log_lines++;
        else
            weigh_line(&census, &preview);
        after += census.settled != NULL;
    }
    end_paragraph(&census);
    census.other_lines = preview.passed_over;
    struct survey survey = {
        .refusal = census.refusal,
        .is_settled = census.settled || refused,
        .is_log = census.log_lines > census.lines,
        .length = text.length - preview.rest.length,
    };
    if (!refused)
        conclude(&census, &survey);
    return survey;
}
