#include "core/text/shorten.h"

#include "core/text/escape.h"
#include "core/text/name_parts.h"
#include "core/text/name_syntax.h"

static const char *ellipsis(bool ascii)
{
    return ascii ? ".." : "\xe2\x80\xa6";
}

/* A name on its way to the screen. It is escaped last, since an escape looks like one of PHP's namespaces. */
struct fitting {
    struct buffer name;
    struct buffer escaped; /* for measuring */
    bool ascii;
};

static size_t measure(struct fitting *fitting, struct text raw)
{
    buffer_cut(&fitting->escaped, 0);
    escape_text(&fitting->escaped, raw, fitting->ascii);
    return text_columns(buffer_text(&fitting->escaped));
}

static bool fits(struct fitting *fitting, size_t columns)
{
    return measure(fitting, buffer_text(&fitting->name)) <= columns;
}

/* Replaces what each outermost list in that kind of bracket holds by the ellipsis, where that is shorter. */
static void fold_lists(struct fitting *fitting, char bracket)
{
    struct buffer folded = {0};
    struct text rest = buffer_text(&fitting->name);
    for (struct text list = name_find_list(rest, bracket); list.length;
         list = name_find_list(rest, bracket)) {
        const size_t opens = (size_t)(list.start - rest.start), closes = opens + list.length - 1;
        if (list.length > strlen("(..)")) {
            buffer_add(&folded, text_head(rest, opens + 1));
            buffer_add_string(&folded, ellipsis(fitting->ascii));
        } else {
            buffer_add(&folded, text_head(rest, closes));
        }
        rest = text_from(rest, closes);
    }
    buffer_add(&folded, rest);
    buffer_free(&fitting->name);
    fitting->name = folded;
}

/* How many bytes to drop next from the start of `rest`, which ends the name: all that precedes the package,
 * then one scope at a time, and never any of the own name. */
static size_t next_to_drop(struct text rest, const struct name_parts *parts)
{
    if (rest.start < parts->package.start)
        return (size_t)(parts->package.start - rest.start);
    struct text scopes = text_head(rest, (size_t)(parts->own.start - rest.start));
    const size_t length = scopes.length;
    scan_segment(&scopes);
    return length - scopes.length;
}

static void drop_scopes(struct fitting *fitting, size_t columns, const char *mark)
{
    struct text rest = buffer_text(&fitting->name);
    const struct name_parts parts = name_parse(rest);
    size_t needed = measure(fitting, rest) + text_columns(text_of(mark));
    while (needed > columns && rest.start < parts.own.start) {
        const size_t length = next_to_drop(rest, &parts);
        needed -= measure(fitting, text_head(rest, length));
        rest = text_from(rest, length);
    }
    if (rest.length < fitting->name.length)
        buffer_splice(&fitting->name, 0, fitting->name.length - rest.length, text_of(mark));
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
    struct fitting fitting = {.ascii = ascii};
    buffer_add_string(&fitting.name, name);
    for (const char *bracket = "(<["; *bracket && !fits(&fitting, columns); bracket++)
        fold_lists(&fitting, *bracket);
    if (!fits(&fitting, columns))
        drop_scopes(&fitting, columns, scope_mark);
    struct buffer shown = {0};
    escape_text(&shown, buffer_text(&fitting.name), ascii);
    buffer_free(&fitting.escaped);
    buffer_free(&fitting.name);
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
