/* Tells the lines of `perf script` from the many others that hold addresses, times and colons: those of
 * pprof's reports, bpftrace, ftrace, strace, disassemblers and logs. */
#include "formats/read/perf/script.h"

#include "core/base/scan.h"
#include "formats/read/perf/script_line.h"

enum {
    LONGEST_COMM = 15,
    LOWEST_SURE_ADDRESS = 0x1000, /* below it, a decimal number is more likely */
    CHAIN_ADDRESS_END = SCRIPT_ADDRESS_WIDTH + 7,
};

/* bpftrace copies perf's layout, but gives offsets in decimal, and an address where it has no name. */
static bool has_foreign_name(const struct script_frame *frame)
{
    struct text name = frame->spec.function.name, offset;
    uint64_t number;
    if (parse_address(name, &number))
        return true;
    return !frame->has_offset && scan_after_last(&name, "+", &offset) && parse_integer(offset, &number);
}

static bool has_known_module(const struct script_frame *frame)
{
    const struct text module = frame->spec.function.module;
    return text_starts(module, "/") || text_starts(module, "[kernel.");
}

/* Where no module vouches for it: perf pads an address with blanks, not zeros, and a name is no figure. */
static bool is_plausible(struct text line, const struct script_frame *frame)
{
    const struct text name = frame->spec.function.name;
    if (has_foreign_name(frame))
        return false;
    return has_known_module(frame) ||
           (!text_starts(trim(line), "00") && !(name.length && is_digit(name.start[0])));
}

static enum claim sniff_chain_frame(struct text line, struct text previous)
{
    struct script_frame frame;
    if (!script_parse_frame(line, &frame) || !is_plausible(line, &frame))
        return CLAIM_NONE;
    const bool is_aligned = frame.address_end > SCRIPT_ADDRESS_WIDTH;
    const bool has_address = frame.spec.address >= LOWEST_SURE_ADDRESS;
    if (has_known_module(&frame) && (is_aligned || has_address || frame.has_offset))
        return CLAIM_LIKELY;
    if (is_aligned && (line.start[0] == '\t' || has_address) && text_ends(previous, ":") &&
        script_parse_heading(previous).event.length)
        return CLAIM_LIKELY;
    return frame.address_end == CHAIN_ADDRESS_END && frame.spec.function.name.length ? CLAIM_MAYBE
                                                                                     : CLAIM_NONE;
}

/* ftrace joins the command and its id, as in "bash-1234", and may put flags after the processor. */
static bool is_of_ftrace(const struct script_heading *heading)
{
    struct text comm = heading->comm, id;
    uint64_t number;
    if (heading->thread.length)
        return false;
    return text_holds(comm, "] ") ||
           (heading->has_cpu && scan_after_last(&comm, "-", &id) && parse_integer(id, &number));
}

/* A tracepoint's arguments can start with an address too. */
static bool may_be_arguments(const struct script_heading *heading, const struct script_frame *frame)
{
    const struct text name = frame->spec.function.name;
    return heading->event.length && !frame->has_module && !frame->has_offset &&
           (name.length == 0 || text_holds(name, " ") || text_holds(name, "="));
}

static enum claim sniff_heading(struct text line)
{
    const struct script_heading heading = script_parse_heading(line);
    if (heading.comm.length > LONGEST_COMM || is_of_ftrace(&heading))
        return CLAIM_NONE;
    struct script_frame frame;
    const bool has_frame = script_parse_frame(heading.frame, &frame) && is_plausible(heading.frame, &frame) &&
                           frame.spec.address >= LOWEST_SURE_ADDRESS;
    if (heading.has_time && heading.thread.length &&
        (heading.is_side_band || (heading.event.length && (heading.has_exact_time || text_ends(line, ":")))))
        return CLAIM_LIKELY;
    if (!has_frame || may_be_arguments(&heading, &frame))
        return CLAIM_NONE;
    return heading.has_time || (frame.has_module && frame.has_offset) ? CLAIM_LIKELY : CLAIM_MAYBE;
}

enum claim script_sniff(struct text line, struct text previous)
{
    const enum claim as_frame = sniff_chain_frame(line, previous);
    return as_frame != CLAIM_NONE ? as_frame : sniff_heading(line);
}
