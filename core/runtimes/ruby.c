/* Ruby's own interpreter. stackprof names a method "Shop::Cart#add", and its folded stacks have no files.
 * rbspy names it "add", with its file. */
#include "core/base/scan.h"
#include "core/runtimes/runtime.h"

/* clang-format off */
static const struct role roles[] = {
    UNKNOWN_ROLE,
    {CATEGORY_COLLECTOR,
     "(garbage collection)|(marking)|(sweeping)|garbage_collect|garbage_collect_with_gvl|gc_start|gc_marks*|"
     "gc_mark_*|gc_sweep*|gc_continue|gc_rest|rb_gc_mark*", "Ruby's collector"},
    {CATEGORY_COLLECTOR, "GC.start", "collections that the program asked for", TRAIT_PART},
    {CATEGORY_COMPILER, "rb_yjit_compile_iseq|rb_yjit_iseq_gen_entry_point|yjit::codegen::*|yjit::core::*",
     "the JIT compiler"},
    {CATEGORY_ALLOCATOR,
     "ruby_xmalloc*|ruby_xcalloc|ruby_xrealloc*|ruby_xfree|ruby_sized_x*|objspace_xmalloc*|objspace_xfree|newobj_*|"
     "rb_wb_protected_newobj_of", "allocating or freeing memory"},
    {CATEGORY_LOCKS, "Thread::Mutex#lock|Mutex#lock|Monitor#enter|rb_mutex_lock|do_mutex_lock", "taking a lock"},
    {CATEGORY_WAITING, "Kernel#sleep|Kernel.sleep|Thread::Mutex#sleep|sleep [c function]", "a sleep"},
    {CATEGORY_WAITING,
     "Thread#join|Thread#value|Thread::Queue#pop|Thread::SizedQueue#pop|Thread::ConditionVariable#wait|"
     "Process.wait*", "waiting for another thread or process"},
    {CATEGORY_WAITING,
     "IO.select|Kernel#select|IO#wait_readable|IO#wait_writable|TCPServer#accept|wait_readable [c function]",
     "waiting for input or an event"},
    {CATEGORY_PROGRAM, "(unknown) [c function]", "a method written in C", TRAIT_GLUE},
    {CATEGORY_PROGRAM, "Class#new|vm_exec*|vm_call*", NULL, TRAIT_GLUE},
    /* A method at the top of a script is one of Object, as these of Rails are. */
    {CATEGORY_PROGRAM,
     "Object#try*|Object#blank?|Object#present?|Object#presence|Object#to_json|Object#as_json|Object#in?|"
     "Object#deep_dup|Object#duplicable?|Object#to_param|Object#to_query|Object#to_yaml|<top (required)>|<class:*|"
     "<module:*|<internal:*|singleton class|*[c function]"},
    {0},
};

static const struct advice advice[] = {
    {CATEGORY_COLLECTOR,
     "Ruby is finding and freeing unused objects. StackProf.run(mode: :object) shows who makes them."},
    {0},
};

/* These are for names without files. */
static const char standard[] =
    "Array|BasicObject|BasicSocket|Base64|Benchmark|BigDecimal|Binding|Bundler|CGI|CSV|Class|Comparable|Complex|Date|"
    "DateTime|Delegator|Digest|Dir|ERB|Encoding|Enumerable|Enumerator|Exception|FalseClass|Fiber|File|FileUtils|Float|"
    "Forwardable|GC|Gem|Hash|IO|Integer|JSON|Kernel|Logger|Marshal|MatchData|Math|Method|Module|Monitor|MonitorMixin|"
    "Mutex|Net|NilClass|Numeric|ObjectSpace|OpenSSL|OpenStruct|OptionParser|Pathname|Proc|Process|Psych|REXML|Racc|"
    "Ractor|Random|Range|Rational|Regexp|RubyVM|SecureRandom|Set|Signal|Singleton|Socket|String|StringIO|"
    "StringScanner|Struct|Symbol|TCPServer|TCPSocket|Tempfile|Thread|Time|Timeout|TracePoint|TrueClass|URI|"
    "UnboundMethod|YAML|Zlib";

static const char popular[] =
    "AbstractController|Action*|Active*|Addressable|Arel|Async|Aws|BCrypt|Bootsnap|Capybara|Concurrent|ConnectionPool|"
    "Dalli|Datadog|Devise|Dry|Erubi|Excon|FactoryBot|Faker|Faraday|GRPC|Google|Grape|GraphQL|HTTP|HTTParty|Haml|I18n|"
    "JWT|Jbuilder|Kramdown|Liquid|Loofah|Mail|MessagePack|Minitest|Mongo|Mongoid|MultiJson|Mustermann|Mysql2|"
    "NewRelic|Nokogiri|Oj|OpenTelemetry|PG|Parser|Prism|Puma|RSpec|Rack|Rails|Rake|Redis|RedisClient|Roda|SQLite3|"
    "Sentry|Sequel|Sidekiq|Sinatra|Slim|Sprockets|StackProf|TZInfo|Temple|Thor|Tilt|Trilogy|Unicorn|WEBrick|Warden|"
    "Zeitwerk";
/* clang-format on */

static struct text listed_name(const struct parsed_function *parsed, struct buffer *room)
{
    (void)room;
    return text_ends(parsed->name, " [c function]") ? parsed->name : plain_listed_name(parsed);
}

static struct text without_version(struct text gem)
{
    for (size_t at = 0; at + 1 < gem.length; at++)
        if (gem.start[at] == '-' && is_digit(gem.start[at + 1]))
            return text_head(gem, at);
    return gem;
}

static struct text package_of_file(struct text path)
{
    struct text before = path, inside;
    if (text_starts(path, "(") || text_starts(path, "<"))
        return text_of("");
    if (scan_after_last(&before, "/gems/", &inside))
        return without_version(leading_parts(inside, '/', 1));
    if (scan_after_last(&before, "/lib/ruby/", &inside) && scan_until(&inside, "/", &before))
        return leading_parts(leading_parts(inside, '/', 1), '.', 1);
    return script_folder(path);
}

static struct text package(const struct parsed_function *parsed, struct buffer *room)
{
    (void)room;
    if (parsed->file.length)
        return package_of_file(parsed->file);
    /* A method of one object alone: "#<Class:Shop::Cart>#add". */
    struct text name = text_from(parsed->name, parsed->parts.preface.length);
    scan_blanks(&name);
    scan_literal(&name, "#<Class:");
    const size_t length =
        strspn(name.start, "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789_");
    const bool is_constant = length > 0 && length < name.length && is_capital(name.start[0]);
    return text_head(name, is_constant ? length : 0);
}

const struct runtime ruby_runtime = {
    .name = "Ruby's built-ins",
    .execution = RUNS_SCRIPTS,
    .sources = "<internal:*|<cfunc>|*.rb|*.rake|*.ru|*.erb",
    .binaries = "ruby|ruby2*|ruby3*|ruby4*|libruby*",
    .signs =
        "<main>|<top (required)>|block in *|(garbage collection)|Kernel#*|Integer#times|Array#*|Class#new|"
        "vm_exec_core|rb_vm_exec",
    .roles = roles,
    .listed_name = listed_name,
    .advice = advice,
    .package = package,
    .library_paths = "<internal:*|<cfunc>|*/gems/*|*/lib/ruby/*|*/vendor/*",
    .standard = standard,
    .popular = popular,
};
