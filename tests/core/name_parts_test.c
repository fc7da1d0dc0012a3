#include "core/base/scan.h"
#include "core/text/name_parts.h"
#include "core/text/shorten.h"
#include "tests/support/support.h"

enum { PART_COUNT = 8 };

struct part_list {
    struct text parts[PART_COUNT];
};

static struct part_list parts_of(struct text name)
{
    const struct name_parts parts = name_parse(name);
    return (struct part_list){{parts.preface, parts.return_type, parts.package, parts.class_name, parts.own,
                               parts.template_arguments, parts.parameters, parts.suffix}};
}

/* The letter of each part, in the order of a part_list. */
static const char LETTERS[] = "FRPCOTAS";

/* Each name is written with its parts marked, as P«package». F is the preface, R the return type, C the
 * class, O the own name, T the template arguments, A the parameters and S the suffix. */
static void expect_parts(const char *const *marked_names)
{
    for (; *marked_names; marked_names++) {
        struct buffer name = {0}, marked = {0};
        for (struct text rest = text_of(*marked_names); rest.length;) {
            if (text_starts(text_from(rest, 1), "«")) {
                rest = text_from(rest, 1 + strlen("«"));
            } else if (!scan_literal(&rest, "»")) {
                buffer_add(&name, text_head(rest, 1));
                rest = text_from(rest, 1);
            }
        }
        const char *at = buffer_string(&name);
        const struct part_list list = parts_of(text_of(at));
        for (int i = 0; i < PART_COUNT; i++) {
            const struct text part = list.parts[i];
            if (part.length == 0)
                continue;
            buffer_printf(&marked, "%.*s%c«%.*s»", (int)(part.start - at), at, LETTERS[i], TEXT_ARGS(part));
            at = part.start + part.length;
        }
        buffer_add_string(&marked, at);
        const char *found = buffer_string(&marked);
        cr_expect_str_eq(found, *marked_names, "%s\nis parsed as\n%s", *marked_names, found);
        buffer_free(&name);
        buffer_free(&marked);
    }
}

#define EXPECT_PARTS(...) expect_parts((const char *const[]){__VA_ARGS__, NULL})

/* clang-format off */
Test(name_parts, cpp_signatures)
{
    EXPECT_PARTS(
        "R«int» P«geo::shapes»::C«Vec<3>»::O«scale»T«<float>»A«(float)» constS« [clone .cold]»",
        "R«std::vector<int, std::allocator<int> >» P«acme::pricing»::O«spread»T«<int>»A«(int)»",
        "R«unsigned long const*» O«find»T«<(Mode)2>»A«()»",
        "R«List<int>*» C«Pool»::O«take»T«<int>»A«()»",
        "R«void» P«std»::O«sort»T«<int*>»",
        "R«decltype ({parm#1}->size())» O«count»T«<Bag*>»A«(Bag*)»",
        "R«decltype(auto)» P«std»::O«get»T«<0ul>»A«(Pair&)»",
        "R«std::enable_if<(3)<(4), void>::type» O«small»T«<3>»A«()»",
        "P«(anonymous namespace)»::C«Writer»::O«run»A«(long)»",
        "R«(anonymous namespace)::Row» P«(anonymous namespace)»::O«next»T«<int>»A«()»",
        "C«Queue<void (*)(int)>»::O«drain»",
        "O«on_signal»A«(int, void (*)(int))»",
        "R«void (*»P«geo»::O«handler»T«<int>»A«(int)»)(char)",
        "P«geo»::O«name»[abi:cxx11]A«(int)»",
        "P«std»::C«map<int, int>::node»::O«next»A«()» const &&",
        "P«std»::C«thread»::O«~thread»A«()»",
        "P«std»::C«thread»::O«thread»A«()»",
        "P«std»::C«thread»::O«joinable»A«()» const",
        "F«non-virtual thunk to» C«nsThreadPool»::O«Run»A«()»",
        "P«geo»::O«each»T«<geo::draw»");
}

Test(name_parts, cpp_operators)
{
    EXPECT_PARTS(
        "P«geo»::C«Point»::O«operator<»A«(geo::Point const&)» const",
        "P«geo»::O«operator<<»A«(geo::Sink&, geo::Vec<double, 3> const&)»",
        "R«bool» P«std»::O«operator<» T«<char>»A«(Text, Text)»",
        "P«std»::O«operator<»T«<char>»",
        "P«std»::O«operator>»T«<char>»",
        "C«Ptr<int>»::O«operator->»A«()» const",
        "P«geo»::O«operator/»A«(Vec, double)»",
        "P«std»::C«function<int (int, int)>»::O«operator()»",
        "P«geo»::C«Vec<float, 3>»::O«operator[]»A«(int)»",
        "C«Box»::O«operator std::vector<void (*)()>»A«()» const",
        "C«Box»::O«operator void (*)(int)»A«()» const",
        "O«operator new[]»A«(unsigned long)»",
        "O«operator\"\" _km»A«(long double)»",
        "R«void» O«call»T«<&(Less::operator<(int)), &Less::operator> >»A«()»",
        "C«Machine»::O«operator_count»A«()»");
}

Test(name_parts, a_closure_belongs_to_the_own_name)
{
    EXPECT_PARTS(
        "P«geo»::O«draw(int)::{lambda(int)#1}::operator()»A«(int)» const",
        "O«main::{lambda(int)#1}::operator()»A«(int)» const",
        "C«Pool»::O«trim() const::$_0::operator()»A«(int)»",
        "R«void» O«repeat»T«<main::{lambda(int)#1}>»A«(int, main::{lambda(int)#1})»",
        "O«each»T«<geo::draw(int)::<lambda(int)> >»",
        "P«logscan»::O«window::{{closure}}»",
        "P«std::io::stdio»::O«stdout::{closure#0}»",
        "P«net/http».C«(*persistConn)».O«readLoop.func4»",
        "P«main».O«work.func1.2»",
        "P«main».O«glob..func1»",
        "C«Cart».O«total.<locals>.add»");
}

Test(name_parts, rust)
{
    EXPECT_PARTS(
        "<P«alloc::vec»::C«Vec<T,A>» as core::ops::drop::Drop>::O«drop»",
        "<&mut P«std::fs»::C«File» as std::io::Write>::O«write»",
        "<C«T» as Trait>::O«f»",
        "<T as P«alloc::string»::C«ToString»>::O«to_string»",
        "<C«[u8]»>::O«to_vec_in»::T«<alloc::alloc::Global>»",
        "<P«std::sys::thread::unix»::C«Thread»>::O«new::thread_start»",
        "P«core::slice»::C«<impl [T]>»::O«get»",
        "P«core::fmt»::C«{impl#3}»::O«fmt»",
        "P«alloc::sync»::C«Arc<T>»::O«new»",
        "P«core::ptr»::O«drop_in_place»T«<fn(u8) -> u8>»",
        "P«core::ops::function»::C«FnOnce»::O«call_once{{vtable.shim}}»");
}

Test(name_parts, go)
{
    EXPECT_PARTS(
        "P«runtime».O«mallocgc»",
        "P«main».C«point».O«distance»",
        "P«gopkg.in/yaml.v3».C«(*T)».O«f»",
        "P«gopkg.in/yaml.v3».O«Unmarshal»",
        "P«github.com/Shopify/sarama».O«withRecover»",
        "P«example.com/operator-sdk/operator».O«Run»",
        "P«slices».O«SortFunc»T«[go.shape.[]string,go.shape.string]»",
        "P«main».O«Map»T«[go.shape.struct { a/b.c chan<- int }]»",
        "P«example.com/a/b».C«(*Tree[go.shape.string])».O«Insert»",
        "P«main».C«Set[...]».O«Has»",
        "P«runtime».O«memmove»S«.abi0»");
}

Test(name_parts, java)
{
    EXPECT_PARTS(
        "R«byte[]» P«com.acme.shop».C«Shop$Json».O«render»A«(java.lang.Object)»",
        "R«void» P«java.lang».C«Object».O«<init>»A«()»",
        "P«a/b»/C«C».O«m»",
        "P«a/b»/C«C».O«m»A«(Ljava/lang/String;)»Ljava/util/List;",
        "LP«java/io»/C«File»;::O«list»",
        "P«java/io»/C«File»:::O«list»",
        "P«sbt».C«Tests$».O«$anonfun$toTask$1»");
}

Test(name_parts, python_php_and_ruby)
{
    EXPECT_PARTS(
        "O«<module>»",
        "<built-in method P«time».O«sleep»>",
        "<method 'O«append»' of 'list' objects>",
        "P«Twig»\\C«Node»->O«visit»",
        "P«Twig\\Util»\\C«Text»::O«trim»",
        "P«App»\\O«helper»",
        "C«wpdb»->O«query»",
        "P«php»::O«strlen»",
        "P«php»::C«PDO»->O«exec»",
        "P«App»\\C«Report»->O«App\\{closure:/srv/app.php:5-5}»",
        "P«require::/srv/twig/src»/O«Token.php»",
        "O«{main}»",
        "P«Foo»::C«Bar»#O«baz»",
        "P«ActiveSupport»::C«JSON».O«encode»",
        "C«String»#O«-@»",
        "C«Array»#O«<<»",
        "C«Set».O«[]»",
        "F«block in» C«Report»#O«run»",
        "F«block (2 levels) in» O«<main>»",
        "O«each»S« [c function]»");
}

Test(name_parts, suffixes)
{
    EXPECT_PARTS(
        "O«parse»S«.isra.0»",
        "O«parse»S«.part.0.constprop.12.cold»",
        "O«parse»S«.cold»",
        "O«parse»A«(int)»S« [clone .isra.0] [clone .cold]»",
        "O«parse»A«()»S« (.llvm.8993482741449389389)»",
        "O«malloc»S«@plt»",
        "O«memcpy»S«@@GLIBC_2.14»",
        "P«main».O«cold»",
        "P«main».O«part»",
        "P«com.acme».C«Cache».O«cold»");
}

Test(name_parts, other_shapes)
{
    EXPECT_PARTS(
        "",
        "O«@plt»",
        "O«.fft»",
        "O«0x221bfb4»",
        "O«(garbage collector)»",
        "O«<cycle 1 as a whole>»",
        "O«I2C/C2I adapters»",
        "O«RegExp: ^[a-z]+\\.(x|y)$»",
        "O«string->list»",
        "O«parse-tree->text»",
        "O«string<?»",
        "O«apply-smob/0»",
        "P«ice-9»/O«eval.scm:618:6»",
        "P«./node_modules/@acme/index.js»:O«upload:148»",
        "-[C«NSURL» O«getResourceValue:forKey:»]",
        "O«__76-[Store load:]_block_invoke»");
}
/* clang-format on */

Test(name_parts, a_name_can_lose_its_return_type)
{
    cr_expect(text_is(name_without_return_type(text_of("std::list<int> acme::rank<int>(int) const")),
                      "acme::rank<int>(int) const"));
    cr_expect(text_is(name_without_return_type(text_of("operator new(unsigned long)")),
                      "operator new(unsigned long)"));
    cr_expect(text_is(name_without_return_type(text_of("block in each")), "block in each"));
}

static const char *const pieces[] = {"a",
                                     "B",
                                     "1",
                                     "::",
                                     ".",
                                     "/",
                                     "\\",
                                     "#",
                                     "->",
                                     " ",
                                     "(",
                                     ")",
                                     "<",
                                     ">",
                                     "[",
                                     "]",
                                     "{",
                                     "}",
                                     "(*",
                                     "@",
                                     ":",
                                     ";",
                                     "~",
                                     "&",
                                     "=",
                                     "L",
                                     ".v2",
                                     " as ",
                                     " const",
                                     "operator",
                                     "func1",
                                     "{lambda",
                                     "decltype",
                                     "[abi:",
                                     ".cold",
                                     ".isra.0",
                                     " [clone ",
                                     "block in ",
                                     "-[",
                                     "<method '",
                                     "<built-in method ",
                                     "require::"};

static void expect_parts_in_order(struct text name)
{
    const struct part_list list = parts_of(name);
    const char *at = name.start;
    bool is_in_order = true;
    for (int i = 0; i < PART_COUNT; i++) {
        is_in_order = is_in_order && list.parts[i].start >= at && list.parts[i].length <= name.length;
        at = list.parts[i].start + list.parts[i].length;
    }
    const struct name_parts parts = name_parse(name);
    const struct text own = parts.own, innermost = parts.innermost;
    const bool ends_own = innermost.length > 0 && innermost.start >= own.start &&
                          innermost.start + innermost.length == own.start + own.length;
    if (!is_in_order || at != name.start + name.length || !ends_own)
        cr_assert_fail("%.*s", TEXT_ARGS(text_head(name, 200)));
}

Test(name_parts, lie_in_order_inside_any_bytes)
{
    uint64_t seed = 12;
    for (int round = 0; round < 100000; round++) {
        struct buffer name = {0};
        for (uint32_t count = 1 + random_below(&seed, 12); count > 0; count--) {
            if (random_below(&seed, 16) == 0)
                buffer_repeat(&name, (char)random_below(&seed, 256), 1);
            else
                buffer_add_string(&name, pieces[random_below(&seed, COUNT_OF(pieces))]);
        }
        /* With no room after it, so that a sanitizer sees a read past the end. */
        char *bytes = memcpy(alloc(name.length, 1), buffer_string(&name), name.length);
        expect_parts_in_order((struct text){bytes, name.length});
        free(bytes);
        buffer_free(&name);
    }
}

Test(name_parts, a_huge_name_needs_no_stack)
{
    for (size_t i = 0; i < COUNT_OF(pieces); i++) {
        struct buffer name = {0};
        for (int count = 0; count < 100000; count++)
            buffer_add_string(&name, pieces[i]);
        expect_parts_in_order(buffer_text(&name));
        buffer_free(&name);
    }
}

static void expect_shortened(const char *name, size_t columns, bool ascii, const char *expected)
{
    struct buffer text = {0};
    shorten_name(&text, name, columns, ascii);
    const char *found = buffer_string(&text);
    cr_expect_str_eq(found, expected, "%s is not %s", found, expected);
    buffer_free(&text);
}

Test(shorten, never_drops_the_name_for_what_follows_it)
{
    expect_shortened("acme::rank(int) [clone .constprop.0]", 16, false, "acme::rank");
    expect_shortened("parse_header.isra.0", 14, false, "parse_header");
    expect_shortened("net/http.(*conn).serve.func1", 14, false, "…serve.func1");
    expect_shortened("net/http.(*conn).serve.func1", 8, false, "…func1");
    expect_shortened("<cycle 1 as a whole>", 12, false, "<cycle 1 as…");
    expect_shortened("Twig\\NodeTraverser->traverse", 24, false, "…NodeTraverser->traverse");
    expect_shortened("Shop::Report#allowed?", 12, false, "…allowed?");
    expect_shortened("core::ptr::read::<alloc::string::String>", 20, false, "core::ptr::read");
    expect_shortened("geo::größe", 17, true, "..gr\\u00f6\\u00dfe");
}
