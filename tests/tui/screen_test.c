/* Types keys into the real program in tmux, and compares whole screens with those in tests/data/screens/.
 * With UPDATE_SCREENS set, it writes those files instead: read the difference before you keep it. */
#include "tests/support/process.h"

#define TMUX "tmux -u -S socket -f /dev/null "

static void stop_tmux(void *unused)
{
    (void)unused;
    if (system(TMUX "kill-server") != 0)
        abort();
}

static const char *screen(void)
{
    return run_shell(TMUX "capture-pane -p").out;
}

static void await(const char *text)
{
    for (int i = 0; i < PATIENCE / 3 && !strstr(screen(), text); i++)
        sleep_briefly();
    expect_holds(screen(), text);
}

/* Runs the command, and waits for the browser's first screen. */
static void start(int width, int height, const char *command)
{
    prepare_environment();
    scratch_file("command", text_of(format_string("%s; echo \"status $?\"; exec sleep 60\n", command)));
    const struct outcome started = run_shell(TMUX "start-server ';' set -g status off ';' new-session -d -x "
                                                  "%d -y %d 'sh command'",
                                             width, height);
    cr_assert_eq(started.status, 0, "%s", started.err);
    keep(NULL, stop_tmux);
    await("1/");
}

/* Keys as tmux names them, quoted for the shell. */
static void press(const char *keys)
{
    cr_assert_eq(run_shell(TMUX "send-keys -- %s", keys).status, 0);
}

static void expect_screen(const char *keys, const char *name)
{
    const char *path = data_path(format_string("screens/%s.txt", name));
    if (*keys)
        press(keys);
    if (getenv("UPDATE_SCREENS"))
        run_shell("sleep 2; " TMUX "capture-pane -p >'%s'", path);
    const char *wanted = file_contents(path).start;
    for (int i = 0; i < PATIENCE / 3 && strcmp(screen(), wanted) != 0; i++)
        sleep_briefly();
    cr_assert(strcmp(screen(), wanted) == 0, "the screen is not %s:\n%s", name, screen());
}

/* A pane that has ended by itself has had its leaks checked. */
static void quit(const char *keys)
{
    press(keys);
    await("status 0");
}

Test(screen, vi_walks_a_gprof_report)
{
    start(80, 24, "ncprof \"$EXAMPLES/calc.gprof.txt\"");
    expect_screen("", "gprof-first");
    expect_screen("1 2 Enter", "gprof-jump");
    expect_screen("'<' '<'", "gprof-trail");
    expect_screen("C-o C-o", "gprof-jump");
    expect_screen("Tab Tab E", "gprof-stacks");
    quit("q");
}

Test(screen, emacs_walks_it_to_the_same_screens)
{
    start(80, 24, "EDITOR='emacsclient -t' ncprof \"$EXAMPLES/calc.gprof.txt\"");
    expect_screen("M-g g 1 2 Enter", "emacs-jump");
    expect_screen("C-s p a r s e C-s", "emacs-search");
    expect_screen("C-g", "emacs-jump");
    expect_screen("M-x s t a Tab Enter C-f C-n C-f C-x 1", "emacs-stacks");
    quit("C-x C-c");
}

Test(screen, the_verdict_comes_first_and_the_summary_explains_it)
{
    start(80, 24, "cat \"$EXAMPLES/gc-bound.pb.gz\" | ncprof");
    expect_screen("", "verdict");
    expect_screen("S", "summary");
    expect_screen("d M", "my-code");
    expect_screen("U v O k +", "flame");
    quit("q");
}

/* Vi and emacs get to the same screens, but for the hints on the last row, which a message takes the place
 * of. */
static void arrange_panes(const char *map, const char *const keys[3])
{
    scratch_file(
        "names",
        text_of("main;void std::__introsort_loop<int*, long, __gnu_cxx::__ops::_Iter_less_iter>(int*, int*, "
                "long) 5\n"
                "main;void std::__introsort_loop<char*, long, __gnu_cxx::__ops::_Iter_less_iter>(char*, "
                "char*, long) 4\n"
                "main;<module> (/app/db/__init__.py:1) 3\nmain;<module> (/app/ui/__init__.py:1) 2\n"));
    start(60, 18, format_string("ncprof --keymap=%s names", map));
    expect_screen(format_string("%s '%%'", keys[0]), "arranged");
    expect_screen(format_string("%s '%%'", keys[1]), "sideways");
    expect_screen(format_string("%s '%%'", keys[2]), "about");
    quit("q q");
}

Test(screen, vi_moves_the_divide_scrolls_sideways_and_shows_the_whole_name)
{
    arrange_panes("vi", (const char *[]){"j T 2 C-w -", "C-w k 3 z l", "K"});
}

Test(screen, emacs_does_the_same)
{
    arrange_panes("emacs", (const char *[]){"C-n T M-2 C-x -", "P M-3 C-f", "C-x ="});
}

Test(screen, emacs_has_its_own_prompt_and_help)
{
    start(80, 24, "ncprof --keymap=emacs \"$EXAMPLES/cpu.pb.gz\"");
    expect_screen("C-h m M-x m y", "emacs-help");
    quit("C-x C-c");
}

Test(screen, a_large_one_holds_four_panes_and_shrinks_calmly)
{
    start(200, 60, "ncprof \"$EXAMPLES/cpu.pb.gz\"");
    expect_screen("j", "wide");
    run_shell(TMUX "resize-window -x 40 -y 8");
    expect_screen("P", "tiny");
    quit("q");
}

Test(screen, searching_narrowing_labels_and_help)
{
    start(80, 24, "ncprof \"$EXAMPLES/cpu.pb.gz\"");
    expect_screen("'&' t r e e", "narrow");
    expect_screen("C-c t", "labels");
    expect_screen("Enter m / s o r t", "filtered-search");
    expect_screen("C-c H", "help");
    quit("q q");
}

Test(screen, a_comparison_shows_before_after_and_change)
{
    start(80, 24, "ncprof --base=\"$EXAMPLES/cpu.pb.gz\" \"$EXAMPLES/cpu-after.pb.gz\"");
    expect_screen("", "comparison");
    expect_screen("% v", "comparison-shares");
    quit("q");
}

Test(screen, the_timeline_finds_a_stall_and_compares_it_with_the_rest)
{
    start(80, 24, "ncprof \"$EXAMPLES/stall.perf.txt.gz\"");
    expect_screen("W .", "timeline");
    expect_screen("% j + +", "timeline-compared");
    quit("q");
}

Test(screen, waits_are_drawn_in_ascii_too)
{
    start(80, 24, "LANG=C ncprof --metric=off-cpu \"$EXAMPLES/lock.perf.txt.gz\"");
    expect_screen("W O j 9 l", "timeline-ascii");
    quit("q");
}

Test(screen, an_excerpt_shows_unknown_as_unknown_and_divides)
{
    start(80, 24, "LANG=C ncprof \"$DATA/gprof/tru64-excerpt.txt\"");
    expect_screen("3 3 Enter", "excerpt");
    expect_screen("= = :per-call Space 53623 Enter 4 3 Enter", "per-request");
    quit("q");
}

static void write_odd_names(void)
{
    scratch_file("names", text_of("main;解析する_とても長い関数の名前_とても長い関数の名前_とても長い名前 "
                                  "5\nmain;\x1b[2J\x07x\xe2\x80\x8f\xff 3\nmain;größe 1\n"));
}

Test(screen, wide_and_hostile_names_line_up_and_stay_text)
{
    write_odd_names();
    start(80, 24, "ncprof names");
    expect_screen("v", "names");
    quit("q");
}

Test(screen, a_monochrome_ascii_terminal_loses_nothing)
{
    write_odd_names();
    start(80, 24, "LANG=C TERM=vt100 ncprof names");
    expect_screen("v", "names-ascii");
    quit("q");
}

Test(screen, source_opens_on_the_hottest_line_and_the_editor_gets_it_as_an_argument)
{
    scratch_file("profile",
                 text_of("main (/gone/a $(touch pwned).py:6);work (/gone/a $(touch pwned).py:3) 7\n"
                         "main (/gone/a $(touch pwned).py:6);work (/gone/a $(touch pwned).py:2) 1\n"));
    scratch_file("a $(touch pwned).py",
                 text_of("def work():\n\tsetup()\n\tgrind() # \x1b[31m\n\ndef main():\n\twork()\n"));
    scratch_file("editor", text_of("echo \"$1|$2|${3##*/}\" >edited\n"));
    start(80, 24, "VISUAL='sh editor -x' ncprof --source-path=. profile");
    expect_screen("L", "source");
    press("e y");
    await("copied work");
    cr_expect_str_eq(run_shell("cat edited; ls pwned").out, "-x|+3|a $(touch pwned).py\n");
    cr_expect_str_eq(run_shell(TMUX "show-buffer").out, "work");
    quit("q");
}

Test(screen, a_copied_name_stays_text)
{
    scratch_file("profile", text_of("-x#{pid}$(touch${IFS}pwned)'\"\\ 1\n"));
    start(80, 24, "ncprof profile");
    press("y");
    await("to tmux's buffer");
    cr_expect_str_eq(run_shell(TMUX "show-buffer; ls pwned").out, "-x#{pid}$(touch${IFS}pwned)'\"\\");
    quit("q");
}

Test(screen, it_does_not_say_copied_when_tmux_is_out_of_reach)
{
    start(80, 24, "TMUX=gone,1,0 ncprof \"$EXAMPLES/calc.gprof.txt\"");
    press("y");
    await("asked the terminal to copy");
    expect_lacks(screen(), "copied");
    quit("q");
}

Test(screen, the_config_file_rebinds_and_the_hints_follow)
{
    run_shell("mkdir -p config/ncprof; printf 'keymap emacs\\nunbind q\\nunbind C-x C-c\\nbind Q quit\\n' "
              ">config/ncprof/config");
    start(80, 24, "ncprof \"$EXAMPLES/cpu.pb.gz\"");
    await("C-s search");
    await("Q quit");
    quit("Q");
}
