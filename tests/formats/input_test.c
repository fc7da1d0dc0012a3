#include "core/base/limits.h"
#include "core/base/scan.h"
#include "formats/symbols/names.h"
#include "tests/support/views.h"

Test(input, errors_name_the_file_and_the_cause)
{
    expect_holds(load_error(text_of(""), NULL), "/input: the file is empty");
    expect_holds(load_error(text_of("Dear all,\nsee you on day 3\n"), NULL),
                 "not in a format that ncprof knows; --help lists them");
    expect_holds(load_error(text_of("a;b 1\ra;c 2\r"), NULL), "carriage return alone");
    expect_holds(load_error((struct text){"\xff\xfe"
                                          "a\0\x00\xdc"
                                          "b\0",
                                          8},
                            NULL),
                 "byte 4: not the UTF-16");
    struct error missing = {0}, folder = {0};
    cr_expect_null(load_profile("/no/such", &(struct load_options){0}, &missing));
    cr_expect_str_eq(missing.message, "/no/such: No such file or directory");
    cr_expect_null(load_profile("/", &(struct load_options){0}, &folder));
    cr_expect_str_eq(folder.message, "/: Is a directory");
}

Test(input, gzip_that_is_cut_or_corrupt_is_an_error_at_its_byte)
{
    const struct text whole = packed_by_gzip(text_of("a;b 1\na;c 2\n"));
    for (size_t length = 2; length < whole.length; length++)
        expect_holds(load_error(text_head(whole, length), NULL),
                     format_string("byte %zu: the gzip data is cut off", length));
    const struct text bad_checksum = joined(text_head(whole, whole.length - 8), text_of("12345678"));
    expect_holds(load_error(bad_checksum, NULL), "the gzip data is corrupt");
    expect_holds(load_error(joined(whole, text_of("a;d 4\n")), NULL), "other data follows");
}

Test(input, gzip_members_follow_one_another)
{
    const struct text both = joined(packed_by_gzip(text_of("a;b 1\n")),
                                    joined(packed_by_gzip(text_of("a;c 2\n")), (struct text){"\0\0", 2}));
    expect_figure(run_total(view_of(load_bytes(both), NULL)), 3);
}

Test(input, zstd_is_read_as_gzip_is)
{
    const struct text whole = packed_by_zstd(text_of("a;b 1\na;c 2\n"));
    const struct text skippable = {"\x50\x2a\x4d\x18\2\0\0\0ab", 10};
    const struct text all =
        joined(joined(skippable, whole), joined(packed_by_gzip(text_of("a;d 4\n")), whole));
    expect_figure(run_total(view_of(load_bytes(all), NULL)), 10);
    for (size_t length = 4; length < whole.length; length++)
        expect_holds(load_error(text_head(whole, length), NULL),
                     format_string("byte %zu: the zstd data is cut off", length));
    expect_holds(load_error(joined(text_head(whole, 4),
                                   text_of("\xff\xff\xff\xff\xff\xff\xff\xff\xff\xff\xff\xff\xff\xff\xff")),
                            NULL),
                 "the zstd data is corrupt");
    expect_holds(load_error(joined(whole, text_of("a;d 4\n")), NULL), "other data follows");
}

Test(threads, colour_codes_cross_the_blocks_that_are_read_ahead)
{
    const struct profile *profile =
        load_bytes(repeated("\x1b[38;5;208mmain\x1b[m;\x1b]8;;file:///a.c\x1b\\f\x1b]8;;\a 1\n", 100000, ""));
    cr_expect_eq(profile->functions.count, 2);
    expect_figure(self_of(view_of(profile, NULL), "f"), 100000);
}

Test(threads, lines_cross_the_blocks_that_are_read_ahead)
{
    const struct text text = repeated("main;a\xc2\xa0name 1\n", 300000, "");
    expect_figure(self_of(view_of(load_bytes(packed_by_gzip(text)), NULL), "a name"), 300000);
}

Test(input, a_reply_that_quotes_records_is_noted)
{
    cr_expect(has_note(load_text("a;b 1\n\n> a;b 7\n> a;c 1\n"),
                       "2 lines were left out, the first at line 3: quoted"));
    cr_expect(has_function(load_text(">>=;a 1\n"), ">>="));
}

Test(input, a_profile_is_found_after_a_long_log)
{
    const struct text text = repeated("level=info msg=\"all is well\"\n", 20000,
                                      "goroutine 1 [running]:\nmain.main()\n\t/m.go:3 +0x1\n");
    cr_expect_str_eq(load_bytes(text)->format, "go-dump");
}

Test(input, a_text_can_be_cut_down_to_one_of_its_parts)
{
    struct text text = text_of("name \"io\" 12 samples");
    cr_expect(scan_after_last(&text, "\" ", &text) && text_is(text, "12 samples"));
    cr_expect(scan_until(&text, " ", &text) && text_is(text, "12"));
}

Test(input, limits_are_named)
{
    expect_holds(load_error(repeated("f;", LIMIT_STACK_DEPTH + 1, " 1\n"), NULL),
                 "line 1: a stack deeper than the limit of 100000");
    expect_holds(load_error(joined(text_of("a;b 1\n"),
                                   repeated("0123456789abcdef", (LIMIT_RECORD_BYTES >> 4) + 1, "")),
                            NULL),
                 "line 2: longer than the limit of 16 MiB");
}

static const char *cleaned(const char *name)
{
    struct buffer clean = {0};
    const bool changed = names_clean(name, &clean);
    keep(clean.bytes, free);
    return changed ? clean.bytes : name;
}

Test(names, are_demangled_in_full)
{
    cr_expect_str_eq(cleaned("_ZN3geo3VecIfLi3EEixEi"), "geo::Vec<float, 3>::operator[](int)");
    cr_expect_str_eq(cleaned("__ZN3geo4drawEi"), "geo::draw(int)");
    cr_expect_str_eq(cleaned("_Znwm@plt"), "operator new(unsigned long)@plt");
    cr_expect_str_eq(cleaned("_ZN4core3fmt5write17h0123456789abcdefE"), "core::fmt::write");
    cr_expect_str_eq(cleaned("_RNvNtCs1234_4core3fmt5write"), "core::fmt::write");
    cr_expect_str_eq(
        cleaned("_$LT$std..fs..File$u20$as$u20$std..io..Read$GT$::read::h0123456789abcdef (.llvm.12)"),
        "<std::fs::File as std::io::Read>::read");
    cr_expect_str_eq(cleaned("_Zebra"), "_Zebra");
    cr_expect_str_eq(cleaned("x::handle"), "x::handle");
}

Test(names, long_ones_are_demangled_too_and_deep_ones_do_no_harm)
{
    expect_holds(cleaned(format_string("_ZN%s", repeated("5scope", 800, "4workEi").start)),
                 "scope::scope::work(int)");
    const char *deep = format_string("_Z1f%s", repeated("P", 16000, "i").start);
    cr_expect_str_eq(cleaned(deep), deep);
    deep = format_string("_Z1f%s", repeated("1aI", 5000, "i").start);
    cr_expect_str_eq(cleaned(deep), deep);
}

Test(names, one_that_would_demangle_to_gigabytes_stays_mangled)
{
    struct buffer name = {0};
    buffer_add_string(&name, "_Z1f1aIS_S_E");
    for (const char *back = "0123456789ABCDEFGHIJKLMNOPQRSTU"; *back; back++)
        buffer_printf(&name, "S_IS%c_S%c_E", *back, *back);
    keep(name.bytes, free);
    cr_expect_str_eq(cleaned(name.bytes), name.bytes);
}
