/* The browser on a profile that goes on. */
#include "core/present/heading.h"
#include "formats/write/report.h"
#include "tests/support/editions.h"
#include "tests/tui/pty.h"
#include "tests/tui/session.h"

static struct profile *editions[3];

/* In the second edition, a new thread and new functions are the heaviest. */
static struct browser *open_first(void)
{
    const struct text parts[] = {
        joined(repeated(script_sample("app", 0, "lex parse main"), 3,
                        script_sample("app", 0.5, "emit write main")),
               text_of(script_sample("logger", 1, "flush main"))),
        repeated(script_sample("worker", 9, "sort query main"), 9, script_sample("app", 9, "lex parse main")),
    };
    load_editions(parts, 2, editions);
    keep_profile(editions[2]);
    struct browser *browser = open_browser(keep_profile(editions[0]), "vi");
    browser->live = (struct liveness){.has_more = true, .is_recording = true};
    return browser;
}

static struct browser *after_edition(const char *keys)
{
    struct browser *browser = open_first();
    type_keys(browser, keys);
    cr_assert(browser_wants_edition(browser) && browser_take_edition(browser, editions[1]));
    return browser;
}

static const char *heading_of(const struct browser *browser)
{
    struct buffer text = {0};
    heading_write(&text, browser->scene.view);
    return keep(text.bytes, free);
}

Test(live, the_cursor_keeps_its_function_and_the_new_top_row_is_in_view)
{
    struct browser *browser = after_edition("");
    expect_at(browser, "", "flat:lex");
    cr_expect(browser_pane(browser)->list.cursor == 1 && browser_pane(browser)->list.top == 0);
    expect_at(browser, "k", "flat:sort");
    expect_figure(run_total(browser->scene.view), 15e6);
}

Test(live, the_history_and_the_trail_go_on)
{
    struct browser *browser = after_edition("/emit\r<<");
    expect_at(browser, ">", "flat:write");
    expect_at(browser, "\x0f\x0f\x0f", "flat:emit");
}

Test(live, folds_stay_as_they_were)
{
    struct browser *browser = after_edition("T/parse\rh");
    expect_at(browser, "", "stacks:parse");
    expect_lacks(pane_text(browser), "lex");
    expect_holds(pane_text(browser), "emit");
    expect_holds(pane_text(browser), "query");
}

Test(live, the_flame_graph_keeps_its_zoom)
{
    struct browser *browser = after_edition("vk+k");
    expect_at(browser, "", "flame:main");
    expect_holds(pane_text(browser), "lex");
    expect_lacks(pane_text(browser), "query");
}

Test(live, pickers_keep_their_thread)
{
    struct browser *labels = after_edition("t/comm=logger\r"), *timeline = after_edition("W/logger\r");
    type_keys(labels, "f");
    type_keys(timeline, "f");
    expect_holds(heading_of(labels), "logger");
    expect_holds(heading_of(timeline), format_string("thread=%d", 'l'));
}

Test(live, filters_groups_and_what_can_be_redone_are_kept)
{
    struct browser *browser = after_edition("f:hide main\ru");
    expect_figure(browser->scene.view->totals->selected.on[AFTER], 4e6);
    type_keys(browser, "\x12");
    expect_holds(heading_of(browser), "focus lex, hide main");
    expect_at(after_edition(":group-by module\r"), "", "flat:app");
    expect_holds(heading_of(after_edition("o")), "app");
}

Test(live, one_key_takes_the_last_seconds_and_they_move_on)
{
    struct browser *browser = after_edition("@");
    expect_holds(heading_of(browser), "last 5 s");
    expect_figure(run_total(browser->scene.view), 10e6);
    type_keys(browser, "@");
    expect_figure(run_total(browser->scene.view), 15e6);
}

Test(live, nothing_comes_under_a_prompt_or_while_frozen)
{
    struct browser *browser = open_first();
    keep_profile(editions[1]);
    const char *const holds[][2] = {{"/le", "\r"}, {"!", "!"}};
    for (size_t i = 0; i < COUNT_OF(holds); i++) {
        type_keys(browser, holds[i][0]);
        cr_expect_not(browser_wants_edition(browser));
        type_keys(browser, holds[i][1]);
        cr_expect(browser_wants_edition(browser));
    }
    type_keys(browser, "\x03");
    cr_expect(!browser->live.is_recording && browser->effect == EFFECT_NONE);
    type_keys(browser, "\x03");
    cr_expect_eq(browser->effect, EFFECT_QUIT);
}

Test(live, the_profile_so_far_is_written_as_any_report)
{
    struct browser *browser = after_edition("");
    for (const struct report_kind *kind = report_kinds; kind->name; kind++)
        if (!kind->shows_code)
            expect_holds(
                message_after(browser, format_string("|%s %s\r", kind->name, scratch_path(kind->name))),
                "wrote");
    expect_figure(self_of(view_of(load_path(scratch_path("pprof"), NULL), NULL), "sort"), 9e6);
    cr_expect_str_eq(file_contents(scratch_path("tree")).start, report_of(browser->scene.view, "tree"));
    expect_holds(message_after(browser, format_string("|flat %s\rn", scratch_path("tree"))),
                 "nothing was written");
    expect_holds(message_after(browser, "|flame x\r"), "there is no report 'flame'");
    expect_holds(message_after(browser, "|flat\r"), "name a file");
}

/* Like perf, it holds its last samples back until it is interrupted. */
static const char *producer(void)
{
    prepare_environment();
    scratch_file("first", text_of(script_sample("app", 0, "early main")));
    scratch_file("last", repeated(script_sample("app", 1, "withheld main"), 2, ""));
    return "sh -c 'trap \"cat last; exit\" INT; cat first; while :; do sleep 0.1; done'";
}

Test(live, a_pipe_that_stays_open_is_browsed_and_c_c_keeps_all_of_it)
{
    struct pty *pty = pty_start(format_string("%s | ncprof", producer()));
    pty_await(pty, "early");
    pty_send(pty, "\x03");
    pty_await(pty, "withheld");
    pty_await(pty, "stopped");
    pty_send(pty, "q");
    cr_expect_eq(pty_finish(pty), 0);
    expect_modes_as_before(pty);
}

Test(live, a_report_waits_for_the_end_of_a_pipe_and_c_c_is_one)
{
    struct pty *pty = pty_start(format_string("trap : INT; %s | ncprof --report=flat", producer()));
    pty_await(pty, " 1 s (C-c stops)");
    pty_send(pty, "\x03");
    pty_await(pty, "The input was interrupted");
    pty_await(pty, "66.7%");
    cr_expect_eq(pty_finish(pty), 0);
}

Test(live, a_frozen_view_sends_nothing)
{
    producer();
    struct pty *pty = pty_start("while cat first; do sleep 0.1; done 2>/dev/null | ncprof");
    pty_await(pty, "early");
    pty_send(pty, "!");
    pty_await(pty, "frozen");
    while (pty_listen(pty, 200))
        continue;
    cr_expect_eq(pty_listen(pty, 1500), 0);
    pty_send(pty, "q");
    cr_expect_eq(pty_finish(pty), 0);
}
