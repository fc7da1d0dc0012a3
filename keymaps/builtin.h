/* The built-in maps, as lines of a config file. A map is the shared bindings, then its own, then the spare
 * ones. The order matters only in that hints show an action's first key. */
#ifndef NCPROF_KEYMAPS_BUILTIN_H
#define NCPROF_KEYMAPS_BUILTIN_H

struct builtin_map {
    const char *name, *bindings;
};

extern const char shared_bindings[], spare_bindings[];

/* Ends in a row without a name. */
extern const struct builtin_map builtin_maps[];

#endif
