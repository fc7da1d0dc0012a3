/* A process in a container has files and a process id of its own, which /proc shows while it runs. */
#ifndef NCPROF_FORMATS_SYMBOLS_CONTAINER_H
#define NCPROF_FORMATS_SYMBOLS_CONTAINER_H

#include "core/base/buffer.h"

struct container {
    char root[32];    /* to put before the process's paths; empty if it sees the files that ncprof does */
    uint32_t own_pid; /* as the process knows it */
};

/* Ids are used again, so the process counts as the recorded one only if it has code at `address`. If not,
 * the result is that of a process outside any container. */
struct container container_of(uint32_t pid, uint64_t address);

/* The root that a path starts with, or nothing. */
struct text container_root_in(const char *path);

/* The path with its links resolved, for the caller to free. One under a container's root stays as it is,
 * since that root is a link that reads as "/". */
char *container_resolve(const char *path);

#endif
