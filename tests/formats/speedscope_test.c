#include "tests/support/support.h"

static const char *file_with(const char *profiles)
{
    return format_string("{\"profiles\":[%s],\"shared\":{\"frames\":[{\"name\":\"a\"},{\"name\":\"b\"}]}}",
                         profiles);
}

static const char *error_with(const char *keys)
{
    return load_error(text_of(file_with(format_string("{%s}", keys))), NULL);
}

Test(speedscope, adds_up_threads_and_joins_lines)
{
    const struct profile *profile = load_data("speedscope/threads.speedscope.json");
    const struct view *view = view_of(profile, NULL);
    expect_figure(total_of(view, "main"), 450e6);
    expect_figure(self_of(view, "main"), 20e6);
    cr_expect(has_label(profile, "thread", "Thread 19916 \"\""));
}

Test(speedscope, times_events)
{
    const struct view *view = view_of(load_data("speedscope/evented.json"), NULL);
    expect_figure(run_total(view), 8e6);
    expect_figure(self_of(view, "run"), 4.5e6);
    expect_figure(arc_total(view, "run", "turn"), 3.5e6);
    expect_figure(arc_total(view, "run", "blink"), 0);
}

Test(speedscope, keeps_units_apart)
{
    const struct profile *profile =
        load_text(file_with("{\"weights\":[2,1],\"samples\":[[0,1],[]],\"unit\":\"seconds\"},"
                            "{\"samples\":[[0]],\"weights\":[5],\"unit\":\"milliseconds\"},"
                            "{\"samples\":[[1]],\"weights\":[64],\"unit\":\"bytes\"}"));
    expect_figure(run_total(view_of(profile, NULL)), 3005e6);
    expect_figure(total_of(view_of(profile, NULL), "a"), 2005e6);
    expect_figure(run_total(view_of(profile, "space")), 64);
}

Test(speedscope, open_frames_last_to_the_end)
{
    const struct profile *profile =
        load_text(file_with("{\"events\":[{\"type\":\"O\",\"frame\":0,\"at\":2}],\"endValue\":9}"));
    expect_figure(self_of(view_of(profile, NULL), "a"), 7);
    cr_expect(has_note(profile, "never closed"));
}

Test(speedscope, refuses_what_cannot_be)
{
    expect_holds(error_with("\"samples\":[[4000000000]],\"weights\":[1]"), "defines only 2");
    expect_holds(error_with("\"samples\":[[0.5]],\"weights\":[1]"), "0.5 cannot be");
    expect_holds(error_with("\"samples\":[[0]],\"weights\":[]"), "1 samples but 0 weights");
    expect_holds(error_with("\"samples\":[[0]],\"weights\":[-1]"), "negative");
    expect_holds(error_with("\"events\":[{\"type\":\"C\",\"frame\":0,\"at\":2}]"), "not the last one open");
    expect_holds(error_with("\"events\":[{\"type\":\"O\",\"frame\":0}]"), "lacks");
    expect_holds(
        error_with(
            "\"events\":[{\"type\":\"O\",\"frame\":0,\"at\":2},{\"type\":\"C\",\"frame\":0,\"at\":1}]"),
        "after a later one");
}
