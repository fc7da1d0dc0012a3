/* The real program, on a bare pseudo-terminal. */
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <sys/wait.h>
#include <unistd.h>

#include "tests/tui/pty.h"

Test(terminal, is_left_as_it_was_however_the_program_ends)
{
    const int signals[] = {0, SIGTERM, SIGHUP, SIGINT};
    for (size_t i = 0; i < COUNT_OF(signals); i++) {
        struct pty *pty = pty_start("exec " CALC);
        pty_await(pty, "quit");
        if (signals[i])
            kill(pty->child, signals[i]);
        else
            pty_send(pty, "\x03");
        pty_await(pty, PASTE_OFF);
        pty_await(pty, LEAVES_SCREEN);
        cr_expect_eq(pty_finish(pty), signals[i] ? 128 + signals[i] : 0);
        expect_modes_as_before(pty);
    }
}

Test(terminal, suspends_and_comes_back)
{
    struct pty *pty = pty_start("set -m; " CALC "; echo stopped; read line; fg");
    pty_await(pty, "quit");
    pty_send(pty, "\x1a");
    pty_await(pty, PASTE_OFF);
    pty_await(pty, "stopped");
    expect_modes_as_before(pty);
    pty_send(pty, "\n");
    pty_await(pty, "helper [8]");
    pty_await(pty, PASTE_ON);
    pty_send(pty, "q");
    cr_expect_eq(pty_finish(pty), 0);
}

Test(terminal, a_hang_up_ends_it_even_where_the_signal_is_ignored)
{
    struct pty *pty = pty_start("trap '' HUP; exec " CALC);
    pty_await(pty, "quit");
    close(pty->master);
    pty->master = -1;
    cr_expect_eq(pty_finish(pty), 0);
}

Test(terminal, a_long_load_shows_progress_and_can_be_stopped)
{
    struct pty *pty = pty_start("mkfifo slow; (echo 'a;b 1'; exec sleep 60) >slow & exec ncprof slow");
    pty_await(pty, "ncprof: reading slow");
    const pid_t group = pty->child;
    pty_send(pty, "\x03");
    cr_expect_eq(pty_finish(pty), 128 + SIGINT);
    kill(-group, SIGKILL);
    expect_modes_as_before(pty);
}

Test(terminal, nothing_is_sent_while_idle_and_keys_typed_ahead_make_one_paint)
{
    struct pty *pty = pty_start("exec " CALC);
    pty_await(pty, "quit");
    pty_send(pty, "jjjjjjjjjjjjjjjjjjggy");
    pty_await(pty, "asked the terminal to copy");
    while (pty_listen(pty, 100))
        continue;
    cr_expect_lt(pty->seen.length, 100);
    cr_expect_eq(pty_listen(pty, 500), 0);
    pty_send(pty, "q");
    cr_expect_eq(pty_finish(pty), 0);
}

/* The function under the cursor after these keys, which the copy key gives in base64. */
static void expect_function(struct pty *pty, const char *keys, const char *base64)
{
    pty_send(pty, format_string("%sy", keys));
    pty_await(pty, "\x1b]52;c;");
    pty_await(pty, base64);
}

#define HELPER "aGVscGVy\a"
#define FIB "Zmli\a"
#define HASH_KEY "aGFzaF9rZXk=\a"

Test(terminal, sequences_that_terminfo_lacks_are_understood_or_swallowed)
{
    struct pty *pty = pty_start("TERM=vt100 exec " CALC);
    pty_await(pty, "quit");
    expect_function(pty, "\x1b[1;5q\x1b[I\x1b]11;rgb:0/0/0\a\x1bP>|x\x1b\\\x1b[[B", HELPER);
    expect_function(pty, "\x1b[B\x1bOB", HASH_KEY);
    expect_function(pty, "\x1b[1~\xff", HELPER);
    expect_function(pty, "\x1b[9]", FIB);
    pty_send(pty, "q");
    cr_expect_eq(pty_finish(pty), 0);
}

Test(terminal, the_mouse_is_off_until_asked_for)
{
    struct pty *pty = pty_start("exec " CALC);
    for (int i = 0; i < PATIENCE && !text_holds(buffer_text(&pty->seen), "quit"); i++)
        pty_listen(pty, 10);
    expect_lacks(buffer_string(&pty->seen), "1000h");
    pty_send(pty, ":mouse\r");
    pty_await(pty, "1000h");
    expect_function(pty, "\x1b[<0;9;6M\x1b[<0;9;6m", HASH_KEY);
    expect_function(pty, "\x1b[<64;9;6M", HELPER);
    expect_function(pty, "\x1b[<0;9;18M\x1b[<0;9;18m\x1b[<0;9;18M\x1b[<0;9;18mP", "bmV4dF90b2tlbg==\a");
    pty_send(pty, "q");
    pty_await(pty, "1000l");
    cr_expect_eq(pty_finish(pty), 0);
}

Test(terminal, control_h_is_help_in_emacs_unless_it_is_the_erase_key)
{
    struct pty *pty = pty_start("stty erase '^?'; TERM=vt100 exec " CALC " --keymap=emacs");
    pty_await(pty, "quit");
    pty_send(pty, "\b");
    pty_await(pty, "To start with");
    pty_send(pty, "\x18\x03");
    cr_expect_eq(pty_finish(pty), 0);
    pty = pty_start("stty erase '^H'; exec " CALC " --keymap=emacs");
    pty_await(pty, "quit");
    pty_send(pty, "\b");
    pty_await(pty, "back to");
    pty_send(pty, "q");
    cr_expect_eq(pty_finish(pty), 0);
}

Test(terminal, an_arrow_with_a_late_tail_loses_no_typed_text)
{
    const char *const commands[] = {"exec " CALC " --keymap=vi", "exec " CALC " --keymap=emacs"};
    for (size_t i = 0; i < COUNT_OF(commands); i++) {
        struct pty *pty = pty_start(commands[i]);
        pty_await(pty, "quit");
        pty_send(pty, "&fb");
        pty_await(pty, "narrow: fb");
        pty_send(pty, "\x1b");
        poll(NULL, 0, 60);
        expect_function(pty, "ODi\r", FIB);
        pty_send(pty, "q");
        cr_expect_eq(pty_finish(pty), 0);
    }
}

Test(terminal, a_paste_searches_and_writes_no_file)
{
    struct pty *pty = pty_start("exec " CALC);
    pty_await(pty, PASTE_ON);
    pty_send(pty, "\x1b[200~bufio.NewWriter\r\x1b[201~");
    pty_await(pty, "search: bufio.NewWriter");
    expect_function(pty, "\x15\x1b[200~hash_key\n\x1b[201~\r", HASH_KEY);
    pty_send(pty, "q");
    cr_expect_eq(pty_finish(pty), 0);
    cr_expect_neq(access("Writer", F_OK), 0);
}

static struct pty *start_with_editor(const char *script)
{
    scratch_file("profile", text_of("work (a.py:1) 7\n"));
    scratch_file("a.py", text_of("grind()\n"));
    scratch_file("editor", text_of(script));
    struct pty *pty = pty_start("VISUAL='sh editor' exec ncprof --source-path=. profile");
    pty_await(pty, "quit");
    pty_send(pty, "e");
    pty_await(pty, PASTE_OFF);
    return pty;
}

Test(terminal, an_editor_that_fails_gives_a_message)
{
    const char *const cases[][2] = {{"exit 3", "editor: sh failed with status 3"},
                                    {"stty raw; kill -9 $$", "editor: sh was killed by signal 9"}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        struct pty *pty = start_with_editor(cases[i][0]);
        pty_await(pty, PASTE_ON);
        pty_await(pty, cases[i][1]);
        pty_send(pty, "q");
        cr_expect_eq(pty_finish(pty), 0);
        expect_modes_as_before(pty);
    }
    struct pty *pty = pty_start("VISUAL=./missing exec ncprof --source-path=. profile");
    pty_await(pty, "quit");
    pty_send(pty, "e");
    pty_await(pty, "editor: cannot run ./missing: No such file");
}

Test(terminal, interrupts_typed_at_the_editor_are_the_editor_s)
{
    struct pty *pty = start_with_editor("trap 'echo poked' INT; echo ready; until read line; do :; done");
    pty_await(pty, "ready");
    for (int i = 0; i < 3; i++) {
        pty_send(pty, "\x03");
        pty_await(pty, "^C");
    }
    pty_send(pty, "\n");
    pty_await(pty, PASTE_ON);
    pty_send(pty, "q");
    cr_expect_eq(pty_finish(pty), 0);
}

/* Two that differ, since two alike may arrive as one. */
static void expect_two_signals_to_end(struct pty *pty)
{
    kill(pty->child, SIGHUP);
    kill(pty->child, SIGTERM);
    const int status = pty_finish(pty);
    cr_expect(status == 128 + SIGTERM || status == 128 + SIGHUP, "status %d", status);
    expect_modes_as_before(pty);
}

Test(terminal, a_second_signal_ends_it_under_an_editor_that_will_not_end)
{
    struct pty *pty = start_with_editor("trap '' TERM; stty raw -echo; echo ready; read line");
    pty_await(pty, "ready");
    expect_two_signals_to_end(pty);
}

Test(terminal, a_second_signal_ends_it_when_the_terminal_takes_no_output)
{
    struct pty *pty = pty_start("exec " CALC);
    pty_await(pty, "quit");
    const int terminal = open(ptsname(pty->master), O_RDWR | O_NOCTTY);
    cr_assert_eq(tcflow(terminal, TCOOFF), 0);
    pty_send(pty, "H");
    expect_two_signals_to_end(pty);
    close(terminal);
}

Test(terminal, a_stop_from_outside_gives_the_terminal_back)
{
    struct pty *pty = pty_start("set -m; sh -c 'echo $$ >pid; exec " CALC "'; echo stopped; read line; fg");
    pty_await(pty, "quit");
    cr_assert_eq(run_shell("kill -TSTP $(cat pid)").status, 0);
    pty_await(pty, PASTE_OFF);
    pty_await(pty, "stopped");
    expect_modes_as_before(pty);
    pty_send(pty, "\n");
    pty_await(pty, PASTE_ON);
    pty_send(pty, "q");
    cr_expect_eq(pty_finish(pty), 0);
}

Test(terminal, keys_typed_ahead_or_pasted_cannot_open_a_private_file)
{
    run_shell("echo 'work (%s:1) 7' >profile; echo hunter2 >key.py; chmod 600 key.py",
              scratch_path("key.py"));
    struct pty *pty = pty_start("exec ncprof profile");
    pty_await(pty, "quit");
    pty_send(pty, "L\ry");
    pty_await(pty, "the file was not opened");
    pty_send(pty, "\r");
    pty_await(pty, "(y/n)");
    pty_send(pty, "\x1b[200~y\r\x1b[201~n");
    pty_await(pty, "the file was not opened");
    pty_send(pty, "\r");
    pty_await(pty, "/key.py");
    pty_await(pty, "(y/n)");
    pty_send(pty, "y");
    pty_await(pty, "hunter2");
}

Test(terminal, writing_to_a_stream_never_holds_up_the_browser)
{
    run_shell("seq 20000 | sed 's/.*/main;f& 1/' >big; mkfifo unread stuck closed");
    struct pty *pty = pty_start("sleep 60 <>stuck & head -c 1 closed >/dev/null & exec ncprof big");
    pty_await(pty, "quit");
    const char *const cases[][2] = {{"unread", "nothing is reading"},
                                    {"stuck", "it is not being read"},
                                    {"closed", "Broken pipe"},
                                    {"/dev/tty", "it is a terminal"}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        /* C-l has the next message sent whole. */
        pty_send(pty, format_string("\x0cw%s\ry", cases[i][0]));
        pty_await(pty, cases[i][1]);
    }
}

static void expect_refusal(const char *command, int status, const char *words)
{
    struct pty *pty = pty_start(command);
    pty_await(pty, words);
    cr_expect_eq(pty_finish(pty), status);
    expect_modes_as_before(pty);
}

Test(terminal, what_stands_in_the_way_is_said)
{
    expect_refusal("TERM=dumb " CALC, 1, "--report=flat");
    expect_refusal("TERM=no-such " CALC, 1, "TERM=no-such is not known");
    expect_refusal("unset TERM; " CALC, 1, "TERM is not set");
    expect_refusal(CALC " --report=pprof", 2, "--output=FILE");
    expect_refusal(CALC " --report=pprof --output=-", 2, "--output=FILE");
    expect_refusal(CALC " --report=pprof --output=/dev/tty", 1, "it is a terminal");
    expect_refusal("mkdir -p config/ncprof; printf '\\nbind j nothing' >config/ncprof/config; " CALC, 2,
                   "ncprof/config: line 2: ");
}

Test(terminal, no_color_is_honoured)
{
    struct pty *pty = pty_start("NO_COLOR=1 exec ncprof \"$EXAMPLES/gc-bound.pb.gz\"");
    for (int i = 0; i < PATIENCE && !text_holds(buffer_text(&pty->seen), "quit"); i++)
        pty_listen(pty, 10);
    pty_send(pty, "q");
    cr_expect_eq(pty_finish(pty), 0);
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
    struct pty *pty =
        pty_start(format_string("cd \"$EXAMPLES\"; exec ncprof --keymap=%s %s", map, arguments));
    pty_await(pty, "1/");
    for (int i = 0; i < 1500; i++) {
        if (random_below(&seed, 25) == 0)
            pty_resize(pty, 1 + random_below(&seed, random_below(&seed, 3) ? 220 : 6),
                       1 + random_below(&seed, random_below(&seed, 3) ? 70 : 6));
        pty_send(pty, random_below(&seed, 8) ? (char[]){plain[random_below(&seed, sizeof plain - 1)], '\0'}
                                             : special[random_below(&seed, COUNT_OF(special))]);
        /* Waiting for a moment has most keys painted one by one. */
        for (int wait = 2; pty_listen(pty, wait); wait = 0)
            buffer_cut(&pty->seen, 0);
    }
    cr_expect_eq(waitpid(pty->child, NULL, WNOHANG), 0, "it ended by itself");
    pty_send(pty, "\x07\x07\x03\x03\x03\x18\x03");
    cr_expect_eq(pty_finish(pty), 0);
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
