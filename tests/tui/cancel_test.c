/* Cancelling leaves the screen as it was, and drawing runs no query. */
#include <curses.h>
#include <unistd.h>

#include "tests/tui/session.h"
#include "tui/screen/screen.h"

enum { WIDTH = 160, HEIGHT = 40 };

static struct countdown countdown;
static const struct progress progress = {count_down, &countdown};

static void cancel_at(unsigned question)
{
    countdown.reports = 0;
    countdown.cancels_at = question;
}

static bool has_cancelled(void)
{
    return countdown.reports >= countdown.cancels_at;
}

static SCREEN *curses;
static FILE *nowhere;

static void start_curses(void)
{
    nowhere = fopen("/dev/null", "r+");
    curses = newterm("xterm", nowhere, nowhere);
    cr_assert(curses);
    resizeterm(HEIGHT, WIDTH);
}

static void end_curses(void)
{
    endwin();
    delscreen(curses);
    fclose(nowhere);
}

/* Each cell's character, and then a letter for each cell's attributes. */
static const char *drawn(const struct browser *browser)
{
    const unsigned asked = countdown.reports;
    erase();
    screen_draw(browser);
    cr_assert_eq(countdown.reports, asked, "drawing ran a query");
    char *text = keep(alloc_zeroed(2 * HEIGHT * (WIDTH + 1) + 1, 1), free);
    char *styles = text + (size_t)HEIGHT * (WIDTH + 1);
    for (int y = 0, at = 0; y < HEIGHT; y++, at++) {
        for (int x = 0; x < WIDTH; x++, at++) {
            const chtype cell = mvinch(y, x);
            text[at] = (char)(cell & A_CHARTEXT);
            styles[at] =
                (char)('a' + !!(cell & A_BOLD) + 2 * !!(cell & A_REVERSE) + 4 * !!(cell & A_UNDERLINE));
        }
        text[at] = styles[at] = '\n';
    }
    return text;
}

static struct browser *open_wide(const struct profile *profile, const char *keys)
{
    struct browser *browser = open_browser(profile, "vi");
    browser->progress = &progress;
    browser->ascii = true;
    cancel_at(0);
    layout_resize(browser, WIDTH, HEIGHT);
    type_keys(browser, keys);
    return browser;
}

/* Types with an update after each key or only after the last, and stops once it has cancelled. */
static void type_until_cancelled(struct browser *browser, const char *keys, bool is_typed_ahead)
{
    for (; *keys && !has_cancelled(); keys++) {
        browser_press(browser, (unsigned char)*keys);
        if (!is_typed_ahead && keys[1] && !has_cancelled())
            browser_update(browser);
    }
    browser_update(browser);
}

/* Where these keys lead depends on the history, the trail, the search, the order and the folds. */
static const char *later_screens(struct browser *browser)
{
    const char *screens = "";
    cancel_at(0);
    for (const char *key = ">n()Tjv(Pju"; *key; key++) {
        type_keys(browser, format_string("%c", *key));
        screens = format_string("%s%s", screens, drawn(browser));
    }
    return screens;
}

/* Cancels the keys at each question in turn, until they get through, and then expects them to have done what
 * they do to a browser that was never cancelled. */
static void expect_taken_back(const struct profile *profile, const char *start, const char *keys,
                              bool is_typed_ahead)
{
    struct browser *browser = open_wide(profile, start), *twin = open_wide(profile, start);
    const char *before = drawn(browser);
    for (unsigned question = 1;; question++) {
        cancel_at(question);
        type_until_cancelled(browser, keys, is_typed_ahead);
        if (!has_cancelled())
            break;
        cr_assert_str_eq(drawn(browser), before, "'%s' after '%s', at %u:\n%s", keys, start, question,
                         drawn(browser));
        cr_assert_eq(browser->effect, EFFECT_NONE);
    }
    cancel_at(0);
    type_keys(twin, keys);
    cr_assert_str_eq(drawn(browser), drawn(twin), "'%s' after '%s':\n%s", keys, start, drawn(browser));
    cr_assert_str_eq(later_screens(browser), later_screens(twin), "'%s' after '%s'", keys, start);
}

static bool is_left_out(enum action action)
{
    return action_is_for_prompt(action) || action == ACTION_EDIT || action == ACTION_COPY ||
           action == ACTION_CENTRE || action == ACTION_MOUSE || action == ACTION_SUSPEND ||
           action == ACTION_INTERRUPT || action == ACTION_QUIT;
}

static void expect_every_action_taken_back(const struct profile *profile, const char *start)
{
    for (enum action action = ACTION_NONE + 1; action < ACTIONS; action++)
        if (!is_left_out(action))
            expect_taken_back(profile, start, format_string(":%s\r", action_table[action].name), true);
}

TestSuite(cancel, .init = start_curses, .fini = end_curses);

static const struct profile *stacks(void)
{
    return load_text(
        "main;load;parse;scan 60\nmain;load 5\nmain;draw;scan 20\nmain;draw;blit 14\nidle;tick 1\n");
}

Test(cancel, every_action_in_the_flat_pane)
{
    expect_every_action_taken_back(stacks(), "/a\rs&a\rxj>");
}

Test(cancel, every_action_in_the_calls_pane_of_a_gprof_report)
{
    expect_every_action_taken_back(load_example("calc.gprof.txt"), "/parse\r\r<j");
}

Test(cancel, every_action_in_the_stacks)
{
    expect_every_action_taken_back(stacks(), "/scan\rTlj");
}

Test(cancel, every_action_in_the_flame_graph_of_a_comparison)
{
    expect_every_action_taken_back(
        compare_texts("m;a;c 50\nm;b;c 50\n", "m;a;c 50\nm;b;c 150\n", &(struct error){0}), "/c\rvj\r");
}

Test(cancel, every_action_in_the_summary)
{
    expect_every_action_taken_back(load_data("pprof/goroutine.pb"), "LSj");
}

Test(cancel, counts_arguments_and_pickers)
{
    const char *const cases[][2] = {
        {"", "99999<"},        {"/a\r", "9n"},  {"/a\rT", "9N"}, {"\r<<v\r", "9("}, {"", ":sort name\r"},
        {"Tl", "Xl.ad\r"},     {"", "3="},      {"", "/sc\r"},   {"T", "/blit\r"},  {"c", "&a\r"},
        {"vj", ":narrow a\r"}, {"", "jxTEiru"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        expect_taken_back(stacks(), cases[i][0], cases[i][1], true);
    expect_taken_back(load_data("pprof/goroutine.pb"), "tj", "\r", true);
}

Test(cancel, a_prompt_and_a_count_go_too_although_they_were_drawn)
{
    const char *const cases[] = {"/scan\x07\r", "&sc\r", ":sort name\r", "99<"};
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        expect_taken_back(stacks(), "TlP", cases[i], false);
}

Test(cancel, a_cancelled_write_leaves_no_part_of_a_file)
{
    prepare_environment();
    struct browser *browser = open_wide(stacks(), "wout");
    cancel_at(1);
    type_keys(browser, "\r");
    cr_expect_neq(access("out", F_OK), 0);
}

Test(cancel, the_first_update_leaves_nothing_to_draw)
{
    const struct profile *profile = stacks();
    const struct settings *settings = open_browser(profile, "vi")->settings;
    bool is_drawable = false;
    for (unsigned question = 1; !is_drawable; question++) {
        struct view *view = view_new(profile, 0, NULL, 0, NULL, &(struct error){0});
        struct browser *browser = browser_new(view, settings);
        browser->progress = &progress;
        layout_resize(browser, WIDTH, HEIGHT);
        cancel_at(question);
        is_drawable = browser_update(browser);
        cr_expect_eq(is_drawable, !has_cancelled());
        browser_free(browser);
    }
    cr_expect_gt(countdown.reports, 1);
}
