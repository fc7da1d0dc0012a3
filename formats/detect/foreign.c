#include "formats/detect/foreign.h"

#include <inttypes.h>
#include <stdio.h>

#include "formats/detect/format.h"
#include "formats/detect/preview.h"
#include "formats/detect/refusals.h"

enum { LINES_AHEAD = 64, FEWEST_RECORDS = 2 };

static bool is_ours(const struct foreign *foreign, struct text line, struct text previous)
{
    return format_claims_line(foreign->format, line, previous) >=
           (foreign->format->is_plain ? CLAIM_LIKELY : CLAIM_MAYBE);
}

/* Counts the other format's records from here to our next, and moves `until` past the last of them. */
static unsigned count_records(const struct foreign *foreign, const struct format *other, struct text line,
                              struct lookahead ahead, uint64_t *until)
{
    struct preview next = {.rest = ahead.text, .prefix = foreign->prefix, .line = line};
    unsigned records = 0;
    for (unsigned count = 0; count < LINES_AHEAD && preview_next(&next); count++) {
        const enum claim claim = format_claims_line(other, next.line, next.previous);
        if (is_ours(foreign, next.line, next.previous) || (other->is_plain && claim == CLAIM_NONE))
            break;
        records += claim >= CLAIM_LIKELY;
        if (claim != CLAIM_NONE)
            *until = preview_offset(&next, ahead);
    }
    return records;
}

static void note_once(struct foreign *foreign, const char *what, uint64_t line_number, const char *format)
{
    if (dictionary_find(&foreign->noted, text_of(what)) != NO_ID)
        return;
    dictionary_add(&foreign->noted, text_of(what));
    struct buffer note = {0};
    buffer_printf(&note, "The text also holds %s, at line %" PRIu64 ", which was left out.", what,
                  line_number);
    if (format)
        buffer_printf(&note, " To read that instead, use --format=%s.", format);
    dictionary_add(foreign->notes, buffer_text(&note));
    buffer_free(&note);
}

/* Some records show only by their second line. `next` is that line, or empty. */
static bool starts_other(struct foreign *foreign, const struct format *other, struct text line,
                         struct text next, struct lookahead ahead)
{
    if (other->read == foreign->format->read)
        return false;
    const enum claim claim = format_claims_line(other, line, text_of(""));
    if (claim < CLAIM_LIKELY && (format_claims_line(other, next, line) < CLAIM_LIKELY ||
                                 format_claims_line(other, next, text_of("")) >= CLAIM_LIKELY))
        return false;
    foreign->other_until = ahead.offset;
    const unsigned records = count_records(foreign, other, line, ahead, &foreign->other_until);
    return claim == CLAIM_CERTAIN || records + (claim == CLAIM_LIKELY) >= FEWEST_RECORDS;
}

static const struct format *probe(struct foreign *foreign, struct text line, uint64_t line_number,
                                  struct lookahead ahead)
{
    if (is_ours(foreign, line, text_of("")))
        return NULL;
    const struct refusal *refusal = refusal_of_line(line);
    if (refusal && refusal->is_sure)
        note_once(foreign, refusal->what, line_number, NULL);
    struct preview next = {.rest = ahead.text, .prefix = foreign->prefix};
    preview_next(&next);
    for (const struct format *const *other = foreign->others; *other; other++) {
        if (starts_other(foreign, *other, line, next.line, ahead)) {
            char what[64];
            snprintf(what, sizeof what, "a profile in the format %s", (*other)->name);
            note_once(foreign, what, line_number, (*other)->name);
            return *other;
        }
    }
    return NULL;
}

static bool other_goes_on(struct foreign *foreign, struct text line, struct lookahead ahead)
{
    if (ahead.offset <= foreign->other_until)
        return true;
    if (is_ours(foreign, line, text_of("")))
        return false;
    count_records(foreign, foreign->other, line, ahead, &foreign->other_until);
    return ahead.offset <= foreign->other_until || format_claims_line(foreign->other, line, text_of(""));
}

bool foreign_lets_pass(struct foreign *foreign, struct text *line, uint64_t line_number,
                       struct lookahead ahead)
{
    if (foreign->other && other_goes_on(foreign, *line, ahead))
        return false;
    foreign->other = NULL;
    if (!foreign_is_wary(foreign, *line))
        return true;
    uint8_t *probes = foreign_probes_of(foreign, *line);
    if (foreign->format)
        foreign->other = probe(foreign, *line, line_number, ahead);
    /* The next profile of that format will start with the same kind of line. */
    if (foreign->other)
        line->length = 0;
    else
        ++*probes;
    return true;
}

void foreign_free(struct foreign *foreign)
{
    dictionary_free(&foreign->noted);
}
