/* A build id: the hash by which a linker tells one build of a program from every other. */
#ifndef NCPROF_FORMATS_SYMBOLS_BUILD_ID_H
#define NCPROF_FORMATS_SYMBOLS_BUILD_ID_H

#include "core/base/buffer.h"

/* perf keeps no more than this, and older versions pad shorter ids to it with zeros. */
enum { BUILD_ID_BYTES = 20 };

/* A zeroed one is unknown. */
struct build_id {
    uint8_t bytes[BUILD_ID_BYTES];
    uint8_t size;
};

struct build_id build_id_of(struct text bytes);

/* Unknown unless the whole text is pairs of hexadecimal digits. */
struct build_id build_id_parse(struct text digits);

void build_id_print(const struct build_id *id, struct buffer *digits);

/* False if either is unknown. */
bool build_id_same(const struct build_id *a, const struct build_id *b);

/* Each sets `path` to where a file of a known build would be kept: the system's separate debug file,
 * or what perf's cache calls `name` ("elf", "debug", "vdso" or "kallsyms"). */
void build_id_debug_path(const struct build_id *id, struct buffer *path);
void build_id_cache_path(const struct build_id *id, const char *name, struct buffer *path);

/* The same for what a debuginfod client has fetched: "debuginfo" or "executable". */
void build_id_debuginfod_path(const struct build_id *id, const char *name, struct buffer *path);

#define DEBUG_FOLDER "/usr/lib/debug"

#endif
