#include <locale.h>

#include "core/base/sort.h"
#include "core/present/search.h"
#include "core/text/escape.h"
#include "core/text/number.h"
#include "core/text/shorten.h"
#include "tests/support/views.h"

static const char *kept(struct buffer *text)
{
    return text->bytes ? keep(text->bytes, free) : "";
}

static const char *in_unit(double value, const char *unit)
{
    struct buffer text = {0};
    number_in_unit(&text, value, unit_named(text_of(unit)));
    return kept(&text);
}

Test(number, is_written_in_its_unit)
{
    cr_expect_str_eq(in_unit(21.05e9, "nanoseconds"), "21.05 s");
    cr_expect_str_eq(in_unit(999.7e6, "nanoseconds"), "1.00 s");
    cr_expect_str_eq(in_unit(70e6, "nanoseconds"), "70.0 ms");
    cr_expect_str_eq(in_unit(-1500, "nanoseconds"), "-1.50 us");
    cr_expect_str_eq(in_unit(12345e9, "nanoseconds"), "12,345 s");
    cr_expect_str_eq(in_unit(3 << 19, "bytes"), "1.50 MiB");
    cr_expect_str_eq(in_unit(13786208, "count"), "13,786,208");
    cr_expect_str_eq(in_unit(871400731000, "cycles"), "871 G");
    cr_expect_str_eq(in_unit(25.017, "count"), "25.0");
    cr_expect_str_eq(in_unit(UNKNOWN, "nanoseconds"), "-");
    cr_expect_str_eq(in_unit(0.00002, "count"), "2.0e-05");
}

Test(number, written_exactly_reads_back_the_same)
{
    const double values[] = {0, -3, 0.1, 1.0 / 3, 9007199254740992, 1e25};
    for (size_t i = 0; i < COUNT_OF(values); i++) {
        struct buffer text = {0};
        number_exact(&text, values[i]);
        expect_figure(strtod(kept(&text), NULL), values[i]);
    }
}

static const char *shortened(const char *name, size_t columns)
{
    struct buffer text = {0};
    shorten_name(&text, name, columns, false);
    return kept(&text);
}

Test(shorten, loses_the_function_s_own_name_last)
{
    const char *name = "geo::Vec<float, 3>::scale(float const&, int) const";
    cr_expect_str_eq(shortened(name, 80), name);
    cr_expect_str_eq(shortened(name, 40), "geo::Vec<float, 3>::scale");
    cr_expect_str_eq(shortened(name, 20), "geo::Vec::scale");
    cr_expect_str_eq(shortened(name, 12), "…Vec::scale");
    cr_expect_str_eq(shortened(name, 8), "…scale");
    cr_expect_str_eq(shortened("example.com/a/b.(*Tree[go.shape.string]).Insert", 18), "…b.(*Tree).Insert");
    cr_expect_str_eq(shortened("ns::operator<<(std::ostream&, Point)", 18), "ns::operator<<");
    cr_expect_str_eq(shortened("a_very_long_plain_name", 8), "a_very_…");
    cr_expect_str_eq(shortened("(anonymous namespace)::settle", 12), "…settle");
}

Test(shorten, loses_its_parts_in_order)
{
    const char *name = "void acme::rank<long>(int, int) [clone .cold]";
    cr_expect_str_eq(shortened(name, 44), "acme::rank<long>(int, int) [clone .cold]");
    cr_expect_str_eq(shortened(name, 36), "acme::rank<long> [clone .cold]");
    cr_expect_str_eq(shortened(name, 28), "acme::rank<long>");
    cr_expect_str_eq(shortened(name, 14), "acme::rank");
    cr_expect_str_eq(shortened("<alloc::vec::Vec<T,A> as core::ops::drop::Drop>::drop", 24),
                     "alloc::vec::Vec::drop");
    cr_expect_str_eq(
        shortened("java.util.concurrent.locks.AbstractQueuedSynchronizer$ConditionObject.await", 24),
        "…ConditionObject.await");
    cr_expect_str_eq(shortened("Twig\\NodeTraverser->traverseForVisitor", 32),
                     "…Traverser->traverseForVisitor");
    cr_expect_str_eq(shortened("<method 'join' of 'str' objects>", 16), "…join");
}

Test(shorten, never_passes_its_columns)
{
    static const char *const pieces[] = {"a", "::", "(", ")",  "<",    ">",    "[",       "]",
                                         ".", "/",  " ", "名", "\x1b", "\xff", "operator"};
    cr_assert_not_null(setlocale(LC_CTYPE, "C.UTF-8"));
    uint64_t seed = 3;
    for (int round = 0; round < 2000; round++) {
        struct buffer name = {0};
        for (uint32_t count = random_below(&seed, 30); count > 0; count--)
            buffer_add_string(&name, pieces[random_below(&seed, COUNT_OF(pieces))]);
        const size_t columns = random_below(&seed, 20);
        const char *whole = kept(&name);
        cr_assert_leq(text_columns(text_of(shortened(whole, columns))), columns);
        struct buffer keeping = {0};
        shorten(&keeping, whole,
                (struct shortening){columns, round % 2, round % 3 == 0, name_difference(whole, "a::a")});
        cr_assert_leq(text_columns(text_of(kept(&keeping))), columns);
    }
}

static const char *escaped(const char *raw, bool ascii)
{
    struct buffer text = {0};
    escape_text(&text, text_of(raw), ascii);
    return kept(&text);
}

Test(escape, controls_and_bad_bytes_are_spelt_out)
{
    cr_expect_str_eq(escaped("a\x1b[2J\n\x7f", false), "a\\x1b[2J\\x0a\\x7f");
    cr_expect_str_eq(escaped("\xc2\x9b \xe2\x80\x8f \xc0\xaf \xed\xa0\x80 é", false),
                     "\\u009b \\u200f \\xc0\\xaf \\xed\\xa0\\x80 é");
    cr_expect_str_eq(escaped("é😀", true), "\\u00e9\\U0001f600");
    struct buffer json = {0};
    escape_json(&json, "\"\\\x01\xff é \xf3\xa0\x80\x81");
    cr_expect_str_eq(kept(&json), "\"\\\"\\\\\\u0001\\\\xff é \\udb40\\udc01\"");
}

static const char *matches(const struct view *view, const char *text)
{
    struct search search = {0};
    struct buffer description = {0};
    search_set(&search, view, text_of(text), SEARCH_EITHER);
    search_describe(&search, view, &description);
    search_free(&search);
    return kept(&description);
}

Test(search, is_literal_and_ignores_case_until_a_capital)
{
    cr_assert_not_null(setlocale(LC_CTYPE, "C.UTF-8"));
    const struct view *view =
        view_of(load_text("main;(*Pool).Get;getLine 6\nmain;Größe 3\nmain;Élan 1\n"), NULL);
    cr_expect_str_eq(matches(view, "get"), "2 functions, self 60.0%, total 60.0%");
    cr_expect_str_eq(matches(view, "Get"), "1 function, self 0.0%, total 60.0%");
    cr_expect_str_eq(matches(view, "(*p"), "1 function, self 0.0%, total 60.0%");
    cr_expect_str_eq(matches(view, "é"), "1 function, self 10.0%, total 10.0%");
    cr_expect_str_eq(matches(view, "n [1]"), "1 function, self 0.0%, total 100.0%");
    cr_expect_str_eq(matches(view, "gut"), "no function matches");
}

Test(search, tries_as_a_pattern_only_what_no_name_holds)
{
    const struct view *view = view_of(
        load_text("main;void acme::sort<int>(int*) 6\nmain;x::acme::run 3\nmain;a.b 1\nmain;axb 1\n"), NULL);
    expect_holds(matches(view, "^acme"), "as a pattern: 1 function, self 54.5%");
    expect_holds(matches(view, "sort.*int"), "as a pattern: 1 function, self 54.5%");
    cr_expect_str_eq(matches(view, "a.b"), "1 function, self 9.1%, total 9.1%");
    cr_expect_str_eq(matches(view, "^ACME"), "no function matches, even as a pattern");
    cr_expect_str_eq(matches(view, "zz("), "no function matches");
}

/* The part that every match must hold is only a shortcut. */
Test(search, a_pattern_finds_what_the_c_library_does)
{
    static const char *const pieces[] = {"a", "b", "ab",  ".",   "*",   "?",   "+", "|",
                                         "(", ")", "[a]", "{0}", "\\.", "\\w", "^", "$"};
    uint64_t seed = 5;
    for (int round = 0; round < 3000; round++) {
        struct buffer expression = {0}, text = {0};
        for (uint32_t count = 1 + random_below(&seed, 5); count > 0; count--)
            buffer_add_string(&expression, pieces[random_below(&seed, COUNT_OF(pieces))]);
        for (uint32_t count = random_below(&seed, 40); count > 0; count--)
            buffer_add_string(&text, pieces[random_below(&seed, 4)]);
        struct finder finder = finder_of_pattern(buffer_text(&expression));
        if (finder.pattern)
            cr_expect_eq(finder_find(&finder, buffer_text(&text), NULL),
                         pattern_matches(finder.pattern, buffer_string(&text)), "%s in %s",
                         buffer_string(&expression), buffer_string(&text));
        finder_free(&finder);
        finder = finder_of_literal(buffer_text(&expression));
        cr_expect_eq(finder_find(&finder, buffer_text(&text), NULL),
                     text_holds(buffer_text(&text), buffer_string(&expression)));
        finder_free(&finder);
        buffer_free(&expression);
        buffer_free(&text);
    }
}

Test(sort, is_stable_and_puts_unknown_last)
{
    struct keyed items[500];
    double figures[COUNT_OF(items)];
    uint64_t seed = 5;
    for (uint32_t i = 0; i < COUNT_OF(items); i++) {
        figures[i] = i % 50 ? (double)random_below(&seed, 41) / 4 - 5 : UNKNOWN;
        items[i] = (struct keyed){key_descending(figures[i]), i};
    }
    sort_keyed(items, COUNT_OF(items));
    for (uint32_t i = 1; i < COUNT_OF(items); i++) {
        const double a = known_or(figures[items[i - 1].id], -99), b = known_or(figures[items[i].id], -99);
        cr_assert(a > b || (a == b && items[i - 1].id < items[i].id));
    }
}

Test(sort, orders_strings_as_strcmp_does_and_is_stable)
{
    enum { COUNT = 2000 };
    static const char *const pieces[] = {"", "a", "b", "\xc3\xa9", "1234567", "12345678", "std::vector<int>"};
    const char *strings[COUNT];
    struct keyed order[COUNT];
    uint64_t seed = 3;
    for (uint32_t i = 0; i < COUNT; i++) {
        strings[i] = "";
        for (int piece = 0; piece < 3; piece++)
            strings[i] = format_string("%s%s", strings[i], pieces[random_below(&seed, COUNT_OF(pieces))]);
        order[i].id = i;
    }
    cr_assert(sort_by_string(order, COUNT, strings, &(struct task){0}));
    for (uint32_t i = 1; i < COUNT; i++) {
        const int sign = strcmp(strings[order[i - 1].id], strings[order[i].id]);
        cr_assert(sign < 0 || (sign == 0 && order[i - 1].id < order[i].id));
    }
}
