/* What /proc says of processes and of the kernel. */
#ifndef NCPROF_FORMATS_RECORD_LINUX_PROC_H
#define NCPROF_FORMATS_RECORD_LINUX_PROC_H

#include "core/base/buffer.h"

/* The number in /proc/sys/kernel/NAME, or `otherwise`. */
long proc_kernel_setting(const char *name, long otherwise);

/* The number after "KEY:" in a thread's status, or NO_ID. */
uint32_t proc_status_number(uint32_t tid, const char *key);

void proc_add_name(struct buffer *to, uint32_t tid);

/* The caller frees the items of each. The family is the process and then its descendants, but for ncprof. */
id_list proc_threads(uint32_t pid);
id_list proc_family(uint32_t pid);

/* A descriptor that stays with the process even if its id is used again, or -1; and what it tells. */
int proc_open_state(uint32_t pid);
bool proc_has_ended(int state);

#endif
