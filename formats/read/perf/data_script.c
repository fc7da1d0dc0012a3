/* Hands a recording that needs unwinding or decoding to `perf script`, and reads what that prints. */
#include "formats/read/perf/data.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <spawn.h>
#include <stdio.h>
#include <sys/wait.h>
#include <unistd.h>

#include "core/base/scan.h"
#include "formats/read/common/reading.h"
#include "formats/read/perf/script.h"
#include "formats/symbols/binary.h"

/* NOLINTNEXTLINE(readability-redundant-declaration): only some systems declare it */
extern char **environ;

/* With that variable, perf would ask servers for debug files. The caller frees the list alone. */
static char **offline_environment(void)
{
    ARRAY(char *) variables = {0};
    for (char **variable = environ; variable && *variable; variable++)
        if (!text_starts(text_of(*variable), "DEBUGINFOD_URLS="))
            array_push(&variables, *variable);
    array_push(&variables, NULL);
    return variables.items;
}

/* Returns 0 or an errno. Names stay mangled, to be spelled as in every other profile. perf is slow to
 * find inlined functions and prints many without their class, so ncprof finds them where it can. */
static int spawn_perf(pid_t *child, const int descriptors[3], bool is_trace)
{
    char words[][24] = {"perf", "script", "--input=/dev/stdin", "--no-demangle", "-F", "+pid"};
    char no_inline[] = "--no-inline", trace[] = "--itrace=i100usg";
    char *arguments[COUNT_OF(words) + 3] = {0};
    size_t count = 0;
    for (; count < COUNT_OF(words); count++)
        arguments[count] = words[count];
    if (binary_is_supported())
        arguments[count++] = no_inline;
    if (is_trace)
        arguments[count] = trace;
    posix_spawn_file_actions_t actions;
    posix_spawnattr_t attributes;
    if (posix_spawn_file_actions_init(&actions) != 0 || posix_spawnattr_init(&attributes) != 0)
        alloc_failed();
    for (int i = 0; i < 3; i++)
        if (posix_spawn_file_actions_adddup2(&actions, descriptors[i], i) != 0)
            alloc_failed();
    /* It should die with its reader, whatever ncprof does about SIGPIPE. */
    sigset_t signals;
    sigemptyset(&signals);
    posix_spawnattr_setsigmask(&attributes, &signals);
    sigaddset(&signals, SIGPIPE);
    posix_spawnattr_setsigdefault(&attributes, &signals);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGMASK | POSIX_SPAWN_SETSIGDEF);
    char **environment = offline_environment();
    const int failure = posix_spawnp(child, arguments[0], &actions, &attributes, arguments, environment);
    free(environment);
    posix_spawnattr_destroy(&attributes);
    posix_spawn_file_actions_destroy(&actions);
    return failure;
}

/* The start of what perf wrote to its standard error, on one line. */
static void read_complaints(int descriptor, struct buffer *complaints)
{
    char bytes[400];
    const ssize_t size = pread(descriptor, bytes, sizeof bytes, 0);
    for (ssize_t i = 0; i < size; i++)
        if (bytes[i] == '\n')
            bytes[i] = ' ';
    struct text rest = {bytes, size > 0 ? (size_t)size : 0};
    for (struct text word = scan_word(&rest); word.length; word = scan_word(&rest))
        buffer_printf(complaints, "%s%.*s", complaints->length ? " " : "", TEXT_ARGS(word));
    if (size == sizeof bytes)
        buffer_add_string(complaints, "...");
}

static bool read_text(struct recording *recording, int output, struct error *error)
{
    struct builder *builder = recording->reader->builder;
    static const struct format *const only[] = {&perf_script_format, NULL};
    struct reader text;
    bool ok = reading_open(&text, output, NULL, only, recording->reader->options, error);
    text.builder = builder;
    ok = ok && script_read_with(&text, binary_is_supported() ? recording->symbolizer : NULL);
    ok = ok && reader_ok(&text) && reading_finish_into(&text, builder);
    reading_close(&text);
    return ok;
}

static bool read_output(struct recording *recording, pid_t child, int output, int complaints_file)
{
    struct reader *reader = recording->reader;
    struct error error = {0};
    const bool is_read = read_text(recording, output, &error);
    if (!is_read)
        kill(child, SIGKILL);
    int status = -1;
    while (waitpid(child, &status, 0) < 0 && errno == EINTR)
        continue;
    struct buffer complaints = {0};
    read_complaints(complaints_file, &complaints);
    if (status != 0 && complaints.length == 0)
        buffer_printf(&complaints, "it %s, and gave no reason; the recording may be cut off or corrupt",
                      WIFSIGNALED(status) ? "was ended by a signal" : "stopped");
    const char *said = buffer_string(&complaints);
    const bool was_stopped = !is_read && WIFSIGNALED(status) && WTERMSIG(status) == SIGKILL;
    if (error.kind == ERROR_CANCELLED)
        error_cancel(reader->error);
    else if (status != 0 && !was_stopped)
        error_set(reader->error, "perf script failed: %s", said);
    else if (!is_read)
        error_set(reader->error, "in the output of perf script: %s", error.message);
    else if (complaints.length)
        builder_note(reader->builder, "perf script said: %s", said);
    buffer_free(&complaints);
    return reader_ok(reader);
}

static bool run_perf(struct recording *recording, int complaints, const char *holds, bool is_trace)
{
    struct reader *reader = recording->reader;
    int ends[2];
    if (lseek(recording->for_perf, 0, SEEK_SET) != 0 || pipe(ends) != 0)
        return error_set(reader->error, "cannot run perf: %s", strerror(errno));
    fcntl(ends[0], F_SETFD, FD_CLOEXEC);
    fcntl(ends[1], F_SETFD, FD_CLOEXEC);
    pid_t child;
    const int failure = spawn_perf(&child, (int[]){recording->for_perf, ends[1], complaints}, is_trace);
    close(ends[1]);
    if (failure)
        error_set(reader->error,
                  "the recording holds %s, which only perf can read, and perf cannot be run (%s). Install "
                  "it, or open what perf script prints on another machine",
                  holds, strerror(failure));
    const bool ok = !failure && read_output(recording, child, ends[0], complaints);
    close(ends[0]);
    return ok;
}

bool read_through_perf(struct recording *recording, const char *holds, bool is_trace)
{
    struct reader *reader = recording->reader;
    builder_note_as(reader->builder, NOTE_ASIDE,
                    "The recording holds %s, so perf script read it and named its frames%s.", holds,
                    reader->options->executable || reader->options->perf_map ? ", without --exe or --perf-map"
                                                                             : "");
    const int complaints = open_temporary(reader->error);
    const bool ok = complaints >= 0 && run_perf(recording, complaints, holds, is_trace);
    if (complaints >= 0)
        close(complaints);
    return ok && symbolizer_finish_named(recording->symbolizer);
}
