#include "tests/support/views.h"

#include "core/merge/combine.h"
#include "formats/write/report.h"

const char *example_path(const char *name)
{
    return format_string("%s/docs/examples/%s", SOURCE_DIR, name);
}

const struct profile *load_example(const char *name)
{
    return load_path(example_path(name), NULL);
}

static struct profile *load_own(const char *name, const char *text)
{
    struct error error = {0};
    struct profile *profile =
        load_profile(scratch_file(name, text_of(text)), &(struct load_options){0}, &error);
    cr_assert_not_null(profile, "%s", error.message);
    return profile;
}

const struct profile *merge_texts(const char *first, const char *second, struct error *error)
{
    struct profile *parts[] = {load_own("first", first), load_own("second", second)};
    return keep_profile(profile_merge(parts, 2, NULL, NULL, error));
}

const struct profile *compare_texts(const char *before, const char *after, struct error *error)
{
    return keep_profile(profile_compare(load_own("old", before), load_own("new", after), NULL, NULL, error));
}

struct text report_bytes(const struct view *view, const char *kind, struct error *error)
{
    char *bytes = NULL;
    size_t length = 0;
    FILE *file = open_memstream(&bytes, &length);
    static const char *const none[] = {NULL};
    const bool ok = report_write(report_kind_named(text_of(kind)), view,
                                 &(struct report_options){.code = {none}}, file, NULL, error);
    fclose(file);
    keep(bytes, free);
    return (struct text){ok ? bytes : NULL, length};
}

const char *report_of(const struct view *view, const char *kind)
{
    struct error error = {0};
    const struct text text = report_bytes(view, kind, &error);
    cr_assert_not_null(text.start, "%s", error.message);
    return text.start ? text.start : "";
}

const char *random_stacks(uint64_t *seed, uint32_t count)
{
    static const char *const names[] = {"main", "a", "b", "c c", "d<e>", "f", "g", "h"};
    struct buffer text = {0};
    buffer_add_string(&text, "main;a 1\n");
    for (uint32_t i = 0; i < count; i++) {
        for (uint32_t depth = random_below(seed, 9); depth > 0; depth--)
            buffer_printf(&text, "%s;", names[random_below(seed, COUNT_OF(names))]);
        buffer_printf(&text, " %g\n", (1 + random_below(seed, 400)) / 4.0);
    }
    return keep(text.bytes, free);
}

const char *name_of(const struct view *view, uint32_t function)
{
    return function == NO_ID ? "(none)" : profile_function(view->profile, function)->name;
}
