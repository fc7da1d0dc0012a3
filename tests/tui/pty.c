#include "tests/tui/pty.h"

#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <sys/ioctl.h>
#include <sys/wait.h>
#include <unistd.h>

static void close_pty(void *argument)
{
    struct pty *pty = argument;
    if (pty->child > 0)
        kill(-pty->child, SIGKILL);
    buffer_free(&pty->seen);
    free(pty);
}

void pty_resize(const struct pty *pty, unsigned width, unsigned height)
{
    ioctl(pty->master, TIOCSWINSZ,
          &(struct winsize){.ws_row = (unsigned short)height, .ws_col = (unsigned short)width});
}

struct pty *pty_start(const char *command)
{
    prepare_environment();
    struct pty *pty = keep(alloc_zeroed(1, sizeof *pty), close_pty);
    pty->master = posix_openpt(O_RDWR | O_NOCTTY);
    cr_assert(pty->master >= 0 && grantpt(pty->master) == 0 && unlockpt(pty->master) == 0);
    pty_resize(pty, 80, 24);
    tcgetattr(pty->master, &pty->modes);
    const char *name = ptsname(pty->master);
    pty->child = fork();
    if (pty->child == 0) {
        setsid();
        const int terminal = open(name ? name : "", O_RDWR);
        for (int i = 0; i < 3; i++)
            dup2(terminal, i);
        close(pty->master);
        signal(SIGINT, SIG_DFL);
        signal(SIGHUP, SIG_DFL);
        execl("/bin/sh", "sh", "-c", command, (char *)NULL);
        _exit(127);
    }
    return pty;
}

size_t pty_listen(struct pty *pty, int milliseconds)
{
    char bytes[16384];
    const bool is_ready = poll(&(struct pollfd){.fd = pty->master, .events = POLLIN}, 1, milliseconds) > 0;
    const ssize_t count = is_ready ? read(pty->master, bytes, sizeof bytes) : 0;
    if (count < 0)
        sleep_briefly();
    buffer_add(&pty->seen, (struct text){bytes, count > 0 ? (size_t)count : 0});
    return count > 0 ? (size_t)count : 0;
}

void pty_await(struct pty *pty, const char *text)
{
    for (int i = 0; i < PATIENCE && !text_holds(buffer_text(&pty->seen), text); i++)
        pty_listen(pty, 10);
    const size_t at = text_find(buffer_text(&pty->seen), text);
    cr_assert_neq(at, TEXT_NOT_FOUND, "'%s' never came, in: %s", text, buffer_string(&pty->seen));
    buffer_splice(&pty->seen, 0, at + strlen(text), text_of(""));
}

void pty_send(const struct pty *pty, const char *keys)
{
    cr_assert_eq(write(pty->master, keys, strlen(keys)), (ssize_t)strlen(keys));
}

int pty_finish(struct pty *pty)
{
    int status = 0;
    pid_t ended = 0;
    for (int i = 0; i < PATIENCE && (ended = waitpid(pty->child, &status, WNOHANG)) == 0;)
        i += pty_listen(pty, 10) == 0;
    cr_assert_eq(ended, pty->child, "it did not end");
    pty->child = 0;
    while (pty_listen(pty, 0))
        continue;
    return WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
}

void expect_modes_as_before(const struct pty *pty)
{
    struct termios now;
    tcgetattr(pty->master, &now);
    cr_expect(now.c_lflag == pty->modes.c_lflag && now.c_iflag == pty->modes.c_iflag &&
              now.c_oflag == pty->modes.c_oflag);
}
