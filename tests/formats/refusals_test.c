/* What ncprof does not read, and must not seem to. */
#include <sys/stat.h>

#include "tests/support/support.h"

Test(refusals, a_binary_file_is_named_with_its_cure)
{
    const struct {
        struct text start;
        const char *cure;
    } files[] = {
        {BYTES("PK\3\4\x14\0\0\0"), "unzip -p"},
        {BYTES("\3757zXZ\0"), "xzcat"},
        {BYTES("BZh91AY&SY"), "bzcat"},
        {BYTES("\x04\x22\x4d\x18@@\xc0\x35\x62\0\0\xf1\0memray\0"), "memray transform"},
        {BYTES("\x04\x22\x4d\x18@@\xc0"), "lz4cat"},
        {BYTES("JAVA PROFILE 1.0.2\0"), "asprof -e alloc"},
        {BYTES("rbspy02\n{}"), "rbspy report"},
        {BYTES("\0\x10@\0@\x10@\0@\0\0\0y\x18\5\0"), "MinGW"},
        {joined(repeated(" ", 257, ""), BYTES("ustar\0")), "tar -xOf"},
    };
    /* An archive may well hold a profile as it is. */
    for (size_t i = 0; i < COUNT_OF(files); i++)
        expect_holds(load_error(joined(files[i].start, text_of("\na;b 1\na;c 2\na;d 3\n")), NULL),
                     files[i].cure);
}

Test(refusals, a_text_is_named_with_its_cure)
{
    static const char *const texts[][2] = {
        {"v8-version,11,3,244,8,-node.26,0\ntick,0x1,2\n", "node --cpu-prof"},
        {"{\"snapshot\":{\"meta\":{\"node_fields\":[]}}}", "node --heap-prof"},
        {"# Baseline  Delta Abs  Symbol\n50.00% main;f\n50.00% main;g\n", "--base"},
        {"ROUTINE ======================== main.f in a.go\n", "pprof -proto"},
        {"Command: ./jar\nMassif arguments:   (none)\n", "ncprof massif.out"},
        {"<?xml version=\"1.0\"?>\n<trace-query-result>\n", "xctrace"},
        {"<?xml version=\"1.0\"?><svg version=\"1.1\">\nvar a;b 1\n</svg>\n", "no flame graph"},
        {"msg=\"goroutine 1 [running]:\\nmain.main()\\n\\t/a.go:3 +0x1\\n\"\n", "escaped into one line"},
        {"10:15:00 box api[8]: Massif arguments:  (none)\n10:15:00 box api[8]: a;b 1\n", "ms_print"},
    };
    for (size_t i = 0; i < COUNT_OF(texts); i++)
        expect_holds(load_error(text_of(texts[i][0]), NULL), texts[i][1]);
}

static const char *path_error(const char *path)
{
    struct error error = {0};
    cr_assert_null(load_profile(path, &(struct load_options){0}, &error));
    return format_string("%s", error.message);
}

Test(refusals, a_url_and_a_folder_are_explained)
{
    expect_holds(path_error("http://localhost:6060/debug/pprof/heap"), "curl");
    expect_holds(path_error("localhost:6060/debug/pprof/heap"), "curl");
    expect_holds(path_error("run:1"), "No such file");
    mkdir(scratch_path("App.trace"), 0700);
    expect_holds(path_error(scratch_path("App.trace")), "Instruments");
    scratch_file("data", text_of(""));
    scratch_file("data.0", text_of(""));
    expect_holds(path_error(scratch_path(".")), "perf script -i");
}

Test(refusals, no_text_reader_takes_a_binary_file)
{
    const struct text file = BYTES("\x89XY\0\1\2\3\na;b 1\na;c 2\na;d 3\n");
    expect_holds(load_error(file, NULL), "not in a format that ncprof knows");
    expect_holds(load_error(file, &(struct load_options){.format = format_named("folded")}), "it is binary");
}

Test(refusals, a_stray_line_does_not_make_a_text_folded_stacks)
{
    const struct text source = repeated("int count(void);\n", 10, "for(i=0;i<n;i++) x += 2\nreturn x;\n");
    expect_holds(load_error(source, NULL), "not in a format that ncprof knows");
    expect_figure(
        run_total(view_of(load_text(repeated("int f(void);\n", 200, "a;b 1\na;c 2\na;d 3\n").start), NULL)),
        6);
}

Test(refusals, nor_is_a_text_read_that_is_mostly_not_understood)
{
    const struct text text =
        joined(text_of("#0  0x0000000000401136 in f () at a.c:1\n"), repeated("#1  what is this\n", 5, ""));
    expect_holds(load_error(text, NULL),
                 "line 2: it looks like gdb, but 5 of its 6 lines were not understood");
    load_path(scratch_path("input"), &(struct load_options){.format = format_named("gdb")});
}
