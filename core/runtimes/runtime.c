#include "core/runtimes/runtime.h"

#include "core/base/scan.h"
#include "core/text/name_syntax.h"

const struct runtime *const runtimes[RUNTIMES] = {
    [RUNTIME_NATIVE] = &native_runtime, [RUNTIME_KERNEL] = &kernel_runtime,
    [RUNTIME_DOTNET] = &dotnet_runtime, [RUNTIME_JVM] = &jvm_runtime,
    [RUNTIME_GO] = &go_runtime,         [RUNTIME_PHP] = &php_runtime,
    [RUNTIME_RUBY] = &ruby_runtime,     [RUNTIME_NODE] = &node_runtime,
    [RUNTIME_PYTHON] = &python_runtime, [RUNTIME_GUILE] = &guile_runtime,
    [RUNTIME_GHC] = &ghc_runtime,       [RUNTIME_RUST] = &rust_runtime,
};

static const struct advice general_advice[] = {
    {CATEGORY_PROFILER,
     "This is the cost of measuring, which a normal run does not pay. Leave it out when you judge the rest."},
    {CATEGORY_COLLECTOR, "The runtime is finding and freeing unused memory. Allocating less shrinks it."},
    {CATEGORY_SCHEDULER,
     "Threads were ready to run, and had to wait for a processor. Run fewer at once, or give "
     "them more cores.",
     KIND_BIT(METRIC_DELAY)},
    {CATEGORY_SCHEDULER, "Tasks are being switched, or are waiting for a processor.", KIND_BIT(METRIC_WALL)},
    {CATEGORY_SCHEDULER, "The runtime is switching between tasks, and looking for one to run."},
    {CATEGORY_COMPILER, "The runtime is compiling code as it runs. Most of that comes early, so record again "
                        "once the program has warmed up, unless starting is what is slow."},
    {CATEGORY_ALLOCATOR,
     "This is the cost of allocating and freeing memory. Reuse objects, or reserve room ahead."},
    {CATEGORY_LOCKS,
     "This is processor time for taking and releasing locks. The time spent blocked is not in it, and may be "
     "far more. Take them less often, or split the data that they guard.",
     KIND_BIT(METRIC_CPU)},
    {CATEGORY_LOCKS,
     "This goes to taking locks, or to waiting for whoever holds them. Hold them for less long, "
     "take them less often, or split the data that they guard."},
    {CATEGORY_WAITING, "The processor had nothing to do.", KIND_BIT(METRIC_CPU)},
    {CATEGORY_WAITING,
     "This is time spent blocked. It holds up work where a request waits for an answer, but not where a "
     "worker waits for a job.",
     KIND_BIT(METRIC_DELAY)},
    {CATEGORY_WAITING,
     "This is sleeping, or waiting for input or for another thread. It uses no processor, so "
     "faster code will not shrink it: look at what is waited for."},
    {CATEGORY_KERNEL,
     "These threads were inside the kernel, running or blocked: the profile does not show which. Fewer, "
     "larger calls shrink it, unless they wait for a disk or for input.",
     KIND_BIT(METRIC_WALL)},
    {CATEGORY_KERNEL, "This was asked for inside the kernel.", KIND_BIT(METRIC_MEMORY)},
    {CATEGORY_KERNEL, "This is system time: system calls, page faults and interrupts, done on the program's "
                      "behalf. Fewer, larger calls usually shrink it."},
    {0},
};

static const char *find_advice(const struct advice *rows, enum category category, enum metric_kind kind)
{
    for (; rows && rows->text; rows++)
        if (rows->category == category && (rows->kinds == 0 || rows->kinds & KIND_BIT(kind)))
            return rows->text;
    return NULL;
}

const char *runtime_advice(enum runtime_id runtime, enum category category, enum metric_kind kind)
{
    const char *own = find_advice(runtimes[runtime]->advice, category, kind);
    return own ? own : find_advice(general_advice, category, kind);
}

struct parsed_function parse_function(const struct function *function, struct buffer *room)
{
    const struct text name = text_of(function->name);
    struct text file = text_of(function->file);
    if (text_find_byte(file, '\\') != TEXT_NOT_FOUND) {
        buffer_set(room, file);
        for (char *at = room->bytes; (at = strchr(at, '\\'));)
            *at = '/';
        file = buffer_text(room);
    }
    return (struct parsed_function){function, name, name_parse(name), file};
}

/* The path of a C++ method starts with its class, if that is in no namespace. */
static struct text outermost_class(const struct parsed_function *parsed)
{
    const struct text scopes =
        parsed->parts.package.length ? parsed->parts.package : parsed->parts.class_name;
    return text_holds(parsed->name, "::") && !text_starts(scopes, "(") ? first_scope(scopes) : text_of("");
}

void function_add_package(struct buffer *to, const struct function *function)
{
    const struct runtime *runtime = runtimes[function->runtime];
    struct buffer path_room = {0}, room = {0};
    const struct parsed_function parsed = parse_function(function, &path_room);
    const struct text package = runtime->package ? runtime->package(&parsed, &room) : text_of("");
    buffer_add(to, package.length ? package : outermost_class(&parsed));
    buffer_free(&path_room);
    buffer_free(&room);
}

bool path_is_whole(struct text path)
{
    return text_starts(path, "/") || text_starts(text_from(path, 1), ":/");
}

struct text plain_listed_name(const struct parsed_function *parsed)
{
    const struct name_parts *parts = &parsed->parts;
    const bool is_signature = parts->return_type.length || parts->parameters.length || parts->preface.length;
    if (!is_signature)
        return text_head(parsed->name, parsed->name.length - parts->suffix.length);
    return (struct text){parts->package.start,
                         (size_t)(parts->own.start - parts->package.start) + parts->own.length};
}

struct text first_scope(struct text scopes)
{
    return scopes.length ? scan_segment(&scopes).word : scopes;
}

struct text leading_parts(struct text path, char separator, unsigned count)
{
    for (size_t at = 0; at < path.length; at++)
        if (path.start[at] == separator && --count == 0)
            return text_head(path, at);
    return path;
}

struct text script_folder(struct text path)
{
    struct text file = path, ending;
    scan_literal(&path, "./");
    if (scan_after_last(&path, "/", &file) && path.length)
        return text_base_name(path);
    file = text_base_name(file);
    scan_after_last(&file, ".", &ending);
    return file;
}
