#include "tests/support/support.h"

Test(trace_event, spans_nest_by_time_whatever_their_order)
{
    const struct profile *profile = load_data("trace-event/spans.json");
    const struct view *view = view_of(profile, NULL);
    expect_figure(run_total(view), 1250e3);
    expect_figure(self_of(view, "Frontend"), 300e3);
    expect_figure(arc_total(view, "Frontend", "Parse"), 400e3);
    expect_figure(arc_total(view, "Backend", "Inline"), 50e3);
    expect_figure(total_labelled(profile, "detail=map.h"), 100e3);
    expect_figure(total_labelled(profile, "thread=linker"), 250e3);
    cr_expect_not(has_function(profile, "Total Parse"));
}

Test(trace_event, samples_come_in_chunks_and_take_the_place_of_spans)
{
    const struct profile *profile = load_data("trace-event/samples.json");
    expect_figure(self_of(view_of(profile, "samples"), "add"), 3);
    expect_figure(arc_total(view_of(profile, NULL), "add", "round"), 100e3);
    cr_expect(has_label(profile, "thread", "Main [1]"));
    cr_expect_not(has_function(profile, "RunTask"));
}

Test(trace_event, an_open_span_and_an_overlap_are_told_of)
{
    const struct profile *profile = load_text("[{\"ph\":\"B\",\"name\":\"a\",\"ts\":0},\n"
                                              "{\"ph\":\"X\",\"name\":\"b\",\"ts\":10,\"dur\":20},\n"
                                              "{\"ph\":\"X\",\"name\":\"c\",\"ts\":20,\"dur\":30}]\n");
    expect_figure(total_of(view_of(profile, NULL), "a"), 50e3);
    expect_figure(total_of(view_of(profile, NULL), "c"), 10e3);
    cr_expect(has_note(profile, "never closed"));
    cr_expect(has_note(profile, "cut off where"));
}

Test(trace_event, spans_of_the_collector_count_as_such)
{
    const struct profile *profile = load_text("[{\"ph\":\"X\",\"name\":\"MinorGC\",\"ts\":0,\"dur\":7}]");
    expect_figure(view_of(profile, NULL)->totals->categories[CATEGORY_COLLECTOR].on[AFTER], 7e3);
}

Test(trace_event, instants_alone_are_no_profile)
{
    expect_holds(load_error(text_of("[{\"ph\":\"i\",\"name\":\"a\",\"ts\":0}]"), NULL),
                 "neither samples nor spans");
}
