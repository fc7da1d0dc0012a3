/* The files are of one program. In stock, fill allocates 300,000 and 200,000 bytes. taste allocates and frees
 * 1,000 bytes four times. Then main frees the 300,000, and allocates 50,000. */
#include "tests/support/support.h"
#include "tests/support/views.h"

Test(heaptrack, opens_on_the_peak_and_has_what_was_allocated_and_leaked)
{
    const struct profile *profile = load_data("heaptrack/jar.txt");
    expect_figure(total_of(view_of(profile, NULL), "main"), 501000);
    expect_figure(self_of(view_of(profile, NULL), "main"), 0);
    expect_figure(self_of(view_of(profile, "alloc_objects"), "taste"), 4);
    expect_figure(total_of(view_of(profile, "alloc_space"), "main"), 554000);
    expect_figure(self_of(view_of(profile, "leaked_space"), "fill"), 200000);
}

Test(heaptrack, a_corrupt_row_is_an_error_since_the_rest_count_on_it)
{
    expect_holds(load_error(text_of("v 10400 3\ni 10 0\nt 1 7\n"), NULL), "line 3: a line of the kind 't'");
}

Test(heaptrack, the_lines_of_the_command_are_no_records)
{
    const struct profile *profile = load_text("v 10400 3\r\nX python -c import os\r\ni = 1\r\nI 1000 10\r\n"
                                              "i 10 0\r\nt 1 0\r\na 20 1\r\n+ 0\r\n+ 0");
    expect_figure(run_total(view_of(profile, NULL)), 32);
    cr_expect(has_note(profile, "cut off"));
}

Test(heaptrack, a_range_is_an_estimate_once_times_are_joined)
{
    const struct filter range = {FILTER_FOCUS, SUBJECT_TIME, .text = "0-100ms"};
    for (unsigned ticks = 1000; ticks <= 300000; ticks *= 300) {
        struct buffer text = {0};
        buffer_add_string(&text, "v 10400 3\ni 10 0\nt 1 0\na 20 1\n");
        for (unsigned tick = 1; tick <= ticks; tick++)
            buffer_printf(&text, "+ 0\nc %x\n", tick);
        const struct profile *profile = load_bytes(buffer_text(&text));
        buffer_free(&text);
        const struct view *whole = view_of(profile, "alloc_objects");
        expect_figure(run_total(whole), ticks);
        struct view *part = view_new(profile, whole->selection.metric, &range, 1, NULL, &(struct error){0});
        expect_figure(part->totals->selected.on[AFTER], 100);
        cr_expect_eq(part->metric->is_estimate, ticks > 1000);
        view_free(part);
    }
}

Test(massif, the_peak_is_read_with_callers_below)
{
    const struct view *view = view_of(load_data("massif/jar.txt"), NULL);
    expect_figure(run_total(view), 501000);
    expect_figure(self_of(view, "fill"), 500000);
    expect_figure(arc_total(view, "main", "stock"), 500000);
}

Test(massif, totals_are_marked_where_many_callers_are_lost)
{
    const struct view *whole = view_of(load_data("massif/jar.txt"), NULL);
    expect_lacks(report_of(whole, "flat"), "~");
    cr_expect(has_note(whole->profile, "0.2% of the stacks end at Massif's threshold"));

    const struct view *cut = view_of(load_text("time_unit: i\n"
                                               "heap_tree=peak\n"
                                               "n1: 1000 (heap allocation functions)\n"
                                               " n2: 1000 0x10: fill (jar.c:3)\n"
                                               "  n0: 800 0x20: main (jar.c:6)\n"
                                               "  n0: 200 in 30 places, all below massif's threshold\n"),
                                     NULL);
    const struct view *exported = view_of(load_text(report_of(cut, "folded")), NULL);
    expect_holds(report_of(cut, "flat"), "~80.0%");
    expect_holds(report_of(exported, "flat"), "~80.0%");
    expect_holds(report_of(cut, "json"), "\"total_is_estimate\": true");
    expect_lacks(report_of(cut, "json"), "self_is_estimate");
}

Test(massif, a_heap_that_grows_to_the_end_has_its_peak_there)
{
    const char *snapshots =
        "time_unit: i\nmem_heap_B=100\nheap_tree=peak\nn1: 100 (heap)\n n0: 100 0x10: early (a.c:3)\n"
        "mem_heap_B=500\nheap_tree=detailed\nn1: 500 (heap)\n n0: 500 0x20: leak (a.c:9)\n"
        "mem_heap_B=%d\nheap_tree=empty\n";
    const struct view *near = view_of(load_text(format_string(snapshots, 510)), NULL);
    expect_figure(self_of(near, "leak"), 500);
    cr_expect_not(near->metric->is_estimate);
    const struct view *far = view_of(load_text(format_string(snapshots, 2000)), NULL);
    expect_figure(run_total(far), 2000);
    cr_expect(far->metric->is_estimate && has_note(far->profile, "25% of that size"));
}

Test(jemalloc, its_own_frames_are_left_out)
{
    const struct profile *profile = load_data("jemalloc/jar.heap");
    expect_figure(run_total(view_of(profile, NULL)), 368640);
    expect_figure(self_of(view_of(profile, NULL), "0x5627e2dc0171"), 229376);
    expect_figure(run_total(view_of(profile, "alloc_objects")), 8);
}

Test(jemalloc, samples_are_scaled_by_their_chance)
{
    const struct profile *profile =
        load_text("heap_v2/524288\n  t*: 2: 2048 [0: 0]\n@ 0x1000\n  t*: 2: 2048 [0: 0]\n");
    expect_near(run_total(view_of(profile, NULL)), 2048 / (1 - exp(-1024.0 / 524288)), 1);
    cr_expect_eq(profile->metrics.count, 2);
}
