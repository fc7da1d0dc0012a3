#include "tests/support/support.h"

static const char *box(const char *name, int count, int x, int y)
{
    return format_string("<g><title>%s (%d samples, 1%%)</title><rect x='%d' y='%d'/></g>", name, count, x,
                         y);
}

Test(svg, a_box_is_called_by_the_one_under_it)
{
    const struct view *view = view_of(load_data("svg/perl.svg"), NULL);
    expect_figure(run_total(view), 4000);
    expect_figure(self_of(view, "main"), 500);
    expect_figure(arc_total(view, "load", "Map<int>::put"), 1500);
    expect_figure(arc_total(view, "print", "Map<int>::put"), 200);
}

Test(svg, icicles_with_threads_and_lines)
{
    const struct profile *profile = load_data("svg/inferno.svg");
    expect_figure(self_of(view_of(profile, NULL), "add"), 6);
    expect_figure(total_of(view_of(profile, NULL), "<module>"), 7);
    expect_figure(total_labelled(profile, "thread=(13): clerk"), 3);
}

Test(svg, a_function_may_be_called_all)
{
    const char *picture =
        format_string("<svg>%s%s%s</svg>", box("all", 2, 0, 0), box("f", 5, 0, 16), box("all", 5, 0, 32));
    const struct view *view = view_of(load_text(picture), NULL);
    expect_figure(run_total(view), 5);
    expect_figure(arc_total(view, "f", "all"), 2);
}

Test(svg, no_entity_is_expanded_or_fetched)
{
    const char *secret = scratch_file("secret", text_of("hidden"));
    const char *kinds[] = {"\"hidden\"", format_string("SYSTEM \"file://%s\"", secret)};
    for (size_t i = 0; i < COUNT_OF(kinds); i++) {
        const char *picture = format_string("<!DOCTYPE svg [<!ENTITY e %s>]>\n<svg>%s%s</svg>\n", kinds[i],
                                            box("all", 1, 0, 16), box("&e;", 1, 0, 0));
        expect_holds(load_error(text_of(picture), NULL), "line 2: not valid XML: undefined entity");
    }
}

static bool is_estimate(int whole, int thinnest)
{
    const char *picture = format_string("<svg>%s%s%s</svg>", box("all", whole, 0, 32), box("f", whole, 0, 16),
                                        box("g", thinnest, 0, 0));
    return view_of(load_text(picture), NULL)->metric->is_estimate;
}

Test(svg, figures_are_estimates_where_thin_boxes_may_be_missing)
{
    cr_expect(is_estimate(100000, 9));
    cr_expect_not(is_estimate(10000, 1));
    cr_expect_not(is_estimate(1000, 9));
}

Test(svg, a_box_without_a_name_is_no_frame)
{
    const char *picture = format_string("<svg>%s%s%s%s%s</svg>", box("all", 10, 0, 48), box("a", 10, 0, 32),
                                        box("", 5, 0, 16), box("c", 5, 5, 16), box("b", 5, 0, 0));
    const struct view *view = view_of(load_text(picture), NULL);
    expect_figure(run_total(view), 10);
    expect_figure(arc_total(view, "a", "b"), 5);
    expect_figure(self_of(view, "c"), 5);
}

Test(svg, a_box_without_a_count_is_refused)
{
    const char *picture =
        format_string("<svg>%s\n<g><title>see the wiki</title><rect x='0' y='16'/></g>\n%s</svg>",
                      box("all", 5, 0, 32), box("b", 5, 0, 0));
    expect_holds(load_error(text_of(picture), NULL), "line 2: a box's title gives no count");
}

Test(svg, the_title_of_the_picture_is_no_box)
{
    const char *picture = format_string("<svg><title>Monday</title><rect x='0' y='0'/>%s%s</svg>",
                                        box("all", 5, 0, 32), box("f", 5, 0, 16));
    expect_figure(self_of(view_of(load_text(picture), NULL), "f"), 5);
}

static const char *two_callees(int whole, int each)
{
    return format_string("<svg>%s%s%s</svg>", box("all", whole, 0, 16), box("f", each, 0, 0),
                         box("g", each, 50, 0));
}

Test(svg, rounded_counts_that_do_not_add_up_are_estimates)
{
    cr_expect(view_of(load_text(two_callees(3, 2)), NULL)->metric->is_estimate);
    cr_expect_not(view_of(load_text(two_callees(4, 2)), NULL)->metric->is_estimate);
}

Test(svg, boxes_far_wider_than_their_caller_are_refused)
{
    expect_holds(load_error(text_of(two_callees(100, 80)), NULL),
                 "boxes add up to more than the box that holds");
}

static const char *sliver(const char *name, int count, int x, int y)
{
    return format_string("<g><title>%s (%d samples, 0%%)</title><rect x='%d' y='%d' width='0.0'/></g>", name,
                         count, x, y);
}

Test(svg, a_sliver_takes_no_callee_from_the_box_at_its_place)
{
    const char *callers[] = {box("wide", 9000, 0, 16), sliver("thin", 1, 0, 16)};
    for (int first = 0; first < 2; first++) {
        const char *picture =
            format_string("<svg>%s%s%s%s%s%s</svg>", box("all", 9001, 0, 32), callers[first], callers[!first],
                          box("f", 4000, 0, 0), sliver("h", 1, 0, 0), box("g", 5000, 40, 0));
        const struct view *view = view_of(load_text(picture), NULL);
        expect_figure(run_total(view), 9001);
        expect_figure(arc_total(view, "wide", "f"), 4000);
        expect_figure(arc_total(view, "wide", "g"), 5000);
        expect_figure(self_of(view, "thin"), 1);
        cr_expect(view->metric->is_estimate);
    }
}

Test(svg, a_sliver_that_only_one_box_can_hold_is_kept)
{
    const char *picture =
        format_string("<svg>%s%s%s%s</svg>", box("all", 9000, 0, 48), box("wide", 9000, 0, 32),
                      sliver("thin", 1, 7, 16), sliver("leaf", 1, 7, 0));
    const struct view *view = view_of(load_text(picture), NULL);
    expect_figure(arc_total(view, "thin", "leaf"), 1);
    cr_expect_not(view->metric->is_estimate);
}
