#include "core/base/scan.h"
#include "core/runtimes/runtime.h"

/* clang-format off */
static const struct role roles[] = {
    UNKNOWN_ROLE,
    {CATEGORY_PROFILER, "pprof::profiler::perf_signal_handler", "the profiler's own work"},
    {CATEGORY_ALLOCATOR,
     "__rust_alloc*|__rust_dealloc|__rust_realloc|__rdl_*|__rg_*|__rustc::__rust_alloc*|__rustc::__rust_dealloc|"
     "__rustc::__rust_realloc|__rustc::__rdl_*|__rustc::__rg_*|__rustc::__rust_no_alloc_shim*|alloc::alloc::alloc|"
     "alloc::alloc::alloc_zeroed|alloc::alloc::dealloc|alloc::alloc::realloc|alloc::alloc::exchange_malloc|"
     "alloc::alloc::Global::*|std::alloc::System::*|std::sys::alloc::*", "allocating or freeing memory"},
    {CATEGORY_LOCKS,
     "std::sys::sync::mutex::*|std::sys::sync::rwlock::*|std::sys::unix::locks::futex_mutex::*|"
     "std::sys::unix::locks::futex_rwlock::*|std::sync::mutex::Mutex::lock|std::sync::poison::mutex::Mutex::lock|"
     "parking_lot::raw_mutex::*|parking_lot::raw_rwlock::*", "taking or releasing a lock"},
    {CATEGORY_WAITING,
     "std::thread::sleep|std::thread::functions::sleep|std::thread::park*|std::thread::functions::park*|"
     "std::thread::JoinHandle::join|std::sys::sync::condvar::futex::Condvar::wait*|"
     "std::sys::sync::thread_parking::futex::Parker::park*|parking_lot::condvar::Condvar::wait*|"
     "mio::poll::Poll::poll", "waiting for a timer, an event or another thread", TRAIT_BY_CLOCK},
    {CATEGORY_PROGRAM, "core::ptr::drop_in_place*", "dropping a value"},
    {CATEGORY_PROGRAM, "alloc::raw_vec::RawVec::grow*|alloc::raw_vec::RawVecInner::grow*|alloc::raw_vec::finish_grow",
     "a vector, moving to a larger array"},
    {CATEGORY_PROGRAM, "core::ops::function::*|std::rt::lang_start*|std::sys::backtrace::*", NULL, TRAIT_GLUE},
    {0},
};

static const struct advice advice[] = {
    {CATEGORY_ALLOCATOR,
     "This is the cost of allocating and freeing memory. Look for values that are cloned or built anew in a loop, "
     "and for collections that could start with_capacity."},
    {0},
};

static const char popular[] =
    "actix*|ahash|aho_corasick|anyhow|arrow*|async_*|axum*|backtrace|base64|bincode|bumpalo|bytes|chrono|clap*|"
    "criterion|crossbeam*|csv|csv_core|dashmap|diesel|flate2|futures*|h2|http|http_body*|httparse|hyper|hyper_*|"
    "indexmap|itertools|itoa|lazy_static|libc|lock_api|log|memchr|mimalloc|miniz_oxide|mio|ndarray|nom|num_*|"
    "once_cell|openssl*|parking_lot*|polars*|prost*|pyo3*|rand|rand_*|rayon*|regex|regex_*|reqwest|ring|rocket|"
    "rusqlite|rustls*|ryu|serde|serde_*|sha2|smallvec|sqlx*|tikv_jemalloc*|time|tokio|tokio_*|toml*|tonic|tower*|"
    "tracing*|url|uuid|warp|zstd*";
/* clang-format on */

static struct text package(const struct parsed_function *parsed, struct buffer *room)
{
    (void)room;
    /* An item that is declared inside a method has a path that starts with the method's type. */
    struct text path = parsed->parts.package;
    while (scan_literal(&path, "<") || scan_literal(&path, "&") || scan_literal(&path, "mut "))
        continue;
    return text_holds(path, "::") || path.start == parsed->parts.package.start ? first_scope(path)
                                                                               : text_of("");
}

static bool spells(const struct parsed_function *parsed)
{
    return parsed->parts.package.length && text_holds(parsed->name, "::");
}

/* "<a::T<U> as b::Trait>::f" and "a::T<U>::f" are both listed as "a::T::f". */
static struct text listed_name(const struct parsed_function *parsed, struct buffer *room)
{
    const struct name_parts *parts = &parsed->parts;
    if (parts->package.length == 0)
        return plain_listed_name(parsed);
    buffer_set(room, parts->package);
    if (parts->class_name.length) {
        buffer_add_string(room, "::");
        buffer_add(room, first_scope(parts->class_name));
    }
    buffer_add_string(room, "::");
    buffer_add(room, parts->own);
    return buffer_text(room);
}

/* The crates of a workspace are mostly named as shop, shop_core and shop_cli are. */
static struct text family(struct text package)
{
    return package.length > 1 ? leading_parts(package, '_', 1 + text_starts(package, "_")) : package;
}

static bool is_entry(const struct parsed_function *parsed, struct text package)
{
    const struct name_parts *parts = &parsed->parts;
    return text_same(parts->package, package) && parts->class_name.length == 0 &&
           (text_is(parts->own, "main") || text_starts(parts->own, "main::"));
}

const struct runtime rust_runtime = {
    .name = "Rust's runtime",
    .sources = "*.rs",
    .signs =
        "__rust_*|__rustc::*|__rdl_*|core::ptr::drop_in_place*|core::ops::function::*|core::fmt::*|"
        "core::iter::*|alloc::raw_vec::*|alloc::vec::*|std::sys::*|std::sync::*|<std::*|<core::*|<alloc::*",
    .starts = "std::rt::lang_start*|std::sys::backtrace::__rust_begin_short*|"
              "std::sys_common::backtrace::__rust_begin_short*",
    .spells = spells,
    .roles = roles,
    .listed_name = listed_name,
    .advice = advice,
    .package = package,
    .library_paths = "*/.cargo/*|*/cargo/registry/*|*/cargo/git/*|/rust/deps/*|*/vendor/*",
    .neutral_paths = "/rustc/*|library/*|*/rustlib/src/*|/usr/src/rustc*",
    .standard =
        "std|core|alloc|hashbrown|compiler_builtins|panic_unwind|std_detect|rustc_demangle|__rustc|test",
    .popular = popular,
    .family = family,
    .is_entry = is_entry,
};
