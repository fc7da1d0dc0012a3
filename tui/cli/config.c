#include "tui/cli/config.h"

#include <errno.h>
#include <stdio.h>

#include "core/base/scan.h"

enum { LARGEST_CONFIG = 1 << 20 };

static struct text scan_line(struct text *text)
{
    struct text line = text_head(*text, text_find_byte(*text, '\n'));
    *text = text_from(*text, line.length + 1);
    scan_literal(&line, "\xef\xbb\xbf");
    scan_suffix(&line, "\r");
    /* A comment is a whole line, since # can be a key. */
    line = trim(line);
    return text_starts(line, "#") ? text_of("") : line;
}

static bool choose_keymap(struct config *config, struct text name, struct error *error)
{
    keymap_free(&config->keymap);
    if (!keymap_init(&config->keymap, name))
        return error_set(error, "the keymap must be vi or emacs, not '%.*s'", TEXT_ARGS(name));
    return true;
}

static bool apply(struct config *config, struct text line, bool keymaps, struct error *error)
{
    struct text value = line;
    const struct text setting = scan_word(&value);
    if (line.length == 0 || text_is(setting, "keymap") != keymaps)
        return true;
    if (keymaps)
        return choose_keymap(config, value, error);
    if (!text_is(setting, "mouse"))
        return keymap_apply(&config->keymap, line, error);
    config->mouse = text_is(value, "on");
    if (!config->mouse && !text_is(value, "off"))
        return error_set(error, "mouse must be on or off");
    return true;
}

/* The map comes first wherever its line is, so that it cannot wipe out bindings. */
static bool apply_all(struct config *config, struct text text, bool keymaps, struct error *error)
{
    struct error cause = {0};
    for (unsigned number = 1; text.length; number++)
        if (!apply(config, scan_line(&text), keymaps, &cause))
            return error_set(error, "line %u: %s", number, cause.message);
    return true;
}

bool config_parse(struct config *config, struct text text, const char *keymap, const char *fallback,
                  struct error *error)
{
    *config = (struct config){0};
    if (!choose_keymap(config, text_of(fallback), error) || !apply_all(config, text, true, error))
        return false;
    if (keymap && !choose_keymap(config, text_of(keymap), error))
        return false;
    return apply_all(config, text, false, error);
}

static void add_path(struct buffer *path)
{
    const char *folder = getenv("XDG_CONFIG_HOME"), *home = getenv("HOME");
    if (folder && *folder)
        buffer_printf(path, "%s/ncprof/config", folder);
    else if (home && *home)
        buffer_printf(path, "%s/.config/ncprof/config", home);
}

static bool read_file(const char *path, struct buffer *text, struct error *error)
{
    FILE *file = fopen(path, "r");
    if (!file && (errno == ENOENT || errno == ENOTDIR))
        return true;
    if (!file)
        return error_set(error, "%s", strerror(errno));
    while (text->length <= LARGEST_CONFIG && !feof(file) && !ferror(file)) {
        char block[4096];
        buffer_add(text, (struct text){block, fread(block, 1, sizeof block, file)});
    }
    const bool ok = !ferror(file) || error_set(error, "%s", strerror(errno));
    fclose(file);
    if (ok && text->length > LARGEST_CONFIG)
        return error_set(error, "too large to be a config file");
    return ok;
}

static bool names_emacs(const char *variable)
{
    const char *editor = getenv(variable);
    return editor && strstr(editor, "emacs");
}

bool config_load(struct config *config, const char *keymap, struct error *error)
{
    struct buffer path = {0}, text = {0};
    struct error cause = {0};
    *config = (struct config){0};
    add_path(&path);
    const char *fallback = names_emacs("VISUAL") || names_emacs("EDITOR") ? "emacs" : "vi";
    const bool ok = read_file(buffer_string(&path), &text, &cause) &&
                    config_parse(config, buffer_text(&text), keymap, fallback, &cause);
    if (!ok)
        error_set(error, "%s: %s", buffer_string(&path), cause.message);
    config->path = path.bytes;
    buffer_free(&text);
    return ok;
}
