/* The config file: $XDG_CONFIG_HOME/ncprof/config, or ~/.config/ncprof/config. */
#ifndef NCPROF_TUI_CLI_CONFIG_H
#define NCPROF_TUI_CLI_CONFIG_H

#include "core/model/code.h"
#include "keymaps/keymap.h"

struct config {
    struct keymap keymap;
    bool mouse;
    enum syntax syntax;
    ARRAY(char *) mine; /* patterns */
    char *path;         /* where it was looked for, or NULL */
};

/* `keymap` is the map that the command line chose, or NULL. A missing file is no error. Free the config
 * either way. */
bool config_load(struct config *config, const char *keymap, struct error *error);
void config_free(struct config *config);

/* Takes only the lines that bear on a report, so that a wrong binding cannot stop a script. */
bool config_load_for_report(struct config *config, struct error *error);

/* The same from a file's text. `fallback` is the map if nothing else names one, and an error starts with its
 * line's number. */
bool config_parse(struct config *config, struct text text, const char *keymap, const char *fallback,
                  struct error *error);

#endif
