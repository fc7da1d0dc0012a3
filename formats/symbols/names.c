#include "formats/symbols/names.h"

#include <libiberty/demangle.h>
#include <setjmp.h>

#include "core/base/scan.h"

enum {
    RUST_HASH_DIGITS = 16,
    /* Back references let a short mangled name stand for gigabytes. */
    LONGEST_DEMANGLED = 256 * 1024,
    /* The C++ demangler keeps everything on the stack, and so by default refuses names over 1,024 bytes.
     * It needs room for each byte, and for each template times each reference. These keep that to 4 MB. */
    LONGEST_MANGLED = 16 * 1024,
    MOST_TEMPLATES_TIMES_REFERENCES = 32 * 1024,
};

struct demangling {
    struct buffer *name;
    jmp_buf too_long;
};

static void add_demangled(const char *part, size_t length, void *context)
{
    struct demangling *demangling = context;
    buffer_add(demangling->name, (struct text){part, length});
    /* The demangler has no other way to be stopped. Its callback form keeps its state on the stack. */
    if (demangling->name->length > LONGEST_DEMANGLED)
        longjmp(demangling->too_long, 1);
}

static bool fits_on_stack(const char *name)
{
    size_t length = 0, templates = 0, references = 0;
    for (; name[length]; length++) {
        templates += name[length] == 'I';
        references += name[length] == 'R' || name[length] == 'O';
    }
    return length <= LONGEST_MANGLED && templates * references <= MOST_TEMPLATES_TIMES_REFERENCES;
}

static bool demangle(const char *name, struct buffer *clean)
{
    struct demangling demangling = {.name = clean};
    if (setjmp(demangling.too_long))
        return false;
    /* Rust's older scheme is valid C++ too, so it goes first. */
    if (rust_demangle_callback(name, DMGL_PARAMS, add_demangled, &demangling))
        return true;
    buffer_cut(clean, 0);
    const int options =
        DMGL_PARAMS | DMGL_ANSI | DMGL_VERBOSE | (fits_on_stack(name) ? DMGL_NO_RECURSE_LIMIT : 0);
    return cplus_demangle_v3_callback(name, options, add_demangled, &demangling);
}

/* A symbol version or "@plt" is no part of the mangling, and stays as it is. */
static bool demangle_symbol(struct text symbol, struct buffer *clean)
{
    const struct text mangled = text_head(symbol, text_find_byte(symbol, '@'));
    char *name = text_copy(mangled);
    const bool done = demangle(name, clean);
    free(name);
    buffer_add(clean, text_from(symbol, mangled.length));
    return done;
}

static bool scan_rust_hash(struct text *name)
{
    struct text rest = *name, digits;
    uint64_t hash;
    if (!scan_after_last(&rest, "::h", &digits) || digits.length < RUST_HASH_DIGITS)
        return false;
    const size_t length = digits.length;
    if (!scan_hex(&digits, &hash) || length - digits.length != RUST_HASH_DIGITS)
        return false;
    if (digits.length && !text_starts(digits, " (.llvm.") && !text_starts(digits, ".llvm."))
        return false;
    *name = rest;
    return true;
}

/* macOS and perf undo only the C++ layer of a Rust name. Putting that layer back lets the demangler
 * do the rest. */
static bool finish_rust_name(struct text path, struct buffer *clean)
{
    struct buffer mangled = {0};
    buffer_add_string(&mangled, "_ZN");
    struct text rest = path;
    for (struct text part; rest.length; buffer_printf(&mangled, "%zu%.*s", part.length, TEXT_ARGS(part)))
        if (!scan_until(&rest, "::", &part)) {
            part = rest;
            rest.length = 0;
        }
    buffer_add_string(&mangled, "17h0123456789abcdefE");
    struct demangling demangling = {.name = clean};
    if (path.length > LONGEST_DEMANGLED ||
        !rust_demangle_callback(buffer_string(&mangled), DMGL_PARAMS, add_demangled, &demangling))
        buffer_set(clean, path);
    buffer_free(&mangled);
    return true;
}

/* Takes what makes the name of a class that the JVM generates differ by run: "/0x0000000800c03000". */
static bool scan_class_address(struct text *text)
{
    struct text rest = text_from(*text, 1);
    uint64_t number;
    if (text->length == 0 || !strchr("/.+", text->start[0]) ||
        !(scan_address(&rest, &number) || scan_integer(&rest, &number)))
        return false;
    *text = rest;
    return true;
}

/* They are p.A$$Lambda, p.A$$Lambda$19 and java.lang.invoke.LambdaForm$MH, with an address after each. */
static bool drop_class_addresses(struct text name, struct buffer *clean)
{
    bool has_changed = false;
    for (size_t at = text_find(name, "Lambda"); at != TEXT_NOT_FOUND; at = text_find(name, "Lambda")) {
        struct text rest = text_from(name, at + strlen("Lambda"));
        const bool is_generated = text_ends(text_head(name, at), "$$") || scan_literal(&rest, "Form$");
        while (is_generated && rest.length && strchr("$0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZ", rest.start[0]))
            rest = text_from(rest, 1);
        buffer_add(clean, text_head(name, name.length - rest.length));
        while (is_generated && scan_class_address(&rest))
            has_changed = true;
        name = rest;
    }
    buffer_add(clean, name);
    return has_changed;
}

/* .NET's perf map ends a method with how it was compiled, as in "void [Shop] Shop.App::Main()[QuickJitted]".
 */
static bool drop_dotnet_tier(struct text name, struct buffer *clean)
{
    struct text tier;
    if (!text_ends(name, "]") || !scan_after_last(&name, ")[", &tier) || !text_holds(name, "] ") ||
        !text_holds(name, "::"))
        return false;
    buffer_printf(clean, "%.*s)", TEXT_ARGS(name));
    return true;
}

bool names_clean(const char *name, struct buffer *clean)
{
    struct text text = text_of(name);
    /* Mach-O puts one more underscore before every symbol. */
    if (text_starts(text, "__Z") || text_starts(text, "__R"))
        text = text_from(text, 1);
    if (text_starts(text, "_Z") || text_starts(text, "_R"))
        return demangle_symbol(text, clean);
    text = text_of(name);
    if (strstr(name, "$Lambda") || strstr(name, "LambdaForm$"))
        return drop_class_addresses(text, clean);
    if (drop_dotnet_tier(text, clean))
        return true;
    return text_holds(text, "::h") && scan_rust_hash(&text) && finish_rust_name(text, clean);
}

static bool scan_jit_kind(struct text *label)
{
    static const char *const kinds[] = {
        "JS:", "Eval:", "Script:", "Function:", "LazyCompile:", "InterpretedFunction:"};
    for (size_t i = 0; i < COUNT_OF(kinds); i++)
        if (scan_literal(label, kinds[i]))
            return label->length == 0 || label->start[0] != ':';
    return false;
}

/* Names and paths can both hold spaces, so look for where a path would start before settling for the
 * last space. */
static size_t find_jit_position(struct text label)
{
    const size_t at = MIN_OF(text_find(label, " /"), text_find(label, " file:"));
    return at != TEXT_NOT_FOUND ? at : text_find_last(label, " ");
}

/* Interpreted, baseline, Maglev and TurboFan. For the last two, "o" marks code that is entered in the middle
 * of a loop, and "'" code that is specialised for one closure. */
static void scan_tier_mark(struct text *label)
{
    static const char *const marks[] = {"o+'", "o*'", "o+", "o*", "+'", "*'", "~", "^", "+", "*"};
    for (size_t i = 0; i < COUNT_OF(marks); i++)
        if (scan_literal(label, marks[i]))
            return;
}

/* WebAssembly's functions are NAME-INDEX-COMPILER. */
static bool split_wasm_label(struct text label, struct function_spec *function)
{
    struct text digits;
    uint64_t index;
    if (!(scan_suffix(&label, "-liftoff") || scan_suffix(&label, "-turbofan")) ||
        !scan_after_last(&label, "-", &digits) || !parse_integer(digits, &index))
        return false;
    function->name = label;
    function->tag = (uint32_t)index;
    return true;
}

/* Under -X perf, Python calls each function through a stub named "py::Cart.add:/srv/shop/cart.py". */
static bool split_python_label(struct text label, struct function_spec *function)
{
    struct text name;
    if (!scan_literal(&label, "py::") || !scan_until(&label, ":", &name) ||
        !(text_ends(label, ".py") || text_starts(label, "<")))
        return false;
    function->name = name;
    function->file = label;
    return true;
}

void names_split_jit_label(struct frame_spec *frame)
{
    struct text label = frame->function.name;
    if (split_python_label(label, &frame->function) || !scan_jit_kind(&label))
        return;
    /* perf inject writes each compilation to a file of its own. */
    if (text_starts(text_base_name(frame->function.module), "jitted-"))
        frame->function.module = text_of("[jit]");
    if (split_wasm_label(label, &frame->function))
        return;
    scan_tier_mark(&label);
    frame->function.name = label;
    const size_t space = find_jit_position(label);
    struct text file = text_from(label, space == TEXT_NOT_FOUND ? label.length : space + 1);
    uint32_t line;
    if (!scan_line_number(&file, &line))
        return;
    scan_line_number(&file, &line); /* the first was the column, unless it is alone */
    frame->function.name = text_head(label, space);
    frame->function.file = file;
    frame->function.line = frame->function.tag = frame->line = line;
}
