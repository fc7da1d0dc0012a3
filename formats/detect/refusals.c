#include "formats/detect/refusals.h"

#include <unistd.h>

#include "core/base/buffer.h"
#include "core/base/scan.h"

#define BYTES(literal) .bytes = {literal, sizeof(literal) - 1}

enum { NEAR_MAGIC_BYTES = 64, NEAR_LINE_START_BYTES = 4096 };

static const char MEMRAY[] = "a recording of memray";
static const char FROM_MEMRAY[] =
    "Fold it: memray transform csv -o memray.csv FILE; awk -F, 'NR > 1 { s = \"\"; for (n = split($NF, f, "
    "\"|\"); n; n--) { sub(/;.*/, \"\", f[n]); s = s f[n] \";\" } print s, $3 }' memray.csv | ncprof";
static const char BSD_GMON[] = "a gmon.out in the BSD layout, as MinGW and Cygwin write it";
static const char FROM_BSD_GMON[] = "Use that system's gprof: gprof PROGRAM FILE | ncprof";
static const char FROM_INSTRUMENTS[] = "Record with sample instead: sample PID 10 -file app.txt";
static const char PPROF_TEXT[] = "what pprof prints for -raw or -list";
static const char FROM_PPROF_TEXT[] =
    "Open the profile itself, or write it with: go tool pprof -proto SOURCE >out.pb.gz";
static const char FROM_V8_LOG[] = "Record a .cpuprofile instead: node --cpu-prof app.js";
static const char JSON_THREADS[] = "a Java thread dump in JSON";
static const char FROM_JSON_THREADS[] = "Take it as text: jcmd PID Thread.print | ncprof";
static const char JFR_TEXT[] = "what jfr print writes";
static const char FROM_JFR[] = "Open the recording itself: ncprof FILE.jfr";
static const char ESCAPED_GO[] = "a goroutine dump that a log has escaped into one line";
static const char ESCAPED_JAVA[] = "a Java thread dump that a log has escaped into one line";

static const struct refusal files[] = {
    {"a zip archive", "Name a file in it: unzip -l FILE; unzip -p FILE NAME | ncprof", BYTES("PK\3\4")},
    {"a tar archive", "Name a file in it: tar -tf FILE; tar -xOf FILE NAME | ncprof", BYTES("ustar"), 257},
    {"a 7-Zip archive", "Name a file in it: 7z l FILE; 7z x -so FILE NAME | ncprof",
     BYTES("7z\xbc\xaf\x27\x1c")},
    {"a RAR archive", "Name a file in it: unrar l FILE; unrar p -inul FILE NAME | ncprof",
     BYTES("Rar!\x1a\x07")},
    {"compressed with xz", "Unpack it: xzcat FILE | ncprof", BYTES("\3757zXZ\0")},
    {"compressed with bzip2", "Unpack it: bzcat FILE | ncprof", BYTES("1AY&SY"), 4},
    {MEMRAY, FROM_MEMRAY, BYTES("\x04\x22\x4d\x18"), .holds = "memray"},
    {MEMRAY, FROM_MEMRAY, BYTES("memray\0")},
    {"compressed with lz4", "Unpack it: lz4cat FILE | ncprof", BYTES("\x04\x22\x4d\x18")},
    {"compressed twice", "Unpack it once: zstdcat FILE | ncprof", BYTES("\x28\xb5\x2f\xfd")},
    {"compressed twice", "Unpack it once: zcat FILE | ncprof", BYTES("\x1f\x8b\x08")},
    {"a program or a core file",
     "Record it first: perf record -g PROGRAM; or, for a core: gdb -batch -ex 'thread "
     "apply all bt' PROGRAM CORE | ncprof",
     BYTES("\177ELF")},
    {"a program of macOS", "Record it first: sample PID 10 -file app.txt", BYTES("\xcf\xfa\xed\xfe")},
    {BSD_GMON, FROM_BSD_GMON, BYTES("\x79\x18\x05\0"), 12},
    {BSD_GMON, FROM_BSD_GMON, BYTES("\x79\x18\x05\0"), 20},
    {"a Java heap dump (hprof), which holds objects and not the code that made them",
     "To see what allocates, record: asprof -e alloc -d 30 -o collapsed -f alloc.folded PID",
     BYTES("JAVA PROFILE 1.0")},
    {"a raw recording of rbspy", "Convert it: rbspy report -f collapsed -i FILE | ncprof", BYTES("rbspy0")},
    {"a trace of .NET", "Convert it: dotnet-trace convert --format Speedscope FILE", BYTES("Nettrace")},
    {"an execution trace of Go", "Draw a profile from it: go tool trace -pprof=sync FILE | ncprof",
     BYTES("go 1."), .holds = " trace"},
    {"a profile of Perl's NYTProf", "Convert it: nytprofcalls FILE | ncprof", BYTES("NYTProf ")},
};

static const struct refusal texts[] = {
    {"the text report of async-profiler",
     "Record stacks instead: asprof -d 30 -o collapsed -f app.folded PID",
     .starts = "--- Execution profile ---", .is_sure = true},
    {"what callgrind_annotate prints", "Open the file that it read: ncprof callgrind.out.PID",
     .starts = "Profile data file '", .is_sure = true},
    {"what cg_annotate or callgrind_annotate prints", "Open the file that it read: ncprof cachegrind.out.PID",
     .starts = "Events recorded:", .is_sure = true},
    {"what node --prof-process prints", FROM_V8_LOG, .starts = "Statistical profiling result from",
     .is_sure = true},
    {"V8's log, from node --prof", FROM_V8_LOG, .starts = "v8-version,", .is_sure = true},
    {"a heap snapshot of V8, which holds objects and not the code that made them",
     "To see what allocates, record: node --heap-prof app.js", .starts = "{\"snapshot\":", .is_sure = true},
    {"a report of VTune", "Record with perf instead: perf record -g PROGRAM", .starts = "Index ",
     .holds = "Time:Total", .is_sure = true},
    {"a heap profile of Java in pprof's old text", "Convert it: go tool pprof -proto FILE | ncprof",
     .starts = "--- heapz 1 ---", .is_sure = true},
    {"a thread list in pprof's old text", "Convert it: go tool pprof -proto FILE | ncprof",
     .starts = "--- threadz ", .is_sure = true},
    {JSON_THREADS, FROM_JSON_THREADS, .holds = "\"threadState\""},
    {JSON_THREADS, FROM_JSON_THREADS, .holds = "\"threadDump\""},
    {JFR_TEXT, FROM_JFR, .starts = "jdk.ThreadDump {", .is_sure = true},
    {JFR_TEXT, FROM_JFR, .starts = "jdk.", .holds = " {"},
    {PPROF_TEXT, FROM_PPROF_TEXT, .starts = "PeriodType: ", .is_sure = true},
    {PPROF_TEXT, FROM_PPROF_TEXT, .starts = "ROUTINE =====", .is_sure = true},
    {"what perf diff prints", "Compare the recordings themselves: ncprof --base=perf.data.old perf.data",
     .starts = "# Baseline ", .is_sure = true},
    {"a recording of heaptrack that has been edited or pasted", "Open the file as heaptrack wrote it",
     .starts = "v 10", .holds = "00 "},
    {"what ms_print prints", "Open the file that it read: ncprof massif.out.PID",
     .starts = "Massif arguments:", .is_sure = true},
    {"what heaptrack_print prints", "Open the file that it read: ncprof heaptrack.PROGRAM.PID.zst",
     .starts = "MOST CALLS TO ALLOCATION FUNCTIONS", .is_sure = true},
    {"what perf stat prints, which has counts but no functions", "Record samples: perf record -g PROGRAM",
     .starts = "Performance counter stats for "},
    {"GHC's profile in JSON", "Run with +RTS -P, not -pj", .holds = "\"cost_centres\""},
    {"a table that Instruments exported", "Fold it with inferno: inferno-collapse-xctrace FILE | ncprof",
     .holds = "<trace-query-result>", .is_sure = true},
    {"a call tree copied from Instruments", FROM_INSTRUMENTS, .starts = "Weight", .holds = "Symbol Name",
     .is_sure = true},
    {"a web page",
     "If it is a flame graph, open the stacks that it was drawn from. Go serves profiles below its "
     "index page, as in: curl localhost:6060/debug/pprof/heap | ncprof",
     .starts = "<", .holds = "<html"},
    {ESCAPED_GO,
     "Unescape it: grep -o 'goroutine [0-9].*' FILE | sed 's/\\\\n/\\n/g; s/\\\\t/\\t/g' | ncprof",
     .holds = "]:\\n"},
    {ESCAPED_GO, "Unescape it: grep -o 'goroutine [0-9].*' FILE | sed 's/#012/\\n/g; s/#011/\\t/g' | ncprof",
     .holds = "]:#012"},
    {ESCAPED_JAVA, "Unescape it: sed 's/\\\\n/\\n/g; s/\\\\t/\\t/g; s/\\\\\"/\"/g' FILE | ncprof",
     .holds = "\\n   java.lang.Thread.State"},
};

const struct refusal *refusal_of_bytes(struct text head)
{
    for (const struct refusal *file = files; file < files + COUNT_OF(files); file++)
        if (text_starts_with(text_from(head, file->offset), file->bytes) &&
            (!file->holds || text_holds(text_head(head, NEAR_MAGIC_BYTES), file->holds)))
            return file;
    return NULL;
}

const struct refusal *refusal_of_line(struct text line)
{
    line = text_head(line, NEAR_LINE_START_BYTES);
    scan_blanks(&line);
    for (const struct refusal *text = texts; text < texts + COUNT_OF(texts); text++)
        if ((!text->starts || text_starts(line, text->starts)) &&
            (!text->holds || text_holds(line, text->holds)))
            return text;
    return NULL;
}

/* Such as https://host/path, or localhost:6060/debug/pprof/heap. */
static bool is_url(struct text path)
{
    struct text host = text_head(path, text_find_byte(path, '/')), port;
    uint64_t number;
    if (text_ends(host, ":"))
        return text_starts(text_from(path, host.length), "//");
    return scan_after_last(&host, ":", &port) && parse_integer(port, &number) && text_holds(path, "/");
}

const struct refusal *refusal_of_missing_file(const char *path)
{
    static const struct refusal url = {"a URL, and ncprof never uses the network",
                                       "Fetch it: curl -s 'URL' | ncprof"};
    return is_url(text_of(path)) ? &url : NULL;
}

static bool folder_holds(const char *folder, const char *name)
{
    struct buffer path = {0};
    buffer_printf(&path, "%s/%s", folder, name);
    const bool exists = access(buffer_string(&path), F_OK) == 0;
    buffer_free(&path);
    return exists;
}

const struct refusal *refusal_of_folder(const char *path)
{
    static const struct refusal instruments = {"a recording of Instruments", FROM_INSTRUMENTS};
    static const struct refusal perf = {"a folder from perf record --threads or --kcore",
                                        "Have perf read it: perf script -i FOLDER | ncprof"};
    struct text name = text_of(path);
    scan_suffix(&name, "/");
    if (text_ends(name, ".trace") || folder_holds(path, "form.template"))
        return &instruments;
    const bool has_more = folder_holds(path, "data.0") || folder_holds(path, "kcore_dir");
    return folder_holds(path, "data") && has_more ? &perf : NULL;
}

bool refusal_fail(const struct refusal *refusal, struct error *error)
{
    return error_set(error, "not read, since it is %s. %s", refusal->what, refusal->cure);
}
