/* The frames of one record from bpftrace or bcc. Neither marks the kernel's, so those are known by where
 * their stack begins. */
#ifndef NCPROF_FORMATS_READ_BPF_FRAMES_H
#define NCPROF_FORMATS_READ_BPF_FRAMES_H

#include "core/base/memo.h"
#include "formats/read/common/reader.h"

/* Set the first two, and zero the rest. */
struct bpf_frames {
    struct reader *reader;
    struct frame_spec (*parse)(struct text line);
    struct buffer texts;  /* of the frames that wait, leaf first */
    id_list ends;         /* of each of those */
    struct memo known[2]; /* the user's, and the kernel's */
};

void bpf_frames_add(struct bpf_frames *frames, struct text line);

/* How many of those that wait are the kernel's: all from the leaf up to its outermost entry point. */
uint32_t bpf_frames_count_kernel(struct bpf_frames *frames);

/* Pushes those that wait on the reader's stack, of which so many are the kernel's. */
void bpf_frames_push(struct bpf_frames *frames, uint32_t of_kernel);

void bpf_frames_drop(struct bpf_frames *frames);
void bpf_frames_free(struct bpf_frames *frames);

/* A frame with that name, or that address. */
struct frame_spec bpf_frame_named(struct text name);

#endif
