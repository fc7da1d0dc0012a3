#include "tui/cli/launch.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include "tui/terminal/signals.h"

enum { STATUS_NOT_RUN = 127 };

_Noreturn static void await_and_run(int gate, char *const *words, bool spares_output)
{
    signals_pass_on();
    signal(SIGXFSZ, SIG_DFL);
    if (spares_output)
        dup2(STDERR_FILENO, STDOUT_FILENO);
    if (read(gate, &(char){0}, 1) == 1) {
        execvp(words[0], words);
        send(gate, &(int){errno}, sizeof(int), MSG_NOSIGNAL);
    }
    _exit(STATUS_NOT_RUN);
}

bool launch_prepare(struct launch *launch, char *const *words, bool spares_output, struct error *error)
{
    int ends[2];
    if (socketpair(AF_UNIX, SOCK_STREAM, 0, ends) != 0)
        return error_set(error, "cannot run %s: %s", words[0], strerror(errno));
    fcntl(ends[0], F_SETFD, FD_CLOEXEC);
    fcntl(ends[1], F_SETFD, FD_CLOEXEC);
    *launch = (struct launch){words[0], fork(), .gate = ends[0]};
    if (launch->pid == 0) {
        close(ends[0]);
        await_and_run(ends[1], words, spares_output);
    }
    if (launch->pid < 0) {
        error_set(error, "cannot run %s: %s", words[0], strerror(errno));
        close(ends[0]);
    }
    close(ends[1]);
    return launch->pid > 0;
}

static void collect(struct launch *launch, int flags)
{
    if (launch->pid && waitpid(launch->pid, &launch->status, flags) == launch->pid)
        launch->pid = 0;
}

bool launch_release(struct launch *launch, struct error *error)
{
    int cause = 0;
    send(launch->gate, "", 1, MSG_NOSIGNAL);
    const bool has_failed = read(launch->gate, &cause, sizeof cause) == sizeof cause;
    close(launch->gate);
    if (has_failed)
        collect(launch, 0);
    return !has_failed || error_set(error, "cannot run %s: %s", launch->name, strerror(cause));
}

void launch_abandon(struct launch *launch)
{
    close(launch->gate);
    collect(launch, 0);
}

bool launch_has_ended(struct launch *launch)
{
    collect(launch, WNOHANG);
    return launch->pid == 0;
}

void launch_describe(struct launch *launch, struct buffer *to)
{
    if (!launch_has_ended(launch))
        buffer_printf(to, "%s is still running, as process %d.", launch->name, (int)launch->pid);
    else if (WIFSIGNALED(launch->status))
        buffer_printf(to, "%s was ended by signal %d (%s).", launch->name, WTERMSIG(launch->status),
                      strsignal(WTERMSIG(launch->status)));
    else if (WEXITSTATUS(launch->status) != 0)
        buffer_printf(to, "%s failed with status %d.", launch->name, WEXITSTATUS(launch->status));
}
