#include "tests/support/support.h"

Test(jfr, each_kind_of_event_is_a_metric)
{
    const struct profile *profile = load_data("jfr/till.jfr");
    const struct view *running = view_of(profile, NULL), *allocated = view_of(profile, "alloc_space");
    expect_figure(self_of(running, "shop.Till.round"), 6);
    expect_figure(arc_total(running, "shop.Till.add", "java.util.HashMap.put"), 4);
    expect_figure(self_of(allocated, "java.util.HashMap.put"), 4096);
    expect_figure(total_of(allocated, "shop.Till.main"), 5120);
    expect_figure(self_of(view_of(profile, "delay"), "shop.Till.add"), 35e3);
    expect_figure(view_of(profile, "contentions")->totals->categories[CATEGORY_LOCKS].on[AFTER], 1);
    expect_figure(total_labelled(profile, "thread=clérk-1"), 3);
}

/* The figures are those of jfr print. */
Test(jfr, a_recording_of_the_jdk)
{
    const struct profile *profile = load_data("jfr/shop.jfr.gz");
    const struct view *view = view_of(profile, NULL);
    expect_figure(run_total(view), 229);
    expect_figure(self_of(view, "com.example.shop.Shop.spin"), 133);
    expect_figure(total_of(view, "com.example.shop.Shop.größe"), 5);
    cr_expect(has_note(profile, "stackdepth"));
}

Test(jfr, a_chunk_that_is_cut_off_spoils_none_before_it)
{
    const struct text chunk = file_contents(data_path("jfr/till.jfr"));
    const struct profile *profile = load_bytes(joined(chunk, text_head(chunk, 200)));
    expect_figure(run_total(view_of(profile, NULL)), 10);
    cr_expect(has_note(profile, format_string("from byte %zu on was left out", chunk.length)));
    expect_holds(load_error(text_head(chunk, 200), NULL), "cut off");
}

Test(jfr, a_wait_is_counted_where_it_begins)
{
    const struct profile *profile = load_data("jfr/till.jfr");
    struct event_walk walk =
        walk_events(profile, profile_find_metric(profile, text_of("contentions")), ALL_TIME);
    struct timed_piece piece = {0};
    cr_assert(event_walk_next(&walk, &piece));
    expect_figure(piece.weight, 1);
    expect_figure(piece.span.end, piece.span.begin);
}
