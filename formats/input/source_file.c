#include "formats/input/source_file.h"

#include <fcntl.h>
#include <limits.h>
#include <sys/stat.h>
#include <unistd.h>

#include "core/base/limits.h"
#include "core/base/scan.h"

/* Opens a folder that may be searched, even if it may not be listed. */
#if defined(O_PATH)
#define FOLDER_ACCESS O_PATH
#elif defined(O_SEARCH)
#define FOLDER_ACCESS O_SEARCH
#else
#define FOLDER_ACCESS O_RDONLY
#endif

struct opening {
    struct source_file *file;
    const char *const *folders;
    const struct dictionary *agreed;
};

static void split_lines(struct source_file *file)
{
    struct text rest = buffer_text(&file->bytes);
    scan_literal(&rest, "\xef\xbb\xbf");
    while (rest.length) {
        struct text line = scan_item(&rest, '\n');
        scan_suffix(&line, "\r");
        array_push(&file->lines, line);
    }
}

/* Opens the folder that a path without links ends in, or gives -1. It goes a step at a time and follows no
 * link, so the folders that are judged are those that the file is reached through. */
static int open_folder_of(const char *path, bool *is_private)
{
    const int flags = FOLDER_ACCESS | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC;
    struct text rest = text_of(path + 1), step;
    int folder = open("/", flags);
    while (folder >= 0) {
        struct stat status;
        *is_private |= fstat(folder, &status) != 0 || !(status.st_mode & S_IXOTH);
        if (!scan_until(&rest, "/", &step))
            break;
        char *name = text_copy(step);
        const int inner = openat(folder, name, flags);
        free(name);
        close(folder);
        folder = inner;
    }
    return folder;
}

/* Files of /proc claim to be empty, and reading some of them has effects. */
static bool may_be_source(const struct stat *status)
{
    return S_ISREG(status->st_mode) && status->st_size > 0 && status->st_size <= LIMIT_SOURCE_BYTES;
}

/* A descriptor, or -1. Merely opening a device or a FIFO can do harm, so it looks first. */
static int open_source(const char *path, struct stat *status, bool *is_private)
{
    const char *name = text_base_name(text_of(path)).start;
    const int folder = open_folder_of(path, is_private);
    if (folder < 0)
        return -1;
    int descriptor = -1;
    if (fstatat(folder, name, status, AT_SYMLINK_NOFOLLOW) == 0 && may_be_source(status))
        descriptor = openat(folder, name, O_RDONLY | O_NOFOLLOW | O_NONBLOCK | O_NOCTTY | O_CLOEXEC);
    close(folder);
    if (descriptor < 0)
        return -1;
    if (fstat(descriptor, status) != 0 || !may_be_source(status)) {
        close(descriptor);
        return -1;
    }
    *is_private |= !(status->st_mode & S_IROTH) || !(status->st_mode & S_IRGRP);
    return descriptor;
}

static bool lies_under(const char *path, const char *folder)
{
    char *real = realpath(folder, NULL);
    struct text rest = text_of(path);
    const bool is_under =
        real && scan_literal(&rest, real) && (text_starts(rest, "/") || strcmp(real, "/") == 0);
    free(real);
    return is_under;
}

static bool is_allowed(const struct opening *opening, const char *path)
{
    for (const char *const *folder = opening->folders; *folder; folder++)
        if (lies_under(path, *folder))
            return true;
    return dictionary_find(opening->agreed, text_of(path)) != NO_ID;
}

static bool read_lines(struct source_file *file, int descriptor, size_t size)
{
    buffer_repeat(&file->bytes, 0, size);
    const ssize_t length = read(descriptor, file->bytes.bytes, size);
    buffer_cut(&file->bytes, length > 0 ? (size_t)length : 0);
    split_lines(file);
    return length > 0;
}

static bool try_path(void *context, const char *path)
{
    const struct opening *opening = context;
    struct source_file *file = opening->file;
    struct stat status;
    char *real = realpath(path, NULL);
    const int descriptor = real ? open_source(real, &status, &file->is_private) : -1;
    bool is_found = false;
    if (descriptor >= 0) {
        buffer_add_string(&file->path, real);
        file->is_withheld = file->is_private && !is_allowed(opening, real);
        is_found = file->is_withheld || read_lines(file, descriptor, (size_t)status.st_size);
        close(descriptor);
    }
    free(real);
    if (!is_found)
        source_file_free(file);
    return is_found;
}

bool source_file_search(const char *name, const char *const *folders,
                        bool (*is_it)(void *context, const char *path), void *context)
{
    struct text end = text_of(strlen(name) < PATH_MAX ? name : ""), dropped;
    scan_literal(&end, "file://");
    const char *whole = end.start;
    struct buffer path = {0};
    bool found = false;
    do {
        for (const char *const *folder = folders; *folder && !found; folder++) {
            buffer_cut(&path, 0);
            buffer_printf(&path, "%s/%s", *folder, end.start);
            found = is_it(context, buffer_string(&path));
        }
    } while (!found && scan_until(&end, "/", &dropped));
    buffer_free(&path);
    return found || is_it(context, whole);
}

bool source_file_open(struct source_file *file, const char *name, const char *const *folders,
                      const struct dictionary *agreed)
{
    source_file_free(file);
    return source_file_search(name, folders, try_path, &(struct opening){file, folders, agreed});
}

void source_file_free(struct source_file *file)
{
    buffer_free(&file->path);
    buffer_free(&file->bytes);
    free(file->lines.items);
    *file = (struct source_file){0};
}
