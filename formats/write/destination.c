#include "formats/write/destination.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <unistd.h>

#include "core/base/scan.h"

enum { MOST_LINKS = 40 };

bool path_leads_to(const char *path, const struct stat *file)
{
    struct stat status;
    return stat(path, &status) == 0 && is_same_file(&status, file);
}

static bool stat_folder(struct text path, struct stat *status)
{
    struct buffer folder = {0};
    buffer_printf(&folder, "%.*s.", TEXT_ARGS(text_folder(path)));
    const bool exists = stat(buffer_string(&folder), status) == 0;
    buffer_free(&folder);
    return exists;
}

/* The N of /dev/fd/N under any of its names, or -1. */
static int descriptor_named(struct text path)
{
    static const char *const folders[] = {"/dev/fd", "/proc/self/fd", "/proc/thread-self/fd"};
    uint64_t number;
    struct stat folder;
    if (!parse_integer(text_base_name(path), &number) || number > INT_MAX || !stat_folder(path, &folder))
        return -1;
    for (size_t i = 0; i < COUNT_OF(folders); i++)
        if (path_leads_to(folders[i], &folder))
            return (int)number;
    return -1;
}

/* Anyone can leave a link in a folder such as /tmp, to steer the output to a file of their choice. */
static bool is_planted(struct text path, const struct stat *link)
{
    struct stat folder;
    if (link->st_uid == geteuid() || !stat_folder(path, &folder))
        return false;
    return (folder.st_mode & S_ISVTX) && (folder.st_mode & S_IWOTH) && link->st_uid != folder.st_uid;
}

/* Stops at the name of a descriptor, since the file behind it must not be opened anew. */
static bool follow_links(struct buffer *path)
{
    for (int count = 0; count < MOST_LINKS; count++) {
        struct stat link;
        if (descriptor_named(buffer_text(path)) >= 0 || lstat(buffer_string(path), &link) != 0 ||
            !S_ISLNK(link.st_mode))
            return true;
        if (is_planted(buffer_text(path), &link)) {
            errno = EACCES;
            return false;
        }
        char target[PATH_MAX];
        const ssize_t length = readlink(buffer_string(path), target, sizeof target);
        if (length <= 0)
            return false;
        buffer_cut(path, target[0] == '/' ? 0 : text_folder(buffer_text(path)).length);
        buffer_add(path, (struct text){target, (size_t)length});
    }
    errno = ELOOP;
    return false;
}

/* Those that ncprof opens for itself are closed on exec, and those that it inherits cannot be. */
static bool is_inherited_for_writing(int descriptor)
{
    return fcntl(descriptor, F_GETFD) == 0 && (fcntl(descriptor, F_GETFL) & O_ACCMODE) != O_RDONLY;
}

static bool use_descriptor(struct destination *destination, int descriptor)
{
    destination->kind = DESTINATION_DESCRIPTOR;
    destination->descriptor = descriptor;
    if (is_inherited_for_writing(descriptor))
        return fstat(descriptor, &destination->status) == 0;
    errno = EBADF;
    return false;
}

bool destination_find(struct destination *destination, const char *path)
{
    *destination = (struct destination){.kind = DESTINATION_NEW};
    if (strcmp(path, "-") == 0)
        return use_descriptor(destination, STDOUT_FILENO);
    buffer_add_string(&destination->path, path);
    if (!follow_links(&destination->path))
        return false;
    const int named = descriptor_named(buffer_text(&destination->path));
    if (named >= 0)
        return use_descriptor(destination, named);
    if (stat(path, &destination->status) != 0)
        return errno == ENOENT && *path;
    /* In `ncprof --output=log >>log`, replacing the file would lose all that the shell meant to keep. */
    for (int descriptor = STDOUT_FILENO; descriptor <= STDERR_FILENO; descriptor++) {
        struct stat status;
        if (is_inherited_for_writing(descriptor) && fstat(descriptor, &status) == 0 &&
            is_same_file(&status, &destination->status))
            return use_descriptor(destination, descriptor);
    }
    if (S_ISDIR(destination->status.st_mode)) {
        errno = EISDIR;
        return false;
    }
    destination->kind = S_ISREG(destination->status.st_mode) ? DESTINATION_FILE : DESTINATION_SPECIAL;
    return true;
}

void destination_free(struct destination *destination)
{
    buffer_free(&destination->path);
}
