/* Names for a profile of one process, whose memory map may come after its stacks, as in gperftools'
 * files. The user's executable stands in for the mapped file with the same base name. With no map at
 * all, it serves if it is no PIE. */
#ifndef NCPROF_FORMATS_READ_COMMON_MEMORY_MAP_H
#define NCPROF_FORMATS_READ_COMMON_MEMORY_MAP_H

#include "formats/read/common/reader.h"

struct process;

/* The reader must outlast it. */
struct process *process_new(struct reader *reader);
void process_free(struct process *process);

/* The frame for an address, reserved on first use. Give a return address as it was recorded: the call
 * before it is looked up, and if there is no name for that, the frame is named by the address given. */
uint32_t process_frame(struct process *process, uint64_t address, bool is_return);

/* Takes a line of /proc/PID/maps, of its short form "START-END: PATH", or "build=PATH", which defines
 * "$build" for later paths. Returns false if the line is none of these. */
bool process_read_map_line(struct process *process, struct text line);

/* Of the file that is mapped there, or empty. It holds until the process is freed. */
struct text process_path_at(const struct process *process, uint64_t address);

/* Defines all the frames, and notes what has no name. Call it once, when the samples and the default
 * metric are in the builder. Returns false, with the reader's error set, on error or if cancelled. */
bool process_finish(struct process *process);

#endif
