#include "formats/detect.h"

#include "formats/input/pasted.h"

enum {
    BINARY_HEAD_BYTES = 64 * 1024,
    TEXT_HEAD_BYTES = 8 << 20, /* a crash dump can come after a long log */
    ENOUGH_LINES = 50,         /* of one format's records, to stop looking for a heading */
    MOST_FORMATS = 64,
};

struct evidence {
    enum claim best;
    uint64_t lines;       /* with that claim */
    unsigned quote_depth; /* of the first record or heading */
};

struct search {
    const struct format *const *candidates;
    struct evidence evidence[MOST_FORMATS];
    uint64_t lines; /* that are neither empty nor comments */
    bool settled;
};

static void weigh(struct search *search, size_t candidate, enum claim claim, unsigned quote_depth)
{
    struct evidence *evidence = &search->evidence[candidate];
    if (claim == CLAIM_NONE || claim < evidence->best)
        return;
    if (claim > evidence->best) {
        if (evidence->best < CLAIM_LIKELY)
            evidence->quote_depth = quote_depth;
        evidence->best = claim;
        evidence->lines = 0;
    }
    evidence->lines++;
    search->settled |= claim == CLAIM_CERTAIN || (claim == CLAIM_LIKELY && evidence->lines >= ENOUGH_LINES);
}

/* Returns false if the head, which may end in the middle of a line, has not settled the matter. */
static bool examine(struct search *search, struct text head, bool is_all)
{
    *search = (struct search){.candidates = search->candidates};
    for (size_t i = 0; search->candidates[i]; i++)
        if (search->candidates[i]->sniff_bytes)
            weigh(search, i, search->candidates[i]->sniff_bytes(text_head(head, BINARY_HEAD_BYTES)), 0);
    for (struct text previous = {"", 0}; head.length && !search->settled;) {
        struct text line = text_head(head, text_find_byte(head, '\n'));
        if (line.length == head.length && line.length < BINARY_HEAD_BYTES && !is_all)
            break;
        head = text_from(head, line.length + 1);
        const unsigned quote_depth = pasted_unquote(&line);
        line = pasted_trim(line);
        search->lines += line.length && line.start[0] != '#';
        for (size_t i = 0; search->candidates[i] && line.length; i++)
            weigh(search, i, format_claims_line(search->candidates[i], line, previous), quote_depth);
        previous = line;
    }
    return search->settled || is_all;
}

static enum claim verdict(const struct search *search, size_t candidate)
{
    const struct evidence *evidence = &search->evidence[candidate];
    return evidence->best == CLAIM_MAYBE && evidence->lines * 2 < search->lines ? CLAIM_NONE : evidence->best;
}

static size_t winner(const struct search *search)
{
    size_t best = 0;
    for (size_t i = 1; search->candidates[i]; i++)
        if (verdict(search, i) > verdict(search, best) ||
            (verdict(search, i) == verdict(search, best) &&
             search->evidence[i].lines > search->evidence[best].lines))
            best = i;
    return best;
}

static bool fail_unknown(struct error *error)
{
    struct buffer names = {0};
    format_list_names(&names);
    error_set(error, "not in a format that ncprof knows; it reads %s", buffer_string(&names));
    buffer_free(&names);
    return false;
}

static bool is_binary(const struct format *chosen, struct text head)
{
    for (const struct format *const *format = formats; *format; format++)
        if ((*format)->sniff_bytes && (*format == chosen || (!chosen && (*format)->sniff_bytes(head))))
            return true;
    return text_find_byte(head, '\0') != TEXT_NOT_FOUND;
}

static bool prepare_text(struct input *input, struct text head, struct error *error)
{
    const struct text body = pasted_trim(text_head(head, head.length - text_ends(head, "\n")));
    if (text_holds(body, "\r") && !text_holds(body, "\n"))
        return error_set(error, "its lines end in a carriage return alone; convert it with: tr '\\r' '\\n'");
    if (text_holds(head, NO_BREAK_SPACE))
        input_use_plain_spaces(input);
    return true;
}

bool detect_format(struct input *input, const struct format **format, unsigned *quote_depth,
                   struct error *error)
{
    const struct format *const only[] = {*format, NULL};
    struct search search = {.candidates = *format ? only : formats};
    const struct text head = text_head(input_peek(input, BINARY_HEAD_BYTES), BINARY_HEAD_BYTES);
    if (head.length == 0)
        return error_set(error, "the file is empty");
    if (!is_binary(*format, head) && !prepare_text(input, head, error))
        return false;
    if (!examine(&search, input->window, input->ended)) {
        input_peek(input, TEXT_HEAD_BYTES);
        examine(&search, input->window, input->ended);
    }
    const size_t best = winner(&search);
    if (!*format && verdict(&search, best) == CLAIM_NONE)
        return fail_unknown(error);
    *format = search.candidates[best];
    *quote_depth = search.evidence[best].quote_depth;
    return !error_is_set(error);
}

enum claim detect_claim(const struct format *format, struct text head)
{
    const struct format *const only[] = {format, NULL};
    struct search search = {.candidates = only};
    examine(&search, head, true);
    return verdict(&search, 0);
}
