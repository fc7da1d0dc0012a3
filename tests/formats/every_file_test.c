/* What must hold for every file in tests/data/FORMAT/, whatever its format. */
#include <glob.h>
#include <iconv.h>

#include "formats/detect/detect.h"
#include "tests/support/exercise.h"
#include "tests/support/views.h"

typedef void file_check(const struct format *format, const char *path, struct text contents);

static void for_each_file(file_check *check)
{
    for (const struct format *const *format = formats; *format; format++) {
        glob_t found;
        if (glob(data_path(format_string("%s/*", (*format)->name)), 0, NULL, &found) != 0)
            cr_expect_str_eq((*format)->name, "gmon", "%s has no test files", (*format)->name);
        for (size_t i = 0; i < found.gl_pathc; i++)
            if (!text_ends(text_of(found.gl_pathv[i]), ".gz"))
                check(*format, found.gl_pathv[i], file_contents(found.gl_pathv[i]));
        globfree(&found);
    }
}

static void check_claims(const struct format *own, const char *path, struct text contents)
{
    for (const struct format *const *format = formats; *format; format++)
        cr_expect_eq(detect_claim(*format, contents) != CLAIM_NONE, *format == own, "%s and %s",
                     (*format)->name, path);
    cr_expect_str_eq(load_path(path, NULL)->format, own->name);
}

Test(every_file, is_claimed_by_its_own_format_alone)
{
    for_each_file(check_claims);
}

struct dress {
    const char *name, *top, *line_start, *line_end, *bottom;
    bool expands_tabs, no_break_spaces;
    const char *between; /* a line of another process, after every third */
};

static const struct dress dresses[] = {
    {"CRLF and a mark", "\xef\xbb\xbf", "", "\r\n", ""},
    {"blanks", "\n\n", "", "  \n", "\n\n", .expands_tabs = true},
    {"a fence and prose", "Hello,\n\nWhy is it slow? Here it is:\n\n```text\n", "", "\n",
     "```\n\nThanks for any help.\n"},
    {"quoted", "On Monday you wrote:\n\n", "> ", "\n", "\nI see.\n"},
    {"quoted twice", "", "> > ", "\n", ""},
    {"from a browser", "", "", "\n", "", true, true},
    {"in colour", "", "\x1b[1;32m", "\x1b[0m\x1b[K\n", ""},
    {"double-spaced", "Hello,\nhere it is:\n", "", "\n\n", ""},
    {"after a logger's prefix",
     "2026/03/02 10:14:59 listening\n2026/03/02 10:15:00 stuck, so here it is: ", "", "\n", ""},
    {"from journald", "-- Boot 5e1f --\n", "Mar 02 10:15:%02d box ledgerd[812]: ", "\n", "", true,
     .between = "Mar 02 10:15:07 box sshd[90]: Accepted key for root; port 22\n"},
    {"from compose", "", "\x1b[36mapi-1  | \x1b[0m", "\r\n", "", .between = "db-1   | checkpoint 5\n"},
    {"with a tag", "", "[stdout] ", "\n", ""},
    {"from kubectl", "", "[pod/api-5d8f/api] 2026-03-02T10:15:%02d.000007919Z ", "\n", ""},
    {"from containerd", "", "2026-03-02T10:15:%02d.7+01:00 stderr F ", "\n", "",
     .between = "2026-03-02T10:15:00.7+01:00 stdout F served 3\n"},
    {"from a CI job", "", "unit tests\tRun make\t2026-03-02T10:15:%02d.0000000Z ", "\n", ""},
    {"from a wrapper, double-spaced", "", "INFO   | jvm 1    | 2026/03/02 10:15:%02d | ", "\n\n", ""},
};

static struct text dressed(struct text text, const struct dress *dress)
{
    struct buffer out = {0};
    buffer_add_string(&out, dress->top);
    for (int number = 1; text.length; number++) {
        const struct text line = text_head(text, text_find_byte(text, '\n'));
        text = text_from(text, line.length + 1);
        buffer_printf(&out, dress->line_start, number / 8 % 60);
        for (size_t i = 0, column = 0; i < line.length; i++) {
            const bool is_blank = line.start[i] == ' ' || (line.start[i] == '\t' && dress->expands_tabs);
            do
                buffer_add(&out, !is_blank ? (struct text){line.start + i, 1}
                                           : text_of(dress->no_break_spaces ? "\xc2\xa0" : " "));
            while (++column % 8 && is_blank && line.start[i] == '\t');
        }
        buffer_add_string(&out, dress->line_end);
        if (dress->between && number % 3 == 0)
            buffer_add_string(&out, dress->between);
    }
    buffer_add_string(&out, dress->bottom);
    keep(out.bytes, free);
    return buffer_text(&out);
}

static struct text as_utf16(struct text text)
{
    char *from = keep(text_copy(text), free), *bytes = keep(alloc(2 * text.length + 2, 1), free), *to = bytes;
    size_t left = text.length, room = 2 * text.length + 2;
    iconv_t converter = iconv_open("UTF-16", "UTF-8");
    cr_assert_eq(iconv(converter, &from, &left, &to, &room), 0);
    iconv_close(converter);
    return (struct text){bytes, (size_t)(to - bytes)};
}

/* The report, from the figures on: notes hold line numbers. */
static const char *figures_of(const char *path)
{
    const char *report = report_of(view_of(load_path(path, NULL), NULL), "json");
    return format_string("%.*s%s", (int)(strstr(report, "\"notes\"") - report), report,
                         strstr(report, "\"categories\""));
}

static void check_dresses(const struct format *format, const char *path, struct text contents)
{
    const char *clean = figures_of(path);
    cr_expect(strcmp(figures_of(scratch_file("packed", packed_by_gzip(contents))), clean) == 0, "%s, gzipped",
              path);
    cr_expect(strcmp(figures_of(scratch_file("packed", packed_by_zstd(contents))), clean) == 0, "%s, zstd",
              path);
    if (!format->sniff_line)
        return;
    for (const struct dress *dress = dresses; dress < dresses + COUNT_OF(dresses); dress++)
        cr_expect(strcmp(figures_of(scratch_file(dress->name, dressed(contents, dress))), clean) == 0,
                  "%s, %s", path, dress->name);
    cr_expect(strcmp(figures_of(scratch_file("wide", as_utf16(contents))), clean) == 0, "%s, UTF-16", path);
    const char *thread =
        format_string("%s\nRe: slow\n\n%s", contents.start, dressed(contents, &dresses[4]).start);
    cr_expect(strcmp(figures_of(scratch_file("thread", text_of(thread))), clean) == 0, "%s, and a reply",
              path);
    while (text_ends(contents, "\n"))
        contents.length--;
    cr_expect(strcmp(figures_of(scratch_file("unended", contents)), clean) == 0, "%s, no final newline",
              path);
}

Test(every_file, gives_the_same_figures_however_it_is_saved_or_pasted)
{
    for_each_file(check_dresses);
}

static void check_twice(const struct format *format, const char *path, struct text contents)
{
    const struct view *once = view_of(load_path(path, NULL), NULL);
    /* Nothing shows where a tree without its last line ends, and its shares then pass the whole. */
    if (strcmp(format->name, "statprof") == 0 && strcmp(once->metric->unit_word, "percent") == 0) {
        expect_holds(load_error(joined(contents, contents), NULL), "more than the whole");
        return;
    }
    const struct profile *twice = load_path(scratch_file("twice", joined(contents, contents)), NULL);
    /* Shares of runs of unknown length cannot be added, and rows without a heading may be quoted again. */
    if (strcmp(once->metric->unit_word, "percent") == 0 ||
        (once->metric->total_is_estimate && strcmp(format->name, "gprof") == 0))
        cr_expect(has_note(twice, "left out"), "%s", path);
    else
        cr_expect(fabs(run_total(view_of(twice, NULL)) / run_total(once) - 2) < 1e-9, "%s: %g, against %g",
                  path, run_total(view_of(twice, NULL)), run_total(once));
}

Test(every_file, twice_in_one_stream_costs_twice_as_much)
{
    for_each_file(check_twice);
}

static void check_with_another(const struct format *format, const char *path, struct text contents)
{
    static const char *const others[] = {"go-dump/panic.txt", "gdb/threads.txt", "statprof/flat.txt",
                                         "ghc/ticks.prof"};
    for (size_t i = 0; i < COUNT_OF(others); i++) {
        const struct profile *other = load_data(others[i]);
        if (strcmp(other->format, format->name) == 0 || strcmp(format->name, "gperftools-cpu") == 0)
            continue;
        struct error error = {0};
        const struct text both = joined(joined(contents, text_of("\n")), file_contents(data_path(others[i])));
        struct profile *read = load_profile(scratch_file("both", both), &(struct load_options){0}, &error);
        if (!read) {
            cr_expect_str_eq(format->name, "pprof", "%s and %s: %s", path, others[i], error.message);
            continue;
        }
        const struct profile *alone = strcmp(read->format, format->name) == 0 ? load_path(path, NULL) : other;
        cr_expect_eq(read->functions.count, alone->functions.count, "%s and %s", path, others[i]);
        cr_expect_eq(read->metrics.items[0].total.on[AFTER], alone->metrics.items[0].total.on[AFTER],
                     "%s and %s", path, others[i]);
        cr_expect(has_note(read, "also holds") || has_note(read, "Other data"), "%s and %s", path, others[i]);
        profile_free(read);
    }
}

Test(every_file, beside_another_format_one_is_read_whole_and_the_other_is_told_of)
{
    for_each_file(check_with_another);
}

/* Where a file has an end that can be missed, no cut may pass in silence. */
static bool shows_every_cut(const struct format *format)
{
    static const char *const names[] = {"pstats", "v8",      "speedscope", "pprof",         "jfr",
                                        "svg",    "firefox", "stackprof",  "stackprof-json"};
    for (size_t i = 0; i < COUNT_OF(names); i++)
        if (strcmp(format->name, names[i]) == 0)
            return true;
    return false;
}

static void check_cuts(const struct format *format, const char *path, struct text contents)
{
    enum { CUTS = 40 };
    const struct profile *whole = load_path(path, NULL);
    int told = 0;
    for (size_t cut = 1; cut < CUTS; cut++) {
        const char *part = scratch_file("part", text_head(contents, contents.length * cut / CUTS));
        const struct load_options options = {.format = format};
        const struct profile *profile = exercise_file(part, &options) ? load_path(part, &options) : NULL;
        bool has_new_note = false;
        for (uint32_t i = 0; profile && i < profile->notes.count; i++)
            has_new_note |= !has_note(whole, profile->notes.items[i].text);
        told += !profile || has_new_note;
    }
    cr_expect_geq(told, shows_every_cut(format) ? CUTS - 1 : 1, "%s: %d cuts were told of", path, told);
}

Test(every_file, cut_short_gives_an_error_or_a_note)
{
    for_each_file(check_cuts);
}
