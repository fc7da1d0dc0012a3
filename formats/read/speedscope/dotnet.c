#include "formats/read/speedscope/dotnet.h"

#include "core/base/alloc.h"
#include "core/base/scan.h"

static bool is_state(struct text name)
{
    static const char *const states[] = {"CPU_TIME",
                                         "UNMANAGED_CODE_TIME",
                                         "BLOCKED_TIME",
                                         "AWAIT_TIME",
                                         "UNKNOWN_ASYNC",
                                         "DISK_TIME",
                                         "HARD_FAULT",
                                         "READIED_TIME (waiting for cpu)",
                                         "NETWORK_TIME (probably)"};
    return text_is_any(name, states, COUNT_OF(states));
}

static bool starts_with_id(struct text text)
{
    uint64_t id;
    return scan_literal(&text, "(") && scan_integer(&text, &id) && text_starts(text, ")");
}

static struct text without_arguments(struct text process)
{
    return text_head(process, text_find(process, " Args:"));
}

/* "Process64 NAME (ID) Args: ...", where the width and the arguments may be missing. */
static bool is_process(struct text name)
{
    if (!scan_literal(&name, "Process64 ") && !scan_literal(&name, "Process32 ") &&
        !scan_literal(&name, "Process "))
        return false;
    name = without_arguments(name);
    return starts_with_id(scan_last_word(&name));
}

enum pseudo_frame dotnet_pseudo_frame(struct text name)
{
    if (is_state(name))
        return PSEUDO_STATE;
    if (is_process(name))
        return PSEUDO_PROCESS;
    if (text_is(name, "(Non-Activities)") || text_is(name, "(Activities)") || text_is(name, "Threads") ||
        text_starts(name, "Activity "))
        return PSEUDO_GROUP;
    if (text_starts(name, "STARTING TASK"))
        return PSEUDO_JOINT;
    return scan_literal(&name, "Thread ") && starts_with_id(name) ? PSEUDO_THREAD : PSEUDO_NONE;
}

struct text dotnet_label(struct text name, enum pseudo_frame kind)
{
    if (kind != PSEUDO_PROCESS)
        return name;
    scan_word(&name);
    return without_arguments(name);
}
