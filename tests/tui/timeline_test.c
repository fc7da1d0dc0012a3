#include "core/present/heading.h"
#include "tests/tui/session.h"

static struct browser *stall(const char *map)
{
    return open_browser(load_example("stall.perf.txt.gz"), map);
}

static const char *heading_after(struct browser *browser, const char *keys)
{
    struct buffer text = {0};
    type_keys(browser, keys);
    heading_write(&text, browser->scene.view);
    return keep(text.bytes, free);
}

Test(timeline, the_summary_leads_to_the_stall_and_undo_leads_back)
{
    struct browser *browser = stall("vi");
    expect_at(browser, "S\r", "flat:rehash_cache");
    expect_holds(heading_after(browser, ""), "2.3-3.3 s");
    expect_holds(heading_after(browser, "%"), "against the rest");
    expect_at(browser, "", "flat:hash_key");
    cr_expect(browser->scene.view->scaling.by_share);
    expect_lacks(heading_after(browser, "u"), "against");
    cr_expect_not(browser->scene.view->scaling.by_share);
    expect_lacks(heading_after(browser, "u"), "2.3");
}

Test(timeline, the_summary_leads_from_an_idle_run_to_its_lock)
{
    struct browser *browser = open_browser(load_example("lock.perf.txt.gz"), "vi");
    expect_at(browser, "S\r", "summary:post_entry");
    expect_holds(pane_text(browser), "of the time off the CPU goes to locks, all under post_entry");
}

/* At this width a column is 84 ms. */
Test(timeline, keys_mark_a_range_in_both_maps)
{
    struct browser *vi = stall("vi"), *emacs = stall("emacs");
    expect_holds(heading_after(vi, "W10lv4lf"), "0.84-1.26 s");
    type_keys(emacs, "W10\x06");
    browser_press(emacs, 0);
    expect_holds(heading_after(emacs, "4\x06\r"), "0.84-1.26 s");
    expect_holds(heading_after(vi, "u$vhd"), "drop from 4.872 s");
    expect_holds(heading_after(vi, "u+0lf"), "0.042-0.084 s");
    expect_holds(heading_after(vi, ":timeline 1-2\r"), "functions, 1-2 s,");
    expect_holds(message_after(vi, ":timeline 9-\r"), "No sample lies in the range");
}

Test(timeline, a_lane_is_picked_by_moving_or_by_searching)
{
    expect_holds(heading_after(stall("vi"), "Wj\r"), "focus thread=");
    struct browser *browser = stall("vi");
    type_keys(browser, "W/logger\rf");
    expect_at(browser, "Pgg", "flat:compress_log");
    cr_expect_not(view_lists(browser->scene.view, function_named(browser->scene.view->profile, "main")));
}

Test(timeline, the_mouse_marks_and_zooms)
{
    struct browser *browser = stall("vi");
    type_keys(browser, "W");
    const int y = scene_pane(&browser->scene)->rect.y + 1;
    cr_assert(browser_point(browser, 30, y, true, (struct request){ACTION_NONE}));
    browser_drag(browser, 32);
    browser_drag(browser, 34);
    expect_holds(heading_after(browser, "f"), "0.84-1.26 s");
    cr_assert(browser_turn_wheel(browser, 20, y, true));
    expect_holds(heading_after(browser, "f"), "0.042-0.084 s");
}

Test(timeline, a_profile_without_times_says_why)
{
    struct browser *browser = open_browser(load_example("cpu.pb.gz"), "vi");
    expect_holds(message_after(browser, "W"), "the samples of this pprof file have no times");
    expect_holds(message_after(stall("vi"), "%"), "mark a range in the timeline");
}
