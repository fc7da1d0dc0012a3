#include "formats/read/pprof/wire.h"
#include "tests/support/views.h"

/* Two samples, in microseconds: a;b;c with c inlined into b, and a alone. The tables come last. */
#define SAMPLES                        \
    "\x12\x06\x0a\x02\x09\x07\x10\x05" \
    "\x12\x04\x08\x07\x10\x02"
#define TYPE "\x0a\x04\x08\x01\x10\x02"
#define LOCATIONS                      \
    "\x22\x06\x08\x07\x22\x02\x08\x01" \
    "\x22\x0a\x08\x09\x22\x02\x08\x03\x22\x02\x08\x02"
#define FUNCTIONS              \
    "\x2a\x04\x08\x01\x10\x03" \
    "\x2a\x04\x08\x02\x10\x04" \
    "\x2a\x04\x08\x03\x10\x05"
#define STRINGS            \
    "\x32\x00"             \
    "\x32\x04wall"         \
    "\x32\x0cmicroseconds" \
    "\x32\x01"             \
    "a"                    \
    "\x32\x01"             \
    "b"                    \
    "\x32\x01"             \
    "c"                    \
    "\x32\x03"             \
    "b(9"

Test(pprof, resolves_tables_that_come_last)
{
    const struct view *view = view_of(load_bytes(BYTES(SAMPLES TYPE LOCATIONS FUNCTIONS STRINGS)), NULL);
    cr_expect_str_eq(view->metric->unit_word, "nanoseconds");
    expect_figure(run_total(view), 7000);
    expect_figure(self_of(view, "c"), 5000);
    expect_figure(arc_total(view, "a", "b"), 5000);
    expect_figure(arc_total(view, "b", "c"), 5000);
}

Test(pprof, drops_the_frames_that_the_file_asks_it_to)
{
    const struct view *view =
        view_of(load_bytes(BYTES(SAMPLES TYPE LOCATIONS FUNCTIONS STRINGS "\x38\x04")), NULL);
    expect_figure(self_of(view, "a"), 7000);
    expect_figure(
        self_of(view_of(load_bytes(BYTES(SAMPLES TYPE LOCATIONS FUNCTIONS STRINGS "\x38\x04\x40\x04")), NULL),
                "a"),
        2000);
    cr_expect(has_note(load_bytes(BYTES(SAMPLES TYPE LOCATIONS FUNCTIONS STRINGS "\x38\x06")),
                       "not understood at byte 3"));
}

Test(pprof, negative_values_stay_negative_and_are_noted)
{
    const struct profile *profile = load_bytes(BYTES(
        "\x12\x0d\x08\x07\x10\xff\xff\xff\xff\xff\xff\xff\xff\xff\x01" TYPE LOCATIONS FUNCTIONS STRINGS));
    expect_figure(self_of(view_of(profile, NULL), "a"), -1000);
    cr_expect(has_note(profile, "negative"));
}

Test(pprof, damage_is_an_error_with_its_byte)
{
    const struct load_options options = {.format = format_named("pprof")};
    expect_holds(load_error(BYTES(SAMPLES TYPE FUNCTIONS STRINGS), NULL), "ends without location 9");
    expect_holds(load_error(BYTES(SAMPLES TYPE LOCATIONS STRINGS), NULL), "ends without function");
    expect_holds(load_error(BYTES(SAMPLES TYPE LOCATIONS FUNCTIONS), NULL), "ends without string");
    expect_holds(load_error(BYTES(SAMPLES TYPE TYPE LOCATIONS FUNCTIONS STRINGS), NULL),
                 "2 sample types, and samples with 1 values");
    expect_holds(load_error(BYTES(TYPE LOCATIONS LOCATIONS), NULL), "byte 26: location 7 is defined twice");
    expect_holds(load_error(BYTES(TYPE "\x12\x06\x0a"), NULL), "byte 6: the protobuf is cut off");
    expect_holds(load_error(BYTES(TYPE "\x12\x02\x0a\x09"), NULL),
                 "byte 6: the protobuf is corrupt: not a valid Sample");
    expect_holds(load_error(BYTES(TYPE "\x12\xff\xff\xff\xff\x0f"), &options), "claims 4294967295 bytes");
    expect_holds(load_error(BYTES(SAMPLES "\x12\x04\x10\x01\x10\x01"), NULL), "a sample has 2 values");
}

/* The figures are those of go tool pprof. */
Test(pprof, reads_go_s_profiles)
{
    const struct profile *cpu = load_data("pprof/cpu.pb");
    cr_expect_str_eq(view_of(cpu, NULL)->metric->name, "cpu");
    expect_figure(run_total(view_of(cpu, NULL)), 1250000000);
    expect_figure(total_of(view_of(cpu, NULL), "main.fib"), 340000000);
    cr_expect(has_label(cpu, "route", "/parse"));
    const struct profile *heap = load_data("pprof/heap.pb");
    cr_expect_str_eq(view_of(heap, NULL)->metric->name, "inuse_space");
    expect_figure(run_total(view_of(heap, "alloc_space")), 185275817);
    expect_figure(run_total(view_of(load_data("pprof/block.pb.gz"), "delay")), 8623663004);
}

Test(pprof, drop_frames_sees_names_without_their_parameters)
{
    const struct view *view = view_of(load_data("pprof/drop-frames.pb"), NULL);
    expect_figure(self_of(view, "mine"), 100);
    expect_figure(self_of(view, "other"), 50);
    expect_figure(self_of(view, "third"), 25);
}

static void add_string(struct buffer *to, const char *string)
{
    const size_t length = strlen(string);
    cr_assert_lt(length, 1 << 14);
    const char header[] = {0x32, (char)(length | 0x80), (char)(length >> 7)};
    buffer_add(to, (struct text){header, sizeof header});
    buffer_add_string(to, string);
}

/* The two samples, with another name for c, and a pattern of frames to drop. */
static const struct profile *load_dropping(const char *name, const char *pattern)
{
    const char *const strings[] = {"", "wall", "ns", "a", "b", name, pattern};
    struct buffer bytes = {0};
    buffer_add(&bytes, BYTES(SAMPLES TYPE LOCATIONS FUNCTIONS "\x38\x06"));
    for (size_t i = 0; i < COUNT_OF(strings); i++)
        add_string(&bytes, strings[i]);
    keep(bytes.bytes, free);
    return load_bytes(buffer_text(&bytes));
}

Test(pprof, drop_frames_matches_as_pprof_does)
{
    const char *const cases[][2] = {
        {"(anonymous namespace)::f(int)", "\\(anonymous namespace\\)::f"},
        {"Less::operator()(int) const", "Less::operator\\(\\)"},
        {"__gnu_cxx::new_allocator<int>::allocate(unsigned long)", "__gnu_cxx::new_allocator::allocate"},
        {"int* make<int>(int)", "make"},
        {".malloc", "malloc"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        cr_expect_eq(self_of(view_of(load_dropping(cases[i][0], cases[i][1]), NULL), "b"), 5, "%s",
                     cases[i][0]);
    expect_figure(self_of(view_of(load_dropping("malloc_trim", "malloc"), NULL), "b"), 0);
}

Test(pprof, a_pattern_that_would_take_long_drops_nothing)
{
    const char *name = format_string("%016000dc", 0);
    expect_figure(self_of(view_of(load_dropping(name, ".*0.{40}c"), NULL), "b"), 5);
    const struct profile *profile = load_dropping(name, "b|(.*){1000}");
    cr_expect(has_note(profile, "would take too long"));
    expect_figure(total_of(view_of(profile, NULL), "b"), 5);
}

Test(pprof, a_diff_base_file_is_a_comparison)
{
    const struct view *view = view_of(load_data("pprof/diff-base.pb.gz"), NULL);
    const struct cost fib = view->totals->functions[function_named(view->profile, "main.fib")].total;
    expect_figure(view->metric->total.on[BEFORE], 1250000000);
    expect_figure(view->metric->samples.on[BEFORE], 125);
    expect_figure(fib.on[AFTER] - fib.on[BEFORE], -260000000);
    cr_expect(!has_label(view->profile, "pprof::base", "true") && !has_note(view->profile, "negative"));
}

#define PERIOD "\x5a\x04\x08\x01\x10\x02"

Test(pprof, two_in_one_stream_are_added_up_in_any_order_of_fields)
{
    const struct text layouts[] = {
        BYTES(TYPE SAMPLES LOCATIONS FUNCTIONS STRINGS PERIOD "\x70\x01"), /* pprof's own */
        BYTES(PERIOD TYPE SAMPLES LOCATIONS FUNCTIONS STRINGS),            /* Go's runtime's */
        BYTES(STRINGS TYPE FUNCTIONS LOCATIONS SAMPLES),
        BYTES(TYPE STRINGS FUNCTIONS LOCATIONS SAMPLES),
        BYTES(TYPE SAMPLES LOCATIONS FUNCTIONS STRINGS "\x32\x00"),
    };
    for (size_t i = 0; i < COUNT_OF(layouts); i++)
        for (size_t j = 0; j < COUNT_OF(layouts); j++)
            cr_expect_eq(self_of(view_of(load_bytes(joined(layouts[i], layouts[j])), NULL), "c"), 10000,
                         "%zu then %zu", i, j);
    const struct text empty = BYTES(TYPE STRINGS);
    expect_figure(run_total(view_of(load_bytes(joined(empty, layouts[0])), NULL)), 7000);
    expect_figure(run_total(view_of(load_bytes(joined(layouts[0], empty)), NULL)), 7000);
    const struct text go = file_contents(example_path("cpu.pb.gz"));
    expect_figure(total_of(view_of(load_bytes(joined(go, go)), NULL), "main.fib"), 680000000);
}

Test(pprof, two_are_refused_where_the_second_starts_with_its_samples)
{
    expect_holds(
        load_error(BYTES(TYPE STRINGS FUNCTIONS LOCATIONS SAMPLES SAMPLES TYPE LOCATIONS FUNCTIONS STRINGS),
                   NULL),
        "nothing shows where the first ends");
    expect_holds(
        load_error(BYTES(TYPE SAMPLES LOCATIONS FUNCTIONS STRINGS SAMPLES LOCATIONS FUNCTIONS TYPE STRINGS),
                   NULL),
        "give them as separate files");
}

Test(pprof, a_sample_s_numbers_may_be_packed_or_not_and_must_be_whole)
{
    struct wire_sample sample = {0};
    /* 1 and 300 packed, 7 by itself, a field that is unknown, and the value -1. */
    cr_assert(wire_decode_sample(&sample, text_of("\x0a\x03\x01\xac\x02\x08\x07\x28\x05"
                                                  "\x12\x0a\xff\xff\xff\xff\xff\xff\xff\xff\xff\x01")));
    cr_assert(sample.locations.count == 3 && sample.values.count == 1);
    cr_expect_arr_eq(sample.locations.items, ((uint64_t[]){1, 300, 7}), 3 * sizeof(uint64_t));
    cr_expect_eq((int64_t)sample.values.items[0], -1);
    static const char *const faults[] = {"\x0a\x02\x01\xac", "\x0a\x05\x01", "\x18\x01",
                                         "\x0d\x01\x01\x01\x01",
                                         "\x0a\x0b\x81\x81\x81\x81\x81\x81\x81\x81\x81\x81\x01"};
    for (size_t i = 0; i < COUNT_OF(faults); i++)
        cr_expect_not(wire_decode_sample(&sample, text_of(faults[i])), "fault %zu", i);
    wire_sample_free(&sample);
}
