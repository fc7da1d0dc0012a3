#include "formats/detect/detect.h"

#include "core/base/scan.h"
#include "formats/detect/log_cuts.h"
#include "formats/detect/survey.h"
#include "formats/input/pasted.h"

/* Of a log in which nothing was found, this much is looked at again, since a profile may start in it. */
enum { OVERLAP_BYTES = 256 * 1024 };

static const struct format *binary_format(const struct format *const *candidates, struct text head)
{
    const struct format *best = NULL;
    enum claim best_claim = CLAIM_NONE;
    for (; *candidates; candidates++) {
        const enum claim claim = (*candidates)->sniff_bytes ? (*candidates)->sniff_bytes(head) : CLAIM_NONE;
        if (claim > best_claim) {
            best = *candidates;
            best_claim = claim;
        }
    }
    return best;
}

static struct text whole_lines(struct text text)
{
    const size_t last_end = text_find_last(text, "\n");
    return text_head(text, last_end == TEXT_NOT_FOUND ? 0 : last_end + 1);
}

/* The offset of the first NUL that starts binary data, or TEXT_NOT_FOUND. */
static size_t find_binary(struct text head)
{
    enum { STRIDE = 512 };
    for (size_t at = 0, nul; (nul = text_find_byte(text_from(head, at), '\0')) != TEXT_NOT_FOUND;) {
        at += nul;
        if (pasted_is_binary(text_from(head, at)))
            return at;
        while (at < head.length && head.start[at] == '\0')
            at++;
        at += STRIDE;
    }
    return TEXT_NOT_FOUND;
}

static bool has_untagged_record(struct text text, const struct format *format)
{
    for (struct preview next = {.rest = text}; preview_next(&next);)
        if (!log_stamp_of(next.line).likely &&
            format_claims_line(format, next.line, next.previous) >= CLAIM_LIKELY)
            return true;
    return false;
}

/* Surveys the text as it is, and behind the likeliest prefix. Prose can end in what looks like a record, so
 * the prefix has to bring more of them to light; or be a tag that all of them have. */
static struct survey survey_both_ways(struct text text, const struct format *const *candidates,
                                      struct log_prefix *prefix)
{
    prefix->count = 0;
    struct survey plain = survey_text(text, candidates, prefix);
    if (!cuts_find_prefix(text_head(text, plain.length), candidates, prefix))
        return plain;
    struct survey logged = survey_text(text, candidates, prefix);
    const bool is_refused = !plain.format && plain.is_settled;
    bool is_better = logged.format ? logged.weight > plain.weight : logged.is_settled && !plain.format;
    if (logged.format && prefix->is_tag && !is_better)
        is_better = !has_untagged_record(text_head(text, plain.length), logged.format);
    if (is_better && !is_refused) {
        logged.is_settled |= plain.is_settled;
        return logged;
    }
    prefix->count = 0;
    return plain;
}

static struct survey survey_window(const struct input *input, const struct format *const *candidates,
                                   struct log_prefix *prefix)
{
    struct text text = input->window;
    const size_t binary = input->has_nul ? find_binary(text) : TEXT_NOT_FOUND;
    /* A line that the window cuts short could be taken for something else, unless there is much of it. */
    if (binary != TEXT_NOT_FOUND)
        text = whole_lines(text_head(text, binary));
    else if (!input->ended && text.length - whole_lines(text).length < DETECT_NEAR_BYTES)
        text = whole_lines(text);
    struct survey survey = survey_both_ways(text, candidates, prefix);
    if (binary != TEXT_NOT_FOUND && survey.claim == CLAIM_MAYBE)
        survey = (struct survey){0};
    survey.is_settled |= input->ended || binary != TEXT_NOT_FOUND;
    return survey;
}

static uint64_t pass_lines(struct input *input)
{
    struct text lines = whole_lines(text_head(input->window, input->window.length - OVERLAP_BYTES));
    input_consume(input, lines.length);
    uint64_t count = 0;
    for (; lines.length; count++)
        scan_item(&lines, '\n');
    return count;
}

/* A crash dump can come after a long log. Other text has to show what it is near its start. */
static struct survey survey_input(struct input *input, const struct format *const *candidates,
                                  struct finding *finding)
{
    struct survey survey = survey_window(input, candidates, &finding->prefix);
    survey.is_settled |= input_is_slow(input) && survey.claim >= CLAIM_LIKELY && survey.format->may_stay_open;
    for (uint64_t passed = 1; !survey.is_settled && passed > 0; finding->lines_passed += passed) {
        input_peek(input, DETECT_FAR_BYTES);
        survey = survey_window(input, candidates, &finding->prefix);
        passed = !survey.format && !survey.is_settled && survey.is_log ? pass_lines(input) : 0;
    }
    return survey;
}

static bool fail_unknown(const struct input *input, struct error *error)
{
    if (input->ended || input->has_nul)
        return error_set(error, "not in a format that ncprof knows; --help lists them");
    return error_set(error,
                     "its first %d MiB are not in a format that ncprof knows; to look further, name one with "
                     "--format. --help lists them",
                     DETECT_FAR_BYTES >> 20);
}

static bool check_line_ends(struct text head, struct error *error)
{
    const struct text body = pasted_trim(text_head(head, head.length - text_ends(head, "\n")));
    if (text_holds(body, "\r") && !text_holds(body, "\n") && find_binary(head) == TEXT_NOT_FOUND)
        return error_set(error, "its lines end in a carriage return alone; convert it with: tr '\\r' '\\n'");
    return true;
}

static bool detect_text(struct input *input, const struct format *const *formats, const struct format *wanted,
                        struct finding *finding, struct error *error)
{
    const struct format *const only[] = {wanted, NULL};
    if (!check_line_ends(text_head(input->window, DETECT_NEAR_BYTES), error))
        return false;
    input_expect_text(input);
    const struct survey survey = survey_input(input, wanted ? only : formats, finding);
    finding->format = wanted ? wanted : survey.format;
    finding->is_claimed = survey.format != NULL;
    finding->quote_depth = survey.quote_depth;
    finding->is_double_spaced = survey.is_double_spaced;
    if (!finding->format)
        return survey.refusal ? refusal_fail(survey.refusal, error) : fail_unknown(input, error);
    if (!finding->is_claimed && find_binary(text_head(input->window, DETECT_NEAR_BYTES)) != TEXT_NOT_FOUND)
        return error_set(error, "it is binary, and %s is a format of text", wanted->name);
    return !error_is_set(error);
}

static bool is_open_stream(const struct input *input, const struct format *const *formats)
{
    for (; *formats; formats++) {
        const bool is_binary = (*formats)->sniff_bytes != NULL;
        if ((*formats)->may_stay_open && (is_binary || input_is_slow(input)) &&
            detect_claim(*formats, is_binary ? input->window : whole_lines(input->window)) >= CLAIM_LIKELY)
            return true;
    }
    return false;
}

/* A pipe that stays open can take long to give all that is usually looked at. */
static struct text peek_head(struct input *input, const struct format *const *formats)
{
    while (input->window.length < DETECT_NEAR_BYTES && !input->ended) {
        const bool was_slow = input_is_slow(input);
        const bool has_changed = input_fill_once(input) || input_is_slow(input) != was_slow;
        if (input->attend && has_changed && is_open_stream(input, formats))
            break;
    }
    return text_head(input->window, DETECT_NEAR_BYTES);
}

bool detect_format(struct input *input, const struct format *const *formats, const struct format *wanted,
                   struct finding *finding, struct error *error)
{
    *finding = (struct finding){.format = wanted};
    const struct text head = peek_head(input, formats);
    if (head.length == 0)
        return error_set(error, "the file is empty");
    if (wanted)
        return wanted->sniff_bytes ? !error_is_set(error)
                                   : detect_text(input, formats, wanted, finding, error);
    const struct refusal *refusal = refusal_of_bytes(head);
    if (refusal)
        return refusal_fail(refusal, error);
    finding->format = binary_format(formats, head);
    finding->is_claimed = finding->format != NULL;
    return finding->format ? !error_is_set(error) : detect_text(input, formats, NULL, finding, error);
}

enum claim detect_claim(const struct format *format, struct text head)
{
    const struct format *const only[] = {format, NULL};
    if (format->sniff_bytes)
        return format->sniff_bytes(text_head(head, DETECT_NEAR_BYTES));
    return survey_both_ways(head, only, &(struct log_prefix){0}).claim;
}
