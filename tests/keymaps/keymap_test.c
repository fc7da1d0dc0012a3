#include "core/base/scan.h"
#include "keymaps/builtin.h"
#include "keymaps/key_parser.h"
#include "tests/support/support.h"
#include "tui/cli/config.h"

static void release_config(void *config)
{
    keymap_free(&((struct config *)config)->keymap);
    free(config);
}

static const struct config *configured(const char *text, const char *chosen)
{
    struct config *config = keep(alloc_zeroed(1, sizeof *config), release_config);
    struct error error = {0};
    cr_assert(config_parse(config, text_of(text), chosen, "vi", &error), "%s", error.message);
    return config;
}

static const char *config_error(const char *text)
{
    struct config *config = keep(alloc_zeroed(1, sizeof *config), release_config);
    struct error error = {0};
    cr_expect(!config_parse(config, text_of(text), NULL, "vi", &error));
    return format_string("%s", error.message);
}

/* What the keys, named with blanks between, come to: actions with their counts, and ? for none. */
static const char *typed(const struct config *config, enum context context, const char *keys)
{
    struct key_parser parser = {0};
    struct buffer actions = {0};
    for (struct text rest = text_of(keys); rest.length;) {
        struct sequence sequence = {0}, unbound;
        struct request request;
        cr_assert(sequence_add_named(&sequence, scan_word(&rest)));
        for (size_t i = 0; i < sequence.length; i++) {
            const enum typed result =
                key_parser_press(&parser, &config->keymap, context, sequence.keys[i], &request, &unbound);
            if (result != TYPED_PENDING)
                buffer_printf(&actions, "%s%.0u ",
                              result == TYPED_REQUEST ? action_table[request.action].name : "?",
                              result == TYPED_REQUEST ? (unsigned)request.count : 0);
        }
    }
    key_parser_describe(&parser, &actions);
    return keep(actions.bytes, free);
}

Test(keymap, vi_takes_counts_and_sequences)
{
    const struct config *vi = configured("", "vi");
    cr_expect_str_eq(typed(vi, CONTEXT_EVERYWHERE, "j 10 k gg 33 Enter C-] C-o g j"),
                     "down up10 first follow33 follow back ? ");
    cr_expect_str_eq(typed(vi, CONTEXT_EVERYWHERE, "Esc < C-h C-j 12 Backspace G 5 g"),
                     "cancel caller back follow last1 5 g");
    cr_expect_str_eq(typed(vi, CONTEXT_TREE, "h za zz j"), "fold toggle-fold centre down ");
    cr_expect_str_eq(typed(vi, CONTEXT_FLAME, "h"), "left ");
    cr_expect_str_eq(typed(vi, CONTEXT_PROMPT, "j 3 C-w"), "? ? kill-word-left ");
}

Test(keymap, emacs_takes_meta_as_escape)
{
    cr_expect_str_eq(
        typed(configured("", "emacs"), CONTEXT_EVERYWHERE, "M-< Esc v M-g g C-u n C-u 7 p C-x C-c C-x"),
        "first page-up go-to down4 up7 quit C-x");
}

static void apply_strictly(struct keymap *keymap, const char *lines)
{
    struct text rest = text_of(lines);
    for (struct text line; scan_until(&rest, "\n", &line);) {
        struct error error = {0};
        const uint32_t count = keymap->bindings.count;
        cr_expect(keymap_apply(keymap, line, &error), "%s", error.message);
        cr_expect_eq(keymap->bindings.count, count + 1, "%.*s replaces another", TEXT_ARGS(line));
    }
}

Test(keymap, the_built_in_maps_have_no_mistake_or_clash)
{
    for (const struct builtin_map *map = builtin_maps; map->name; map++) {
        struct keymap keymap = {0};
        apply_strictly(&keymap, shared_bindings);
        apply_strictly(&keymap, map->bindings);
        apply_strictly(&keymap, spare_bindings);
        keymap_free(&keymap);
    }
}

Test(keymap, a_key_s_name_reads_back_as_itself)
{
    const struct keymap *keymap = &configured("bind é F5 M-C-a Space quit\n", "emacs")->keymap;
    for (uint32_t i = 0; i < keymap->bindings.count; i++) {
        struct buffer name = {0};
        struct sequence back = {0};
        sequence_describe(&name, &keymap->bindings.items[i].sequence);
        for (struct text rest = buffer_text(&name); rest.length;)
            cr_expect(sequence_add_named(&back, scan_word(&rest)), "%s", name.bytes);
        cr_expect(back.length == keymap->bindings.items[i].sequence.length &&
                  sequence_starts(&back, &keymap->bindings.items[i].sequence));
        buffer_free(&name);
    }
}

Test(config, rebinds_over_the_map_wherever_that_is_chosen)
{
    const struct config *config = configured(
        "\xef\xbb\xbf# mine\r\nbind # last\r\n  bind C-x down\nunbind q\n\nmouse on\nkeymap emacs", NULL);
    cr_expect(config->mouse);
    cr_expect_str_eq(typed(config, CONTEXT_EVERYWHERE, "# C-x q C-s"), "last down ? search ");
    cr_expect_str_eq(configured("keymap emacs\n", "vi")->keymap.name, "vi");
}

Test(config, a_mistake_is_reported_with_its_line)
{
    expect_holds(config_error("\nbind j downn\n"), "line 2: 'downn' is not an action");
    expect_holds(config_error("bind Ctrl-x down\n"), "line 1: 'Ctrl-x' is not a key");
    expect_holds(config_error("bind 1 flat\n"), "digits cannot be bound");
    expect_holds(config_error("bind down\n"), "needs a key and an action");
    expect_holds(config_error("bind j yank\n"), "only at the prompt");
    expect_holds(config_error("unbind tree\n"), "a key is missing");
    expect_holds(config_error("bind a b c d e f g down\n"), "more than 6 keys");
    expect_holds(config_error("keymap nano\n"), "vi or emacs");
    expect_holds(config_error("mouse yes\n"), "on or off");
    expect_holds(config_error("colour red\n"), "'colour' is not a setting");
}
