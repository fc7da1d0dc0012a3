/* Go's goroutine profile as text (debug=1) gives no states, and does not name the runtime's frames at the top
 * of a stack. But it gives their addresses, and all goroutines that wait have the same first one, in
 * runtime.gopark:
 *
 *     300 @ 0x4819ae 0x4170dc 0x416cd7 0x52de9e 0x488461
 *     #   0x52de9d    main.ack+0x1d   /src/main.go:5
 *
 * Those get the state "parked". Which address it is shows only once all are read. */
#ifndef NCPROF_FORMATS_READ_COMMON_GO_PARKED_H
#define NCPROF_FORMATS_READ_COMMON_GO_PARKED_H

#include "core/model/builder.h"

struct parked_record {
    uint64_t first_address;
    uint32_t labels, reserved;
};

/* It starts zeroed. */
struct go_parked {
    ARRAY(struct parked_record) records;
    uint64_t parking_address; /* or 0 */
};

/* The label set for a record, given its own, its list of addresses and its innermost named frame. */
uint32_t go_parked_labels(struct go_parked *parked, struct builder *builder, uint32_t labels,
                          struct text addresses, uint32_t frame);

/* Defines the sets, and frees it. */
void go_parked_finish(struct go_parked *parked, struct builder *builder);

#endif
