#include "core/query/estimates.h"
#include "tests/support/views.h"

#define BY(field) ((struct filter){FILTER_GROUP, .id = (field)})

static const char stacks[] = "main;shop::run;shop::step;std::sort;shop::less 5\nmain;shop::run;std::sort 2\n"
                             "main;db::get;malloc 3\n";

Test(groups, a_stack_counts_once_for_a_group_and_calls_within_it_are_gone)
{
    const struct view *view = view_filtered(load_text(stacks), &BY(FIELD_PACKAGE), 1);
    expect_figure(total_of(view, "shop"), 7);
    expect_figure(self_of(view, "shop"), 5);
    expect_figure(self_of(view, UNKNOWN_GROUP), 3);
    expect_figure(arc_total(view, "std", "shop"), 5);
    cr_expect_null(find_arc(view, "shop", "shop"));
    expect_holds(report_of(view, "folded"), "(unknown);shop;std;shop 5\n");
}

Test(groups, samples_stay_in_their_categories)
{
    const struct view *view = view_filtered(load_text(stacks), &BY(FIELD_PACKAGE), 1);
    expect_figure(view_category(view, CATEGORY_ALLOCATOR).on[AFTER], 3);
    expect_holds(report_of(view, "summary"), "Your packages");
}

Test(groups, filters_speak_of_functions_and_leave_the_indexes)
{
    const struct profile *profile = load_text(stacks);
    const struct filter filters[] = {
        BY(FIELD_PACKAGE), {FILTER_DROP, SUBJECT_PATTERN, .text = "less"}, {FILTER_HIDE, SUBJECT_LIBRARY}};
    const struct view *all = view_filtered(profile, filters, 1), *some = view_filtered(profile, filters, 3);
    expect_figure(self_of(some, "shop"), 2);
    expect_figure(self_of(some, "db"), 3);
    expect_figure(view_remainder(some).on[AFTER], 5);
    cr_expect(!view_lists(some, function_named(some->profile, "std")));
    for (uint32_t i = 0; i < all->profile->functions.count; i++)
        cr_expect_eq(profile_function(some->profile, i)->index, profile_function(all->profile, i)->index);
}

Test(groups, a_comparison_keeps_its_sides)
{
    const struct profile *profile =
        compare_texts("a::f;b::g 4\na::f;c::h 1\n", "a::f;b::g 9\na::e 2\n", &(struct error){0});
    const struct view *view = view_filtered(profile, &BY(FIELD_PACKAGE), 1);
    const struct cost b = view->totals->functions[function_named(view->profile, "b")].self;
    expect_figure(b.on[BEFORE], 4);
    expect_figure(b.on[AFTER], 9);
    expect_holds(report_of(view, "flat"), "c [3] gone");
    expect_lacks(report_of(view, "flat"), "] new");
}

Test(groups, a_module_goes_by_its_base_name_and_a_file_as_it_was_recorded)
{
    const struct profile *profile =
        load_text("x 1 1.0: 4 cpu-clock:\n\t 10 area (/opt/libgeo.so)\n  /src/geo.c:3\n"
                  "\t 11 fill (/srv/libgeo.so)\n\t 20 main (/x)\n\n");
    expect_holds(report_of(view_filtered(profile, &BY(FIELD_MODULE), 1), "folded"), "x;libgeo.so 4\n");
    expect_figure(self_of(view_filtered(profile, &BY(FIELD_FILE), 1), "/src/geo.c"), 4);
}

Test(groups, a_total_of_arcs_is_exact_unless_calls_come_back)
{
    const char *text =
        "events: Ir\nfn=a::main\n1 1\ncfn=a::run\ncalls=1 1\n1 14\ncfn=c::log\ncalls=3 1\n1 16\n"
        "fn=a::run\n1 2\ncfn=b::sort\ncalls=1 1\n1 12\nfn=b::sort\n1 4\ncfn=%s::less\ncalls=5 1\n1 8\n"
        "fn=%s::less\n1 8\nfn=c::log\n1 16\n";
    const struct view *plain = view_filtered(load_text(format_string(text, "c", "c")), &BY(FIELD_PACKAGE), 1);
    expect_figure(self_of(plain, "a"), 3);
    expect_figure(total_of(plain, "c"), 24);
    expect_figure(calls_of(plain, "c"), 8);
    expect_lacks(report_of(plain, "flat"), "~");
    const struct view *ring = view_filtered(load_text(format_string(text, "a", "a")), &BY(FIELD_PACKAGE), 1);
    expect_figure(self_of(ring, "a"), 11);
    expect_figure(total_of(ring, "a"), 31);
    cr_expect(function_estimates(ring, function_named(ring->profile, "a")).total);
    cr_expect(!function_estimates(ring, function_named(ring->profile, "c")).total);
}

Test(groups, each_language_has_its_packages)
{
    static const char *const cases[][2] = {
        {"runtime.main;gopkg.in/yaml%2ev3.(*parser).parse", "gopkg.in/yaml.v3"},
        {"java/lang/Thread.run;com/acme/shop/Cart$Line.total", "com.acme.shop"},
        {"JavaMain;java.util.List com.acme.Repo.all(int)", "com.acme"},
        {"__rust_alloc;<regex::exec::Exec as core::clone::Clone>::clone", "regex"},
        {"Parser::parse(int)", "Parser"},
        {"load (/v/lib/python3.11/site-packages/yaml/parser.py:3)", "yaml"},
        {"JS:~get /srv/node_modules/@aws-sdk/client/a.js:1:1", "@aws-sdk/client"},
        {"load - /var/gems/3.1.0/gems/aws-sdk-3.2.0/lib/a.rb:3", "aws-sdk"},
        {"{main};Twig\\Node\\Node->compile", "Twig"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        const struct view *view =
            view_filtered(load_text(format_string("root;%s 2\n", cases[i][0])), &BY(FIELD_PACKAGE), 1);
        expect_figure(self_of(view, cases[i][1]), 2);
    }
}
