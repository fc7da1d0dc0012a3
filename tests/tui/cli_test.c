#include "tests/support/process.h"
#include "tests/support/raw.h"

static void expect_outcome(struct outcome outcome, int status, const char *out, const char *err)
{
    cr_expect_eq(outcome.status, status, "status %d, with: %s", outcome.status, outcome.err);
    expect_holds(outcome.out, out);
    if (*err)
        expect_holds(outcome.err, err);
    else
        cr_expect_str_empty(outcome.err);
}

Test(cli, without_a_terminal_prints_the_flat_report)
{
    expect_outcome(run_shell("ncprof \"$EXAMPLES/calc.gprof.txt\""), 0, "helper [8]\n", "");
    expect_outcome(run_shell("cat \"$EXAMPLES/cpu.pb.gz\" | ncprof"), 0, "standard input, pprof, cpu", "");
    expect_outcome(run_shell("echo 'a;b 1' >one; ncprof one - <one"), 0, "2 files merged, folded, samples 2,",
                   "");
}

Test(cli, options_filter_and_compare)
{
    run_shell("printf 'm;a;b 1\\nm;c 2\\nm;a;d 4\\n' >new; echo 'm;c 7' >old");
    expect_outcome(run_shell("ncprof --report=folded --focus=a --ignore=d --hide=^m new"), 0, "a;b 1\n", "");
    expect_outcome(run_shell("ncprof --report=folded --base=old new"), 0, "m;c 7 2\n", "");
    expect_outcome(run_shell("ncprof --my-code --metric=contentions \"$EXAMPLES/mutex.pb.gz\" | sed -n 3p"),
                   0, "(*Ledger).post", "");
    expect_outcome(run_shell("ncprof --label=pool=fast \"$DATA/pprof/goroutine.pb\""), 0, "focus pool=fast",
                   "");
}

Test(cli, wrong_usage_is_status_2)
{
    expect_outcome(run_shell("ncprof"), 2, "", "no profile was named");
    expect_outcome(run_shell("ncprof --colour x"), 2, "", "there is no option --colour");
    expect_outcome(run_shell("ncprof -q x"), 2, "", "there is no option -q");
    expect_outcome(run_shell("ncprof x --metric"), 2, "", "--metric needs a value");
    expect_outcome(run_shell("ncprof --report=pie x"), 2, "", "there are flat, graph, tree");
    expect_outcome(run_shell("ncprof --format=xml x"), 2, "", "there are gprof, ");
    expect_outcome(run_shell("ncprof --keymap=nano x"), 2, "", "there are vi, emacs");
    expect_outcome(run_shell("ncprof --focus='(' x"), 2, "", "bad pattern '('");
    expect_outcome(run_shell("ncprof --label=a x"), 2, "", "KEY=VALUE");
    expect_outcome(run_shell("ncprof --version"), 0, PACKAGE_VERSION, "");
}

Test(cli, input_that_cannot_be_used_is_status_1_and_one_line)
{
    cr_expect_str_eq(run_shell("ncprof \"$(printf 'no\\033[2Jfile')\"").err,
                     "ncprof: no\\x1b[2Jfile: No such file or directory\n");
    expect_outcome(run_shell("head -c 999 \"$EXAMPLES/cpu.pb.gz\" >cut; ncprof cut"), 1, "",
                   "cut: byte 999: the gzip data is cut off");
    expect_outcome(run_shell("ncprof --metric=x \"$EXAMPLES/cpu.pb.gz\""), 1, "",
                   "has no metric 'x'; it has samples, cpu");
    expect_outcome(run_shell("ncprof \"$EXAMPLES/cpu.pb.gz\" cut"), 1, "", "cut off");
    expect_outcome(run_shell("ncprof --base=cut \"$EXAMPLES/cpu.pb.gz\""), 1, "", "cut off");
}

Test(cli, notes_go_to_standard_error)
{
    expect_outcome(run_shell("printf 'a;b 1\\na;c' | ncprof"), 0, "b [2]",
                   "ncprof: note: The text stops in the middle");
}

Test(cli, a_full_disk_is_an_error_and_a_closed_pipe_is_quiet)
{
    run_shell("seq 100000 | sed 's/.*/main;f& 1/' >big");
    expect_outcome(run_shell("ncprof big >/dev/full"), 1, "", "No space left on device");
    expect_outcome(run_shell("ncprof --output=/dev/full big"), 1, "", "No space left on device");
    expect_outcome(run_shell("{ ncprof big; echo $? >status; } | head -1; cat status"), 0, "141\n", "");
    expect_outcome(run_shell("ulimit -f 8; ncprof --output=out big; ls"), 0, "big\nstatus\n",
                   "out: File too large");
    expect_outcome(run_shell("ncprof --output=big big"), 1, "", "it is an input");
}

Test(cli, alone_it_opens_gmon_out_with_the_program_beside_it)
{
    need_elfutils();
    run_shell("cp \"$DATA/programs/calc.gmon.out\" gmon.out");
    expect_outcome(run_shell("ncprof"), 1, "", "executable");
    expect_outcome(
        run_shell("cp \"$DATA/programs/calc\" \"$DATA/programs/shop\" .; chmod +x calc shop; ncprof"), 0,
        "fib [", "from ./calc");
}

#if !defined(__SANITIZE_ADDRESS__) && !defined(__has_feature)
#define CAN_LIMIT_MEMORY 1
#elif defined(__has_feature)
#define CAN_LIMIT_MEMORY !__has_feature(address_sanitizer)
#else
#define CAN_LIMIT_MEMORY 0
#endif

Test(cli, input_past_the_memory_gets_a_message, .disabled = !CAN_LIMIT_MEMORY)
{
    expect_outcome(run_shell("yes '# nothing' | head -c 500000000 | gzip -1 >bomb; ulimit -v 100000; ncprof "
                             "--format=folded bomb"),
                   1, "", "limit of 4 times the memory");
    expect_outcome(
        run_shell(
            "yes '# nothing' | head -c 10000000 | gzip >part; for i in $(seq 40); do cat part; done >bomb; "
            "ncprof --format=folded bomb"),
        1, "", "limit of 400 times its size");
    expect_outcome(run_shell("ulimit -v 300000; tr '\\0' a </dev/zero | ncprof --format=folded"), 1, "",
                   "limit of 16 MiB");
    expect_outcome(run_shell("ulimit -v 200000; seq 100000000 | sed 's/.*/main;f& 1/' | ncprof"), 1, "",
                   "memory");
}

Test(cli, mine_comes_from_the_option_or_else_the_config_file)
{
    run_shell("echo 'main;a::f;b::g 2' >p; mkdir -p conf/ncprof; printf 'bind nonsense\\nmine ^a::\\n' "
              ">conf/ncprof/config");
    expect_outcome(run_shell("XDG_CONFIG_HOME=conf ncprof --report=folded --my-code p"), 0, "a::f; 2\n", "");
    expect_outcome(run_shell("XDG_CONFIG_HOME=conf ncprof --report=folded p"), 0, "main;a::f;b::g 2\n", "");
    expect_outcome(run_shell("XDG_CONFIG_HOME=conf ncprof --report=folded --mine=^b --mine=main p"), 0,
                   "main;b::g 2\n", "");
    expect_outcome(run_shell("echo 'x;y 1' | XDG_CONFIG_HOME=conf ncprof --report=folded --my-code"), 0,
                   "x;y 1\n", "");
    expect_outcome(run_shell("echo 'mine (' >conf/ncprof/config; XDG_CONFIG_HOME=conf ncprof p"), 2, "",
                   "line 1: bad pattern");
}

Test(cli, groups_and_tells_of_a_pattern_that_matches_nothing)
{
    run_shell("echo 'a::e;a::f;b::g 2' >p");
    expect_outcome(run_shell("ncprof --report=folded --by=package p"), 0, "a;b 2\n", "");
    expect_outcome(run_shell("ncprof --by=colour p"), 2, "", "--by takes package");
    expect_outcome(run_shell("ncprof --hide=zzz p"), 0, "b::g", "No function matches 'zzz'");
    expect_outcome(run_shell("ncprof --label=a=b p"), 0, "", "No sample has the label a=b");
}
