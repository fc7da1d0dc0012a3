#include "tui/cli/config.h"

#include <errno.h>
#include <stdio.h>

#include "core/base/scan.h"
#include "core/query/matching.h"

enum { LARGEST_CONFIG = 1 << 20 };

static struct text scan_line(struct text *text)
{
    struct text line = scan_item(text, '\n');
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

/* The lines are read in passes, each of which takes some settings. */
enum pass { PASS_KEYMAP, PASS_FOR_REPORTS, PASS_OTHERS };

static enum pass pass_of(struct text setting)
{
    if (text_is(setting, "keymap"))
        return PASS_KEYMAP;
    return text_is(setting, "mine") || text_is(setting, "syntax") ? PASS_FOR_REPORTS : PASS_OTHERS;
}

static bool add_mine(struct config *config, struct text pattern, struct error *error)
{
    if (pattern.length == 0)
        return error_set(error, "mine needs a pattern");
    array_push(&config->mine, text_copy(pattern));
    return matching_is_valid(array_last(&config->mine), error);
}

static bool apply(struct config *config, struct text line, enum pass pass, struct error *error)
{
    struct text value = line;
    const struct text setting = scan_word(&value);
    if (line.length == 0 || pass_of(setting) != pass)
        return true;
    if (pass == PASS_KEYMAP)
        return choose_keymap(config, value, error);
    if (text_is(setting, "mine"))
        return add_mine(config, value, error);
    if (text_is(setting, "syntax"))
        return syntax_named(value, &config->syntax) || error_set(error, "syntax must be att or intel");
    if (!text_is(setting, "mouse"))
        return keymap_apply(&config->keymap, line, error);
    config->mouse = text_is(value, "on");
    if (!config->mouse && !text_is(value, "off"))
        return error_set(error, "mouse must be on or off");
    return true;
}

static bool apply_all(struct config *config, struct text text, enum pass pass, struct error *error)
{
    struct error cause = {0};
    for (unsigned number = 1; text.length; number++)
        if (!apply(config, scan_line(&text), pass, &cause))
            return error_set(error, "line %u: %s", number, cause.message);
    return true;
}

bool config_parse(struct config *config, struct text text, const char *keymap, const char *fallback,
                  struct error *error)
{
    *config = (struct config){0};
    /* The map comes first wherever its line is, so that it cannot wipe out bindings. */
    if (!choose_keymap(config, text_of(fallback), error) || !apply_all(config, text, PASS_KEYMAP, error))
        return false;
    if (keymap && !choose_keymap(config, text_of(keymap), error))
        return false;
    return apply_all(config, text, PASS_OTHERS, error) && apply_all(config, text, PASS_FOR_REPORTS, error);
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

bool config_load_for_report(struct config *config, struct error *error)
{
    struct buffer path = {0}, text = {0};
    struct error cause = {0};
    *config = (struct config){0};
    add_path(&path);
    /* A script that runs as another user may be shut out of the home folder that it has inherited. */
    const bool is_read = read_file(buffer_string(&path), &text, &(struct error){0});
    const bool ok = !is_read || apply_all(config, buffer_text(&text), PASS_FOR_REPORTS, &cause);
    if (!ok)
        error_set(error, "%s: %s", buffer_string(&path), cause.message);
    config->path = path.bytes;
    buffer_free(&text);
    return ok;
}

void config_free(struct config *config)
{
    keymap_free(&config->keymap);
    for (uint32_t i = 0; i < config->mine.count; i++)
        free(config->mine.items[i]);
    free((void *)config->mine.items);
    free(config->path);
}
