/* gmon.out, which a program built with -pg writes. Its executable gives the names, and the figures are
 * worked out as gprof does it. */
#include <dirent.h>
#include <inttypes.h>
#include <stdio.h>
#include <unistd.h>

#include "core/model/propagate.h"
#include "formats/input/files.h"
#include "formats/read/common/reader.h"
#include "formats/read/gprof/caveat.h"
#include "formats/read/gprof/program.h"
#include "formats/read/gprof/run.h"

/* The part of a bin that lies in one region. */
struct hit {
    uint64_t address;
    uint32_t region, width;
    double cost;
    bool has_line;
};

struct gmon {
    struct reader *reader;
    struct program program;
    struct gmon_file file;
    uint32_t metric, module;
    ARRAY(struct hit) hits;
    id_list used;            /* the regions that have samples or calls, in order */
    ARRAY(struct arc) calls; /* for each call site, its two regions */
    uint32_t *functions;     /* by region; NO_ID until it is defined */
};

static enum claim gmon_sniff(struct text head)
{
    bool is_big_endian;
    return gmon_file_has_header(head, &is_big_endian) ? CLAIM_CERTAIN : CLAIM_NONE;
}

static void share_bin(struct gmon *gmon, const struct bin *bin)
{
    const struct region *regions = gmon->program.regions.items;
    uint64_t start = bin->start;
    for (uint32_t region = program_region(&gmon->program, start); start < bin->end; region++) {
        const bool is_last = region + 1 == gmon->program.regions.count;
        const uint64_t end =
            is_last ? bin->end : MIN_OF(bin->end, regions[region + 1].start / BIN_UNIT * BIN_UNIT);
        const uint64_t first = MAX_OF(start, regions[region].start);
        if (end > start)
            array_push(&gmon->hits, (struct hit){first, region,
                                                 (uint32_t)MIN_OF(MAX_OF(end - first, BIN_UNIT), UINT32_MAX),
                                                 (double)(end - start) * bin->cost_per_byte});
        start = end;
    }
}

static bool share_bins(struct gmon *gmon)
{
    const struct bin *bins = gmon->file.bins.items;
    for (uint32_t i = 0; i < gmon->file.bins.count; i++) {
        if (i > 0 && bins[i].start < bins[i - 1].end)
            return error_set(gmon->reader->error, "its histograms overlap, which those of one run never do");
        share_bin(gmon, &bins[i]);
    }
    return true;
}

static void list_used_regions(struct gmon *gmon)
{
    bool *is_used = alloc_zeroed(gmon->program.regions.count, sizeof *is_used);
    for (uint32_t i = 0; i < gmon->hits.count; i++)
        is_used[gmon->hits.items[i].region] = true;
    for (uint32_t i = 0; i < gmon->file.sites.count; i++) {
        const struct call_site *site = &gmon->file.sites.items[i];
        const struct arc call = {program_region(&gmon->program, site->caller),
                                 program_region(&gmon->program, site->callee)};
        array_push(&gmon->calls, call);
        is_used[call.caller] = is_used[call.callee] = true;
    }
    for (uint32_t i = 0; i < gmon->program.regions.count; i++)
        if (is_used[i])
            array_push(&gmon->used, i);
    free(is_used);
}

static void define_function(void *context, uint32_t which, struct file_line found)
{
    struct gmon *gmon = context;
    const uint32_t number = gmon->used.items[which];
    const struct region *region = &gmon->program.regions.items[number];
    if (gmon->functions[number] != NO_ID)
        return;
    char address[sizeof "0xffffffffffffffff"];
    snprintf(address, sizeof address, "0x%" PRIx64, region->start);
    const struct function_spec spec = {.name = text_of(region->name ? region->name : address),
                                       .file = found.file,
                                       .line = found.line,
                                       .tag = number};
    struct builder *builder = gmon->reader->builder;
    gmon->functions[number] = builder_function(builder, spec);
    if (gmon->file.has_histogram)
        *builder_figure(builder, FUNCTION_SELF, gmon->functions[number], gmon->metric) = 0;
    if (!region->name)
        builder_note_as(builder, NOTE_ASIDE,
                        "Code that the executable has no symbol for is named by where it starts. Calls "
                        "into shared libraries built with -pg are among it.");
}

static void add_line(void *context, uint32_t which, struct file_line found)
{
    struct gmon *gmon = context;
    struct builder *builder = gmon->reader->builder;
    struct hit *hit = &gmon->hits.items[which];
    if (hit->has_line)
        return;
    hit->has_line = true;
    struct source_line place = {
        .function = gmon->functions[hit->region], .line = found.line, .width = hit->width};
    if (binary_offset_of_address(gmon->program.binary, hit->address, &place.offset))
        place.module = gmon->module;
    const uint32_t line = builder_line_of_code(builder, found.file, place);
    add_figure(builder_figure(builder, LINE_SELF, line, gmon->metric), hit->cost);
}

static bool find_lines(struct gmon *gmon, struct address_query query)
{
    query.context = gmon;
    query.progress = gmon->reader->options->progress;
    if (binary_has_source(gmon->program.binary) && !binary_find_lines(gmon->program.binary, &query))
        return error_cancel(gmon->reader->error);
    return true;
}

static bool add_functions(struct gmon *gmon)
{
    list_used_regions(gmon);
    gmon->functions = alloc_ids(gmon->program.regions.count);
    uint64_t *addresses = alloc(gmon->used.count, sizeof *addresses);
    for (uint32_t i = 0; i < gmon->used.count; i++)
        addresses[i] = gmon->program.regions.items[gmon->used.items[i]].start;
    const bool ok = find_lines(gmon, (struct address_query){addresses, gmon->used.count, define_function});
    free(addresses);
    for (uint32_t i = 0; i < gmon->used.count; i++)
        define_function(gmon, i, (struct file_line){0});
    return ok;
}

static bool add_selves(struct gmon *gmon)
{
    uint64_t *addresses = alloc(gmon->hits.count, sizeof *addresses);
    for (uint32_t i = 0; i < gmon->hits.count; i++) {
        const struct hit *hit = &gmon->hits.items[i];
        addresses[i] = hit->address;
        *builder_figure(gmon->reader->builder, FUNCTION_SELF, gmon->functions[hit->region], gmon->metric) +=
            hit->cost;
    }
    const bool ok = find_lines(gmon, (struct address_query){addresses, gmon->hits.count, add_line});
    free(addresses);
    for (uint32_t i = 0; i < gmon->hits.count; i++)
        add_line(gmon, i, (struct file_line){0});
    return ok;
}

static void add_calls(struct gmon *gmon)
{
    struct builder *builder = gmon->reader->builder;
    for (uint32_t i = 0; i < gmon->file.sites.count; i++) {
        const struct call_site *site = &gmon->file.sites.items[i];
        const uint32_t caller = gmon->functions[gmon->calls.items[i].caller];
        const uint32_t callee = gmon->functions[gmon->calls.items[i].callee];
        add_figure(builder_arc_calls(builder, builder_arc(builder, caller, callee)), site->count);
        add_figure(builder_calls(builder, callee), site->count);
    }
}

static uint32_t add_module(const struct gmon *gmon)
{
    struct buffer build_id = {0};
    build_id_print(&gmon->program.binary->build_id, &build_id);
    struct module_spec spec = {text_of(gmon->program.path), buffer_text(&build_id)};
    binary_store_attach(gmon->program.store, gmon->program.binary, &spec);
    const uint32_t module = builder_module(gmon->reader->builder, spec);
    buffer_free(&build_id);
    return module;
}

static bool build(struct gmon *gmon)
{
    const struct gmon_file *file = &gmon->file;
    struct builder *builder = gmon->reader->builder;
    builder_use_arcs(builder);
    gmon->metric =
        builder_metric(builder, gprof_metric(text_of(file->has_histogram ? file->unit : "seconds")));
    gmon->module = add_module(gmon);
    if (!share_bins(gmon) || !add_functions(gmon) || !add_selves(gmon))
        return false;
    add_calls(gmon);
    propagate_totals(builder);
    builder_metric_samples(builder, gmon->metric, file->samples);
    if (file->sites.count == 0)
        builder_note(builder, "No calls were recorded. Compile with -pg, as well as linking with it.");
    if (file->samples == 0)
        builder_note(builder, "No time was recorded: the program spent too little in its own code.");
    return true;
}

static bool read_file(struct gmon *gmon, bool is_big_endian)
{
    struct reader *reader = gmon->reader;
    const struct binary *binary = gmon->program.binary;
    if (binary->is_big_endian != is_big_endian)
        return error_set(reader->error, "not written by the executable %s, which has another byte order",
                         gmon->program.path);
    gmon->file = (struct gmon_file){binary->pointer_size, is_big_endian};
    if (!gmon_file_read(&gmon->file, reader))
        return false;
    if (gmon->file.bins.count || gmon->file.sites.count)
        return true;
    return error_set(reader->error,
                     "it holds neither samples nor calls: the run was too short, or the program "
                     "was not compiled with -pg");
}

static bool could_have_written(const struct reader *reader, const char *executable)
{
    const int descriptor = file_open_regular(reader->path, &(struct stat){0}, &(struct error){0});
    if (descriptor < 0)
        return false;
    struct builder *trial = builder_new(NULL);
    const struct load_options options = {.executable = executable, .progress = reader->options->progress};
    const bool fits =
        reader_run(descriptor, NULL, reader->format, &options, trial, &(struct error){0}) != NULL;
    builder_discard(trial);
    close(descriptor);
    return fits;
}

/* The one program in this folder that could have written the file, or NULL. The caller frees it. */
static char *seek_executable(const struct reader *reader)
{
    DIR *folder = reader->options->may_seek_executable && reader->path ? opendir(".") : NULL;
    char *found = NULL;
    int count = 0;
    while (folder && count < 2) {
        const struct dirent *entry = readdir(folder);
        if (!entry)
            break;
        const char *name = entry->d_name;
        if (access(name, X_OK) != 0 || !file_is_executable(name) || !could_have_written(reader, name))
            continue;
        if (++count == 1)
            found = alloc_string(name);
    }
    if (folder)
        closedir(folder);
    if (count == 1)
        return found;
    free(found);
    return NULL;
}

static bool gmon_read(struct reader *reader)
{
    bool is_big_endian;
    if (!gmon_file_has_header(input_peek(&reader->input, 8), &is_big_endian))
        return reader_fail(reader, "not the header of a gmon.out of version 1");
    char *found = reader->options->executable ? NULL : seek_executable(reader);
    if (found)
        builder_note_as(reader->builder, NOTE_ASIDE,
                        "The names are from ./%s, the one program here that fits.", found);
    else if (!reader->options->executable)
        return error_set(reader->error,
                         "it holds only addresses, so the executable that wrote it is needed too: ncprof "
                         "./PROGRAM %s",
                         reader->path ? reader->path : "-");
    struct gmon gmon = {reader};
    const bool ok = program_open(&gmon.program, found ? found : reader->options->executable, reader) &&
                    read_file(&gmon, is_big_endian) && program_check(&gmon.program, &gmon.file, reader) &&
                    build(&gmon);
    program_close(&gmon.program);
    gmon_file_free(&gmon.file);
    free(gmon.hits.items);
    free(gmon.used.items);
    free(gmon.calls.items);
    free(gmon.functions);
    free(found);
    return ok;
}

const struct format gmon_format = {
    .name = "gmon",
    .summary = "gmon.out, with the executable built with -pg",
    .caveat = GPROF_CAVEAT,
    .sniff_bytes = gmon_sniff,
    .read = gmon_read,
    .usual_file = "gmon.out",
};
