/* What the command line and the config file tell the browser. The caller owns all of it. */
#ifndef NCPROF_TUI_COMMON_SETTINGS_H
#define NCPROF_TUI_COMMON_SETTINGS_H

#include "keymaps/keymap.h"

struct settings {
    const struct keymap *keymap;
    const char *const *source_folders; /* ends in NULL */
    const char *const *inputs;         /* likewise; never written over */
    bool mouse;
};

#endif
