/* Where two formats are equally sure of a file, the earlier one gets it. */
#include "formats/load/format_table.h"

extern const struct format gprof_format;
extern const struct format gmon_format;
extern const struct format pprof_format;
extern const struct format pprof_text_format;
extern const struct format go_dump_format;
extern const struct format go_text_format;
extern const struct format perf_data_format;
extern const struct format perf_script_format;
extern const struct format perf_report_format;
extern const struct format bpftrace_format;
extern const struct format bcc_format;
extern const struct format gperftools_cpu_format;
extern const struct format gperftools_heap_format;
extern const struct format contention_format;
extern const struct format jemalloc_format;
extern const struct format heaptrack_format;
extern const struct format macos_sample_format;
extern const struct format spindump_format;
extern const struct format statprof_format;
extern const struct format dtrace_format;
extern const struct format gdb_format;
extern const struct format eu_stack_format;
extern const struct format jstack_format;
extern const struct format jfr_format;
extern const struct format callgrind_format;
extern const struct format massif_format;
extern const struct format v8_format;
extern const struct format trace_event_format;
extern const struct format firefox_format;
extern const struct format speedscope_format;
extern const struct format pstats_format;
extern const struct format cprofile_table_format;
extern const struct format py_spy_dump_format;
extern const struct format stackprof_format;
extern const struct format stackprof_json_format;
extern const struct format ghc_format;
extern const struct format svg_format;
extern const struct format folded_format;

/* clang-format off */
const struct format *const formats[] = {
    &gprof_format,
    &gmon_format,
    &pprof_format,
    &pprof_text_format,
    &go_dump_format,
    &go_text_format,
    &perf_data_format,
    &perf_script_format,
    &perf_report_format,
    &bpftrace_format,
    &bcc_format,
    &gperftools_cpu_format,
    &gperftools_heap_format,
    &contention_format,
    &jemalloc_format,
    &heaptrack_format,
    &macos_sample_format,
    &spindump_format,
    &statprof_format,
    &dtrace_format,
    &gdb_format,
    &eu_stack_format,
    &jstack_format,
    &jfr_format,
    &callgrind_format,
    &massif_format,
    &v8_format,
    &trace_event_format,
    &firefox_format,
    &speedscope_format,
    &pstats_format,
    &cprofile_table_format,
    &py_spy_dump_format,
    &stackprof_format,
    &stackprof_json_format,
    &ghc_format,
    &svg_format,
    &folded_format,
    NULL,
};
/* clang-format on */

const struct format *format_named(const char *name)
{
    for (const struct format *const *format = formats; *format; format++)
        if (strcmp((*format)->name, name) == 0)
            return *format;
    return NULL;
}
