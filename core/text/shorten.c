#include "core/text/shorten.h"

#include <ctype.h>

#include "core/text/escape.h"

static const char *ellipsis(bool ascii)
{
    return ascii ? ".." : "\xe2\x80\xa6";
}

static size_t columns_of(const struct buffer *name)
{
    return text_columns(buffer_text(name));
}

/* The brackets of operator<, operator() and operator-> are their names. */
static bool is_operator(struct text before, char bracket)
{
    while (bracket == '<' && before.length && strchr("<>-=", before.start[before.length - 1]))
        before.length--;
    return text_ends(before, "operator");
}

/* Go's "pkg.(*Type).Method", and names that start with a bracket, have it as part of the name. */
static bool opens_arguments(struct text before, char bracket)
{
    return before.length && !strchr(".: ", before.start[before.length - 1]) && !is_operator(before, bracket);
}

/* Replaces what each outermost pair of brackets holds by the ellipsis. */
static void fold_brackets(struct buffer *name, const char brackets[2], const char *mark)
{
    struct buffer folded = {0};
    const struct text text = buffer_text(name);
    size_t depth = 0, opened = 0, copied = 0;
    for (size_t i = 0; i < text.length; i++) {
        if (text.start[i] == brackets[0] && (depth || opens_arguments(text_head(text, i), brackets[0])) &&
            depth++ == 0)
            opened = i + 1;
        if (text.start[i] != brackets[1] || depth == 0 || (text.start[i - 1] == '-' && brackets[1] == '>'))
            continue;
        if (--depth == 0 && i - opened > 2) {
            buffer_add(&folded, text_from(text_head(text, opened), copied));
            buffer_add_string(&folded, mark);
            copied = i;
        }
    }
    buffer_add(&folded, text_from(text, copied));
    buffer_free(name);
    *name = folded;
}

/* Where the scope that starts the text ends, or TEXT_NOT_FOUND if only the function's own name is left. */
static size_t scope_end(struct text text)
{
    for (size_t i = 1; i + 1 < text.length; i++) {
        const char byte = text.start[i], next = text.start[i + 1];
        if (byte == ':' && next == ':')
            return i + 2;
        if (byte == '/' ||
            (byte == ' ' && (isalpha((unsigned char)next) && !text_is(text_from(text, i), " const"))) ||
            (byte == '.' && next != '.' && text.start[i - 1] != '.'))
            return i + 1;
    }
    return TEXT_NOT_FOUND;
}

static void drop_scopes(struct buffer *name, size_t columns, const char *mark)
{
    struct text rest = buffer_text(name);
    size_t needed = text_columns(rest) + text_columns(text_of(mark));
    for (size_t end; needed > columns && (end = scope_end(rest)) != TEXT_NOT_FOUND;
         rest = text_from(rest, end))
        needed -= text_columns(text_head(rest, end));
    if (rest.length < name->length)
        buffer_splice(name, 0, name->length - rest.length, text_of(mark));
}

void shorten_end(struct buffer *to, struct text escaped, size_t columns, bool ascii)
{
    const size_t mark = text_columns(text_of(ellipsis(ascii)));
    if (text_fit_start(escaped, columns).length == escaped.length || columns <= mark) {
        buffer_add(to, text_fit_start(escaped, columns));
    } else {
        buffer_add(to, text_fit_start(escaped, columns - mark));
        buffer_add_string(to, ellipsis(ascii));
    }
}

static struct buffer shortened(const char *name, size_t columns, const char *scope_mark, bool ascii)
{
    static const char *const brackets[] = {"()", "<>", "[]"};
    struct buffer shown = {0};
    escape_text(&shown, text_of(name), ascii);
    for (size_t i = 0; i < COUNT_OF(brackets) && columns_of(&shown) > columns; i++)
        fold_brackets(&shown, brackets[i], ellipsis(ascii));
    if (columns_of(&shown) > columns)
        drop_scopes(&shown, columns, scope_mark);
    return shown;
}

void shorten_name(struct buffer *to, const char *name, size_t columns, bool ascii)
{
    struct buffer shown = shortened(name, columns, ellipsis(ascii), ascii);
    shorten_end(to, buffer_text(&shown), columns, ascii);
    buffer_free(&shown);
}

void shorten_to_label(struct buffer *to, const char *name, size_t columns, bool ascii)
{
    struct buffer shown = shortened(name, columns, "", ascii);
    buffer_add(to, text_fit_start(buffer_text(&shown), columns));
    buffer_free(&shown);
}
