#include "tests/support/support.h"

Test(stackprof, raw_gives_stacks_in_either_form)
{
    static const char *const files[] = {"stackprof/raw.dump", "stackprof-json/raw.json"};
    for (size_t i = 0; i < COUNT_OF(files); i++) {
        const struct view *view = view_of(load_data(files[i]), NULL);
        expect_figure(self_of(view, "Object#add"), 7);
        expect_figure(arc_total(view, "Object#total", "Object#add"), 5);
        expect_figure(total_of(view, "Object#round"), 2);
    }
}

Test(stackprof, without_raw_there_are_arcs)
{
    static const char *const files[] = {"stackprof/object.dump", "stackprof-json/object.json"};
    for (size_t i = 0; i < COUNT_OF(files); i++) {
        const struct profile *profile = load_data(files[i]);
        const struct view *view = view_of(profile, NULL);
        expect_figure(run_total(view), 10);
        expect_figure(self_of(view, "Class#new"), 3);
        expect_figure(total_of(view, "Integer#times"), 7);
        cr_expect(has_note(profile, "raw: true"));
    }
}

Test(stackprof, a_link_to_nothing_is_an_error_with_its_position)
{
    expect_holds(load_error(text_of("\x04\x08{\x06:\x09mode@\x0a"), NULL), "byte 12: a link");
}
