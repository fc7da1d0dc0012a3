/* Gives each function a home: the package, folder or binary for which it is decided as a whole whether code
 * is the user's. A home is a library's if it is
 *
 * - the kernel, a system library, or built into a runtime;
 * - one of its language's standard packages;
 * - where a package manager puts things, by the paths of most of its source files;
 * - a popular package, if no path says anything.
 *
 * It is the user's if it holds the entry point, or its files lie anywhere else. What is left is the user's
 * too, except in languages whose packages show which project they are of. There it is left open. */
#ifndef NCPROF_CORE_RUNTIMES_HOMES_H
#define NCPROF_CORE_RUNTIMES_HOMES_H

#include "core/runtimes/vocabulary.h"

struct homes;

/* What is known of a function beside its name, file, runtime and role. */
struct setting {
    bool is_in_system_binary, is_in_unknown_binary;
    bool has_source;          /* its file is of its runtime's language */
    bool others_have_sources; /* that is so of some function of its runtime */
};

struct homes *homes_new(struct profile *profile, struct vocabulary *vocabulary);

/* Whether the function is in a script that is not a library's, so that no role can be its. */
bool homes_is_own_script(struct homes *homes, const struct parsed_function *parsed);

/* The number of the function's home, which is added to the profile if it is new. */
uint32_t homes_place(struct homes *homes, const struct parsed_function *parsed, struct setting setting);

/* Settles each home's standing as far as its own functions show it, and frees `homes`. */
void homes_finish(struct homes *homes);

#endif
