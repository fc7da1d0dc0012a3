#include "formats/input/log_prefix.h"

#include "core/base/scan.h"

/* Words of a message, such as "stuck, stacks:", that may come before its colon. */
enum { MOST_LOOSE_WORDS = 6 };

static bool has_letter(struct text word)
{
    for (size_t i = 0; i < word.length; i++)
        if (is_letter(word.start[i]))
            return true;
    return false;
}

static bool is_number(struct text word)
{
    uint64_t number;
    return parse_integer(word, &number);
}

/* In `shape`, 9 stands for any digit. */
static bool holds_shape(struct text word, const char *shape)
{
    const size_t length = strlen(shape);
    for (size_t start = 0; start + length <= word.length; start++) {
        size_t i = 0;
        while (i < length &&
               (shape[i] == '9' ? is_digit(word.start[start + i]) : word.start[start + i] == shape[i]))
            i++;
        if (i == length)
            return true;
    }
    return false;
}

static struct text without_marks(struct text word)
{
    scan_literal(&word, "[");
    while (scan_suffix(&word, ":") || scan_suffix(&word, "]") || scan_suffix(&word, ","))
        continue;
    return word;
}

/* `list` has a space before and after each of its words. */
static bool is_one_of(struct text word, const char *list)
{
    if (word.length == 0)
        return false;
    for (const char *at = strchr(list + 1, word.start[0]); at && *at; at = strchr(at + 1, word.start[0]))
        if (at[-1] == ' ' && strcspn(at, " ") == word.length && memcmp(at, word.start, word.length) == 0)
            return true;
    return false;
}

static bool is_level(struct text word)
{
    return is_one_of(without_marks(word), " TRACE DEBUG INFO NOTICE STATUS WARN WARNING ERROR SEVERE FATAL ");
}

static bool is_part_of_date(struct text word)
{
    word = without_marks(word);
    if (word.length == 3 && is_letter(word.start[0]))
        return is_one_of(word,
                         " Jan Feb Mar Apr May Jun Jul Aug Sep Oct Nov Dec Mon Tue Wed Thu Fri Sat Sun ");
    return is_number(word) || (!has_letter(word) && (holds_shape(word, "9-9") || holds_shape(word, "9/9")));
}

/* A number in brackets or before a colon names a process, as a rank of MPI does. */
static bool varies(struct text word)
{
    if (holds_shape(word, "9:9") || holds_shape(word, "9.9"))
        return true;
    return is_number(word) || (is_part_of_date(word) && !is_number(without_marks(word)));
}

/* Leaves the blanks after the word, since all but one of them may be the message's indentation. */
static struct text take_word(struct text *line)
{
    scan_blanks(line);
    size_t length = 0;
    while (length < line->length && length <= LONGEST_PREFIX && !is_blank(line->start[length]))
        length++;
    const struct text word = text_head(*line, length);
    *line = text_from(*line, length);
    return word;
}

static struct text word_of(const struct log_prefix *prefix, unsigned number)
{
    return (struct text){prefix->text + prefix->words[number].begin, prefix->words[number].length};
}

void log_prefix_of(struct log_prefix *prefix, struct text line)
{
    struct text rest = line;
    prefix->is_tag = false;
    for (prefix->count = 0; prefix->count < MOST_PREFIX_WORDS; prefix->count++) {
        const struct text word = take_word(&rest);
        const size_t end = line.length - rest.length;
        if (word.length == 0 || end > LONGEST_PREFIX)
            break;
        const size_t begin = end - word.length;
        memcpy(prefix->text + begin, word.start, word.length);
        prefix->words[prefix->count] =
            (struct prefix_word){(uint16_t)begin, (uint16_t)word.length, varies(word)};
    }
}

static void skip_digits(struct text *word)
{
    while (word->length && is_digit(word->start[0]))
        *word = text_from(*word, 1);
}

static bool differ_only_in_numbers(struct text a, struct text b)
{
    while (a.length && b.length) {
        if (is_digit(a.start[0]) && is_digit(b.start[0])) {
            skip_digits(&a);
            skip_digits(&b);
        } else if (a.start[0] == b.start[0]) {
            a = text_from(a, 1);
            b = text_from(b, 1);
        } else {
            return false;
        }
    }
    return a.length == b.length;
}

static enum likeness compare_word(const struct log_prefix *prefix, unsigned number, struct text word)
{
    const struct text ours = word_of(prefix, number);
    if (text_same(ours, word) || (prefix->words[number].varies && varies(word)))
        return LIKE_SAME;
    return differ_only_in_numbers(ours, word) ? LIKE_SIBLING : LIKE_NOTHING;
}

enum likeness log_prefix_take(const struct log_prefix *prefix, struct text *line)
{
    enum likeness likeness = LIKE_SAME;
    for (unsigned i = 0; i < prefix->count; i++) {
        const struct text word = take_word(line);
        const enum likeness of_word = likeness == LIKE_NOTHING ? likeness : compare_word(prefix, i, word);
        if (of_word != LIKE_SAME)
            likeness = of_word;
    }
    *line = text_from(*line, prefix->count > 0);
    return likeness;
}

struct text log_prefix_rest(const struct log_prefix *prefix, struct text line)
{
    if (prefix->count == 0)
        return line;
    const struct prefix_word *last = &prefix->words[prefix->count - 1];
    return text_from(line, (size_t)last->begin + last->length + 1);
}

unsigned log_prefix_shared(const struct log_prefix *prefix, struct text line)
{
    unsigned shared = 0;
    while (shared < prefix->count && compare_word(prefix, shared, take_word(&line)) == LIKE_SAME)
        shared++;
    return shared;
}

void log_prefix_name(const struct log_prefix *prefix, struct buffer *name)
{
    for (unsigned i = 0; i < prefix->count; i++) {
        buffer_add_string(name, i ? " " : "");
        buffer_add(name, prefix->words[i].varies ? text_of("...") : word_of(prefix, i));
    }
}

/* ---- Well-known logs ---- */

struct stamp_search {
    struct log_stamp found;
    unsigned words;       /* so far, with this one */
    struct text before;   /* the word before this one */
    bool has_other_words; /* than a date's, before anything certain */
    bool has_loose_number, has_level;
};

/* 10:15:00, or seconds since 1970 */
static bool is_clock(struct text word)
{
    return holds_shape(word, "9:99:99") || (!has_letter(word) && holds_shape(word, "9999999999.999"));
}

/* The I0302 of glog */
static bool is_level_and_date(struct text word)
{
    return word.length >= 5 && strchr("IWEF", word.start[0]) && is_number(text_from(word, 1));
}

static bool follows_name(const struct stamp_search *search)
{
    const struct text name = without_marks(search->before);
    return name.length && (is_letter(name.start[name.length - 1]) || is_digit(name.start[name.length - 1]));
}

static bool starts_entry(const struct stamp_search *search, struct text word)
{
    if (is_clock(word))
        return !search->has_other_words || holds_shape(word, "9T99:99");
    return search->words == 1 && is_level(word) && without_marks(word).length < word.length;
}

/* docker compose and its kin write "NAME |", and kubectl "[pod/NAME/CONTAINER]". */
static bool names_process(const struct stamp_search *search, struct text word)
{
    if (text_is(word, "|"))
        return search->words <= search->found.likely + 3 && follows_name(search);
    return text_starts(word, "[pod/") && text_ends(word, "]");
}

/* A zone, a stream, or the 00O with which GitLab names one. */
static bool is_known_field(struct text word)
{
    const bool is_offset = word.length == 5 && strchr("+-", word.start[0]) && is_number(text_from(word, 1));
    const bool is_stream = word.length == 3 && is_number(text_head(word, 2)) && strchr("OE", word.start[2]);
    return is_offset || is_stream || is_level(word) ||
           is_one_of(without_marks(word), " UTC GMT AM PM stdout stderr F ");
}

static bool ends_field(const struct stamp_search *search, struct text word)
{
    const unsigned loose = search->words - 1 - search->found.likely;
    if (is_clock(word) || (loose == 0 && is_known_field(word)))
        return true;
    if (text_is(word, "-"))
        return search->has_level && loose <= 1;
    return has_letter(word) && (text_ends(word, "]") || (text_ends(word, ":") && !search->has_loose_number));
}

/* Returns false once the prefix must have ended. */
static bool weigh_word(struct stamp_search *search, struct text word)
{
    struct log_stamp *found = &search->found;
    if (names_process(search, word) || (found->certain && ends_field(search, word))) {
        found->certain = found->certain ? found->certain : search->words;
        found->likely = search->words;
        search->has_loose_number = false;
    } else if (found->certain) {
        search->has_loose_number |= is_number(word);
    } else if (starts_entry(search, word)) {
        *found = (struct log_stamp){search->words, search->words, true};
    } else {
        search->has_other_words |= !is_part_of_date(word) && !is_level(word) && !is_level_and_date(word);
    }
    if (search->words == 1 && !found->certain && text_starts(word, "[") && text_ends(word, "]"))
        found->likely = has_letter(word);
    search->has_level |= is_level(word);
    return !found->certain || search->words - found->likely <= MOST_LOOSE_WORDS;
}

/* The marks of a stack, of JSON or of a call show that the message has begun, with their word. So does a word
 * that no prefix has room for. */
static struct text before_message(struct text line)
{
    size_t word = 0;
    for (size_t i = 0; i < line.length; i++) {
        word = is_blank(line.start[i]) ? i : word;
        if (line.start[i] == ';' || line.start[i] == '{' || line.start[i] == '(' || i == LONGEST_PREFIX)
            return text_head(line, word);
    }
    return line;
}

static bool starts_indented_message(const struct stamp_search *search, struct text rest)
{
    const bool follows_field = search->found.certain && search->found.likely == search->words;
    return follows_field && !is_level(search->before) && rest.length > 1 && is_blank(rest.start[1]);
}

/* Words that are no part of a date can come first only as a name before a bar, or in columns of their own. */
static bool may_have_stamp(const struct stamp_search *search, struct text rest)
{
    return search->found.certain || !search->has_other_words || text_find_byte(rest, '|') != TEXT_NOT_FOUND ||
           text_find_byte(rest, '\t') != TEXT_NOT_FOUND;
}

struct log_stamp log_stamp_of(struct text line)
{
    struct stamp_search search = {0};
    if (line.length == 0 || is_blank(line.start[0]))
        return search.found;
    struct text rest = before_message(line);
    while (search.words < MOST_PREFIX_WORDS && may_have_stamp(&search, rest) &&
           !starts_indented_message(&search, rest)) {
        const struct text word = take_word(&rest);
        search.words++;
        if (word.length == 0 || !weigh_word(&search, word))
            break;
        search.before = word;
    }
    return search.found;
}
