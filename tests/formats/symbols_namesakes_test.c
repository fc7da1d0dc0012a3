/* Which functions are one and which are several, in real compilers' output. */
#include "formats/symbols/binary.h"
#include "formats/symbols/names.h"
#include "tests/support/raw.h"

/* A gperftools profile with one sample at each byte from `start` to `end`. */
static const struct profile *sample_range(const char *path, uint64_t start, uint64_t end)
{
    struct packer *packer = packer_new(false);
    pack_list(packer, NUMBERS(0, 3, 0, 1000, 0), 8);
    for (uint64_t address = start; address < end; address++)
        pack_list(packer, NUMBERS(1, 1, address), 8);
    pack_list(packer, NUMBERS(0, 1, 0), 8);
    return load_packed(packer, &(struct load_options){.executable = path});
}

static struct binary *open_program(const char *path)
{
    need_elfutils();
    struct binary *binary = binary_open(path, &(struct error){0});
    cr_assert(binary);
    return binary;
}

static const struct profile *sample_all(const char *program)
{
    const char *path = data_path(format_string("programs/%s", program));
    struct binary *binary = open_program(path);
    const struct profile *profile = sample_range(path, binary->code_start, binary->code_end);
    binary_close(binary);
    return profile;
}

static void expect_count(const struct profile *profile, const char *name, uint32_t wanted)
{
    uint32_t count = 0;
    for (uint32_t i = 0; i < profile->functions.count; i++)
        count += strcmp(profile_function(profile, i)->name, name) == 0;
    cr_expect_eq(count, wanted, "%u functions are named %s", count, name);
}

Test(symbols_namesakes, private_methods_are_named_as_the_demangler_names_them)
{
    const char *programs[] = {"namesakes", "namesakes-clang"};
    for (size_t i = 0; i < COUNT_OF(programs); i++) {
        const struct profile *profile = sample_all(programs[i]);
        expect_count(profile, "(anonymous namespace)::Parser::run(long)", 1);
        expect_count(profile, "(anonymous namespace)::Parser::run(char const*, unsigned long) const", 1);
        expect_count(profile, "(anonymous namespace)::Writer::run(long)", 1);
        expect_count(profile, "run", 0);
    }
}

Test(symbols_namesakes, each_lambda_and_each_template_of_one_is_a_function)
{
    const struct profile *profile = sample_all("namesakes");
    for (int number = 1; number <= 2; number++) {
        const char *lambda = format_string("shade()::{lambda(long)#%d}", number);
        const char *call = format_string("%s::operator()(long) const", lambda);
        const char *apply = format_string(
            "short (anonymous namespace)::Box<short, 4>::apply<%s>(%s, void (*)(long))", lambda, lambda);
        expect_count(profile, call, 1);
        cr_expect(find_arc(view_of(profile, NULL), apply, call));
        cr_expect_eq(find_arc(view_of(profile, NULL), "shade()", call) != NULL, number == 1);
    }
}

Test(symbols_namesakes, a_static_function_is_one_for_each_definition)
{
    const char *programs[] = {"namesakes", "namesakes-clang"};
    for (size_t i = 0; i < COUNT_OF(programs); i++) {
        const struct profile *profile = sample_all(programs[i]);
        expect_count(profile, "twin()", 2);
        expect_count(profile, "shared(long)", 1);
        const struct view *view = view_of(profile, "samples");
        const double inlined =
            arc_total(view, "_start", "shared(long)") + arc_total(view, "second()", "shared(long)");
        cr_expect_gt(total_of(view, "shared(long)"), inlined, "its own code counts too");
        cr_expect_str_eq(named(profile, "shared(long)")->file, "/src/namesakes.cc");
    }
}

Test(symbols_namesakes, line_tables_alone_keep_them_apart)
{
    const struct profile *profile = sample_all("namesakes-lines");
    expect_count(profile, "run", 3);
    expect_count(profile, "operator()", 2);
}

Test(symbols_namesakes, rust_has_a_function_for_each_closure_and_one_for_a_generic)
{
    const struct profile *profile = sample_all("closures");
    expect_count(profile, "closures::_start::{{closure}}", 2);
    expect_count(profile, "closures::put", 1);
}

Test(symbols_namesakes, without_debug_information_a_tag_does_not_depend_on_the_samples)
{
    const char *path = data_path("programs/namesakes-bare");
    struct binary *binary = open_program(path);
    struct symbol_table table = {0};
    binary_read_symbols(binary, &table);
    symbol_table_prepare(&table);
    uint32_t rank = 0;
    for (uint32_t i = 0; i < table.symbols.count; i++) {
        const struct symbol *symbol = &table.symbols.items[i];
        if (strcmp(symbol->name, "_ZL4twinv") != 0)
            continue;
        const struct profile *profile = sample_range(path, symbol->address, symbol->address + 1);
        cr_expect_eq(named(profile, "twin()")->tag, ++rank);
    }
    cr_expect_eq(rank, 2);
    symbol_table_free(&table);
    binary_close(binary);
}

Test(symbols_namesakes, survives_damaged_types)
{
    const struct text whole = file_contents(data_path("programs/namesakes"));
    struct binary *binary = open_program(data_path("programs/namesakes"));
    const size_t code_bytes = (size_t)(binary->code_end - binary->code_start);
    struct buffer *bytes = &packer_new(false)->bytes;
    uint64_t seed = 1;
    for (int round = 0; round < 100; round++) {
        buffer_set(bytes, whole);
        /* The entries follow the code. */
        for (int i = 0; i < 4; i++)
            bytes->bytes[code_bytes + random_below(&seed, 2000)] = (char)random_below(&seed, 256);
        const char *path = scratch_file("namesakes", buffer_text(bytes));
        cr_assert(has_function(sample_range(path, binary->code_start, binary->code_end), "_start"));
    }
    binary_close(binary);
}

Test(symbols_namesakes, every_tier_of_v8_is_one_function)
{
    static const char *const marks[] = {"", "~", "^", "+", "*", "+'", "*'", "o+", "o*", "o+'", "o*'"};
    struct buffer *text = &packer_new(false)->bytes;
    for (size_t i = 0; i < COUNT_OF(marks); i++)
        buffer_printf(text,
                      "node 7 1.0: 1 cycles:\n\t5010 JS:%sother /a b.js:3:1+0x1 (/tmp/jitted-7-%zu.so)\n"
                      "\t6010 JS:sum-2-%s+0x1 (/tmp/perf-7.map)\n\n",
                      marks[i], i, i % 2 ? "liftoff" : "turbofan");
    const struct profile *profile = load_text(buffer_string(text));
    cr_expect_eq(profile->functions.count, 2);
    expect_figure(arc_total(view_of(profile, NULL), "sum", "other"), 11);
}

Test(symbols_namesakes, a_generated_java_class_loses_its_address)
{
    static const char *const names[][2] = {
        {"p.A$$Lambda$19/0x0000000800c03000.run", "p.A$$Lambda$19.run"},
        {"p.A$$Lambda/0x0000000007040210.apply", "p.A$$Lambda.apply"},
        {"p.A$$Lambda$3/1831932724.run", "p.A$$Lambda$3.run"},
        {"p/A$$Lambda.0x00007f3a1c003000.accept", "p/A$$Lambda.accept"},
        {"p.A$$Lambda$19+0x0000000800c03000.1234567.run", "p.A$$Lambda$19.run"},
        {"Lp/A$$Lambda$19/0x0000000800c03000;::run", "Lp/A$$Lambda$19;::run"},
        {"java.lang.invoke.LambdaForm$MH/0x0000000800c01000.invoke", "java.lang.invoke.LambdaForm$MH.invoke"},
        {"p.A$Lambda.1", "p.A$Lambda.1"},
    };
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        struct buffer *clean = &packer_new(false)->bytes;
        cr_expect_str_eq(names_clean(names[i][0], clean) ? clean->bytes : names[i][0], names[i][1]);
    }
}
