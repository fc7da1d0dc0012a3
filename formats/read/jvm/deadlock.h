/* The JVM's own report of a deadlock, at the end of a thread dump. It becomes a finding that names the
 * threads and their locks.
 *
 *     Found one Java-level deadlock:
 *     "pay-1":
 *       waiting to lock monitor 0x00007fe664067730 (object 0x000000069ec19630, a java.lang.Object),
 *       which is held by "pay-2"
 */
#ifndef NCPROF_FORMATS_READ_JVM_DEADLOCK_H
#define NCPROF_FORMATS_READ_JVM_DEADLOCK_H

#include "core/model/builder.h"

/* It starts zeroed. */
struct deadlock {
    struct buffer waits; /* in words */
    struct buffer thread, lock;
    unsigned count;
    bool is_open;
};

/* Returns whether the line, which has been trimmed, is a part of such a report. */
bool deadlock_take_line(struct deadlock *deadlock, struct builder *builder, struct text line);

/* Ends any report that is open, and frees it. */
void deadlock_finish(struct deadlock *deadlock, struct builder *builder);

#endif
