#include "formats/read/flamegraph/folded_frame.h"

#include "core/base/scan.h"
#include "formats/symbols/names.h"

static void scan_annotation(struct frame_spec *frame)
{
    struct text *name = &frame->function.name;
    if (scan_suffix(name, FOLDED_KERNEL_MARK))
        frame->flags = FRAME_KERNEL;
    else if (scan_suffix(name, "_[i]"))
        frame->flags = FRAME_INLINED;
    else if (!scan_suffix(name, "_[j]"))
        scan_suffix(name, "_[w]");
}

/* Python names code that has no file in angle brackets. */
static bool is_python_source(struct text file)
{
    return text_ends(file, ".py") || (text_starts(file, "<") && text_ends(file, ">"));
}

static bool is_native_source(struct text file)
{
    static const char *const endings[] = {
        "c", "cc", "cpp", "cxx", "c++", "C", "h",  "hh", "hpp", "hxx", "inl", "ipp", "tcc",   "inc", "S",
        "s", "rs", "go",  "zig", "d",   "m", "mm", "f",  "f90", "F90", "cu",  "pyx", "swift", "moc"};
    struct text ending;
    if (!scan_after_last(&file, ".", &ending))
        return false;
    return text_is_any(ending, endings, COUNT_OF(endings));
}

/* The headers of C++'s library have no ending, so only a mangled name shows that the brackets are not its
 * own. */
static bool is_mangled(struct text name)
{
    return text_starts(name, "_Z") || text_starts(name, "_R");
}

/* heaptrack gives the file of the line being run, which can be that of a macro. So the file tells functions
 * apart only where the name might not: in C, and for what is local to a file. */
static bool is_unique(struct text name)
{
    if (text_starts(name, "_ZL") || text_holds(name, "_GLOBAL__N") ||
        text_holds(name, "(anonymous namespace)"))
        return false;
    return is_mangled(name) || text_holds(name, "::");
}

/* "name (FILE:LINE)" or "name (FILE)", from py-spy and heaptrack. */
static bool scan_position_after(struct frame_spec *frame)
{
    struct text name = frame->function.name, file;
    uint32_t line = 0;
    if (!scan_suffix(&name, ")") || !scan_after_last(&name, " (", &file))
        return false;
    scan_line_number(&file, &line);
    if (!is_python_source(file) && !is_native_source(file) && !is_mangled(name))
        return false;
    frame->function.name = name;
    frame->file = file;
    if (!is_unique(name))
        frame->function.file = file;
    frame->line = line;
    return true;
}

/* "FILE:name:LINE", from Python's own sampler and Austin. */
static bool scan_position_around(struct frame_spec *frame)
{
    struct text file = frame->function.name, name;
    uint32_t line = 0;
    if (!scan_line_number(&file, &line) && !scan_suffix(&file, ":-1"))
        return false;
    if (!scan_after_last(&file, ":", &name) || name.length == 0 || !is_python_source(file))
        return false;
    frame->function = (struct function_spec){.name = name, .file = file};
    frame->line = line;
    return true;
}

/* "name - FILE:LINE", from rbspy. Code without a file has "(unknown)", "(eval)" or "<internal:...>" there. */
static bool scan_ruby_position(struct frame_spec *frame)
{
    struct text file = frame->function.name, name;
    uint32_t line = 0;
    if (!scan_until(&file, " - ", &name) || name.length == 0)
        return false;
    const bool has_line = scan_line_number(&file, &line);
    const bool is_script = has_line && (text_starts(file, "/") || text_ends(file, ".rb"));
    if (!is_script && !text_is(file, "(unknown)") &&
        !(has_line && (text_starts(file, "(") || text_starts(file, "<"))))
        return false;
    frame->function = (struct function_spec){.name = name, .file = file};
    frame->line = line;
    return true;
}

struct frame_spec folded_frame(struct text text)
{
    struct frame_spec frame = {.function.name = text};
    scan_annotation(&frame);
    if (!scan_ruby_position(&frame) && !scan_position_after(&frame) && !scan_position_around(&frame))
        names_split_jit_label(&frame);
    return frame;
}

/* py-spy writes `process 7:"command"` and `thread (7): name`, and Python's own sampler `tid:7`. */
static bool scan_label(struct text *stack, struct thread_spec *thread)
{
    struct text rest = *stack;
    uint64_t id;
    size_t length = text_find_byte(rest, ';');
    struct text *value = &thread->name;
    if (scan_literal(&rest, "tid:")) {
        const struct text number = text_head(rest, text_find_byte(rest, ';'));
        if (!parse_integer(number, &id))
            return false;
        thread->id = number;
        *stack = text_from(rest, number.length + 1);
        return true;
    }
    if (scan_literal(&rest, "process ") && scan_integer(&rest, &id) && scan_literal(&rest, ":\"")) {
        const size_t quote = text_find(*stack, "\";");
        length = quote == TEXT_NOT_FOUND ? quote : quote + 1;
        value = &thread->process;
    } else if (!scan_literal(&rest, "thread (") || rest.length == 0 || !is_digit(rest.start[0])) {
        return false;
    }
    *value = text_head(*stack, length);
    *stack = text_from(*stack, value->length + 1);
    scan_word(value);
    return true;
}

bool folded_is_label(struct text text)
{
    return scan_label(&text, &(struct thread_spec){0});
}

bool folded_scan_thread(struct text *stack, struct thread_spec *thread)
{
    *thread = (struct thread_spec){0};
    bool has_any = false;
    /* A subprocess comes after its parents, and takes their place. */
    while (scan_label(stack, thread))
        has_any = true;
    return has_any;
}
