/* `perf script` prints "(inlined)" where a frame's module would be, and leaves the module to the function
 * that holds the code. But it marks that function so too, if its symbol is spelled otherwise than its debug
 * information:
 *
 *     97abf _int_malloc+0x75f (/usr/lib/libc.so.6)
 *     989c8 __GI___libc_malloc+0x98 (inlined)
 *     a958b operator new+0x1b (/usr/lib/libstdc++.so.6)
 *
 * A stray is such a frame, whose module no line gives. It waits for the end of the text, to be given the
 * module of the code around it, or none if that is in doubt. */
#ifndef NCPROF_FORMATS_READ_PERF_SCRIPT_STRAYS_H
#define NCPROF_FORMATS_READ_PERF_SCRIPT_STRAYS_H

#include "core/base/id_map.h"
#include "core/model/builder.h"

typedef ARRAY(uint64_t) address_list;

struct stray {
    struct frame_spec spec;
    uint32_t frame;
    uint32_t holder;        /* the frame that is outermost at its address, which may be its own */
    uint32_t neighbours[2]; /* of a holder: the frames of its caller and its callee, or NO_ID */
};

/* A zeroed one is empty. */
struct strays {
    ARRAY(struct stray) list;
    struct id_map positions; /* by frame */
    struct dictionary texts;
};

/* Copies the texts. A holder comes before what it holds. */
void strays_add(struct strays *strays, struct stray stray);

/* NULL if the frame is no stray. */
const struct stray *strays_find(const struct strays *strays, uint32_t frame);

/* Defines their frames. `addresses` has that of each frame, as it was printed. */
void strays_define(const struct strays *strays, struct builder *builder, const address_list *addresses);

void strays_free(struct strays *strays);

#endif
