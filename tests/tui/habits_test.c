/* The layout, the panes that follow the selection, and the keys that users of vim and emacs expect. */
#include "tests/tui/session.h"

#define CTRL_W "\x17"
#define CTRL_X "\x18"
#define CTRL_S "\x13"

static struct browser *sized(const char *map, int width, int height)
{
    struct browser *browser = open_browser(load_example("cpu.pb.gz"), map);
    layout_resize(browser, width, height);
    browser_update(browser);
    return browser;
}

static struct browser *with_stacks(const char *stacks, const char *map)
{
    return open_browser(load_text(stacks), map);
}

static const struct pane *pane_of(const struct browser *browser, enum pane_id id)
{
    return browser->scene.panes[id];
}

/* The path to the cursor of a pane that shows the tree. */
static const char *path_in(const struct browser *browser, enum pane_id id)
{
    id_list path = {0};
    struct buffer names = {0};
    tree_path(pane_tree(pane_of(browser, id)), pane_of(browser, id)->node, &path);
    for (uint32_t i = 0; i < path.count; i++)
        buffer_printf(&names, "%s;", name_of(browser->scene.view, path.items[i]));
    free(path.items);
    return keep(names.bytes, free);
}

/* The heaviest caller of `leaf` is `spread`, but no one place under that has as much as `direct` gives. */
#define PLACES_OF_LEAF "main;a;spread;leaf 30\nmain;b;spread;leaf 30\nmain;direct;leaf 40\nmain;b;other 50\n"

Test(following, the_tree_and_the_flame_graph_land_on_the_heaviest_place)
{
    struct browser *browser = with_stacks(PLACES_OF_LEAF, "vi");
    expect_at(browser, "T", "stacks:leaf");
    cr_expect_str_eq(path_in(browser, PANE_STACKS), "main;direct;leaf;");
    expect_at(browser, "Pjv", "flame:other");
    cr_expect_str_eq(path_in(browser, PANE_FLAME), "main;b;other;");
}

Test(following, they_follow_the_cursor_while_they_are_in_view)
{
    struct browser *browser = with_stacks(PLACES_OF_LEAF, "vi");
    layout_resize(browser, 200, 50);
    expect_at(browser, "j", "flat:other");
    cr_expect_str_eq(path_in(browser, PANE_STACKS), "main;b;other;");
    cr_expect_eq(pane_function(pane_of(browser, PANE_STACKS)), browser->scene.selected);
    expect_at(browser, "k", "flat:leaf");
    cr_expect_str_eq(path_in(browser, PANE_FLAME), "main;direct;leaf;");
}

Test(following, the_tree_opens_as_far_as_there_is_room)
{
    struct browser *browser = sized("vi", 200, 50);
    expect_at(browser, "1\r", "flat:main.serve");
    cr_expect_geq(pane_of(browser, PANE_STACKS)->list.count, pane_of(browser, PANE_STACKS)->list.height - 3);
    browser = with_stacks(PLACES_OF_LEAF, "vi");
    type_keys(browser, "TzM");
    cr_expect_eq(browser_pane(browser)->list.count, 1);
    type_keys(browser, "zR");
    cr_expect_eq(browser_pane(browser)->list.count, 10);
}

static int panes_in_view(const struct browser *browser)
{
    int count = 0;
    for (enum pane_id id = 0; id < PANES; id++)
        count += pane_of(browser, id)->rect.height > 0;
    return count;
}

Test(layout, a_larger_screen_shows_more_panes)
{
    cr_expect_eq(panes_in_view(sized("vi", 80, 24)), 2);
    cr_expect_eq(panes_in_view(sized("vi", 120, 40)), 3);
    cr_expect_eq(panes_in_view(sized("vi", 160, 24)), 3);
    cr_expect_eq(panes_in_view(sized("vi", 200, 50)), 4);
    cr_expect_geq(pane_of(sized("vi", 80, 24), PANE_FLAT)->list.height, 11);
}

Test(layout, a_wider_screen_never_shows_less_source_than_80_columns_do)
{
    struct browser *browser = sized("vi", 80, 40);
    type_keys(browser, "L");
    const size_t at_80 = browser_pane(browser)->label_columns;
    for (int width = 81; width <= 240; width++) {
        layout_resize(browser, width, 40);
        browser_update(browser);
        cr_expect_geq(browser_pane(browser)->label_columns, at_80, "at %d", width);
    }
}

static void expect_no_gap_or_overlap(const struct browser *browser)
{
    const struct chrome chrome = layout_chrome(browser);
    int cells = 0;
    for (enum pane_id id = 0; id < PANES; id++) {
        const struct rect rect = pane_of(browser, id)->rect;
        cr_assert(rect.width >= 0 && rect.height >= 0 && rect.x + rect.width <= browser->screen.width);
        cells += (rect.width + (rect.x > 0)) * rect.height;
    }
    cr_assert_eq(cells, browser->screen.width * (chrome.status - MAX_OF(chrome.heading, chrome.verdict) - 1));
    cr_assert_gt(scene_pane(&browser->scene)->rect.height, 0);
}

Test(layout, panes_always_fill_the_screen)
{
    static const char *const keys[] = {
        "9+", "9-", "30" CTRL_W ">", "30" CTRL_W "<", CTRL_W "c", CTRL_W "=", "\t", "v", "L", "c", "O", "S"};
    uint64_t seed = 1;
    struct browser *browser = sized("vi", 80, 24);
    for (int round = 0; round < 600; round++) {
        if (round % 7 == 0)
            layout_resize(browser, 20 + (int)random_below(&seed, 220), 5 + (int)random_below(&seed, 60));
        type_keys(browser, keys[random_below(&seed, COUNT_OF(keys))]);
        expect_no_gap_or_overlap(browser);
    }
}

Test(habits, vim_moves_between_panes_and_moves_the_divides)
{
    struct browser *browser = sized("vi", 200, 50);
    expect_holds(type_keys(browser, CTRL_W "l"), "stacks:");
    expect_holds(type_keys(browser, CTRL_W "j"), "flame:");
    expect_holds(type_keys(browser, CTRL_W "k"), "calls:");
    expect_holds(type_keys(browser, CTRL_W "k"), "flat:");
    expect_holds(message_after(browser, CTRL_W "h"), "no pane that way");
    const struct rect usual = browser_pane(browser)->rect;
    type_keys(browser, "3" CTRL_W "+" CTRL_W "-10" CTRL_W ">");
    cr_expect_eq(browser_pane(browser)->rect.height, usual.height + 2);
    cr_expect_eq(browser_pane(browser)->rect.width, usual.width + 10);
    type_keys(browser, "999+-");
    cr_expect_eq(pane_of(browser, PANE_CALLS)->rect.height, 4);
    type_keys(browser, CTRL_W "=");
    cr_expect_eq(browser_pane(browser)->rect.height, usual.height);
}

Test(habits, vim_scrolls_the_row_to_an_edge)
{
    struct browser *browser = sized("vi", 80, 24);
    const struct list *list = &browser_pane(browser)->list;
    type_keys(browser, "20jzt");
    cr_expect_eq(list->top, 20);
    type_keys(browser, "zb");
    cr_expect_eq(list->top + list->height - 1, 20);
}

Test(habits, vim_searches_back_for_the_name_and_clears_the_matches)
{
    struct browser *browser = with_stacks("main;get_a 9\nmain;get 8\nmain;get_b 7\n", "vi");
    expect_at(browser, "j#", "flat:get_a");
    expect_at(browser, "n", "flat:get_b");
    cr_expect(browser->scene.shows_matches);
    type_keys(browser, ":noh\r");
    cr_expect(!browser->scene.shows_matches);
    expect_at(browser, "n", "flat:get");
}

Test(habits, redo_puts_back_each_thing_that_undo_took_off)
{
    struct browser *browser = with_stacks(PLACES_OF_LEAF, "vi");
    type_keys(browser, "10=Fspread\rX^a$\r&lea\r");
    const char *filtered = pane_text(browser);
    type_keys(browser, "uuuu");
    const char *plain = pane_text(browser);
    expect_holds(plain, "other");
    type_keys(browser, "\x12\x12\x12\x12");
    cr_expect_str_eq(pane_text(browser), filtered);
    expect_holds(message_after(browser, "\x12"), "nothing to redo");
    type_keys(browser, "uuuu4\x12");
    cr_expect_str_eq(pane_text(browser), filtered);
    expect_holds(message_after(browser, "uuXleaf\r\x12"), "nothing to redo");
}

Test(habits, emacs_asks_for_help_and_changes_nothing)
{
    struct browser *browser = sized("emacs", 80, 24);
    const uint32_t metric = browser->scene.view->selection.metric;
    expect_holds(type_keys(browser, "\bm"), "help:");
    expect_holds(type_keys(browser, "q\bf"), "help:");
    cr_expect_eq(browser->scene.view->selection.metric, metric);
    cr_expect_eq(browser->scene.view->filters.count, 0);
    expect_holds(message_after(browser, "q\x03"), "q quits");
    cr_expect_eq(browser->effect, EFFECT_NONE);
    type_keys(browser, CTRL_S "ab\b");
    cr_expect_str_eq(buffer_string(&browser->prompt.editor.text), "a");
}

Test(habits, emacs_counts_closes_and_pages_the_other_pane)
{
    struct browser *browser = sized("emacs", 80, 24);
    type_keys(browser, ESC "1" ESC "2\x0e");
    cr_expect_eq(browser_pane(browser)->list.cursor, 12);
    expect_holds(type_keys(browser, "c" ESC "\x16"), "calls:");
    cr_expect_gt(pane_of(browser, PANE_FLAT)->list.cursor, 12);
    cr_expect_eq(pane_function(pane_of(browser, PANE_FLAT)), browser->scene.selected);
    expect_holds(type_keys(browser, CTRL_X "0"), "flat:");
    cr_expect_eq(panes_in_view(browser), 1);
    expect_holds(message_after(browser, CTRL_X "0"), "only pane");
    type_keys(browser, CTRL_X "o");
    cr_expect_eq(panes_in_view(browser), 2);
}

Test(habits, emacs_takes_words_into_a_search_and_searches_for_a_pattern)
{
    struct browser *browser = with_stacks("main;shop.Cart.add 9\nmain;a.b 8\nmain;axb 7\n", "emacs");
    type_keys(browser, CTRL_S CTRL_W);
    cr_expect_str_eq(buffer_string(&browser->prompt.editor.text), "add");
    type_keys(browser, "\x07" CTRL_S "ca" CTRL_W CTRL_W);
    cr_expect_str_eq(buffer_string(&browser->prompt.editor.text), "Cart.add");
    type_keys(browser, "\x07" ESC "xhide x" CTRL_W);
    cr_expect_str_eq(buffer_string(&browser->prompt.editor.text), "hide ");
    expect_at(browser, "\x07" ESC CTRL_S "a.b" CTRL_S, "flat:axb");
    expect_holds(buffer_string(&browser->prompt.remark), "as a pattern: 2 functions");
}

Test(searching, a_whole_name_or_an_own_name_wins_over_an_earlier_part)
{
    struct browser *browser =
        with_stacks("main;parse_all 9\nmain;json::parse(char const*) 8\nmain;parse 7\nmain;Io.reader 6\n"
                    "main;Io.read 5\n",
                    "vi");
    expect_at(browser, "/pars", "flat:parse_all");
    expect_at(browser, "e\r", "flat:parse");
    expect_at(browser, "n", "flat:parse_all");
    expect_at(browser, "/read\r", "flat:Io.read");
    expect_at(browser, "ggT/read\r", "stacks:Io.read");
}

Test(searching, what_the_row_shows_wins_over_hidden_template_arguments)
{
    struct browser *browser = with_stacks(
        "main;void std::sort<std::vector<Order, std::allocator<Order> >::iterator, std::less<void> >(int, "
        "int) 9\n"
        "main;idle 8\nmain;OrderBook::add(int) 7\nmain;cast<Price>() 6\nmain;PriceList::add(int) 5\n",
        "vi");
    expect_at(browser, "/Order\r", "flat:OrderBook::add(int)");
    expect_holds(type_keys(browser, "n"), "std::sort");
    expect_holds(type_keys(browser, "j/allocator\r"), "std::sort");
    expect_at(browser, "/Price\r", "flat:cast<Price>()");
}

Test(searching, a_name_from_the_profile_is_never_run_as_a_pattern)
{
    struct browser *browser = with_stacks("main;a.c 9\nmain;abc 8\n", "vi");
    type_keys(browser, "*x");
    cr_expect_eq(scene_search(&browser->scene)->count, 0);
}

Test(names, the_whole_name_is_one_key_away_and_scrolls_into_view)
{
    struct buffer name = {0};
    for (int i = 0; i < 30; i++)
        buffer_printf(&name, "part%02d::", i);
    struct browser *browser =
        with_stacks(format_string("main;%send 9\n", (char *)keep(name.bytes, free)), "vi");
    expect_holds(type_keys(browser, "K"), "about:");
    expect_holds(pane_text(browser), "part00::");
    expect_holds(pane_text(browser), "part29::end");
    const char *const panes[] = {"qP", "c", "T"};
    for (size_t i = 0; i < COUNT_OF(panes); i++) {
        type_keys(browser, format_string("%s3zlzh", panes[i]));
        cr_expect_eq(browser_pane(browser)->sideways, 16);
        type_keys(browser, "999zl");
        cr_expect(browser_pane(browser)->sideways > 150 && browser_pane(browser)->sideways < 240);
        type_keys(browser, "0");
        cr_expect_eq(browser_pane(browser)->sideways, 0);
    }
}
