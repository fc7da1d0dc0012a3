#include "core/base/scan.h"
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

/* Events are written as "O0@5": the type, the frame and the time. The frames are defined last. */
static const char *evented(const char *frames, const char *events)
{
    struct buffer json = {0};
    for (struct text rest = text_of(events); rest.length;) {
        const struct text event = scan_word(&rest);
        buffer_printf(&json, "%s{\"type\":\"%c\",\"frame\":%c,\"at\":%.*s}", json.length ? "," : "",
                      event.start[0], event.start[1], TEXT_ARGS(text_from(event, 3)));
    }
    const char *file = format_string("{\"profiles\":[{\"type\":\"evented\",\"name\":\"t\",\"events\":[%s]}],"
                                     "\"shared\":{\"frames\":[%s]}}",
                                     buffer_string(&json), frames);
    buffer_free(&json);
    return file;
}

#define FRAME(name) "{\"name\":\"" name "\"}"

static const char LETTERS[] = FRAME("a") "," FRAME("b") "," FRAME("c") "," FRAME("d");

Test(speedscope, events_at_one_instant_may_come_in_any_order)
{
    static const char *const orders[] = {"O0@0 O1@0 O3@0 C3@3 C1@3 O2@3 O3@3 C3@4 C2@4 C0@4",
                                         "O0@0 O1@0 O3@0 O2@3 O3@3 C3@3 C1@3 C3@4 C2@4 C0@4",
                                         "O0@0 O1@0 O3@0 C1@3 O2@3 C3@3 O3@3 C0@4 C2@4 C3@4",
                                         "O1@0 O3@0 O0@0 C3@3 C1@3 O2@3 O3@3 C3@4 C2@4 C0@4"};
    for (size_t i = 0; i < COUNT_OF(orders); i++) {
        const struct view *view = view_of(load_text(evented(LETTERS, orders[i])), NULL);
        expect_figure(arc_total(view, "a", "b"), 3);
        expect_figure(arc_total(view, "b", "d"), 3);
        expect_figure(arc_total(view, "a", "c"), 1);
        expect_figure(arc_total(view, "c", "d"), 1);
    }
}

Test(speedscope, a_leaf_may_open_again_before_it_has_closed)
{
    const struct view *view =
        view_of(load_text(evented(LETTERS, "O0@0 O3@0 O1@2 O3@2 C3@2 C3@3 C1@3 C0@7")), NULL);
    expect_figure(arc_total(view, "a", "b"), 1);
    expect_figure(arc_total(view, "b", "d"), 1);
    expect_figure(arc_total(view, "a", "d"), 2);
}

Test(speedscope, a_call_that_takes_no_time_does_not_close_its_namesake)
{
    const struct view *view = view_of(load_text(evented(LETTERS, "O0@0 O1@1 O0@2 C0@2 C1@5 C0@6")), NULL);
    expect_figure(self_of(view, "b"), 4);
    expect_figure(arc_total(view, "b", "a"), 0);
}

Test(speedscope, frames_that_overlap_are_refused)
{
    expect_holds(load_error(text_of(evented(LETTERS, "O0@0 O1@1 C0@2 C1@3")), NULL), "at 2 closes frame 0");
}

Test(speedscope, dotnet_s_pseudo_frames_are_labels)
{
    const char *frames =
        FRAME("Process64 app (12) Args: -v") "," FRAME("(Non-Activities)") "," FRAME("Threads") "," FRAME(
            "Thread (13)") "," FRAME("App!Main()") "," FRAME("CPU_TIME") "," FRAME("UNMANAGED_CODE_TIME");
    const struct profile *profile =
        load_text(evented(frames, "O0@0 O1@0 O2@0 O3@0 O4@0 O5@0 C5@3 O6@3 C6@4 C4@4 C3@4 C2@4 C1@4 C0@4"));
    const struct view *view = view_of(profile, NULL);
    expect_figure(self_of(view, "App!Main()"), 4);
    cr_expect_eq(view->totals->arcs.count, 0);
    cr_expect(has_label(profile, "process", "app (12)") && has_label(profile, "thread", "Thread (13)"));
    const struct filter running = {FILTER_FOCUS, SUBJECT_LABEL, .text = "state=CPU_TIME"};
    expect_figure(self_of(view_filtered(profile, &running, 1), "App!Main()"), 3);
}

Test(speedscope, a_function_may_be_called_threads)
{
    const struct profile *profile = load_text(evented(FRAME("Threads"), "O0@0 C0@2"));
    expect_figure(self_of(view_of(profile, NULL), "Threads"), 2);
}
