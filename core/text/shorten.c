#include "core/text/shorten.h"

#include <ctype.h>

#include "core/base/scan.h"
#include "core/text/escape.h"
#include "core/text/name_parts.h"
#include "core/text/name_syntax.h"

/* Each loses that part, and those before it. */
enum loss { LOSES_NOTHING, LOSES_RETURN_TYPE, LOSES_PARAMETERS, LOSES_SUFFIX, LOSES_TEMPLATE_ARGUMENTS };

/* A name on its way to the screen. It is cut unescaped, since an escape looks like one of PHP's namespaces.
 */
struct fitting {
    struct text name;
    struct name_parts parts;
    struct shortening how;
    struct buffer text;
    size_t package_at, class_at, own_at, end_at; /* in `text` */
    bool shows_kept;
    size_t kept_at; /* in `text`, if so */
};

static bool holds_kept(const struct fitting *fitting, struct text part)
{
    const struct text kept = fitting->how.kept;
    return kept.length && kept.start >= part.start && text_end(kept) <= text_end(part);
}

static void add_part(struct fitting *fitting, struct text part)
{
    if (holds_kept(fitting, part)) {
        fitting->shows_kept = true;
        fitting->kept_at = fitting->text.length + (size_t)(fitting->how.kept.start - part.start);
    }
    buffer_add(&fitting->text, part);
}

/* Leaves "<…, int*>" of "<char, long, int*>". */
static void add_kept_of_list(struct fitting *fitting, struct text list)
{
    const struct text kept = fitting->how.kept;
    buffer_add(&fitting->text, text_head(list, 1));
    buffer_add_string(&fitting->text, kept.start > list.start + 1 ? ellipsis(fitting->how.ascii) : "");
    add_part(fitting, kept);
    buffer_add_string(&fitting->text,
                      text_end(kept) < text_end(list) - 1 ? ellipsis(fitting->how.ascii) : "");
    buffer_add(&fitting->text, text_from(list, list.length - 1));
}

/* Adds the part without its lists in those kinds of bracket. A list is told by the byte before it, so the
 * search starts from there. */
static void add_without_lists(struct fitting *fitting, struct text part, const char *brackets)
{
    struct text next[sizeof "(<["] = {{0}};
    while (part.length) {
        const struct text searched =
            text_between(part.start - (part.start > fitting->name.start), text_end(part));
        struct text first = text_from(part, part.length);
        for (size_t i = 0; brackets[i]; i++) {
            if (!next[i].start || next[i].start < part.start)
                next[i] = name_find_list(searched, brackets[i]);
            first = next[i].start < first.start ? next[i] : first;
        }
        const struct text before = text_between(part.start, first.start);
        const bool is_turbofish = first.length && text_ends(before, "::");
        add_part(fitting, text_head(before, before.length - (is_turbofish ? strlen("::") : 0)));
        if (holds_kept(fitting, first))
            add_kept_of_list(fitting, first);
        part = text_between(text_end(first), text_end(part));
    }
}

static const char *lost_brackets(enum loss loss)
{
    if (loss >= LOSES_TEMPLATE_ARGUMENTS)
        return "(<[";
    return loss >= LOSES_PARAMETERS ? "(" : "";
}

/* From the own name to the suffix. What follows parameters, such as "const", goes with them. */
static void add_own_name(struct fitting *fitting, enum loss loss)
{
    const struct name_parts *parts = &fitting->parts;
    const char *end = text_end(parts->template_arguments.length ? parts->template_arguments : parts->own);
    add_without_lists(fitting, text_between(parts->own.start, end), lost_brackets(loss));
    if (loss >= LOSES_PARAMETERS && holds_kept(fitting, parts->parameters))
        add_kept_of_list(fitting, parts->parameters);
    fitting->end_at = fitting->text.length;
    if (loss < LOSES_PARAMETERS || parts->parameters.length == 0)
        add_part(fitting, text_between(end, parts->suffix.start));
    if (loss < LOSES_SUFFIX)
        add_part(fitting, parts->suffix);
}

static void compose(struct fitting *fitting, enum loss loss)
{
    const struct name_parts *parts = &fitting->parts;
    const char *after_class = text_end(parts->class_name);
    const struct text joint = text_between(after_class, parts->own.start);
    /* Rust's "<T as Trait>::f" becomes "T::f". */
    const bool loses_trait = loss >= LOSES_TEMPLATE_ARGUMENTS && text_ends(joint, ">::");
    buffer_cut(&fitting->text, 0);
    fitting->shows_kept = false;
    if (loss >= LOSES_RETURN_TYPE && parts->return_type.length)
        add_part(fitting, text_between(fitting->name.start, parts->return_type.start));
    else if (!loses_trait)
        add_part(fitting, text_between(fitting->name.start, parts->package.start));
    fitting->package_at = fitting->text.length;
    add_without_lists(fitting, text_between(parts->package.start, parts->class_name.start),
                      lost_brackets(loss));
    fitting->class_at = fitting->text.length;
    add_without_lists(fitting, parts->class_name, lost_brackets(loss));
    if (loses_trait)
        buffer_add_string(&fitting->text, "::");
    else
        add_part(fitting, joint);
    fitting->own_at = fitting->text.length;
    add_own_name(fitting, loss);
}

static size_t escaped_columns(struct text text, bool ascii)
{
    struct buffer escaped = {0};
    escape_text(&escaped, text, ascii);
    const size_t columns = text_columns(buffer_text(&escaped));
    buffer_free(&escaped);
    return columns;
}

/* The kept word is added in brackets if it is not in the text from there on. */
static size_t reminder_columns(const struct fitting *fitting, size_t from)
{
    const struct text kept = fitting->how.kept;
    const bool is_shown = kept.length == 0 || (fitting->shows_kept && fitting->kept_at >= from);
    return is_shown ? 0 : strlen(" ()") + escaped_columns(kept, fitting->how.ascii);
}

static bool fits(const struct fitting *fitting)
{
    const size_t columns = escaped_columns(buffer_text(&fitting->text), fitting->how.ascii);
    return columns + reminder_columns(fitting, 0) <= fitting->how.columns;
}

static bool starts_word(const char *at)
{
    const unsigned char byte = (unsigned char)at[0], before = (unsigned char)at[-1];
    return (isupper(byte) && islower(before)) || (isalnum(byte) && (before == '$' || before == '_'));
}

/* The next place at which the text could start, or `at` if there is none: after all that precedes the
 * package, after each scope, at each word of the class, and then at each scope of a closure. */
static size_t next_start(const struct fitting *fitting, size_t at)
{
    const struct text text = buffer_text(&fitting->text);
    if (at < fitting->package_at)
        return fitting->package_at;
    if (at >= fitting->class_at && at < fitting->own_at) {
        for (at++; at < fitting->own_at && !starts_word(text.start + at);)
            at++;
        return at;
    }
    const bool is_own = at >= fitting->own_at;
    if (is_own && fitting->parts.innermost.start == fitting->parts.own.start)
        return at;
    struct text scopes =
        text_between(text.start + at, text.start + (is_own ? fitting->end_at : fitting->class_at));
    scan_segment(&scopes);
    return is_own && scopes.length == 0 ? at : (size_t)(scopes.start - text.start);
}

/* Where the text has to start, as far as it can be cut. */
static size_t find_start(const struct fitting *fitting, struct text text, const char *mark)
{
    size_t at = 0, needed = escaped_columns(text, fitting->how.ascii) + text_columns(text_of(mark));
    while (needed + reminder_columns(fitting, at) > fitting->how.columns) {
        const size_t next = next_start(fitting, at);
        if (next == at)
            break;
        needed -= escaped_columns(text_between(text.start + at, text.start + next), fitting->how.ascii);
        at = next;
    }
    return at;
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

static void add_fitted(struct buffer *to, const struct fitting *fitting, bool is_too_long)
{
    const struct shortening how = fitting->how;
    const char *mark = how.is_for_box ? "" : ellipsis(how.ascii);
    /* The end of a phrase such as "<method 'join' of 'str' objects>" goes with its start. */
    const struct text text = text_head(buffer_text(&fitting->text), is_too_long ? fitting->end_at : SIZE_MAX);
    const size_t start = is_too_long ? MAX_OF(find_start(fitting, text, mark), fitting->package_at) : 0;
    const size_t reminder = reminder_columns(fitting, start);
    const bool reminds = reminder > 0 && reminder <= how.columns / 2;
    struct buffer shown = {0};
    buffer_add_string(&shown, start > 0 ? mark : "");
    escape_text(&shown, trim_end(text_from(text, start)), how.ascii);
    if (how.is_for_box)
        buffer_add(to, text_fit_start(buffer_text(&shown), how.columns));
    else
        shorten_end(to, buffer_text(&shown), how.columns - (reminds ? reminder : 0), how.ascii);
    if (reminds && !how.is_for_box) {
        buffer_add_string(to, " (");
        escape_text(to, how.kept, how.ascii);
        buffer_add_string(to, ")");
    }
    buffer_free(&shown);
}

void shorten(struct buffer *to, const char *name, struct shortening how)
{
    const size_t start = to->length;
    struct fitting fitting = {.name = text_of(name), .how = how};
    escape_text(to, fitting.name, how.ascii);
    if (to->length - start <= how.columns || text_columns(text_from(buffer_text(to), start)) <= how.columns)
        return;
    buffer_cut(to, start);
    fitting.parts = name_parse(fitting.name);
    bool is_too_long = true;
    for (enum loss loss = LOSES_RETURN_TYPE; loss <= LOSES_TEMPLATE_ARGUMENTS && is_too_long; loss++) {
        compose(&fitting, loss);
        is_too_long = !fits(&fitting);
    }
    add_fitted(to, &fitting, is_too_long);
    buffer_free(&fitting.text);
}

void shorten_name(struct buffer *to, const char *name, size_t columns, bool ascii)
{
    shorten(to, name, (struct shortening){columns, ascii});
}

static size_t plain_columns(const char *name, bool has_package)
{
    struct fitting fitting = {text_of(name), name_parse(text_of(name))};
    compose(&fitting, LOSES_TEMPLATE_ARGUMENTS);
    const size_t start = has_package ? 0 : fitting.class_at;
    const size_t columns = escaped_columns(text_from(buffer_text(&fitting.text), start), false) + (start > 0);
    buffer_free(&fitting.text);
    return columns;
}

size_t plain_name_columns(const char *name)
{
    return plain_columns(name, true);
}

size_t bare_name_columns(const char *name)
{
    return plain_columns(name, false);
}

static bool is_in_word(char byte)
{
    return is_in_name_word(byte) || (byte && strchr("$#*&", byte));
}

struct text name_difference(const char *name, const char *other)
{
    const struct text own = name_without_return_type(text_of(name));
    const char *at = own.start;
    for (other = name_without_return_type(text_of(other)).start; *at && *at == *other; other++)
        at++;
    /* "f(int)" and "f(int, char)" differ at a comma, and "f(int)" and "f(int*)" in the word before. */
    if (!is_in_word(*at) && !is_in_word(*other))
        at += text_starts(text_of(at), " [clone .") ? strlen(" [clone .") : strspn(at, ", .[");
    const char *start = at, *end = at;
    while (start > own.start && is_in_word(start[-1]))
        start--;
    while (is_in_word(*end))
        end++;
    return text_between(start, end);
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
