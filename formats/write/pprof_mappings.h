/* pprof knows only addresses, so an export lays its modules out as if one process had mapped them all. Each
 * stays where it was recorded, unless another is in its way. */
#ifndef NCPROF_FORMATS_WRITE_PPROF_MAPPINGS_H
#define NCPROF_FORMATS_WRITE_PPROF_MAPPINGS_H

#include "core/model/profile.h"

struct laid_module {
    const struct module *module; /* the first of those with its build id */
    struct code_mapping mapping;
    bool has_names; /* for some frame */
    uint32_t id;    /* for the writer to set; 0 at first */
};

/* Set `profile` and zero the rest. */
struct module_layout {
    const struct profile *profile;
    ARRAY(struct laid_module) laid;
    uint32_t *positions;         /* for each of the profile's modules: in `laid`, or NO_ID */
    struct dictionary build_ids; /* to positions in `laid` */
};

/* Give it every frame that will be written, and then arrange it. */
void layout_add_frame(struct module_layout *layout, const struct frame *frame);
void layout_arrange(struct module_layout *layout);

/* NULL for a frame that has no module. */
struct laid_module *layout_module(const struct module_layout *layout, const struct frame *frame);
uint64_t layout_address(const struct module_layout *layout, const struct frame *frame);

void layout_free(struct module_layout *layout);

#endif
