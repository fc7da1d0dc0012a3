/* Keeps --help, the man page, the completions and the keys page in step with the tables in the code. */
#include "tests/support/support.h"

#include "core/base/scan.h"
#include "keymaps/builtin.h"
#include "tui/cli/config.h"
#include "tui/cli/options.h"

enum { MOST_NAMES = 200 };

struct names {
    struct text items[MOST_NAMES];
    size_t count;
};

static void add_name(struct names *names, struct text name)
{
    cr_assert(names->count < MOST_NAMES);
    names->items[names->count++] = name;
}

static bool has_name(const struct names *names, struct text name)
{
    for (size_t i = 0; i < names->count; i++)
        if (text_same(names->items[i], name))
            return true;
    return false;
}

static struct text scan_name(struct text *text)
{
    size_t length = 0;
    while (length < text->length && strchr("abcdefghijklmnopqrstuvwxyz0123456789-", text->start[length]))
        length++;
    const struct text name = text_head(*text, length);
    *text = text_from(*text, length);
    return name;
}

/* The name that follows each occurrence of the marker, where one does. */
static struct names names_after(struct text text, const char *marker)
{
    struct names names = {0};
    for (struct text skipped; scan_until(&text, marker, &skipped);) {
        const struct text name = scan_name(&text);
        if (name.length)
            add_name(&names, name);
    }
    return names;
}

static struct names names_in(struct text text)
{
    struct names names = {0};
    for (; text.length; text = text_from(text, 1)) {
        const struct text name = scan_name(&text);
        if (name.length)
            add_name(&names, name);
    }
    return names;
}

static struct text between(struct text text, const char *start, const char *end)
{
    struct text part = {0};
    cr_assert(scan_until(&text, start, &part) && scan_until(&text, end, &part), "no '%s' ... '%s'", start,
              end);
    return part;
}

static struct text document(const char *name)
{
    return file_contents(format_string("%s/docs/%s", SOURCE_DIR, name));
}

static void expect_names(struct names listed, struct names wanted, const char *kind)
{
    for (size_t i = 0; i < wanted.count; i++)
        cr_expect(has_name(&listed, wanted.items[i]), "the %s '%.*s' is left out", kind,
                  TEXT_ARGS(wanted.items[i]));
    for (size_t i = 0; i < listed.count; i++)
        cr_expect(has_name(&wanted, listed.items[i]), "there is no %s '%.*s'", kind,
                  TEXT_ARGS(listed.items[i]));
}

static void expect_options(struct names listed)
{
    struct names wanted = {0};
    for (const struct option_info *option = option_table; option->name; option++)
        add_name(&wanted, text_of(option->name));
    expect_names(listed, wanted, "option");
}

static void expect_choices(struct names listed_reports, struct names listed_formats, struct names listed_maps)
{
    struct names reports = {0}, known_formats = {0}, maps = {0};
    for (const struct report_kind *kind = report_kinds; kind->name; kind++)
        add_name(&reports, text_of(kind->name));
    for (const struct format *const *format = formats; *format; format++)
        add_name(&known_formats, text_of((*format)->name));
    for (const struct builtin_map *map = builtin_maps; map->name; map++)
        add_name(&maps, text_of(map->name));
    expect_names(listed_reports, reports, "report");
    expect_names(listed_formats, known_formats, "format");
    expect_names(listed_maps, maps, "keymap");
}

Test(docs, help)
{
    const char *path = scratch_path("help");
    FILE *file = fopen(path, "w");
    cr_assert(file);
    options_print_help(file);
    fclose(file);
    const struct text help = file_contents(path);
    expect_options(names_after(help, "\n  --"));
    expect_choices(names_after(between(help, "\nReports", "\n\n"), "\n  "),
                   names_after(between(help, "\nFormats", "\n\n"), "\n  "),
                   names_in(between(help, "--keymap=", " ")));
}

Test(docs, man_page)
{
    const struct text page = document("ncprof.1");
    expect_options(names_after(page, "Fl -"));
    expect_options(names_after(between(page, ".Sh OPTIONS", ".Sh"), ".It Fl -"));
    expect_choices(names_after(between(page, ".Sh REPORTS", ".Sh"), ".It Cm "),
                   names_after(between(page, ".Sh FORMATS", ".Sh"), ".It Cm "),
                   names_in(between(page, ".It Fl -keymap Ns = Ns Cm ", "\n")));
}

static void expect_shell_arrays(struct text script)
{
    expect_choices(names_in(between(script, "reports=(", ")")), names_in(between(script, "formats=(", ")")),
                   names_in(between(script, "keymaps=(", ")")));
}

Test(docs, bash_completion)
{
    const struct text script = document("completions/ncprof.bash");
    expect_options(names_after(between(script, "options=(", ")"), "--"));
    expect_shell_arrays(script);
}

Test(docs, zsh_completion)
{
    const struct text script = document("completions/_ncprof");
    expect_options(names_after(script, "--"));
    expect_shell_arrays(script);
}

Test(docs, fish_completion)
{
    const struct text script = document("completions/ncprof.fish");
    expect_options(names_after(script, "complete -c ncprof -l "));
    expect_choices(names_in(between(script, "set -l reports", "\nset")),
                   names_in(between(script, "set -l formats", "\nset")),
                   names_in(between(script, "set -l keymaps", "\n")));
}

/* As the keys page writes them: "`C`; tree: `zM`". Adds a blank first, if there are any. */
static void add_keys(struct buffer *to, const char *map, enum action action)
{
    struct keymap keymap;
    cr_assert(keymap_init(&keymap, text_of(map)));
    const size_t start = to->length;
    for (enum context context = 0; context < CONTEXTS; context++) {
        const size_t context_start = to->length;
        for (uint32_t i = 0; i < keymap.bindings.count; i++) {
            const struct binding *binding = &keymap.bindings.items[i];
            if (binding->action != action || binding->context != context)
                continue;
            const bool is_first = to->length == context_start;
            buffer_add_string(to, !is_first ? ", " : to->length > start ? "; " : " ");
            if (is_first && context != CONTEXT_EVERYWHERE && !action_is_for_prompt(action))
                buffer_printf(to, "%s: ", context_name(context));
            buffer_add_string(to, "`");
            sequence_describe(to, &binding->sequence);
            buffer_add_string(to, "`");
        }
    }
    keymap_free(&keymap);
}

static const char *keys_of(const char *map, enum action action)
{
    struct buffer keys = {0};
    add_keys(&keys, map, action);
    const char *copy = format_string("%s", buffer_string(&keys));
    buffer_free(&keys);
    return copy;
}

Test(docs, keys_page_has_every_action_with_its_keys)
{
    struct text tables = document("keys.md"), prose;
    cr_assert(scan_until(&tables, "## Every action", &prose));
    struct names actions = {0};
    for (enum action action = ACTION_NONE + 1; action < ACTIONS; action++) {
        const struct action_info *info = &action_table[action];
        const char *row =
            format_string("\n| `%s%s%s` |", info->name, *info->argument ? " " : "", info->argument);
        for (const struct builtin_map *map = builtin_maps; map->name; map++)
            row = format_string("%s%s |", row, keys_of(map->name, action));
        cr_expect(text_holds(tables, row), "docs/keys.md needs a row that starts:%s", row);
        add_name(&actions, text_of(info->name));
    }
    expect_names(names_after(tables, "\n| `"), actions, "action");
}

Test(docs, keys_page_has_a_config_file_that_loads)
{
    struct config config;
    struct error error = {0};
    cr_expect(config_parse(&config, between(document("keys.md"), "```\n", "```"), NULL, "vi", &error), "%s",
              error.message);
    config_free(&config);
}

Test(docs, man_page_has_only_keys_that_are_bound)
{
    struct text rows = between(document("ncprof.1"), ".Sh KEYS", ".Sh"), cell;
    size_t count = 0;
    for (; scan_until(&rows, "\n.It Cm ", &cell); count++) {
        const struct text name = scan_word(&rows);
        const enum action action = action_named(name);
        cr_assert(action != ACTION_NONE, "there is no action '%.*s'", TEXT_ARGS(name));
        for (const struct builtin_map *map = builtin_maps; map->name; map++) {
            cr_assert(scan_literal(&rows, "Ta Ic \\&"));
            cell = scan_word(&rows);
            expect_holds(keys_of(map->name, action), format_string("`%.*s`", TEXT_ARGS(cell)));
        }
    }
    cr_expect(count > 0);
}
