#include "tests/tui/session.h"

#define BACK "\x0f"

static struct browser *calc(const char *map)
{
    return open_browser(load_example("calc.gprof.txt"), map);
}

static struct browser *small(void)
{
    return open_browser(
        load_text(
            "main;load;parse;scan 60\nmain;load 5\nmain;draw;scan 20\nmain;draw;blit 14\nidle;tick 1\n"),
        "vi");
}

static uint32_t rows(struct browser *browser)
{
    return browser_pane(browser)->list.count;
}

Test(browser, jumps_by_index_in_every_way)
{
    struct browser *vi = calc("vi"), *emacs = calc("emacs");
    expect_at(vi, "9\r", "flat:fib");
    expect_at(vi, "[12]", "flat:store_put");
    expect_at(vi, ":4\r", "flat:evaluate");
    expect_at(vi, "3\r", "calls:<cycle 1 as a whole>");
    expect_at(vi, "j\r", "calls:parse_atom");
    expect_holds(message_after(vi, "99\r"), "no function has the index [99]");
    expect_holds(message_after(vi, "[x]"), "not an index");
    expect_at(emacs, ESC "gg7\r", "flat:load");
}

Test(browser, history_restores_the_pane_and_the_row_whatever_the_order)
{
    struct browser *browser = calc("vi");
    expect_at(browser, "4\r\rjj", "calls:store_put");
    expect_at(browser, "\rj\r", "calls:hash_key");
    expect_at(browser, "sR" BACK BACK, "calls:store_put");
    cr_expect_str_eq(name_of(browser->scene.view, browser->scene.selected), "evaluate");
    expect_at(browser, "(", "flat:evaluate");
    expect_at(browser, "2)", "calls:hash_key");
    expect_holds(message_after(browser, "9)\r)"), "nowhere to go forward to");
}

Test(browser, any_other_move_starts_a_new_trail)
{
    struct browser *browser = small();
    expect_at(browser, "/blit\r<", "flat:draw");
    expect_at(browser, ">", "flat:blit");
    expect_at(browser, "<jk>", "flat:scan");
    expect_at(browser, "9<", "flat:main");
    expect_holds(message_after(browser, "<"), "no further caller");
}

Test(browser, search_moves_with_each_key_and_cancelling_puts_everything_back)
{
    struct browser *browser = calc("vi");
    expect_at(browser, "j/h", "flat:hash_key");
    expect_at(browser, "e", "flat:plain_checksum");
    expect_at(browser, "l", "flat:helper");
    cr_expect(text_starts(buffer_text(&browser->prompt.remark), "2 functions, self 20.2%"));
    expect_at(browser, "\x7f\x7f", "flat:hash_key");
    expect_at(browser, ESC, "flat:fib");
    expect_holds(message_after(browser, "n"), "no search to repeat");
    expect_at(browser, "/parse\rnn", "flat:parse_expr");
    expect_at(browser, "N?\r", "flat:parse_atom");
    expect_holds(message_after(browser, "/zzz\r"), "not found: zzz");
    expect_at(browser, "/\x10\x10\x17is_o\r", "flat:is_odd");
}

Test(browser, emacs_search_repeats_and_ends_on_any_move)
{
    struct browser *browser = calc("emacs");
    expect_at(browser, "\x13parse\x13", "flat:parse_term");
    expect_at(browser, "\x12", "flat:parse_atom");
    expect_at(browser, "\x0e", "flat:main");
    cr_expect(!prompt_is_open(&browser->prompt));
    expect_at(browser, "\x13\x13", "flat:parse_term");
    expect_at(browser, "\x07", "flat:main");
}

Test(browser, the_prompt_edits_like_readline)
{
    struct browser *browser = calc("emacs");
    type_keys(browser, ESC "xone two three" ESC "b" ESC "b" ESC "d\x01\x19\x04\x05\x02\x02X\x0b\x06");
    cr_expect_str_eq(buffer_string(&browser->prompt.editor.text), "twone  thrX");
    browser_press(browser, 0x540d);
    type_keys(browser, "\x02\x7f" ESC "f!");
    cr_expect_str_eq(buffer_string(&browser->prompt.editor.text), "twone  thr名!");
}

Test(browser, narrowing_is_undone_by_cancel_and_by_a_jump_past_it)
{
    struct browser *browser = calc("vi");
    expect_at(browser, "&parse", "flat:parse_atom");
    cr_expect_eq(rows(browser), 3);
    expect_at(browser, ESC, "flat:helper");
    cr_expect_eq(rows(browser), 19);
    expect_at(browser, "&is_\rj9\r", "flat:fib");
    cr_expect_eq(rows(browser), 19);
    expect_at(browser, "&zzz\r", "flat:(none)");
    expect_at(browser, ESC "1\r\r&store\r", "calls:main");
    cr_expect_eq(rows(browser), 2);
}

Test(browser, search_in_a_tree_opens_folds_and_cancelling_closes_them)
{
    struct browser *browser = small();
    expect_at(browser, "TCjhgg", "stacks:main");
    cr_expect_eq(rows(browser), 2);
    expect_at(browser, "/blit", "stacks:blit");
    cr_expect_eq(rows(browser), 6);
    expect_at(browser, ESC, "stacks:main");
    cr_expect_eq(rows(browser), 2);
    expect_at(browser, "/scan\rnh", "stacks:draw");
    expect_at(browser, BACK, "stacks:main");
}

Test(browser, the_tree_folds_inverts_and_reroots)
{
    struct browser *browser = small();
    expect_at(browser, "/tick\rE", "stacks:scan");
    expect_at(browser, "C", "stacks:main");
    expect_at(browser, "lll", "stacks:load");
    expect_at(browser, "jj", "stacks:scan");
    expect_at(browser, "irCljj", "stacks:draw");
    expect_holds(pane_text(browser),
                 " 80.0%    80  scan [2]\n 60.0%    60    parse [4]\n 20.0%    20    draw [5]\n");
    expect_at(browser, "P/tick\rT", "stacks:tick");
}

Test(browser, the_flame_graph_moves_zooms_and_shares_the_tree_s_cursor)
{
    struct browser *browser = small();
    expect_at(browser, "vkkl", "flame:draw");
    expect_at(browser, "\rjl", "flame:blit");
    expect_lacks(pane_text(browser), "load");
    expect_at(browser, "-hh", "flame:parse");
    expect_at(browser, "T", "stacks:parse");
    expect_at(browser, "v/tick\r", "flame:tick");
    expect_at(browser, "ggG", "flame:scan");
    expect_at(browser, "Cj\r\r", "calls:main");
}

Test(browser, filters_stack_and_undo_and_indexes_never_change)
{
    struct browser *browser = small();
    expect_at(browser, "/draw\rf", "flat:draw");
    expect_at(browser, "Xs.an\r", "flat:draw");
    expect_holds(pane_text(browser), "focus draw, hide s.an, 34.0% shown");
    expect_holds(pane_text(browser), " 20.0%   20  34.0%    34  draw [5]\n");
    expect_holds(message_after(browser, "3\r"), "[3] is filtered out: load");
    expect_holds(message_after(browser, "F(\r"), "bad pattern");
    expect_holds(message_after(browser, "d"), "no function is left");
    type_keys(browser, "uu");
    cr_expect_eq(browser->scene.view->filters.count, 1);
    expect_holds(message_after(browser, "Uu"), "no filter to undo");
    expect_holds(message_after(calc("vi"), "f"), "need whole stacks");
}

Test(browser, the_summary_leads_to_evidence_and_filters_by_category)
{
    struct browser *browser = open_browser(load_example("gc-bound.pb.gz"), "vi");
    expect_at(browser, "S\r", "flat:main.decode");
    expect_at(browser, "Sd", "flat:runtime.futex");
    expect_holds(pane_text(browser), "drop garbage collector");
    expect_at(browser, "uM", "flat:main.decode");
    type_keys(browser, "M");
    cr_expect_eq(browser->scene.view->filters.count, 0);
}

Test(browser, a_label_is_picked_by_its_row)
{
    struct browser *browser = open_browser(load_data("pprof/goroutine.pb"), "vi");
    type_keys(browser, "t&fast\r\r");
    expect_figure(browser->scene.view->totals->selected.on[AFTER], 6);
    cr_expect_eq(browser->scene.focus, PANE_FLAT);
    expect_holds(message_after(calc("vi"), "t"), "no threads or labels");
}

Test(browser, divides_by_calls_or_by_a_number)
{
    struct browser *browser = open_browser(load_data("gprof/tru64-excerpt.txt"), "vi");
    type_keys(browser, "62\r=53,623\r");
    expect_holds(pane_text(browser), "25.0         -          -  Ns_LockMutex [43]");
    type_keys(browser, "=33\r=");
    expect_holds(pane_text(browser), "per call of AllocateCa");
    type_keys(browser, "=\rk=\r");
    expect_holds(pane_text(browser), "per 53,622");
    expect_holds(message_after(browser, ":per-call 0\r"), "not a number to divide by");
}

Test(browser, one_key_compares_shares)
{
    struct browser *browser =
        open_browser(compare_texts("m;a 50\nm;b 50\n", "m;a 50\nm;b 150\n", &(struct error){0}), "vi");
    expect_holds(pane_text(browser), "    50    50        0     50    50         0  a");
    type_keys(browser, "%");
    expect_holds(pane_text(browser), " 50.0%  25.0%   -25.0%");
    expect_holds(message_after(calc("vi"), "%"), "no comparison");
}

Test(browser, commands_run_by_name_and_complete)
{
    struct browser *browser = open_browser(load_example("heap.pb.gz"), "vi");
    type_keys(browser, ":met\t alloc_s\t\r");
    cr_expect_str_eq(browser->scene.view->metric->name, "alloc_space");
    type_keys(browser, ":fo\t\t");
    cr_expect_str_eq(buffer_string(&browser->prompt.editor.text), "forward");
    cr_expect(text_holds(buffer_text(&browser->prompt.remark), "follow forward fold "));
    expect_holds(message_after(browser, ESC ":frob\r"), "no action 'frob'");
    expect_holds(message_after(browser, ":quit now\r"), "takes no argument");
    expect_at(calc("vi"), ":sort calls\r", "flat:fib");
    expect_at(calc("vi"), ":sort name\r", "flat:evaluate");
    expect_at(calc("vi"), "s", "flat:main");
    type_keys(browser, "Hq");
    cr_expect_eq(browser->effect, EFFECT_NONE);
    type_keys(browser, ":q!\r");
    cr_expect_eq(browser->effect, EFFECT_QUIT);
}

Test(browser, writing_asks_before_it_overwrites)
{
    prepare_environment();
    struct browser *browser = calc("vi");
    scratch_file("out", text_of("mine"));
    expect_holds(message_after(browser, "wout\rn"), "nothing was written");
    cr_expect_str_eq(file_contents("out").start, "mine");
    expect_holds(message_after(browser, "wout\ry"), "wrote out");
    expect_holds(file_contents("out").start, "helper [8]\n");
    expect_holds(message_after(browser, "wno/such\r"), "No such file");
}

Test(browser, a_paste_is_text_at_a_prompt_and_a_search_elsewhere)
{
    struct browser *browser = calc("emacs");
    type_keys(browser, "3\x18");
    browser_paste(browser, text_of("store_p"));
    expect_at(browser, "\r", "flat:store_put");
    type_keys(browser, "[");
    browser_paste(browser, text_of("9]"));
    cr_expect_str_eq(buffer_string(&browser->prompt.editor.text), "9]");
    expect_at(browser, "\r", "flat:fib");
}

Test(browser, only_a_key_answers_whether_to_overwrite)
{
    prepare_environment();
    struct browser *browser = calc("vi");
    scratch_file("y", text_of("mine"));
    type_keys(browser, "wy\r");
    browser_paste(browser, text_of("y"));
    expect_holds(message_after(browser, "\x10\r"), "nothing was written");
    cr_expect_str_eq(file_contents("y").start, "mine");
}

static const char *state_of(struct browser *browser)
{
    const struct prompt *prompt = &browser->prompt;
    const char *rows_text = pane_text(browser);
    return format_string("%s row %u, selected %u, count %u, keys %zu, %s'%s' at %zu, search '%s' %d\n%s",
                         type_keys(browser, ""), browser_pane(browser)->list.cursor, browser->scene.selected,
                         browser->parser.count, browser->parser.keys.length,
                         prompt_is_open(prompt) ? prompt->question->label : "",
                         buffer_string(&prompt->editor.text), prompt->editor.cursor,
                         buffer_string(&scene_search(&browser->scene)->text), browser->scene.shows_matches,
                         rows_text);
}

Test(browser, an_escape_on_trial_acts_at_once)
{
    struct browser *browser = calc("vi");
    expect_at(browser, "/parse", "flat:parse_atom");
    trial_start(browser);
    cr_expect(!prompt_is_open(&browser->prompt));
    expect_at(browser, "", "flat:helper");
}

Test(browser, an_escape_on_trial_is_taken_back_whole)
{
    const char *const cases[][2] = {{"vi", "/parse\x07\x07"},
                                    {"vi", "&is_"},
                                    {"vi", "&parse\rjj"},
                                    {"vi", "&zzz\r"},
                                    {"vi", "/parse\rn"},
                                    {"vi", "12"},
                                    {"vi", "g"},
                                    {"vi", "Hjj"},
                                    {"vi", "Sj"},
                                    {"vi", "Dab\x01"},
                                    {"vi", ":fo\t"},
                                    {"vi", "T/fib"},
                                    {"vi", "T/parse\x07"},
                                    {"vi", "v/store"},
                                    {"vi", "1\r\r&e\rj"},
                                    {"vi", "cj/zzz"},
                                    {"vi", "&s\rj&st"},
                                    {"emacs", "\x15"},
                                    {"emacs", "\x18"},
                                    {"emacs", "\x13par"},
                                    {"emacs", "\x13par" ESC},
                                    {"emacs", "Dab\x18"}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        struct browser *browser = calc(cases[i][0]);
        type_keys(browser, cases[i][1]);
        const char *before = state_of(browser);
        trial_start(browser);
        trial_take_back(browser);
        cr_expect_str_eq(state_of(browser), before, "case %zu:\n%s\nwas\n%s", i, state_of(browser), before);
    }
}

static struct browser *packaged(void)
{
    return open_browser(
        load_text("main;shop::run;std::sort;shop::less 5\nmain;shop::run;std::sort 9\nmain;shopping::go 3\n"),
        "vi");
}

Test(browser, enter_opens_a_group_and_going_back_closes_it)
{
    struct browser *browser = packaged();
    expect_at(browser, "B", "flat:std");
    expect_at(browser, "j\r", "flat:shop::less");
    cr_expect_eq(rows(browser), 2);
    expect_at(browser, BACK, "flat:shop");
    expect_at(browser, "\ru", "flat:shop");
    expect_at(browser, "<", "flat:(unknown)");
    expect_at(browser, "B", "flat:std::sort");
    cr_expect_eq(browser->scene.view->filters.count, 0);
}

Test(browser, a_filter_on_a_group_outlasts_the_grouping)
{
    struct browser *browser = packaged();
    expect_at(browser, ":group-by package\rx", "flat:shop");
    expect_at(browser, ":group-by function\r", "flat:shop::run");
    expect_figure(self_of(browser->scene.view, "shop::run"), 9);
    expect_holds(message_after(browser, ":group-by colour\r"), "package, file, module");
}

Test(browser, only_my_code_says_what_it_took_and_one_key_overrules_it)
{
    struct browser *browser = packaged();
    expect_holds(message_after(browser, "M"), "yours: shop, shopping and code outside any known library; o ");
    expect_holds(message_after(browser, "o"), "yours: shopping and code");
    expect_figure(self_of(browser->scene.view, "main"), 14);
    expect_at(browser, "Ugg", "flat:std::sort");
    expect_holds(message_after(browser, "o"), "std");
    expect_at(browser, "M", "flat:std::sort");
    expect_holds(message_after(open_browser(load_text("malloc 1\n"), "vi"), "M"), "nothing here was taken");
}

Test(browser, a_pattern_that_matches_nothing_says_so_and_is_not_applied)
{
    struct browser *browser = packaged();
    expect_holds(message_after(browser, "Fmodule:libc\r"), "No module matches");
    cr_expect_eq(browser->scene.view->filters.count, 0);
}

Test(browser, search_and_narrowing_take_a_field)
{
    struct browser *browser = packaged();
    expect_at(browser, "/package:ping\r", "flat:shopping::go");
    type_keys(browser, "&package:shop\r");
    cr_expect_eq(rows(browser), 3);
}
