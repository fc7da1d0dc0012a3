/* Whatever is in a file but not in its figures is told of. */
#include "tests/support/support.h"

static struct text data(const char *name)
{
    return file_contents(data_path(name));
}

Test(unread, a_short_profile_of_another_format_deep_in_a_long_one)
{
    const struct text half = repeated("main;work 1\n", 50000, "");
    const struct profile *profile = load_bytes(joined(joined(half, data("gdb/threads.txt")), half));
    cr_expect(has_note(profile, "also holds a profile in the format gdb, at line 500"));
    cr_expect_eq(profile->functions.count, 2);
    expect_figure(run_total(view_of(profile, NULL)), 100000);
}

Test(unread, text_that_is_known_but_never_read)
{
    cr_expect(has_note(load_text("a;b 1\na;c 1\n\nMassif arguments: (none)\n"),
                       "also holds what ms_print prints, at line 4"));
}

Test(unread, binary_data_after_text)
{
    const struct profile *profile =
        load_bytes(joined(text_of("a;b 1\na;c 2\n"), packed_by_zstd(text_of("\1\2\3\4"))));
    cr_expect(has_note(profile, "Binary data follows the text, from line 3 on"));
    expect_figure(run_total(view_of(profile, NULL)), 3);
}

Test(unread, json_reports_on_one_line_are_added_up)
{
    struct text report = data("v8/out-of-order.cpuprofile");
    while (text_ends(report, "\n"))
        report.length--;
    const struct profile *profile = load_bytes(joined(joined(report, report), report));
    cr_expect(has_note(profile, "holds 3 reports"));
    expect_figure(run_total(view_of(profile, NULL)), 3 * run_total(view_of(load_bytes(report), NULL)));
}

Test(unread, a_later_report_that_is_cut_or_of_another_kind_spoils_nothing)
{
    const struct text report = data("v8/out-of-order.cpuprofile");
    const double total = run_total(view_of(load_bytes(report), NULL));
    const struct profile *cut = load_bytes(joined(report, text_head(report, report.length - 10)));
    cr_expect(has_note(cut, "Another report seems to start there, but: "));
    expect_figure(run_total(view_of(cut, NULL)), total);
    const struct profile *mixed = load_bytes(joined(joined(report, data("v8/mill.heapprofile")), report));
    cr_expect(has_note(mixed, "was left out: cannot merge"));
    expect_figure(run_total(view_of(mixed, NULL)), 2 * total);
}

Test(unread, a_backtrace_that_is_cut_in_mid_line)
{
    const char *whole = "TID 1:\n#0  0x0000000000401000 wait\n#1  0x0000000000402000 descend\n"
                        "#2  0x0000000000403000 serve\n";
    const struct profile *cut =
        load_text(format_string("%sTID 2:\n#0  0x0000000000401000 wait\n#1  0x0000000000402000 desc", whole));
    cr_expect(has_note(cut, "may have been cut off") && !has_function(cut, "desc"));
    cr_expect_eq(load_text(format_string("%s%.*s", whole, (int)strlen(whole) - 1, whole))->notes.count, 0);
    cr_expect(has_note(load_text("#0  f () at a.c:1\n#1  0x0000000000402000 in g () at a.c:1"), "cut off"));
    cr_expect(has_note(load_text("goroutine 7 [select]:\nmain.f()\n\t/a.go:3 +0x1\nmain.g()\n\t/a.go:2"),
                       "cut off"));
    cr_expect_eq(load_text("goroutine 1 [select]:\nmain.main()\n\t/a.go:3 +0x1")->notes.count, 0);
}
