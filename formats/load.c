#include "formats/load.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include "formats/input/files.h"
#include "formats/names.h"

static struct profile *build(int descriptor, const char *path, const char *title,
                             const struct load_options *options, struct error *error)
{
    struct builder *builder = builder_new(names_clean);
    const struct format *format = reader_run(descriptor, path, options->format, options, builder, error);
    if (!format) {
        builder_discard(builder);
        return NULL;
    }
    builder_describe(builder, title, format->name, format->caveat);
    return builder_finish(builder, options->progress, error);
}

struct profile *load_profile(const char *path, const struct load_options *options, struct error *error)
{
    const bool is_stdin = strcmp(path, "-") == 0;
    const char *name = is_stdin ? "standard input" : path;
    /* Without O_NONBLOCK, a FIFO that nobody writes to yet could not be cancelled. */
    const int descriptor = is_stdin ? STDIN_FILENO : open(path, O_RDONLY | O_CLOEXEC | O_NOCTTY | O_NONBLOCK);
    struct error cause = {0};
    struct profile *profile = NULL;
    struct stat status;
    if (descriptor < 0 || fstat(descriptor, &status) != 0)
        error_set(&cause, "%s", strerror(errno));
    else if (S_ISDIR(status.st_mode))
        error_set(&cause, "%s", strerror(EISDIR));
    else
        profile =
            build(descriptor, is_stdin ? NULL : path, text_base_name(text_of(name)).start, options, &cause);
    if (descriptor >= 0 && !is_stdin)
        close(descriptor);
    if (!profile)
        error_set(error, "%s: %s", name, cause.message);
    return profile;
}

bool load_is_executable(const char *path)
{
    char magic[4];
    const int descriptor = file_open_regular(path, &(struct stat){0}, &(struct error){0});
    if (descriptor < 0)
        return false;
    const bool whole = read(descriptor, magic, sizeof magic) == sizeof magic;
    close(descriptor);
    return whole && memcmp(magic, "\177ELF", sizeof magic) == 0;
}
