/* What the command line and the config file tell the browser. The caller owns all of it. */
#ifndef NCPROF_TUI_COMMON_SETTINGS_H
#define NCPROF_TUI_COMMON_SETTINGS_H

#include "formats/write/listing.h"
#include "keymaps/keymap.h"

struct settings {
    const struct keymap *keymap;
    struct code_settings code;
    const char *const *inputs; /* ends in NULL; never written over */
    bool mouse;
};

#endif
