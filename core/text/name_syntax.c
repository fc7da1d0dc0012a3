#include "core/text/name_syntax.h"

#include "core/base/alloc.h"
#include "core/base/scan.h"

static const char OPERATOR[] = "operator";

/* NUL past the end. */
static char byte_at(struct text text, size_t at)
{
    if (at >= text.length)
        return '\0';
    return text.start[at];
}

static bool is_one_of(char byte, const char *bytes)
{
    return byte != '\0' && strchr(bytes, byte);
}

bool name_is_one_word(struct text name)
{
    for (size_t i = 0; i < name.length; i++)
        if (!is_in_name_word(name.start[i]))
            return false;
    return true;
}

static size_t skip_digits(struct text text, size_t at)
{
    while (is_digit(byte_at(text, at)))
        at++;
    return at;
}

static struct text take(struct text *text, size_t length)
{
    const struct text taken = text_head(*text, length);
    *text = text_from(*text, length);
    return taken;
}

/* A word after the symbol shows that it is not one: "operator-sdk" is a Go package, and "operator<<int>" is
 * operator< for int. */
static size_t operator_symbol_length(struct text text)
{
    static const char *const longest_first[] = {
        "<=>", "->*", "<<=", ">>=", "()", "[]", "->", "<<", ">>", "<=", ">=", "==", "!=",
        "&&",  "||",  "++",  "--",  "+=", "-=", "*=", "/=", "%=", "^=", "&=", "|=", "+",
        "-",   "*",   "/",   "%",   "^",  "&",  "|",  "~",  "!",  "=",  "<",  ">",  ","};
    for (size_t i = 0; i < COUNT_OF(longest_first); i++) {
        const size_t length = strlen(longest_first[i]);
        if (text_starts(text, longest_first[i]) && !is_in_name_word(byte_at(text, length)))
            return length;
    }
    return 0;
}

/* Where "operator<<" or the like ends, or `at` if none starts there. */
static inline size_t skip_operator_symbol(struct text text, size_t at)
{
    struct text rest = text_from(text, at);
    if (!scan_literal(&rest, OPERATOR) || (at > 0 && is_in_name_word(text.start[at - 1])))
        return at;
    const size_t length = operator_symbol_length(rest);
    return length ? at + strlen(OPERATOR) + length : at;
}

/* Each skip_ function for brackets starts at one that opens, and gives the place after the one that closes
 * it, or TEXT_NOT_FOUND. This is for (, [ and {, which are always paired. */
static size_t skip_pair(struct text text, size_t at)
{
    static const char pairs[] = "()[]{}";
    const char *pair = strchr(pairs, text.start[at]);
    for (size_t depth = 0; at < text.length; at++) {
        if (text.start[at] == pair[0])
            depth++;
        else if (text.start[at] == pair[1] && --depth == 0)
            return at + 1;
    }
    return TEXT_NOT_FOUND;
}

/* The demangler writes "(N)<(3)" and "(N)>=(3)" bare, but puts brackets round a > that could mislead. */
static size_t skip_comparison(struct text text, size_t at)
{
    static const char *const comparisons[] = {"<(", "<=(", "<<(", ">=("};
    for (size_t i = 0; i < COUNT_OF(comparisons); i++)
        if (text_starts(text_from(text, at), comparisons[i]))
            return at + strlen(comparisons[i]) - 1;
    return at;
}

static size_t skip_angles(struct text text, size_t at)
{
    size_t depth = 0;
    while (at < text.length) {
        const char byte = text.start[at];
        if (byte == '(' || byte == '[' || byte == '{') {
            at = skip_comparison(text, skip_pair(text, at));
        } else if (byte == 'o') {
            at = MAX_OF(skip_operator_symbol(text, at), at + 1);
        } else {
            at++;
            if (byte == '<')
                depth++;
            else if (byte == '>' && text.start[at - 2] != '-' && --depth == 0)
                return at;
        }
    }
    return TEXT_NOT_FOUND;
}

static size_t skip_brackets(struct text text, size_t at)
{
    return text.start[at] == '<' ? skip_angles(text, at) : skip_pair(text, at);
}

/* "operator new[]", "operator std::vector<int>" and "operator void (*)(int)" run up to their parameters. */
static size_t skip_operator_words(struct text text)
{
    size_t at = strlen(OPERATOR);
    while (at < text.length && text.start[at] != '(')
        at = text.start[at] == '<' ? skip_angles(text, at) : at + 1;
    if (at < text.length && text.start[at - 1] == ' ') {
        at = skip_pair(text, at);
        if (byte_at(text, at) == '(')
            at = skip_pair(text, at);
    }
    return at;
}

/* The version in Go's "gopkg.in/yaml.v3.Unmarshal" belongs to the package. */
static bool is_package_version(struct text text)
{
    const size_t end = skip_digits(text, 2);
    return byte_at(text, 1) == 'v' && end > 2 && byte_at(text, end) == '.';
}

/* Scheme's "string->list" and "parse-tree->text" are one word each, unlike PHP's "wpdb->query". */
static bool is_scheme_conversion(struct text word)
{
    static const char *const types[] = {"string",  "list",  "vector",  "symbol",     "number", "char",
                                        "integer", "exact", "inexact", "bytevector", "utf8"};
    return text_is_any(word, types, COUNT_OF(types)) || text_holds(word, "-") || text_holds(word, ":");
}

static size_t separator_length(struct text text)
{
    const char next = byte_at(text, 1);
    switch (byte_at(text, 0)) {
    case ' ':
    case '\\':
        return 1;
    case '.':
        return next && !is_package_version(text) ? 1 : 0;
    case '/': /* not in "apply/2" */
        return skip_digits(text, 1) < text.length ? 1 : 0;
    case '#':
        return next && !is_digit(next) ? 1 : 0;
    case '-':
        return next == '>' ? 2 : 0;
    case ';': /* "Ljava/io/File;::list", which folding turns into "java/io/File:::list" */
        return text_starts(text, ";::") ? 3 : 0;
    case ':':
        if (next != ':')
            return 0;
        return byte_at(text, 2) == ':' ? 3 : 2;
    default:
        return 0;
    }
}

/* Not in Scheme's "string<?" and "char<=?". */
static bool opens_list(struct text text)
{
    const char byte = byte_at(text, 0), next = byte_at(text, 1);
    return byte == '(' || byte == '[' || (byte == '<' && next && next != '?' && next != '=');
}

static bool ends_word(struct text rest)
{
    return !is_in_name_word(rest.start[0]) && (opens_list(rest) || separator_length(rest) > 0);
}

static size_t word_length(struct text text)
{
    if (text_starts(text, "operator ") || text_starts(text, "operator\"\""))
        return skip_operator_words(text);
    size_t at = skip_operator_symbol(text, 0);
    if (at > 0)
        return at;
    at = is_one_of(byte_at(text, 0), "(<[{") ? skip_brackets(text, 0) : 1;
    while (at < text.length && !ends_word(text_from(text, at)))
        at = text.start[at] == '{' ? skip_pair(text, at) : at + 1;
    if (text_starts(text_from(text, at), "->") && is_scheme_conversion(text_head(text, at)))
        return text.length;
    return at;
}

/* Rust puts "::" before a function's arguments. These look the same, and are scopes. */
static bool is_turbofish(struct text text)
{
    return scan_literal(&text, "::<") && !text_starts(text, "impl ") && !text_starts(text, "lambda") &&
           !text_starts(text, "unnamed");
}

static struct text scan_template_arguments(struct text *name)
{
    while (text_starts(*name, "[abi:"))
        take(name, skip_pair(*name, 0));
    if (is_turbofish(*name))
        scan_literal(name, "::");
    if (byte_at(*name, 0) == '(' || !opens_list(*name))
        return take(name, 0);
    return take(name, skip_brackets(*name, 0));
}

/* Parameters end a name, unless something is declared inside the function: "f() const::Local::run()". */
static void skip_after_parameters(struct text *name)
{
    static const char *const qualifiers[] = {" const", " volatile", " restrict", " &&", " &"};
    for (size_t i = 0; i < COUNT_OF(qualifiers); i++)
        scan_literal(name, qualifiers[i]);
    if (!text_starts(*name, "::"))
        take(name, name->length);
}

struct name_segment scan_segment(struct text *name)
{
    struct name_segment segment = {.word = take(name, word_length(*name))};
    if (text_starts(segment.word, OPERATOR) && text_starts(*name, " <"))
        scan_literal(name, " ");
    segment.template_arguments = scan_template_arguments(name);
    segment.parameters = take(name, byte_at(*name, 0) == '(' ? skip_pair(*name, 0) : 0);
    if (segment.parameters.length && !text_is(segment.word, "decltype"))
        skip_after_parameters(name);
    /* What is left of a type, such as the star of "List<int>*". */
    while (name->length && separator_length(*name) == 0)
        take(name, 1);
    segment.separator = take(name, separator_length(*name));
    return segment;
}

/* A bracket that starts a segment is part of its word. */
static bool starts_list(struct text name, size_t at)
{
    if (at == 0 || !opens_list(text_from(name, at)))
        return false;
    if (at >= 2 && is_turbofish(text_from(name, at - 2)))
        return true;
    /* A space parts the arguments of "operator< <int>" from its symbol. */
    if (text_ends(text_head(name, at), "< "))
        return true;
    return !is_one_of(name.start[at - 1], ".: #");
}

static bool is_in_operator_symbol(struct text name, size_t at)
{
    for (size_t back = strlen(OPERATOR); back < strlen("operator<<=") && back <= at; back++)
        if (skip_operator_symbol(name, at - back) > at)
            return true;
    return false;
}

/* The length of the text, if the byte is not there. */
static size_t find_from(struct text text, size_t from, char byte)
{
    const struct text rest = text_from(text, from);
    return from + MIN_OF(text_find_byte(rest, byte), rest.length);
}

struct text name_find_list(struct text name, char bracket)
{
    for (size_t at = find_from(name, 0, bracket); at < name.length; at = find_from(name, at + 1, bracket)) {
        if (!starts_list(name, at) || is_in_operator_symbol(name, at))
            continue;
        const size_t end = skip_brackets(name, at);
        if (end == TEXT_NOT_FOUND)
            break;
        return text_from(text_head(name, end), at);
    }
    return text_from(name, name.length);
}
