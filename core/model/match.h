/* Finds which functions of one profile are which of another. */
#ifndef NCPROF_MATCH_H
#define NCPROF_MATCH_H

#include "core/model/profile.h"

/* For each function of `from`, its counterpart in `to` or NO_ID; the caller frees the array.
 * Functions match by name, and then by module and file where both sides have them. With
 * `any_module`, as for two builds of a program, a function left over may match in another module. */
uint32_t *match_functions(const struct profile *from, const struct profile *to, bool any_module);

#endif
