#include "core/text/shorten.h"

#include "core/text/escape.h"
#include "core/text/name_parts.h"
#include "core/text/name_syntax.h"

static const char *ellipsis(bool ascii)
{
    return ascii ? ".." : "\xe2\x80\xa6";
}

/* A name on its way to the screen. It is cut unescaped, since an escape looks like one of PHP's namespaces.
 */
struct fitting {
    struct buffer name;
    struct buffer escaped;
    size_t columns; /* of `escaped` */
    bool ascii;
};

/* Call whenever the name has changed. */
static void measure(struct fitting *fitting)
{
    buffer_cut(&fitting->escaped, 0);
    escape_text(&fitting->escaped, buffer_text(&fitting->name), fitting->ascii);
    fitting->columns = text_columns(buffer_text(&fitting->escaped));
}

/* Replaces what each outermost list in that kind of bracket holds by the ellipsis, where that is shorter. */
static void fold_lists(struct fitting *fitting, char bracket)
{
    struct text rest = buffer_text(&fitting->name), list = name_find_list(rest, bracket);
    if (list.length == 0)
        return;
    struct buffer folded = {0};
    for (; list.length; list = name_find_list(rest, bracket)) {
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
    measure(fitting);
}

/* What to drop next from the start of `rest`, which ends the name: all that precedes the package, and then
 * one scope at a time. */
static struct text next_to_drop(struct text rest, const struct name_parts *parts)
{
    if (rest.start < parts->package.start)
        return text_head(rest, (size_t)(parts->package.start - rest.start));
    struct text scopes = text_head(rest, (size_t)(parts->innermost.start - rest.start));
    scan_segment(&scopes);
    return text_head(rest, (size_t)(scopes.start - rest.start));
}

/* The last step: it changes only `escaped`. */
static void drop_scopes(struct fitting *fitting, size_t columns, const char *mark)
{
    struct text rest = buffer_text(&fitting->name);
    const struct name_parts parts = name_parse(rest);
    if (rest.start == parts.innermost.start)
        return;
    size_t needed = fitting->columns + text_columns(text_of(mark));
    while (needed > columns && rest.start < parts.innermost.start) {
        const struct text dropped = next_to_drop(rest, &parts);
        buffer_cut(&fitting->escaped, 0);
        escape_text(&fitting->escaped, dropped, fitting->ascii);
        needed -= text_columns(buffer_text(&fitting->escaped));
        rest = text_from(rest, dropped.length);
    }
    buffer_set(&fitting->escaped, text_of(mark));
    escape_text(&fitting->escaped, rest, fitting->ascii);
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
    measure(&fitting);
    for (const char *bracket = "(<["; *bracket && fitting.columns > columns; bracket++)
        fold_lists(&fitting, *bracket);
    if (fitting.columns > columns)
        drop_scopes(&fitting, columns, scope_mark);
    buffer_free(&fitting.name);
    return fitting.escaped;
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

static struct text last_scope(struct text scopes)
{
    struct text last = scopes;
    while (scopes.length)
        last = scan_segment(&scopes).word;
    return last;
}

void shorten_to_mention(struct buffer *to, const char *name, size_t columns, bool ascii)
{
    const struct name_parts parts = name_parse(text_of(name));
    const bool has_class = parts.class_name.length > 0;
    const struct text scope = has_class ? parts.class_name : last_scope(parts.package);
    const struct text joint = {scope.start + scope.length,
                               (size_t)(parts.own.start - scope.start) - scope.length};
    /* Such as "block in Cart#add", "-[Cart add:]" and "<built-in method time.sleep>". */
    const bool is_phrase =
        parts.preface.length || text_holds(text_head(text_of(name), 2), "[") || name[0] == '<';
    if (is_phrase && !text_holds(joint, "::")) {
        shorten_name(to, name, columns, ascii);
        return;
    }
    struct buffer mention = {0};
    if (scope.length) {
        buffer_add(&mention,
                   text_head(scope, scope.start[0] == '<' ? scope.length : text_find_byte(scope, '<')));
        buffer_add(&mention, text_holds(joint, "::") ? text_of("::") : joint);
    }
    buffer_add(&mention, parts.own);
    shorten_name(to, buffer_string(&mention), columns, ascii);
    buffer_free(&mention);
}
