#include "formats/read/bpf/frames.h"

#include "core/base/limits.h"
#include "core/base/scan.h"

/* Where the kernel's stacks begin, on x86 and arm64. */
static const char *const entries[] = {
    "entry_SYSCALL",
    "entry_SYSENTER",
    "entry_INT80",
    "do_syscall_64",
    "asm_exc_",
    "asm_sysvec_",
    "asm_common_interrupt",
    "asm_int80",
    "ret_from_fork",
    "ret_from_intr",
    "retint_user",
    "apic_timer_interrupt",
    "async_page_fault",
    "secondary_startup",
    "common_startup_64",
    "el0t_",
    "el0_sync",
    "el0_irq",
    "el0_svc",
    "__secondary_switched",
    "__primary_switched",
};

static bool is_entry(const struct frame_spec *frame)
{
    const struct text name = frame->function.name;
    return text_starts_with_any(name, entries, COUNT_OF(entries)) || frame->address >> 48 == 0xffff ||
           text_is(name, "page_fault");
}

static struct text text_at(const struct bpf_frames *frames, uint32_t nth)
{
    return text_from(text_head(buffer_text(&frames->texts), frames->ends.items[nth]),
                     nth ? frames->ends.items[nth - 1] : 0);
}

void bpf_frames_add(struct bpf_frames *frames, struct text line)
{
    if (frames->ends.count >= LIMIT_STACK_DEPTH || frames->texts.length > LIMIT_RECORD_BYTES) {
        reader_fail(frames->reader, "a stack is past the limit of %d frames or %d MiB", LIMIT_STACK_DEPTH,
                    LIMIT_RECORD_BYTES >> 20);
        return;
    }
    buffer_add(&frames->texts, line);
    array_push(&frames->ends, (uint32_t)frames->texts.length);
}

uint32_t bpf_frames_count_kernel(struct bpf_frames *frames)
{
    for (uint32_t count = frames->ends.count; count > 0; count--) {
        const struct text text = text_at(frames, count - 1);
        /* An entry point is never among the user's. */
        if (memo_find(&frames->known[false], text) != NO_ID)
            continue;
        const struct frame_spec frame = frames->parse(text);
        if (is_entry(&frame))
            return count;
    }
    return 0;
}

void bpf_frames_push(struct bpf_frames *frames, uint32_t of_kernel)
{
    for (uint32_t i = 0; i < frames->ends.count; i++) {
        uint32_t *frame = memo_id(&frames->known[i < of_kernel], text_at(frames, i));
        if (*frame == NO_ID) {
            struct frame_spec spec = frames->parse(text_at(frames, i));
            spec.flags = i < of_kernel ? FRAME_KERNEL : 0;
            *frame = builder_frame(frames->reader->builder, spec);
        }
        reader_push(frames->reader, *frame);
    }
    bpf_frames_drop(frames);
}

void bpf_frames_drop(struct bpf_frames *frames)
{
    frames->ends.count = 0;
    buffer_cut(&frames->texts, 0);
}

void bpf_frames_free(struct bpf_frames *frames)
{
    buffer_free(&frames->texts);
    free(frames->ends.items);
    memo_free(&frames->known[false]);
    memo_free(&frames->known[true]);
}

struct frame_spec bpf_frame_named(struct text name)
{
    struct frame_spec frame = {0};
    if (!parse_address(name, &frame.address))
        frame.function.name = name;
    return frame;
}
