#include "formats/read/flamegraph/folded_line.h"

#include "core/base/scan.h"
#include "formats/read/flamegraph/folded_frame.h"

enum { MOST_ROOT_WORDS = 5 };

bool scan_weight(struct text *line, bool may_be_negative, double *weight)
{
    struct text rest = *line, number = scan_last_word(&rest);
    const bool is_negative = may_be_negative && scan_literal(&number, "-");
    if (!parse_decimal(number, 0, weight))
        return false;
    if (is_negative)
        *weight = -*weight;
    *line = trim(rest);
    return true;
}

bool joins_frames(struct text stack)
{
    /* Prose puts a blank after each semicolon. */
    for (size_t at; (at = text_find_byte(stack, ';')) != TEXT_NOT_FOUND;) {
        stack = text_from(stack, at + 1);
        if (stack.length == 0 || (!is_blank(stack.start[0]) && stack.start[0] != ';'))
            return true;
    }
    return false;
}

bool reads_as_prose(struct text frame)
{
    struct text rest = frame;
    const struct text first = scan_word(&rest);
    if (text_ends(first, ":") || text_ends(frame, ":"))
        return true;
    return rest.length && !text_ends(frame, ")") && !text_ends(frame, "]") && !text_ends(frame, ">") &&
           !text_holds(frame, "::") && !text_holds(frame, " - ");
}

bool reads_as_log(struct text stack)
{
    static const char clock[] = "00:00:00";
    const struct text root = scan_item(&stack, ';');
    size_t matched = 0;
    if (text_find_byte(root, ' ') == TEXT_NOT_FOUND || folded_is_label(root))
        return false;
    for (size_t i = 0; i < root.length && clock[matched]; i++) {
        if (clock[matched] == ':' ? root.start[i] == ':' : is_digit(root.start[i]))
            matched++;
        else
            matched = is_digit(root.start[i]) ? MIN_OF(matched, 2) : 0;
    }
    return !clock[matched];
}

/* A number, a date, a time, a share or a size. */
static bool is_figure(struct text word)
{
    if (word.length == 0 || !is_digit(word.start[0]))
        return false;
    word.length -= strchr("%KMGT", word.start[word.length - 1]) != NULL;
    for (size_t i = 0; i < word.length; i++)
        if (!strchr("0123456789.,:/-", word.start[i]))
            return false;
    return true;
}

size_t count_byte(struct text text, char byte)
{
    size_t count = 0;
    for (size_t i = 0; i < text.length; i++)
        count += text.start[i] == byte;
    return count;
}

/* The text before the first semicolon says most about a line that is no stack. */
static bool could_be_root(struct text root)
{
    struct text rest = root;
    if (folded_is_label(root))
        return true;
    if (text_holds(root, "\t") || text_holds(root, "  ") || (is_figure(scan_word(&rest)) && rest.length))
        return false;
    if (count_byte(root, '(') != count_byte(root, ')') || text_starts(root, "\"") || text_starts(root, "{\""))
        return false;
    return count_byte(root, ' ') < MOST_ROOT_WORDS || !reads_as_prose(root);
}

/* "key=value", and not an operator, nor a thread's id in brackets. */
static bool is_setting(struct text frame)
{
    const size_t equals = text_find_byte(frame, '=');
    if (equals == TEXT_NOT_FOUND || equals + 1 == frame.length || frame.start[equals + 1] == '=')
        return false;
    return !text_holds(frame, "(") && !text_holds(frame, "[") && !text_holds(frame, "<");
}

/* A whole number can be an address or a thread, but no frame is a date, a fraction or a setting. */
static bool has_other_data(struct text stack)
{
    while (stack.length) {
        const struct text frame = scan_item(&stack, ';');
        if (is_setting(frame) || (is_figure(frame) && !parse_integer(frame, &(uint64_t){0})))
            return true;
    }
    return false;
}

enum claim folded_line_claim(struct text line)
{
    struct text stack = line, rest;
    if (!scan_weight(&stack, false, &(double){0}) || stack.length == 0 || reads_as_log(stack))
        return CLAIM_NONE;
    rest = stack;
    if (!could_be_root(scan_item(&rest, ';')) || has_other_data(stack))
        return CLAIM_NONE;
    if (joins_frames(stack))
        return is_blank(line.start[0]) && reads_as_prose(stack) ? CLAIM_MAYBE : CLAIM_LIKELY;
    /* Tables line their numbers up, and a stack's is one blank away. */
    const struct text gap = text_from(trim(line), stack.length);
    const bool is_row = text_starts(gap, "\t") || is_blank(gap.start[1]) || is_figure(stack);
    const bool has_commas = text_holds(stack, ",") && !text_holds(stack, "(") && !text_holds(stack, "<");
    return is_row || has_commas || reads_as_prose(stack) ? CLAIM_NONE : CLAIM_MAYBE;
}
