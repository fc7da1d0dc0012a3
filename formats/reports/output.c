#include "formats/reports/output.h"

#include <errno.h>
#include <sys/stat.h>
#include <unistd.h>

#include "core/util/buffer.h"

static bool is_input(const struct stat *status, const char *const *inputs)
{
    for (struct stat input; *inputs; inputs++)
        if ((strcmp(*inputs, "-") == 0 ? fstat(STDIN_FILENO, &input) : stat(*inputs, &input)) == 0 &&
            input.st_dev == status->st_dev && input.st_ino == status->st_ino)
            return true;
    return false;
}

static mode_t mode_for_new_file(void)
{
    const mode_t mask = umask(0);
    umask(mask);
    return 0666 & ~mask;
}

/* Beside the target, since rename works only within a file system. */
static FILE *open_temporary(struct output *output, const struct stat *existing)
{
    output->target = existing ? realpath(output->path, NULL) : alloc_string(output->path);
    if (!output->target || (existing && access(output->target, W_OK) != 0))
        return NULL;
    struct buffer name = {0};
    buffer_printf(&name, "%s.partial-XXXXXX", output->target);
    output->temporary = name.bytes;
    const int descriptor = mkstemp(output->temporary);
    if (descriptor < 0)
        return NULL;
    fchmod(descriptor, existing ? existing->st_mode & 0777 : mode_for_new_file());
    FILE *file = fdopen(descriptor, "wb");
    if (!file)
        alloc_failed();
    return file;
}

bool output_open(struct output *output, const char *path, const char *const *inputs, struct error *error)
{
    *output = (struct output){.path = path};
    struct stat status;
    const bool exists = stat(path, &status) == 0;
    if (exists && S_ISREG(status.st_mode) && is_input(&status, inputs))
        return error_set(error, "%s: it is an input, and will not be replaced", path);
    output->file = exists && !S_ISREG(status.st_mode) ? fopen(path, "wb")
                                                      : open_temporary(output, exists ? &status : NULL);
    if (output->file)
        return true;
    error_set(error, "%s: %s", path, strerror(errno));
    free(output->target);
    free(output->temporary);
    return false;
}

bool output_close(struct output *output, bool keep, struct error *error)
{
    bool written = fflush(output->file) == 0 && !ferror(output->file);
    written &= fclose(output->file) == 0;
    if (keep && (!written || (output->temporary && rename(output->temporary, output->target) != 0)))
        keep = error_set(error, "%s: %s", output->path, strerror(errno));
    if (!keep && output->temporary)
        unlink(output->temporary);
    free(output->target);
    free(output->temporary);
    return keep;
}
