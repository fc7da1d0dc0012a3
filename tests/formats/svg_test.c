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
