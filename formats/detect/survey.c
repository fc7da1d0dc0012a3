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

struct canvass {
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

static void end_paragraph(struct canvass *canvass)
{
    for (size_t i = 0; canvass->candidates[i]; i++) {
        struct evidence *evidence = &canvass->evidence[i];
        evidence->fills_paragraph |=
            evidence->in_paragraph && evidence->in_paragraph * 2 >= canvass->paragraph_lines;
        evidence->in_paragraph = 0;
    }
    canvass->paragraph_lines = 0;
}

static enum claim verdict(const struct canvass *canvass, size_t candidate)
{
    const struct evidence *evidence = &canvass->evidence[candidate];
    const uint64_t lines = canvass->lines + canvass->other_lines;
    if (evidence->best == CLAIM_CERTAIN)
        return CLAIM_CERTAIN;
    if ((evidence->lines[CLAIM_MAYBE] + records_of(evidence)) * 2 > lines)
        return evidence->best;
    if (evidence->best == CLAIM_MAYBE)
        return CLAIM_NONE;
    const bool stands_out =
        evidence->longest_run >= CONVINCING_RUN || (evidence->fills_paragraph && lines <= SHORT_TEXT_LINES);
    return canvass->candidates[candidate]->is_plain && !stands_out ? CLAIM_NONE : evidence->best;
}

static void weigh(struct canvass *canvass, size_t candidate, const struct preview *preview)
{
    const enum claim claim =
        format_claims_line(canvass->candidates[candidate], preview->line, preview->previous);
    struct evidence *evidence = &canvass->evidence[candidate];
    if (claim == CLAIM_NONE) {
        evidence->run = 0;
        return;
    }
    if (claim > evidence->best && evidence->best < CLAIM_LIKELY) {
        evidence->quote_depth = preview->quote_depth;
        evidence->touching_before = canvass->touching;
    }
    evidence->best = MAX_OF(evidence->best, claim);
    if (claim >= MIN_OF(evidence->best, CLAIM_LIKELY))
        evidence->touching = canvass->touching;
    evidence->lines[claim]++;
    evidence->in_paragraph++;
    evidence->run += claim >= CLAIM_LIKELY;
    evidence->longest_run = MAX_OF(evidence->longest_run, evidence->run);
    const bool counts = claim >= CLAIM_LIKELY && verdict(canvass, candidate) != CLAIM_NONE;
    canvass->has_records |= counts;
    if (!canvass->settled && counts && (claim == CLAIM_CERTAIN || records_of(evidence) >= ENOUGH_RECORDS))
        canvass->settled = canvass->candidates[candidate];
}

/* A heading of something that is not read decides the matter, unless a profile has begun above it. */
static bool is_refused(struct canvass *canvass, struct text line)
{
    const struct refusal *refusal = canvass->has_records ? NULL : refusal_of_line(line);
    if (refusal && (!canvass->refusal || refusal->is_sure))
        canvass->refusal = refusal;
    return refusal && refusal->is_sure;
}

static void weigh_line(struct canvass *canvass, const struct preview *preview)
{
    if (preview->follows_blank)
        end_paragraph(canvass);
    else
        canvass->touching++;
    canvass->other_lines = preview->passed_over;
    canvass->lines += preview->line.start[0] != '#';
    canvass->paragraph_lines += preview->line.start[0] != '#';
    for (size_t i = 0; canvass->candidates[i]; i++)
        if (!canvass->settled || canvass->settled == canvass->candidates[i])
            weigh(canvass, i, preview);
}

static bool is_better(const struct canvass *canvass, size_t candidate, size_t best)
{
    if (canvass->settled)
        return canvass->candidates[candidate] == canvass->settled;
    const enum claim claim = verdict(canvass, candidate);
    if (claim != verdict(canvass, best))
        return claim > verdict(canvass, best);
    return canvass->evidence[candidate].lines[claim] > canvass->evidence[best].lines[claim];
}

static void conclude(const struct canvass *canvass, struct survey *survey)
{
    size_t best = 0;
    for (size_t i = 1; canvass->candidates[i]; i++)
        if (is_better(canvass, i, best))
            best = i;
    const struct evidence *evidence = &canvass->evidence[best];
    survey->claim = canvass->settled ? evidence->best : verdict(canvass, best);
    if (survey->claim == CLAIM_NONE)
        return;
    survey->format = canvass->candidates[best];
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

    struct canvass canvass = {.candidates = candidates};
    struct preview preview = {.rest = text, .prefix = prefix};
    const bool may_refuse = count > 1;
    bool refused = false;
    for (unsigned after = 0; after < LINES_AFTER && !refused && preview_next(&preview);) {
        refused = may_refuse && is_refused(&canvass, preview.line);
        if (prefix->count == 0 && log_stamp_of(preview.line).certain)
            canvass.log_lines++;
        else
            weigh_line(&canvass, &preview);
        after += canvass.settled != NULL;
    }
    end_paragraph(&canvass);
    canvass.other_lines = preview.passed_over;
    struct survey survey = {
        .refusal = canvass.refusal,
        .is_settled = canvass.settled || refused,
        .is_log = canvass.log_lines > canvass.lines,
        .length = text.length - preview.rest.length,
    };
    if (!refused)
        conclude(&canvass, &survey);
    return survey;
}
