/* What must hold for every file in tests/data/FORMAT/, whatever its format. */
#include <glob.h>
#include <iconv.h>
#include <zlib.h>

#include "formats/detect.h"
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
};

static const struct dress dresses[] = {
    {"CRLF and a mark", "\xef\xbb\xbf", "", "\r\n", ""},
    {"blanks", "\n\n", "", "  \n", "\n\n", .expands_tabs = true},
    {"a fence and prose", "Hello,\n\nWhy is it slow? Here it is:\n\n```text\n", "", "\n",
     "```\n\nThanks for any help.\n"},
    {"quoted", "On Monday you wrote:\n\n", "> ", "\n", "\nI see.\n"},
    {"quoted twice", "", "> > ", "\n", ""},
    {"from a browser", "", "", "\n", "", true, true},
};

static struct text dressed(struct text text, const struct dress *dress)
{
    struct buffer out = {0};
    buffer_add_string(&out, dress->top);
    while (text.length) {
        const struct text line = text_head(text, text_find_byte(text, '\n'));
        text = text_from(text, line.length + 1);
        buffer_add_string(&out, dress->line_start);
        for (size_t i = 0, column = 0; i < line.length; i++) {
            const bool is_blank = line.start[i] == ' ' || (line.start[i] == '\t' && dress->expands_tabs);
            do
                buffer_add(&out, !is_blank ? (struct text){line.start + i, 1}
                                           : text_of(dress->no_break_spaces ? "\xc2\xa0" : " "));
            while (++column % 8 && is_blank && line.start[i] == '\t');
        }
        buffer_add_string(&out, dress->line_end);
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
    gzFile zipped = gzopen(scratch_path("zipped"), "wb");
    gzwrite(zipped, contents.start, (unsigned)contents.length);
    gzclose(zipped);
    cr_expect(strcmp(figures_of(scratch_path("zipped")), clean) == 0, "%s, gzipped", path);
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

/* Where a file has an end that can be missed, no cut may pass in silence. */
static bool shows_every_cut(const struct format *format)
{
    static const char *const names[] = {"pstats", "v8", "speedscope", "pprof"};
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
            has_new_note |= !has_note(whole, profile->notes.items[i]);
        told += !profile || has_new_note;
    }
    cr_expect_geq(told, shows_every_cut(format) ? CUTS - 1 : 1, "%s: %d cuts were told of", path, told);
}

Test(every_file, cut_short_gives_an_error_or_a_note)
{
    for_each_file(check_cuts);
}
