#include "formats/write/draft.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <unistd.h>
#ifdef __linux__
#include <sys/xattr.h>
#endif

#include "formats/input/files.h"

enum { MOST_NAMES_TRIED = 100, PRIVATE_MODE = 0600, USUAL_MODE = 0666, MODE_BITS = 07777 };

/* The path of the draft, while it is on the disk. */
static const char *volatile unfinished;

/* For steps that must not be left half done. Returns the mask to go back to. */
static sigset_t hold_signals(void)
{
    sigset_t all, before;
    sigfillset(&all);
    pthread_sigmask(SIG_BLOCK, &all, &before);
    return before;
}

/* Not mkstemp, since only a mode given at creation is subject to the folder's default ACL. */
static bool create_in(struct draft *draft, struct text folder, mode_t mode)
{
    const sigset_t before = hold_signals();
    for (int i = 0; i < MOST_NAMES_TRIED; i++) {
        buffer_set(&draft->path, folder);
        buffer_printf(&draft->path, "ncprof-partial-%ld-%d", (long)getpid(), i);
        draft->descriptor = open(buffer_string(&draft->path), O_RDWR | O_CREAT | O_EXCL | O_CLOEXEC, mode);
        if (draft->descriptor >= 0 || errno != EEXIST)
            break;
    }
    if (draft->descriptor >= 0)
        unfinished = buffer_string(&draft->path);
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    return draft->descriptor >= 0;
}

static bool create_in_temporary_folder(struct draft *draft)
{
    struct buffer folder = {0};
    buffer_printf(&folder, "%s/", temporary_folder());
    const bool is_created = create_in(draft, buffer_text(&folder), PRIVATE_MODE);
    buffer_free(&folder);
    return is_created;
}

static bool open_old(struct draft *draft, const struct destination *destination)
{
    struct stat status;
    draft->old =
        open(buffer_string(&destination->path), O_WRONLY | O_NOFOLLOW | O_NONBLOCK | O_NOCTTY | O_CLOEXEC);
    if (draft->old < 0 || fstat(draft->old, &status) != 0)
        return false;
    /* It may have been swapped since it was judged fit to be overwritten. */
    errno = ESTALE;
    return is_same_file(&status, &destination->status);
}

bool draft_start(struct draft *draft, const struct destination *destination, bool is_private)
{
    *draft = (struct draft){.descriptor = -1, .old = -1, .is_private = is_private};
    /* Beside the file, since rename works only within a file system. */
    const struct text folder = text_folder(buffer_text(&destination->path));
    if (destination->kind == DESTINATION_NEW)
        return create_in(draft, folder, is_private ? PRIVATE_MODE : USUAL_MODE);
    if (!open_old(draft, destination))
        return false;
    /* One may be allowed to write to a file, and not to its folder. */
    return create_in(draft, folder, PRIVATE_MODE) || create_in_temporary_folder(draft);
}

/* On Linux, an ACL is one of them. */
static bool may_have_attributes(int descriptor)
{
#ifdef __linux__
    return flistxattr(descriptor, NULL, 0) > 0;
#else
    (void)descriptor;
    return true;
#endif
}

static mode_t final_mode(const struct draft *draft, const struct stat *old)
{
    return old->st_mode & (draft->is_private ? S_IRWXU : MODE_BITS);
}

/* Gives the draft the old file's owner and mode. Returns whether it can then pass for that file. */
static bool make_alike(const struct draft *draft, const struct stat *old)
{
    return old->st_nlink == 1 && !may_have_attributes(draft->old) &&
           !may_have_attributes(draft->descriptor) &&
           fchown(draft->descriptor, old->st_uid, old->st_gid) == 0 &&
           fchmod(draft->descriptor, final_mode(draft, old)) == 0;
}

/* A network file system may tell of a failed write only when a descriptor is closed. */
static bool is_stored(int descriptor)
{
    return close(dup(descriptor)) == 0;
}

static bool move_into_place(const struct draft *draft, const struct destination *destination)
{
    if (rename(buffer_string(&draft->path), buffer_string(&destination->path)) != 0)
        return false;
    unfinished = NULL;
    return true;
}

static bool copy_part(const struct draft *draft, off_t from, off_t to)
{
    char block[1 << 16];
    while (from < to) {
        const ssize_t got =
            pread(draft->descriptor, block, (size_t)MIN_OF(to - from, (off_t)sizeof block), from);
        const ssize_t put = got > 0 ? pwrite(draft->old, block, (size_t)got, from) : -1;
        if (put <= 0)
            return false;
        from += put;
    }
    return is_stored(draft->old);
}

/* What lies past the old end goes first, so that a full disk shows while the old content is still whole. */
static bool copy_into_place(const struct draft *draft, const struct stat *old)
{
    const off_t size = lseek(draft->descriptor, 0, SEEK_END);
    if (size < 0 || (draft->is_private && fchmod(draft->old, final_mode(draft, old)) != 0))
        return false;
    if (copy_part(draft, old->st_size, size))
        return copy_part(draft, 0, MIN_OF(size, old->st_size)) && ftruncate(draft->old, size) == 0;
    const int cause = errno;
    if (ftruncate(draft->old, old->st_size) == 0)
        errno = cause;
    return false;
}

/* Renaming is safe against a crash and for those who are reading, but only copying keeps the same file. */
static bool replace_old(const struct draft *draft, const struct destination *destination)
{
    struct stat old;
    if (fstat(draft->old, &old) != 0)
        return false;
    if (make_alike(draft, &old) && move_into_place(draft, destination))
        return true;
    return copy_into_place(draft, &old);
}

bool draft_publish(struct draft *draft, const struct destination *destination)
{
    if (!is_stored(draft->descriptor))
        return false;
    const sigset_t before = hold_signals();
    const bool is_done =
        draft->old < 0 ? move_into_place(draft, destination) : replace_old(draft, destination);
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    return is_done;
}

void draft_abandon(void)
{
    const char *path = unfinished;
    if (path)
        unlink(path);
    unfinished = NULL;
}

void draft_end(struct draft *draft)
{
    draft_abandon();
    if (draft->descriptor >= 0)
        close(draft->descriptor);
    if (draft->old >= 0)
        close(draft->old);
    buffer_free(&draft->path);
}
