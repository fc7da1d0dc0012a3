#include "formats/read/pprof/automaton.h"

#include "core/text/pattern.h"
#include "tests/support/support.h"

enum { PLENTY = 10000000 };

static bool matches(const char *pattern, const char *name, int64_t *budget)
{
    struct automaton automaton = {0};
    struct error error = {0};
    cr_assert(automaton_compile(&automaton, text_of(pattern), budget, &error), "%s: %s", pattern,
              error.message);
    const bool found = automaton_matches(&automaton, text_of(name), budget);
    automaton_free(&automaton);
    return found;
}

Test(automaton, knows_the_syntax_of_re2)
{
    const char *const cases[][3] = {
        /* a pattern, a name that it matches, and one that it does not */
        {"malloc|operator new(\\[\\])?", "operator new[]", "mallocx"},
        {"(?:a|bc)+?d", "abcad", "abd"},
        {"(?i)tc_[a-c]+(?-i:x)", "TC_aBx", "TC_aBX"},
        {"(?P<first>a)(?<second>b)", "ab", "a"},
        {"\\w+\\.func\\d{1,2}", "main.func12", "main.func123"},
        {"[^[:space:]\\d]\\S\\W", "a1-", "1a-"},
        {"[]a-]{3,}", "]-a]", "]-"},
        {"^a$|\\Ab\\z", "b", "ab"},
        {".*\\bnew\\b.*", "operator new[]", "renew"},
        {"a\\Bb|a\\B-", "ab", "a-"},
        {"\\Qa.*(\\E+", "a.*((", "ab("},
        {"\\x41\\x{f6}\\101\\t", "AöA\t", "AoA\t"},
        {"gr..e", "größe", "grosse"},
        {"a{,2}|b{0}c", "a{,2}", "bc"},
        {"(|a)(b*)*", "", "aa"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        cr_expect(matches(cases[i][0], cases[i][1], &(int64_t){PLENTY}), "%s", cases[i][0]);
        cr_expect(!matches(cases[i][0], cases[i][2], &(int64_t){PLENTY}), "%s", cases[i][0]);
    }
}

Test(automaton, refuses_what_it_cannot_run)
{
    const char *const patterns[] = {
        "(a",     "a)",     "[a",     "[z-a]", "*a",  "a**",  "a{1001}",
        "a{2,1}", "(a)\\1", "(?=a)a", "\\pL",  "a\\", "\\x4", "((a{1000}){1000}){1000}"};
    for (size_t i = 0; i < COUNT_OF(patterns); i++) {
        struct automaton automaton = {0};
        cr_expect(
            !automaton_compile(&automaton, text_of(patterns[i]), &(int64_t){PLENTY}, &(struct error){0}),
            "%s", patterns[i]);
        automaton_free(&automaton);
    }
}

Test(automaton, work_is_bounded_by_steps_times_characters)
{
    const char *name = format_string("%01000d", 0);
    const char *const patterns[] = {".*0.{40}c", "(0|00)*c", "((0*)*)*c", "(.*){20}c"};
    for (size_t i = 0; i < COUNT_OF(patterns); i++) {
        int64_t budget = 200000;
        cr_expect(!matches(patterns[i], name, &budget));
        cr_expect_geq(budget, 0, "%s", patterns[i]);
    }
    int64_t budget = 10000;
    matches("(.*){100}", name, &budget);
    cr_expect(budget < 0 && budget > -1000);
}

Test(automaton, agrees_with_the_c_library)
{
    const char *const atoms[] = {"a", "b", ".", "[ab]", "[^a]", "(a|bc)", "(a*b)", "(c|a+|b?)", "((ab)?c)"};
    const char *const endings[] = {"", "", "*", "+", "?", "{2}", "{0,2}", "{1,}", "|c"};
    uint64_t seed = 11;
    for (int round = 0; round < 200; round++) {
        const char *pattern = "";
        for (uint32_t parts = 1 + random_below(&seed, 4); parts > 0; parts--) {
            const char *atom = atoms[random_below(&seed, COUNT_OF(atoms))];
            pattern = format_string("%s%s%s", pattern, atom, endings[random_below(&seed, COUNT_OF(endings))]);
        }
        struct pattern *reference = pattern_new(format_string("^(%s)$", pattern), &(struct error){0});
        for (int attempt = 0; attempt < 20; attempt++) {
            char name[6] = "";
            for (uint32_t length = random_below(&seed, sizeof name); length-- > 0;)
                name[length] = "abc"[random_below(&seed, 3)];
            cr_assert_eq(matches(pattern, name, &(int64_t){PLENTY}), pattern_matches(reference, name),
                         "%s on %s", pattern, name);
        }
        pattern_free(reference);
    }
}
