/* A name is read once, from the left, a segment at a time. Each segment is taken for the function until the
 * next shows that it was a scope, or a space that it was part of the return type. A closure settles it:
 *
 *     net/ http. (*conn). serve. func1
 *     |    |     |        |      a closure, so `serve` stays the function and the own name is "serve.func1"
 *     |    |     |        the function
 *     |    |     a scope that can only be a class
 *     |    a scope that is not a class, so the package ends with it
 *     a folder: all up to here is package */
#include "core/text/name_parts.h"

#include "core/base/alloc.h"
#include "core/base/scan.h"
#include "core/text/name_syntax.h"

/* The segments that lead to a function. */
struct scopes {
    const char *start;
    const char *package_end; /* of the scopes before the class, or of all if there is none yet */
    const char *class_start; /* or NULL */
    const char *end_before_parent;
    struct name_segment parent, function, last;
    size_t depth; /* how many scopes there are since the last folder */
    bool is_in_folder;
    bool is_settled; /* whatever follows is inside the function */
    bool has_lists;  /* of parameters or template arguments */
};

/* The length of the first of the prefixes that the text starts with, or 0. */
static size_t prefix_length(struct text text, const char *const *prefixes)
{
    if (text.length == 0)
        return 0;
    for (; *prefixes; prefixes++)
        if (text.start[0] == (*prefixes)[0] && text_starts(text, *prefixes))
            return strlen(*prefixes);
    return 0;
}

static bool starts_with_any(struct text text, const char *const *prefixes)
{
    return prefix_length(text, prefixes) > 0;
}

/* ---- What a segment is ---- */

/* Go's "(*T)", and Rust's "<T as Trait>" and "<impl T>": what comes next is a method. */
static bool is_receiver(const struct name_segment *segment)
{
    static const char *const marks[] = {"(*", "{impl#", "{{impl}}", NULL};
    if (text_starts(segment->word, "<") && text_is(segment->separator, "::"))
        return !text_starts(segment->word, "<unnamed>");
    return starts_with_any(segment->word, marks);
}

static bool is_closure(const struct name_segment *segment, struct text separator_before)
{
    static const char *const marks[] = {"{lambda", "{closure", "{{closure", "{async",   "{shim", "{constant",
                                        "<lambda", "'lambda",  "$_",        "<locals>", NULL};
    static const char *const numbered_in_go[] = {"func", ".func", "gowrap", "deferwrap", ""};
    struct text word = segment->word;
    if (starts_with_any(word, marks))
        return true;
    while (word.length && is_digit(word.start[word.length - 1]))
        word.length--;
    if (word.length == segment->word.length || !text_is(separator_before, "."))
        return false;
    return text_is_any(word, numbered_in_go, COUNT_OF(numbered_in_go));
}

/* Ruby's "#" and PHP's "->". Any punctuation after one is the method's name. */
static bool leads_to_method(const struct name_segment *segment)
{
    return text_is(segment->separator, "#") || text_is(segment->separator, "->");
}

static bool is_folder(const struct name_segment *segment)
{
    return text_is(segment->separator, "/") || text_is(segment->separator, "\\");
}

/* Whether the scope right around the function is a class, where nothing before has shown it. */
static bool parent_is_class(const struct scopes *scopes)
{
    const struct text parent = scopes->parent.word, own = scopes->function.word;
    if (leads_to_method(&scopes->parent))
        return true;
    /* Go has one scope for its package, and Java has a class in every name. */
    if (text_is(scopes->parent.separator, "."))
        return scopes->depth > 1 || is_capital(parent.start[0]);
    if (text_starts(own, "~") || text_is(own, "operator()") || (scopes->depth > 1 && text_same(own, parent)))
        return true;
    const struct text qualifiers =
        text_between(text_end(scopes->function.parameters), scopes->function.separator.start);
    if (text_starts(qualifiers, " const"))
        return true;
    for (size_t i = 0; i < parent.length; i++)
        if (is_capital(parent.start[i]))
            return true;
    return false;
}

/* ---- Following the scopes ---- */

static struct scopes scopes_from(const char *start)
{
    return (struct scopes){.start = start, .package_end = start};
}

/* What was taken for the function turns out to be a scope. */
static void enter_scope(struct scopes *scopes)
{
    const struct name_segment *scope = &scopes->function;
    scopes->parent = *scope;
    scopes->depth++;
    if (scopes->class_start)
        return;
    const bool follows_go_package = scopes->is_in_folder && scopes->depth > 1;
    if (scope->template_arguments.length || is_receiver(scope) || follows_go_package) {
        scopes->class_start = scope->word.start;
    } else {
        scopes->end_before_parent = scopes->package_end;
        scopes->package_end = scope->separator.start;
    }
}

static void add_segment(struct scopes *scopes, const struct name_segment *segment)
{
    const bool is_first = !scopes->function.word.start;
    if (!is_first && !scopes->is_settled && is_closure(segment, scopes->last.separator) &&
        !leads_to_method(&scopes->last))
        scopes->is_settled = true;
    if (!scopes->is_settled) {
        if (!is_first)
            enter_scope(scopes);
        scopes->function = *segment;
        scopes->is_settled = segment->parameters.length || is_receiver(&scopes->parent);
    }
    scopes->last = *segment;
    scopes->has_lists |= segment->parameters.length || segment->template_arguments.length;
}

static struct name_segment scan_method(struct text *rest)
{
    const struct text word = text_head(*rest, text_find_byte(*rest, '('));
    const struct text parameters = text_from(*rest, word.length);
    *rest = text_from(*rest, rest->length);
    return (struct name_segment){word, text_head(parameters, 0), parameters, *rest};
}

/* Follows the last run of segments that has no space in it. */
static struct scopes follow_scopes(struct text rest)
{
    struct scopes scopes = scopes_from(rest.start);
    while (rest.length) {
        const struct name_segment segment =
            leads_to_method(&scopes.last) ? scan_method(&rest) : scan_segment(&rest);
        if (text_is(segment.separator, " ")) {
            /* A function that returns a pointer to another lies inside its type: "void (*f(int))(char)". */
            if (text_starts(rest, "(*") || text_starts(rest, "(&"))
                rest = text_from(rest, 2);
            scopes = scopes_from(rest.start);
        } else if (is_folder(&segment)) {
            scopes = scopes_from(scopes.start);
            scopes.package_end = segment.separator.start;
            scopes.is_in_folder = true;
        } else {
            add_segment(&scopes, &segment);
        }
    }
    return scopes;
}

static void set_scopes(struct name_parts *parts, const struct scopes *scopes)
{
    const char *class_start = scopes->class_start, *package_end = scopes->package_end;
    if (!class_start && scopes->depth > 0 && parent_is_class(scopes)) {
        class_start = scopes->parent.word.start;
        package_end = scopes->end_before_parent;
    }
    parts->package = text_between(scopes->start, package_end);
    parts->own = text_between(scopes->function.word.start, text_end(scopes->last.word));
    parts->class_name =
        class_start ? text_between(class_start, scopes->parent.separator.start) : text_head(parts->own, 0);
    parts->innermost = scopes->last.word;
    parts->template_arguments = scopes->last.template_arguments;
    parts->parameters = scopes->last.parameters;
    /* A class in the JVM's own spelling: "Ljava/io/File;". */
    if (text_is(scopes->parent.separator, ";::") && text_starts(parts->package, "L"))
        parts->package = text_from(parts->package, 1);
}

/* Takes a Rust type, such as "&mut std::fs::File". */
static void scan_rust_type(struct text *rest, struct text *package, struct text *class_name)
{
    static const char *const marks[] = {"&", "*const ", "*", "mut ", "dyn "};
    for (size_t i = 0; i < COUNT_OF(marks); i++)
        scan_literal(rest, marks[i]);
    *package = text_head(*rest, 0);
    struct name_segment segment = scan_segment(rest);
    while (text_is(segment.separator, "::")) {
        *package = text_between(package->start, segment.separator.start);
        segment = scan_segment(rest);
    }
    *class_name = text_between(segment.word.start, segment.separator.start);
}

/* "<a::T as b::Trait>::f" is of class T in package a. If T has no package, as with "str" or a parameter of a
 * template, the trait is what says whose code it is. */
static void open_rust_receiver(struct name_parts *parts)
{
    struct text rest = parts->class_name, package, class_name;
    if (parts->package.length || !scan_literal(&rest, "<") || !scan_suffix(&rest, ">"))
        return;
    scan_rust_type(&rest, &parts->package, &parts->class_name);
    if (parts->package.length || !scan_literal(&rest, "as "))
        return;
    scan_rust_type(&rest, &package, &class_name);
    if (package.length) {
        parts->package = package;
        parts->class_name = class_name;
    }
}

/* Sets the parts from the return type to the parameters, unless the name is only words. */
static void parse_signature(struct name_parts *parts, struct text name)
{
    const struct scopes scopes = follow_scopes(name);
    const struct text return_type = trim_end(text_between(name.start, scopes.start));
    if (scopes.last.word.length == 0 || scopes.last.separator.length ||
        (return_type.length && !scopes.has_lists))
        return;
    /* The brackets in "__76-[Store load]_block_invoke" hold no arguments. */
    if (scopes.last.parameters.length == 0 && scopes.last.parameters.start != text_end(name))
        return;
    parts->return_type = return_type;
    set_scopes(parts, &scopes);
    open_rust_receiver(parts);
}

/* ---- Names of other shapes. Each parse_ function returns whether the name has its shape. ---- */

/* For a name that has no class and no lists. */
static void set_package_and_own(struct name_parts *parts, struct text package, struct text own)
{
    parts->package = package;
    parts->class_name = text_head(own, 0);
    parts->own = own;
    parts->innermost = own;
}

/* "-[NSURL getResourceValue:forKey:]" */
static bool parse_objective_c(struct name_parts *parts, struct text name)
{
    struct text class_name;
    if (!scan_literal(&name, "-[") && !scan_literal(&name, "+["))
        return false;
    if (!scan_suffix(&name, "]") || !scan_until(&name, " ", &class_name) || name.length == 0)
        return false;
    set_package_and_own(parts, text_head(class_name, 0), name);
    parts->class_name = class_name;
    return true;
}

/* "<built-in method time.sleep>", "<method 'append' of 'list' objects>" */
static bool parse_python_built_in(struct name_parts *parts, struct text name)
{
    struct text package = name, own;
    if (scan_literal(&package, "<method '")) {
        own = text_head(package, text_find_byte(package, '\''));
        package.length = 0;
    } else if (scan_literal(&package, "<built-in method ") && scan_suffix(&package, ">")) {
        if (!scan_after_last(&package, ".", &own)) {
            own = package;
            package.length = 0;
        }
    } else {
        return false;
    }
    if (own.length)
        set_package_and_own(parts, package, own);
    return true;
}

/* "lib/orders.js:12:5", "index.js:handler:31", "require::/srv/app.php" */
static bool parse_position(struct name_parts *parts, struct text name)
{
    static const char *const marks[] = {
        "/", "./", "require::", "require_once::", "include::", "include_once::", NULL};
    struct text path = name;
    uint32_t line;
    const bool has_line = scan_line_number(&path, &line);
    if (!has_line && !starts_with_any(name, marks))
        return false;
    scan_line_number(&path, &line); /* the first was the column, unless it is alone */
    size_t own = path.length;
    while (own > 0 && !strchr("/\\:", name.start[own - 1]))
        own--;
    if (own > 0 && own < name.length)
        set_package_and_own(parts, text_head(name, own - 1), text_from(name, own));
    return true;
}

static struct text scan_preface(struct text *name)
{
    static const char *const prefaces[] = {"block in ",
                                           "rescue in ",
                                           "ensure in ",
                                           "non-virtual thunk to ",
                                           "virtual thunk to ",
                                           "covariant return thunk to ",
                                           "transaction clone for ",
                                           "TLS init function for ",
                                           "TLS wrapper function for ",
                                           "global constructors keyed to ",
                                           "global destructors keyed to ",
                                           "invocation function for block in ",
                                           NULL};
    struct text rest = *name;
    uint64_t levels;
    if (!scan_literal(&rest, "block (") || !scan_integer(&rest, &levels) ||
        !scan_literal(&rest, " levels) in "))
        rest = text_from(*name, prefix_length(*name, prefaces));
    if (rest.length == 0)
        return text_head(*name, 0);
    const struct text preface = trim_end(text_between(name->start, rest.start));
    *name = rest;
    return preface;
}

struct name_parts name_parse(struct text name)
{
    struct text stem = name_without_suffix(name);
    struct name_parts parts = {.suffix = text_from(name, stem.length)};
    parts.preface = scan_preface(&stem);
    parts.return_type = text_head(stem, 0);
    set_package_and_own(&parts, text_head(stem, 0), stem);
    parts.template_arguments = parts.parameters = text_from(stem, stem.length);
    /* V8 names the code of a regular expression after it, and that can look like anything. */
    if (name_is_one_word(stem) || text_starts(stem, "RegExp:"))
        return parts;
    if (!parse_objective_c(&parts, stem) && !parse_python_built_in(&parts, stem) &&
        !parse_position(&parts, stem))
        parse_signature(&parts, stem);
    return parts;
}

struct text name_without_return_type(struct text name)
{
    const struct name_parts parts = name_parse(name);
    return parts.return_type.length ? text_between(parts.package.start, text_end(name)) : name;
}
