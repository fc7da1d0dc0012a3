/* Profiles within logs. every_file_test.c puts each format behind the usual prefixes; these are the rest. */
#include "formats/detect/detect.h"
#include "tests/support/support.h"

static const char *const DUMP[] = {
    "goroutine 1 [chan receive]:", "main.wait(0xc000002000, 0x3)",
    "\t/src/a.go:20 +0x28",        "main.main()",
    "\t/src/b.go:21 +0x29",        "",
    "goroutine 2 [select]:",       "main.fetch(0xc000012000)",
    "\t/src/b.go:31 +0x29",        "main.worker()",
    "\t/src/c.go:22 +0x2a",
};

/* Each prefix is a format for the line's number. With `other`, a second process dumps at the same time. */
static const char *logged(const char *prefix, const char *other)
{
    struct buffer log = {0};
    for (size_t i = 0; i < COUNT_OF(DUMP); i++) {
        buffer_printf(&log, prefix, (int)i + 5);
        buffer_printf(&log, "%s\n", DUMP[i]);
        if (other) {
            buffer_printf(&log, other, (int)i + 5);
            buffer_printf(&log, "%s\n", DUMP[i]);
        }
    }
    return keep(log.bytes, free);
}

static const struct profile *expect_dumps(const char *text, double count)
{
    const struct profile *profile = load_text(text);
    cr_assert_eq(profile->functions.count, 4, "%.300s", text);
    const struct view *view = view_of(profile, NULL);
    cr_expect_eq(run_total(view), 2 * count, "%g in %.300s", run_total(view), text);
    expect_figure(arc_total(view, "main.main", "main.wait"), count);
    expect_figure(arc_total(view, "main.worker", "main.fetch"), count);
    return profile;
}

Test(log, any_prefix_that_every_line_has_is_taken_off)
{
    static const char *const prefixes[] = {
        "2026-03-02T10:15:%02d+0000 box ledgerd[812]: ",
        "Mon 2026-03-02 10:15:%02d CET box ledgerd[812]: ",
        "[  812.0000%02d] box ledgerd[812]: ",
        "17725365%02d.123456 box ledgerd[812]: ",
        "[2026-03-02T10:15:%02d.123Z] ",
        "[10:15:%02d][Step 2/3] ",
        "2026-03-02T10:15:%02d.123456Z 01E ",
        "2026-03-02T10:15:%02d+00:00 app[web.1]: ",
        "2026-03-02 10:15:%02d,123 WARN  [main] com.acme.Dump - ",
        "E0302 10:15:%02d.123456       1 dump.go:12] ",
        "03-02 10:15:%02d.123  812  840 E GoLog   : ",
        "#12 3.%03d ",
        "%6d\t",
        "0|api      | ",
        "api-5d8f api ",
        "remote: ",
        "> [stderr] ",
    };
    for (size_t i = 0; i < COUNT_OF(prefixes); i++)
        cr_expect_eq(expect_dumps(logged(prefixes[i], NULL), 1)->notes.count, 0, "%s", prefixes[i]);
}

Test(log, another_process_between_the_lines_is_left_out_and_told_of)
{
    static const char *const pairs[][2] = {
        {"api-1  | ", "api-2  | "},
        {"api-1  | ", "db-1   | "},
        {"Mar  2 10:15:%02d box api[812]: ", "Mar  2 10:15:%02d box api[955]: "},
        {"0: ", "1: "},
    };
    for (size_t i = 0; i < COUNT_OF(pairs); i++)
        cr_expect(has_note(expect_dumps(logged(pairs[i][0], pairs[i][1]), 1), "from another process"));
}

Test(log, a_service_that_restarts_has_all_its_dumps_added_up)
{
    const char *text = format_string("%sMar 02 10:15:30 box systemd[1]: Started api.\n%s",
                                     logged("Mar 02 10:15:%02d box api[812]: ", NULL),
                                     logged("Mar 02 10:16:%02d box api[1955]: ", NULL));
    cr_expect(has_note(expect_dumps(text, 2), "several processes"));
}

Test(log, a_logger_starts_each_dump_and_writes_within_them)
{
    const char *dump = logged("", NULL), *middle = strstr(dump, "\t/src/b.go:21");
    expect_dumps(format_string("2026/03/02 10:15:00 stuck, stacks: %s2026/03/02 10:15:01 GET /\n"
                               "[ERROR] all the stacks %.*s2026/03/02 10:15:02 main.retry(0x1)\n%s",
                               dump, (int)(middle - dump), dump, middle),
                 2);
}

Test(log, a_message_that_ends_in_a_number_is_no_folded_stack)
{
    const struct profile *profile = load_text("2026/03/02 10:15:00 stacks: main;a 1\nmain;b 2\n"
                                              "2026/03/02 10:15:01 retries 30\nmain;a 4\n");
    cr_expect_eq(profile->functions.count, 3);
    expect_figure(total_of(view_of(profile, NULL), "main"), 7);
}

Test(log, syslog_spells_out_tabs)
{
    const struct profile *profile = load_text("Mar  2 10:15:00 box api[8]: goroutine 1 [running]:\n"
                                              "Mar  2 10:15:00 box api[8]: main.main()\n"
                                              "Mar  2 10:15:00 box api[8]: #011/src/b.go:21 +0x29\n");
    cr_expect_str_eq(named(profile, "main.main")->file, "/src/b.go");
}

Test(log, of_any_length_is_searched_and_its_lines_are_counted)
{
    const char *line = format_string("Mar 02 10:14:00 box api[812]: %s\n", repeated("x", 990, "").start);
    const size_t lines = DETECT_FAR_BYTES / strlen(line) + 1000;
    const char *dumps = logged("Mar 02 10:15:%02d box api[812]: ", "Mar 02 10:15:%02d box db[7]: ");
    cr_expect(has_note(expect_dumps(repeated(line, lines, dumps).start, 1),
                       format_string("the first at line %zu:", lines + 2)));
    expect_holds(load_error(repeated(strchr(line, 'x'), 2 * lines, dumps), NULL), "its first 8 MiB");
}

Test(log, the_nuls_of_a_rotation_are_not_binary_data)
{
    const struct text hole = {keep(alloc_zeroed(5000, 1), free), 5000};
    const struct text log = joined(hole, text_of(format_string("started\n%s", logged("", NULL))));
    expect_figure(run_total(view_of(load_bytes(log), NULL)), 2);
}

Test(log, a_word_too_long_for_a_prefix_is_no_stamp)
{
    const char *name = format_string("10:15:00%s", repeated("x", LONGEST_PREFIX, "").start);
    const struct profile *profile = load_text(format_string("main;a 1\n%s;a 2\n", name));
    expect_figure(total_of(view_of(profile, NULL), name), 2);
}
