/* Source files that others may not read. */
#include <sys/stat.h>

#include "tests/tui/session.h"

#define SECRET "hunter2"

/* The scratch folder becomes public, and gets files of each kind. */
static void make_files(void)
{
    run_shell("umask 022; chmod 755 .; mkdir src src2; mkdir -m 700 shut; mkdir shut/inner; "
              "for file in public private src/private src2/private shut/inner/public; do echo " SECRET
              " >$file; done; chmod 600 private src/private src2/private; "
              "ln -s ../private src/way-out; ln -s shut/inner way-in; ln -s ../public shut/to-public");
}

static struct browser *browse_source(const char *name, const char *folder)
{
    struct browser *browser =
        open_browser_with_source(load_text(format_string("events: Ir\nfl=%s\nfn=work\n1 7\n", name)), folder);
    type_keys(browser, "L");
    return browser;
}

static bool shows_secret(struct browser *browser)
{
    return strstr(pane_text(browser), SECRET) != NULL;
}

static void agree_after(struct browser *browser, const char *keys)
{
    type_keys(browser, keys);
    consent_note_read(browser);
    type_keys(browser, "y");
}

static unsigned mode_of(const char *path)
{
    struct stat status;
    cr_assert_eq(stat(path, &status), 0);
    return status.st_mode & 0777;
}

Test(private_source, is_shown_only_from_under_the_source_path)
{
    const struct {
        const char *name, *folder;
        bool is_shown;
    } cases[] = {
        {"public", NULL, true},
        {"shut/to-public", NULL, true},
        {"private", NULL, false},
        {"shut/inner/public", NULL, false},
        {"way-in/public", NULL, false},
        {"/gone/private", "src", true},
        {"/gone/public", "way-in", true},
        {"way-out", "src", false},
        {"../src2/private", "src", false},
    };
    make_files();
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        cr_expect_eq(shows_secret(browse_source(cases[i].name, cases[i].folder)), cases[i].is_shown, "%s",
                     cases[i].name);
}

Test(private_source, is_neither_written_nor_edited_until_the_user_agrees)
{
    make_files();
    struct browser *browser = browse_source("private", NULL);
    expect_holds(message_after(browser, "wcopy\r"), "wrote copy");
    expect_lacks(file_contents("copy").start, SECRET);
    expect_holds(message_after(browser, "ey"), "not opened");
    expect_holds(message_after(browser, "e  y"), "not opened");
    cr_expect(browser->effect == EFFECT_NONE && !shows_secret(browser));
    agree_after(browser, "e");
    cr_expect(browser->effect == EFFECT_EDIT && shows_secret(browser));
}

Test(private_source, is_asked_about_again_if_the_path_comes_to_lead_elsewhere)
{
    make_files();
    struct browser *browser = browse_source("private", NULL);
    type_keys(browser, "\r");
    run_shell("ln -sf src/private private");
    agree_after(browser, "");
    cr_expect(!shows_secret(browser));

    browser = browse_source("public", NULL);
    run_shell("ln -sf src/private public");
    type_keys(browser, "e");
    cr_expect(browser->effect == EFFECT_NONE && consent_is_asking(browser));
}

Test(private_source, needs_every_page_of_a_long_path_to_be_seen)
{
    make_files();
    const char *folder = "shut";
    for (int i = 0; i < 12; i++)
        folder = format_string("%s/%0200d", folder, i);
    run_shell("mkdir -p %s; cp private %s/end", folder, folder);
    struct browser *browser = browse_source(format_string("%s/end", folder), NULL);
    agree_after(browser, "\r");
    cr_expect(!shows_secret(browser));

    const char *shown = "";
    for (type_keys(browser, "\r"); consent_awaits_reading(browser); type_keys(browser, " ")) {
        size_t offset = browser->consent.page_start;
        for (int row = 0; row < consent_path_rect(browser).height; row++) {
            const struct text text = consent_next_row(browser, &offset);
            cr_expect_leq(text.length, 80);
            shown = format_string("%s%.*s", shown, TEXT_ARGS(text));
        }
        consent_note_read(browser);
    }
    cr_expect_str_eq(shown, keep(realpath(format_string("%s/end", folder), NULL), free));
    type_keys(browser, "y");
    cr_expect(shows_secret(browser));
}

Test(private_source, a_copy_is_no_more_readable)
{
    make_files();
    umask(022);
    run_shell("echo old >old; echo old >linked; ln linked twin; mkfifo -m 644 pipe");
    struct browser *browser = browse_source("public", "way-in");
    type_keys(browser, "wnew\rwold\rywlinked\ry");
    const char *const copies[] = {"new", "old", "twin"};
    for (size_t i = 0; i < COUNT_OF(copies); i++) {
        expect_holds(file_contents(copies[i]).start, SECRET);
        cr_expect_eq(mode_of(copies[i]), 0600, "%s", copies[i]);
    }
    expect_holds(message_after(browser, "wpipe\ry"), "others could read");
    expect_holds(message_after(browser, "wshut/inner/public\ry"), "it is an input");
    type_keys(browse_source("public", NULL), "wplain\r");
    cr_expect_eq(mode_of("plain"), 0644);
}
