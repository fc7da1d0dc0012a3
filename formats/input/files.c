#include "formats/input/files.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <unistd.h>

#include "core/base/buffer.h"
#include "core/base/limits.h"
#include "core/base/scan.h"
#include "formats/input/input.h"

int file_open_regular(const char *path, struct stat *status, struct error *error)
{
    if (stat(path, status) != 0) {
        error_set(error, "%s: %s", path, strerror(errno));
        return -1;
    }
    if (S_ISREG(status->st_mode)) {
        const int descriptor = open(path, O_RDONLY | O_CLOEXEC | O_NOCTTY | O_NONBLOCK);
        if (descriptor < 0) {
            error_set(error, "%s: %s", path, strerror(errno));
            return -1;
        }
        /* It may have been swapped for something else in between. */
        if (fstat(descriptor, status) == 0 && S_ISREG(status->st_mode))
            return descriptor;
        close(descriptor);
    }
    error_set(error, "%s: not a regular file", path);
    return -1;
}

static void visit_input(struct input *input, line_visitor *visit, void *context)
{
    for (size_t end; (end = input_find_line_end(input, LIMIT_RECORD_BYTES)) != TEXT_NOT_FOUND;) {
        visit(context, text_head(input->window, end));
        input_consume(input, end + 1);
    }
    if (input->window.length > LIMIT_RECORD_BYTES)
        error_set(input->error, "a line is longer than the limit of %d MiB", LIMIT_RECORD_BYTES >> 20);
}

bool file_visit_lines(const char *path, line_visitor *visit, void *context, const struct progress *progress,
                      struct error *error)
{
    struct stat status;
    const int descriptor = file_open_regular(path, &status, error);
    if (descriptor < 0)
        return false;
    struct error cause = {0};
    struct input input;
    input_open(&input, descriptor, progress, &cause);
    visit_input(&input, visit, context);
    input_close(&input);
    close(descriptor);
    return !error_is_set(&cause) || error_pass(error, &cause, path);
}

ssize_t file_read_head(const char *path, char *bytes, size_t size)
{
    const int descriptor = file_open_regular(path, &(struct stat){0}, &(struct error){0});
    if (descriptor < 0)
        return -1;
    const ssize_t length = read(descriptor, bytes, size);
    close(descriptor);
    return length;
}

bool file_is_executable(const char *path)
{
    char magic[4];
    return file_read_head(path, magic, sizeof magic) == sizeof magic &&
           memcmp(magic, "\177ELF", sizeof magic) == 0;
}

const char *temporary_folder(void)
{
    const char *chosen = getenv("TMPDIR");
    return chosen && *chosen ? chosen : "/tmp";
}

bool proc_visit_lines(bool (*visit)(void *context, struct text line), void *context, const char *format, ...)
{
    struct buffer path = {0};
    va_list arguments;
    va_start(arguments, format);
    buffer_vprintf(&path, format, arguments);
    va_end(arguments);
    FILE *file = fopen(buffer_string(&path), "re");
    buffer_free(&path);
    if (!file)
        return false;
    char *bytes = NULL;
    size_t room = 0;
    for (ssize_t length; (length = getline(&bytes, &room, file)) > 0;) {
        struct text line = {bytes, (size_t)length};
        scan_suffix(&line, "\n");
        if (!visit(context, line))
            break;
    }
    free(bytes);
    fclose(file);
    return true;
}

id_list folder_numbers(const char *path)
{
    id_list numbers = {0};
    DIR *folder = opendir(path);
    if (!folder)
        return numbers;
    uint64_t number;
    for (const struct dirent *entry; (entry = readdir(folder));)
        if (parse_integer(text_of(entry->d_name), &number))
            array_push(&numbers, (uint32_t)number);
    closedir(folder);
    return numbers;
}
