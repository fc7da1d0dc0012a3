/* Decodes a binary's functions, and names what they call. */
#ifndef NCPROF_FORMATS_SYMBOLS_CODE_MAP_H
#define NCPROF_FORMATS_SYMBOLS_CODE_MAP_H

#include "formats/symbols/binary.h"

/* Where its functions start and end. It is slow to make, and the binary must outlast it. */
struct code_map *code_map_new(struct binary *binary);
void code_map_free(struct code_map *map);

/* As `read_code` in core/model/module.h. */
bool code_map_read(const struct code_map *map, const struct code_request *request, struct code *code,
                   struct task *task, struct error *error);

#endif
