#include "tests/support/support.h"

Test(firefox, a_processed_profile_has_weights_and_processor_time)
{
    const struct profile *profile = load_data("firefox/processed.json");
    expect_figure(self_of(view_of(profile, NULL), "round"), 4);
    expect_figure(arc_total(view_of(profile, NULL), "add", "round"), 3);
    expect_figure(total_of(view_of(profile, "cpu"), "add"), 3e6);
    cr_expect(has_label(profile, "process", "till"));
}

Test(firefox, a_thread_is_chosen_by_its_name_with_or_without_its_id)
{
    const struct profile *profile = load_data("firefox/processed.json");
    expect_figure(total_labelled(profile, "thread=clerk [8]"), 5);
    expect_figure(total_labelled(profile, "thread=clerk"), 5);
    expect_figure(total_labelled(profile, "thread=cler"), 0);
}

Test(firefox, gecko_has_rows_and_processes_within_processes)
{
    const struct profile *profile = load_data("firefox/gecko.json");
    const struct view *view = view_of(profile, NULL);
    expect_figure(self_of(view, "XRE_main"), 2);
    expect_figure(arc_total(view, "draw", "step"), 2);
    cr_expect_str_eq(named(profile, "step")->file, "https://example.com/a.js");
    cr_expect_not(has_function(profile, "(root)"));
}

Test(firefox, a_stack_that_calls_itself_is_an_error)
{
    expect_holds(load_error(text_of("{\"meta\":{\"preprocessedProfileVersion\":49},\"threads\":[{\"samples\":"
                                    "{\"stack\":[0]},\"stackTable\":{\"frame\":[0],\"prefix\":[0]}}]}"),
                            NULL),
                 "before its caller");
}
