#include "tui/terminal/child.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <spawn.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

enum { POLL_MILLISECONDS = 5, BRIEF_MILLISECONDS = 2000, PARTING_MILLISECONDS = 300 };

extern char **environ; /* NOLINT(readability-redundant-declaration): POSIX has it in no header */

static volatile sig_atomic_t running; /* its process id, or 0 */

void command_add(command_words *command, const char *word)
{
    array_push(command, alloc_string(word));
    array_reserve(command, command->count + 1);
    command->items[command->count] = NULL;
}

void command_free(command_words *command)
{
    for (uint32_t i = 0; i < command->count; i++)
        free(command->items[i]);
    free(command->items);
    *command = (command_words){0};
}

static bool start(const command_words *command, int input, bool is_silent, struct error *error)
{
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, input, STDIN_FILENO);
    for (int output = STDOUT_FILENO; is_silent && output <= STDERR_FILENO; output++)
        posix_spawn_file_actions_addopen(&actions, output, "/dev/null", O_WRONLY, 0);
    pid_t child;
    const int failure = posix_spawnp(&child, command->items[0], &actions, NULL, command->items, environ);
    posix_spawn_file_actions_destroy(&actions);
    if (failure)
        return error_set(error, "cannot run %s: %s", command->items[0], strerror(failure));
    running = child;
    return true;
}

/* It leaves the child's status to be collected. */
static bool ends_within(int milliseconds)
{
    for (int waited = 0; waited < milliseconds; waited += POLL_MILLISECONDS) {
        siginfo_t ended = {0};
        if (waitid(P_PID, (id_t)running, &ended, WEXITED | WNOHANG | WNOWAIT) != 0 || ended.si_pid)
            return true;
        poll(NULL, 0, POLL_MILLISECONDS);
    }
    return false;
}

static bool finish(const char *name, struct error *error)
{
    int status = 0;
    while (waitpid(running, &status, 0) < 0 && errno == EINTR)
        continue;
    running = 0;
    if (WIFSIGNALED(status))
        return error_set(error, "%s was killed by signal %d (%s)", name, WTERMSIG(status),
                         strsignal(WTERMSIG(status)));
    if (WEXITSTATUS(status) != 0)
        return error_set(error, "%s failed with status %d", name, WEXITSTATUS(status));
    return true;
}

bool child_run(const command_words *command, int input, struct error *error)
{
    return start(command, input, false, error) && finish(command->items[0], error);
}

bool child_run_briefly(const command_words *command, int input, struct error *error)
{
    if (!start(command, input, true, error))
        return false;
    if (!ends_within(BRIEF_MILLISECONDS))
        kill(running, SIGKILL);
    return finish(command->items[0], error);
}

void child_abandon(void)
{
    /* An editor gets a moment to save what it can, and to put the terminal back first. */
    if (running && kill(running, SIGTERM) == 0)
        ends_within(PARTING_MILLISECONDS);
}
