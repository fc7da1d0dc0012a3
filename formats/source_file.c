#include "formats/source_file.h"

#include <limits.h>
#include <unistd.h>

#include "core/util/limits.h"
#include "core/util/scan.h"
#include "formats/input/files.h"

static void split_lines(struct source_file *file)
{
    struct text rest = buffer_text(&file->bytes);
    scan_literal(&rest, "\xef\xbb\xbf");
    while (rest.length) {
        struct text line = text_head(rest, text_find_byte(rest, '\n'));
        rest = text_from(rest, line.length + 1);
        scan_suffix(&line, "\r");
        array_push(&file->lines, line);
    }
}

static bool read_file(struct source_file *file, const char *path)
{
    struct stat status;
    const int descriptor = file_open_regular(path, &status, &(struct error){0});
    if (descriptor < 0)
        return false;
    /* Files of /proc claim to be empty, and reading some of them has effects. */
    buffer_repeat(&file->bytes, 0, status.st_size <= LIMIT_SOURCE_BYTES ? (size_t)status.st_size : 0);
    const ssize_t length = file->bytes.length ? read(descriptor, file->bytes.bytes, file->bytes.length) : 0;
    close(descriptor);
    buffer_cut(&file->bytes, length > 0 ? (size_t)length : 0);
    char *absolute = length > 0 ? realpath(path, NULL) : NULL;
    if (!absolute)
        return false;
    buffer_add_string(&file->path, absolute);
    free(absolute);
    split_lines(file);
    return true;
}

bool source_file_open(struct source_file *file, const char *name, const char *const *folders)
{
    source_file_free(file);
    struct text end = text_of(strlen(name) < PATH_MAX ? name : ""), dropped;
    scan_literal(&end, "file://");
    const char *whole = end.start;
    struct buffer path = {0};
    bool found = false;
    do {
        for (const char *const *folder = folders; *folder && !found; folder++) {
            buffer_cut(&path, 0);
            buffer_printf(&path, "%s/%s", *folder, end.start);
            found = read_file(file, buffer_string(&path));
        }
    } while (!found && scan_until(&end, "/", &dropped));
    buffer_free(&path);
    return found || read_file(file, whole);
}

void source_file_free(struct source_file *file)
{
    buffer_free(&file->path);
    buffer_free(&file->bytes);
    free(file->lines.items);
    *file = (struct source_file){0};
}
