#include "tests/support/process.h"

#include <stdio.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

void prepare_environment(void)
{
    static const char *const unwanted[] = {"VISUAL",   "EDITOR", "NO_COLOR", "TMUX", "LC_ALL",
                                           "LC_CTYPE", "LINES",  "COLUMNS",  "ENV"};
    static bool is_prepared;
    if (is_prepared)
        return;
    is_prepared = true;
    for (size_t i = 0; i < COUNT_OF(unwanted); i++)
        unsetenv(unwanted[i]);
    setenv("PATH", format_string("%s:%s", BUILD_DIR, getenv("PATH")), 1);
    setenv("EXAMPLES", SOURCE_DIR "/docs/examples", 1);
    setenv("DATA", SOURCE_DIR "/tests/data", 1);
    setenv("XDG_CONFIG_HOME", scratch_path("config"), 1);
    setenv("LANG", "C.UTF-8", 1);
    setenv("TERM", "xterm-256color", 1);
    setenv("SHELL", "/bin/sh", 1);
    cr_assert_eq(chdir(scratch_path("")), 0);
}

struct outcome run_shell(const char *format, ...)
{
    struct buffer command = {0};
    va_list arguments;
    prepare_environment();
    buffer_add_string(&command, "exec </dev/null >.out 2>.err; ");
    va_start(arguments, format);
    buffer_vprintf(&command, format, arguments);
    va_end(arguments);
    const int status = system(buffer_string(&command));
    buffer_free(&command);
    return (struct outcome){WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status),
                            file_contents(".out").start, file_contents(".err").start};
}

void sleep_briefly(void)
{
    nanosleep(&(struct timespec){.tv_nsec = 10000000}, NULL);
}
