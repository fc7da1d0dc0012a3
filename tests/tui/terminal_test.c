/* Runs the real program on a bare pseudo-terminal, to see its bytes and the terminal's modes. */
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <sys/ioctl.h>
#include <sys/wait.h>
#include <termios.h>
#include <unistd.h>

#include "tests/support/process.h"

#define CALC "ncprof \"$EXAMPLES/calc.gprof.txt\""

struct pty {
    int master;
    pid_t child;
    struct termios modes; /* before it ran */
    struct buffer seen;
};

static void close_pty(void *argument)
{
    struct pty *pty = argument;
    if (pty->child > 0)
        kill(-pty->child, SIGKILL);
    buffer_free(&pty->seen);
    free(pty);
}

static void resize(const struct pty *pty, unsigned width, unsigned height)
{
    ioctl(pty->master, TIOCSWINSZ,
          &(struct winsize){.ws_row = (unsigned short)height, .ws_col = (unsigned short)width});
}

static struct pty *start(const char *command)
{
    prepare_environment();
    struct pty *pty = keep(alloc_zeroed(1, sizeof *pty), close_pty);
    pty->master = posix_openpt(O_RDWR | O_NOCTTY);
    cr_assert(pty->master >= 0 && grantpt(pty->master) == 0 && unlockpt(pty->master) == 0);
    resize(pty, 80, 24);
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

/* Takes what comes within a brief wait, and returns how much that was. */
static size_t listen_briefly(struct pty *pty, int milliseconds)
{
    char bytes[16384];
    const bool is_ready = poll(&(struct pollfd){.fd = pty->master, .events = POLLIN}, 1, milliseconds) > 0;
    const ssize_t count = is_ready ? read(pty->master, bytes, sizeof bytes) : 0;
    if (count < 0)
        sleep_briefly();
    buffer_add(&pty->seen, (struct text){bytes, count > 0 ? (size_t)count : 0});
    return count > 0 ? (size_t)count : 0;
}

/* Waits for the text, and forgets all up to its end. */
static void await(struct pty *pty, const char *text)
{
    for (int i = 0; i < PATIENCE && !text_holds(buffer_text(&pty->seen), text); i++)
        listen_briefly(pty, 10);
    const size_t at = text_find(buffer_text(&pty->seen), text);
    cr_assert_neq(at, TEXT_NOT_FOUND, "'%s' never came, in: %s", text, buffer_string(&pty->seen));
    buffer_splice(&pty->seen, 0, at + strlen(text), text_of(""));
}

static void send(const struct pty *pty, const char *keys)
{
    cr_assert_eq(write(pty->master, keys, strlen(keys)), (ssize_t)strlen(keys));
}

static int finish(struct pty *pty)
{
    int status = 0;
    pid_t ended = 0;
    for (int i = 0; i < PATIENCE && (ended = waitpid(pty->child, &status, WNOHANG)) == 0;)
        i += listen_briefly(pty, 10) == 0;
    cr_assert_eq(ended, pty->child, "it did not end");
    pty->child = 0;
    while (listen_briefly(pty, 0))
        continue;
    return WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
}

static void expect_modes_as_before(const struct pty *pty)
{
    struct termios now;
    tcgetattr(pty->master, &now);
    cr_expect(now.c_lflag == pty->modes.c_lflag && now.c_iflag == pty->modes.c_iflag &&
              now.c_oflag == pty->modes.c_oflag);
}

static const char LEAVES_SCREEN[] = "\x1b[?1049l";

Test(terminal, is_left_as_it_was_however_the_program_ends)
{
    const int signals[] = {0, SIGTERM, SIGHUP, SIGINT};
    for (size_t i = 0; i < COUNT_OF(signals); i++) {
        struct pty *pty = start("exec " CALC);
        await(pty, "quit");
        if (signals[i])
            kill(pty->child, signals[i]);
        else
            send(pty, "\x03");
        await(pty, LEAVES_SCREEN);
        cr_expect_eq(finish(pty), signals[i] ? 128 + signals[i] : 0);
        expect_modes_as_before(pty);
    }
}

Test(terminal, suspends_and_comes_back)
{
    struct pty *pty = start("set -m; " CALC "; echo stopped; read line; fg");
    await(pty, "quit");
    send(pty, "\x1a");
    await(pty, "stopped");
    expect_modes_as_before(pty);
    send(pty, "\n");
    await(pty, "helper [8]");
    send(pty, "q");
    cr_expect_eq(finish(pty), 0);
}

Test(terminal, a_hang_up_ends_it_even_where_the_signal_is_ignored)
{
    struct pty *pty = start("trap '' HUP; exec " CALC);
    await(pty, "quit");
    close(pty->master);
    pty->master = -1;
    cr_expect_eq(finish(pty), 0);
}

Test(terminal, a_long_load_shows_progress_and_can_be_stopped)
{
    struct pty *pty = start("mkfifo slow; (echo 'a;b 1'; exec sleep 60) >slow & exec ncprof slow");
    await(pty, "ncprof: reading slow");
    const pid_t group = pty->child;
    send(pty, "\x03");
    cr_expect_eq(finish(pty), 128 + SIGINT);
    kill(-group, SIGKILL);
    expect_modes_as_before(pty);
}

Test(terminal, nothing_is_sent_while_idle_and_keys_typed_ahead_make_one_paint)
{
    struct pty *pty = start("exec " CALC);
    await(pty, "quit");
    send(pty, "jjjjjjjjjjjjjjjjjjggy");
    await(pty, "copied");
    while (listen_briefly(pty, 100))
        continue;
    cr_expect_lt(pty->seen.length, 100);
    cr_expect_eq(listen_briefly(pty, 500), 0);
    send(pty, "q");
    cr_expect_eq(finish(pty), 0);
}

/* The function under the cursor after these keys, which the copy key gives in base64. */
static void expect_function(struct pty *pty, const char *keys, const char *base64)
{
    send(pty, format_string("%sy", keys));
    await(pty, "\x1b]52;c;");
    await(pty, base64);
}

#define HELPER "aGVscGVy\a"
#define FIB "Zmli\a"
#define HASH_KEY "aGFzaF9rZXk=\a"

Test(terminal, sequences_that_terminfo_lacks_are_understood_or_swallowed)
{
    struct pty *pty = start("TERM=vt100 exec " CALC);
    await(pty, "quit");
    expect_function(pty, "\x1b[1;5q\x1b[200~\x1b]11;rgb:0/0/0\a\x1bP>|x\x1b\\\x1b[[B", HELPER);
    expect_function(pty, "\x1b[B\x1bOB", HASH_KEY);
    expect_function(pty, "\x1b[1~\xff", HELPER);
    expect_function(pty, "\x1b[9]", FIB);
    send(pty, "q");
    cr_expect_eq(finish(pty), 0);
}

Test(terminal, the_mouse_is_off_until_asked_for)
{
    struct pty *pty = start("exec " CALC);
    for (int i = 0; i < PATIENCE && !text_holds(buffer_text(&pty->seen), "quit"); i++)
        listen_briefly(pty, 10);
    expect_lacks(buffer_string(&pty->seen), "1000h");
    send(pty, ":mouse\r");
    await(pty, "1000h");
    expect_function(pty, "\x1b[<0;9;6M\x1b[<0;9;6m", HASH_KEY);
    expect_function(pty, "\x1b[<64;9;6M", HELPER);
    expect_function(pty, "\x1b[<0;9;14M\x1b[<0;9;14m\x1b[<0;9;14M\x1b[<0;9;14mP", "bmV4dF90b2tlbg==\a");
    send(pty, "q");
    await(pty, "1000l");
    cr_expect_eq(finish(pty), 0);
}

static void expect_refusal(const char *command, int status, const char *words)
{
    struct pty *pty = start(command);
    await(pty, words);
    cr_expect_eq(finish(pty), status);
    expect_modes_as_before(pty);
}

Test(terminal, what_stands_in_the_way_is_said)
{
    expect_refusal("TERM=dumb " CALC, 1, "--report=flat");
    expect_refusal("TERM=no-such " CALC, 1, "TERM=no-such is not known");
    expect_refusal("unset TERM; " CALC, 1, "TERM is not set");
    expect_refusal(CALC " --report=pprof", 2, "--output=FILE");
    expect_refusal("mkdir -p config/ncprof; printf '\\nbind j nothing' >config/ncprof/config; " CALC, 2,
                   "ncprof/config: line 2: ");
}

Test(terminal, no_color_is_honoured)
{
    struct pty *pty = start("NO_COLOR=1 exec ncprof \"$EXAMPLES/gc-bound.pb.gz\"");
    for (int i = 0; i < PATIENCE && !text_holds(buffer_text(&pty->seen), "quit"); i++)
        listen_briefly(pty, 10);
    send(pty, "q");
    cr_expect_eq(finish(pty), 0);
    expect_holds(buffer_string(&pty->seen), "garbage collector 77%");
    expect_lacks(buffer_string(&pty->seen), "38;5;");
}

/* Every pane and action but those that leave the browser, which the config takes away. */
static void type_at_random(const char *map, const char *arguments, uint64_t seed)
{
    static const char plain[] =
        "jjjkkhlnpNGgzaoEECirsRm=%fdxuuUMtOPcTvLS+-<>()[]&/"
        "?*:H0123\t\t\t\r\r\r\x7f\x07\x0e\x10\x02\x06\x0f\x12\x13\x15\x16\x04\x17\x01";
    static const char *const special[] = {
        "\x1b\x1b", "\x1bOA", "\x1bOB", "\x1bOC",       "\x1bOD",         "\x1b[5~",      "\x1b[6~",
        "\x1bx",    "\x1b,",  "é",      "\x1b[<0;9;6M", "\x1b[<0;30;18M", "\x1b[<65;3;3M"};
    run_shell("mkdir -p config/ncprof; printf 'mouse on\\nunbind C-w\\nunbind prompt Tab\\n' "
              ">config/ncprof/config");
    struct pty *pty = start(format_string("cd \"$EXAMPLES\"; exec ncprof --keymap=%s %s", map, arguments));
    await(pty, "1/");
    for (int i = 0; i < 1500; i++) {
        if (random_below(&seed, 25) == 0)
            resize(pty, 1 + random_below(&seed, random_below(&seed, 3) ? 220 : 6),
                   1 + random_below(&seed, random_below(&seed, 3) ? 70 : 6));
        send(pty, random_below(&seed, 8) ? (char[]){plain[random_below(&seed, sizeof plain - 1)], '\0'}
                                         : special[random_below(&seed, COUNT_OF(special))]);
        /* Waiting for a moment has most keys painted one by one. */
        for (int wait = 2; listen_briefly(pty, wait); wait = 0)
            buffer_cut(&pty->seen, 0);
    }
    cr_expect_eq(waitpid(pty->child, NULL, WNOHANG), 0, "it ended by itself");
    send(pty, "\x07\x07\x03\x03\x03");
    cr_expect_eq(finish(pty), 0);
}

Test(random_keys, vi_on_stacks)
{
    type_at_random("vi", "cpu.pb.gz", 1);
}

Test(random_keys, emacs_on_arcs)
{
    type_at_random("emacs", "calc.gprof.txt", 2);
}

Test(random_keys, vi_on_arcs)
{
    type_at_random("vi", "--base=calc.gprof.txt calc.gprof.txt", 3);
}

Test(random_keys, emacs_on_a_comparison)
{
    type_at_random("emacs", "--base=cpu.pb.gz cpu-after.pb.gz", 4);
}
