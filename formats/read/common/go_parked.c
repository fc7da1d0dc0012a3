#include "formats/read/common/go_parked.h"

#include "core/base/scan.h"
#include "core/model/threads.h"

/* A goroutine that was interrupted has two of the runtime's frames on top, and one at a channel has three. */
enum { FRAMES_AT_A_CHANNEL = 3 };

/* A frame's line has its return address less one. */
static uint32_t count_unnamed(struct text addresses, uint64_t named)
{
    uint32_t count = 0;
    for (uint64_t address; scan_address(&addresses, &address); scan_blanks(&addresses)) {
        if (address == named || address == named + 1)
            return count;
        count++;
    }
    return 0;
}

static bool only_waits(struct text name)
{
    return text_is(name, "time.Sleep") || text_starts(name, "sync.runtime_") ||
           text_starts(name, "internal/sync.runtime_") || text_is(name, "internal/poll.runtime_pollWait");
}

uint32_t go_parked_labels(struct go_parked *parked, struct builder *builder, uint32_t labels,
                          struct text addresses, uint32_t frame)
{
    const struct profile *profile = builder_profile(builder);
    const struct frame *innermost = &profile->frames.items[frame];
    const struct text name = text_of(profile_function(profile, innermost->function)->name);
    const uint32_t unnamed = count_unnamed(addresses, innermost->address);
    struct parked_record record = {.labels = labels};
    if (unnamed == 0 || text_starts(name, "runtime/pprof.write") ||
        !scan_address(&addresses, &record.first_address))
        return labels;
    if (unnamed >= FRAMES_AT_A_CHANNEL || only_waits(name))
        parked->parking_address = record.first_address;
    record.reserved = builder_reserve_labels(builder);
    array_push(&parked->records, record);
    return record.reserved;
}

void go_parked_finish(struct go_parked *parked, struct builder *builder)
{
    for (uint32_t i = 0; i < parked->records.count; i++) {
        const struct parked_record *record = &parked->records.items[i];
        /* Where nothing shows the address, a goroutine that is inside the runtime is at least not running. */
        const bool is_parked = !parked->parking_address || record->first_address == parked->parking_address;
        builder_define_labels_as(
            builder, record->reserved, record->labels,
            (struct label_spec){text_of(LABEL_STATE), text_of(is_parked ? "parked" : "")});
    }
    free(parked->records.items);
}
