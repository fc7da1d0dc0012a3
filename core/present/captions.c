#include "core/present/captions.h"

#include "core/base/scan.h"
#include "core/runtimes/runtime.h"
#include "core/text/escape.h"
#include "core/text/shorten.h"

/* Brackets and ellipses, around the word that tells one name from another. */
enum { KEPT_MARKS = 4 };

/* The path from its `count`th last part on. */
static struct text last_parts(struct text path, unsigned count)
{
    for (size_t at = path.length; at > 0; at--)
        if (path.start[at - 1] == '/' && --count == 0)
            return text_from(path, at);
    return path;
}

/* "libc" of "/lib/libc.so.6". */
static struct text module_word(const struct function *function)
{
    if (function->runtime == RUNTIME_KERNEL)
        return text_of("kernel");
    const struct text name = text_base_name(text_of(function->module));
    return text_head(name, MIN_OF(text_find(name, ".so"), text_find(name, ".dylib")));
}

static bool is_in_shared_library(const struct function *function)
{
    return function->runtime == RUNTIME_KERNEL ||
           module_word(function).length < text_base_name(text_of(function->module)).length;
}

struct text function_origin(const struct view *view, uint32_t id)
{
    const struct function *function = profile_function(view->profile, id);
    const struct text file = text_of(function->file), name = text_base_name(file);
    if (view->ungrouped)
        return text_of("");
    if (file.length == 0 || (is_in_shared_library(function) && !view_is_mine(view, id)))
        return module_word(function);
    /* Every package has one of these. */
    const bool is_common =
        text_is(name, "__init__.py") || text_starts(name, "index.") || text_is(name, "mod.rs");
    return last_parts(file, is_common ? 2 : 1);
}

/* Such as "<module>", "(anonymous)" and an address. */
static bool says_little(const struct function *function)
{
    const struct text name = text_of(function->name);
    const bool is_bracketed =
        (text_starts(name, "<") && text_ends(name, ">")) || (text_starts(name, "(") && text_ends(name, ")"));
    return function->flags & FUNCTION_UNNAMED || (is_bracketed && !text_holds(name, " "));
}

struct captioning {
    struct caption *captions;
    uint32_t count;
    const struct view *view;
    bool ascii;
};

static const struct function *function_of(const struct captioning *all, uint32_t row)
{
    return profile_function(all->view->profile, all->captions[row].function);
}

static bool are_two(const struct captioning *all, uint32_t row, uint32_t other)
{
    return all->captions[other].function != NO_ID &&
           all->captions[other].function != all->captions[row].function;
}

/* As much of the end of the path as tells it from the other. */
static struct text telling_end(const char *path, const char *other)
{
    unsigned count = 1;
    while (text_same(last_parts(text_of(path), count), last_parts(text_of(other), count)))
        count++;
    return last_parts(text_of(path), count);
}

/* Returns whether some other row in view has the very same name. Equal strings have equal pointers. */
static bool add_origin(struct buffer *to, const struct captioning *all, uint32_t row)
{
    const struct function *function = function_of(all, row);
    struct text origin = function_origin(all->view, all->captions[row].function);
    bool has_namesake = false, needs_line = false;
    for (uint32_t i = 0; i < all->count; i++) {
        if (!are_two(all, row, i) || function_of(all, i)->name != function->name)
            continue;
        const struct function *other = function_of(all, i);
        has_namesake = true;
        if (!text_same(origin, function_origin(all->view, all->captions[i].function)) && origin.length)
            continue;
        if (strcmp(function->file, other->file) != 0 && *function->file)
            origin = telling_end(function->file, other->file);
        else if (strcmp(function->module, other->module) != 0 && *function->module)
            origin = telling_end(function->module, other->module);
        else
            needs_line = function->line != other->line;
    }
    escape_text(to, origin, all->ascii);
    if (needs_line && function->line)
        buffer_printf(to, ":%u", (unsigned)function->line);
    return has_namesake;
}

/* What tells it from another is at its start, unless that is the number of a line. */
static void cut_origin(struct buffer *origin, size_t columns, bool ascii)
{
    struct buffer cut = {0};
    struct text path = buffer_text(origin);
    uint32_t line;
    scan_line_number(&path, &line);
    const struct text ending = text_from(buffer_text(origin), path.length);
    shorten_end(&cut, path, columns - MIN_OF(ending.length, columns), ascii);
    buffer_add(&cut, ending.length <= columns ? ending : text_of(""));
    buffer_free(origin);
    *origin = cut;
}

static size_t origin_columns(const struct caption *caption)
{
    return caption->origin.length ? ORIGIN_GAP + text_columns(buffer_text(&caption->origin)) : 0;
}

static void write_name(const struct captioning *all, uint32_t row, struct text kept)
{
    struct caption *caption = &all->captions[row];
    const struct function *function = function_of(all, row);
    size_t room =
        caption->columns - MIN_OF(caption->marks.length + origin_columns(caption), caption->columns);
    /* A name passes the origins' column only with what it can least spare. */
    if (caption->origin_at && caption->origin.length) {
        const size_t before =
            caption->origin_at - MIN_OF(caption->marks.length + ORIGIN_GAP, caption->origin_at);
        room = MIN_OF(room, MAX_OF(before, plain_name_columns(function->name) +
                                               (kept.length ? kept.length + KEPT_MARKS : 0)));
    }
    buffer_cut(&caption->name, 0);
    add_function_name(&caption->name, function, (struct shortening){room, all->ascii, .kept = kept});
}

static void make_caption(const struct captioning *all, uint32_t row, bool has_origins)
{
    struct caption *caption = &all->captions[row];
    const struct function *function = function_of(all, row);
    const bool needs_origin = add_origin(&caption->origin, all, row) || says_little(function);
    add_function_marks(&caption->marks, all->view->profile, function, caption->columns);
    const size_t plain = plain_name_columns(function->name) + caption->marks.length + ORIGIN_GAP;
    const size_t spare = caption->columns - MIN_OF(plain, caption->columns);
    const bool is_wanted =
        has_origins || (is_in_shared_library(function) && !view_is_mine(all->view, caption->function));
    if (needs_origin)
        cut_origin(&caption->origin, MAX_OF(spare, caption->columns / 3), all->ascii);
    else if (!is_wanted || text_columns(buffer_text(&caption->origin)) > spare)
        buffer_cut(&caption->origin, 0);
    write_name(all, row, text_of(""));
}

/* From the most similar of the other names that are written just as this one is. */
static struct text find_difference(const struct captioning *all, uint32_t row)
{
    const char *name = function_of(all, row)->name;
    struct text latest = text_head(text_of(name), 0);
    for (uint32_t i = 0; i < all->count; i++) {
        if (!are_two(all, row, i) || function_of(all, i)->name == name ||
            !text_same(buffer_text(&all->captions[i].name), buffer_text(&all->captions[row].name)))
            continue;
        const struct text difference = name_difference(name, function_of(all, i)->name);
        latest = difference.length && difference.start >= latest.start ? difference : latest;
    }
    return latest;
}

void captions_make(struct caption *captions, uint32_t count, const struct view *view, bool has_origins,
                   bool ascii)
{
    const struct captioning all = {captions, count, view, ascii};
    struct text *differences = alloc_zeroed(count, sizeof *differences);
    for (uint32_t row = 0; row < count; row++)
        if (captions[row].function != NO_ID)
            make_caption(&all, row, has_origins);
    for (uint32_t row = 0; row < count; row++)
        if (captions[row].function != NO_ID)
            differences[row] = find_difference(&all, row);
    for (uint32_t row = 0; row < count; row++)
        if (differences[row].length)
            write_name(&all, row, differences[row]);
    free(differences);
}

void captions_measure(size_t *columns, const uint32_t *functions, uint32_t count, const struct view *view)
{
    struct caption *captions = alloc(count, sizeof *captions);
    const struct captioning all = {captions, count, view, false};
    for (uint32_t row = 0; row < count; row++) {
        captions[row] = (struct caption){functions[row], SIZE_MAX};
        columns[row] = plain_name_columns(function_of(&all, row)->name);
        shorten_name(&captions[row].name, function_of(&all, row)->name, columns[row], false);
    }
    for (uint32_t row = 0; row < count; row++) {
        struct caption *caption = &captions[row];
        const size_t difference = find_difference(&all, row).length;
        add_function_marks(&caption->marks, view->profile, function_of(&all, row), SIZE_MAX);
        columns[row] += caption->marks.length + (difference ? difference + KEPT_MARKS : 0);
        if (add_origin(&caption->origin, &all, row) || says_little(function_of(&all, row)))
            columns[row] += origin_columns(caption);
    }
    for (uint32_t row = 0; row < count; row++)
        caption_free(&captions[row]);
    free(captions);
}

void caption_free(struct caption *caption)
{
    buffer_free(&caption->name);
    buffer_free(&caption->marks);
    buffer_free(&caption->origin);
}
