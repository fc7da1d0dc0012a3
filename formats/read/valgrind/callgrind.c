/* The callgrind format of Valgrind, Xdebug and others. A "key=name" line says where the next costs belong,
 * and a line of numbers gives positions and then costs: of a call if "calls=" came just before it, and
 * otherwise of the function itself. */
#include "core/base/memory.h"
#include "core/base/scan.h"
#include "core/model/bound.h"
#include "formats/read/common/reader_symbols.h"
#include "formats/read/valgrind/header.h"
#include "formats/read/valgrind/inclusive.h"
#include "formats/symbols/binary.h"

/* An id can repeat a long name on every line, and the builder goes through it each time. */
enum { MOST_NAME_BYTES = 64 * 1024, MOST_PATH_BYTES = 4096 };

/* Each kind of name has its own ids. */
enum name_kind { OBJECTS, FILES, FUNCTIONS, NAME_KINDS };

enum awaited { AWAITS_SELF, AWAITS_CALL, AWAITS_LOST_CALL };

/* One source line often has many rows in a run: one for each call, and each time that it is reached. */
struct found_line {
    uint32_t function, file, number, id;
    uint64_t address;
};

struct callgrind {
    struct reader *reader;
    struct callgrind_header header;
    struct callgrind_graph graph;
    struct id_map names[NAME_KINDS];
    struct identity identity; /* of the current function */
    struct identity callee;   /* NO_ID for what is as in the caller */
    uint32_t record, file;    /* the file is that of inlined code, or else the function's */
    uint64_t line, address, most_figures;
    struct symbolizer *symbolizer;
    struct id_map modules; /* the profile's, by the strings of objects */
    struct found_line last_line;
    enum awaited awaited;
    double call_count;
    bool follows_data;
};

static const struct identity NO_IDENTITY = {NO_ID, NO_ID, NO_ID};

static bool is_compressed(struct text name)
{
    return name.length > 2 && name.start[0] == '(' && is_digit(name.start[1]);
}

static enum claim callgrind_sniff(struct text line, struct text previous)
{
    if (text_is(line, "# callgrind format") || text_starts(line, "creator: callgrind") ||
        text_starts(line, "creator: xdebug"))
        return CLAIM_CERTAIN;
    if (text_is(line, "version: 0.9.6"))
        return CLAIM_LIKELY;
    if (text_starts(line, "events:"))
        return text_starts(previous, "positions:") || text_starts(previous, "cmd:") ? CLAIM_CERTAIN
                                                                                    : CLAIM_NONE;
    if (text_starts(line, "calls="))
        return text_starts(previous, "cfn=") ? CLAIM_LIKELY : CLAIM_NONE;
    if (text_starts(line, "fn="))
        return text_starts(previous, "fl=") || is_compressed(text_from(line, 3)) ? CLAIM_LIKELY : CLAIM_NONE;
    return text_starts(previous, "fn=") && is_digit(line.start[0]) && !text_holds(line, ";") ? CLAIM_LIKELY
                                                                                             : CLAIM_NONE;
}

/* "(7) name" gives a name an id, and "(7)" uses it. Valgrind writes "???" for a file that it does not know.
 */
static uint32_t read_name(struct callgrind *callgrind, enum name_kind kind, struct text text)
{
    struct text name = text = trim(text);
    uint64_t id = 0;
    const bool has_id = scan_literal(&name, "(") && scan_integer(&name, &id) && scan_literal(&name, ")");
    if (has_id && name.length == 0) {
        const uint32_t known = id_map_get(&callgrind->names[kind], id);
        if (known != NO_ID)
            return known;
        builder_note(callgrind->reader->builder,
                     "Some names are only ids, such as (7): the lines that define them are missing.");
    }
    name = has_id && name.length ? trim(name) : text;
    if (kind != FUNCTIONS && text_is(name, "???"))
        name.length = 0;
    const uint32_t string = dictionary_add(
        &callgrind->graph.strings, text_head(name, kind == FUNCTIONS ? MOST_NAME_BYTES : MOST_PATH_BYTES));
    if (has_id)
        id_map_set(&callgrind->names[kind], id, string);
    return string;
}

static void read_calls(struct callgrind *callgrind, struct text text)
{
    uint64_t count = 0;
    struct text word = scan_word(&text);
    const bool is_whole =
        callgrind_scan_number(&word, &count) && word.length == 0 && callgrind->callee.name != NO_ID;
    callgrind->awaited = is_whole ? AWAITS_CALL : AWAITS_LOST_CALL;
    callgrind->call_count = (double)count;
}

/* Returns false if the line is no "key=value" of this format's. */
static bool read_specification(struct callgrind *callgrind, struct text line)
{
    if (scan_literal(&line, "calls=")) {
        read_calls(callgrind, line);
    } else if (scan_literal(&line, "cfn=")) {
        callgrind->callee.name = read_name(callgrind, FUNCTIONS, line);
    } else if (scan_literal(&line, "cfi=") || scan_literal(&line, "cfl=")) {
        callgrind->callee.file = read_name(callgrind, FILES, line);
    } else if (scan_literal(&line, "cob=")) {
        callgrind->callee.object = read_name(callgrind, OBJECTS, line);
    } else if (scan_literal(&line, "fn=")) {
        callgrind->identity.name = read_name(callgrind, FUNCTIONS, line);
        callgrind->record = graph_record(&callgrind->graph, callgrind->identity);
        callgrind->file = callgrind->identity.file;
        callgrind->callee = NO_IDENTITY;
        if (callgrind->awaited != AWAITS_SELF)
            reader_skip_line_at(callgrind->reader, callgrind->reader->previous_line_number);
        callgrind->awaited = AWAITS_SELF;
    } else if (scan_literal(&line, "fl=")) {
        callgrind->file = callgrind->identity.file = read_name(callgrind, FILES, line);
    } else if (scan_literal(&line, "fi=") || scan_literal(&line, "fe=")) {
        callgrind->file = read_name(callgrind, FILES, line);
    } else if (scan_literal(&line, "ob=")) {
        callgrind->identity.object = read_name(callgrind, OBJECTS, line);
    } else if (scan_literal(&line, "jfi=")) {
        read_name(callgrind, FILES, line);
    } else if (scan_literal(&line, "jfn=")) {
        read_name(callgrind, FUNCTIONS, line);
    } else {
        return text_starts(line, "jump=") || text_starts(line, "jcnd=");
    }
    return true;
}

/* A position is a number, or is relative to the last one: "+3", "-2" or "*". */
static bool scan_position(struct text *row, uint64_t *position)
{
    struct text word = scan_word(row);
    if (text_is(word, "*"))
        return true;
    const bool is_ahead = scan_literal(&word, "+"), is_behind = !is_ahead && scan_literal(&word, "-");
    uint64_t number;
    if (!callgrind_scan_number(&word, &number) || word.length)
        return false;
    if (is_ahead)
        *position += number;
    else if (is_behind)
        *position -= number;
    else
        *position = number;
    return true;
}

/* Valgrind gives an address as objdump shows it in the current object. */
static void find_code(struct callgrind *callgrind, struct source_line *place)
{
    const uint32_t object = callgrind->graph.records.items[callgrind->record].identity.object;
    const struct text path = dictionary_key(&callgrind->graph.strings, object);
    if (callgrind->header.address_position == NO_ID || path.length == 0)
        return;
    place->module = id_map_get(&callgrind->modules, object);
    if (place->module == NO_ID) {
        const uint32_t recorded =
            symbolizer_module(callgrind->symbolizer, MODULE_FILE, path, &(struct module_identity){0});
        place->module = symbolizer_adopt(callgrind->symbolizer, recorded, text_of(""));
        id_map_set(&callgrind->modules, object, place->module);
    }
    const struct binary *binary =
        builder_profile(callgrind->graph.builder)->modules.items[place->module].binary;
    place->width = 1;
    if (binary && !binary_offset_of_address(binary, callgrind->address, &place->offset))
        place->offset = NO_POSITION;
}

/* The builder's line for the current costs, or NO_ID. */
static uint32_t find_line(struct callgrind *callgrind)
{
    struct callgrind_graph *graph = &callgrind->graph;
    const uint32_t function = graph_function(graph, callgrind->record), file = callgrind->file;
    const bool has_line = callgrind->header.line_position != NO_ID && callgrind->line <= INT32_MAX;
    const uint32_t number = has_line ? (uint32_t)callgrind->line : 0;
    if (number == 0 && callgrind->header.address_position == NO_ID)
        return NO_ID;
    struct found_line *last = &callgrind->last_line;
    if (last->number != number || last->file != file || last->function != function ||
        last->address != callgrind->address) {
        struct source_line place = {.function = function, .line = number};
        find_code(callgrind, &place);
        const uint32_t id =
            builder_line_of_code(graph->builder, dictionary_key(&graph->strings, file), place);
        *last = (struct found_line){function, file, number, id, callgrind->address};
    }
    return last->id;
}

static uint32_t count_call(struct callgrind *callgrind)
{
    struct callgrind_graph *graph = &callgrind->graph;
    struct identity callee = callgrind->callee;
    callee.object = callee.object != NO_ID ? callee.object : callgrind->identity.object;
    callee.file = callee.file != NO_ID ? callee.file : callgrind->file;
    const uint32_t call = graph_call(graph, callgrind->record, graph_record(graph, callee));
    graph->calls.items[call].count += callgrind->call_count;
    return call;
}

static void add_costs(struct callgrind *callgrind, const double *costs)
{
    struct callgrind_graph *graph = &callgrind->graph;
    const bool is_call = callgrind->awaited == AWAITS_CALL;
    const uint32_t item = is_call ? count_call(callgrind) : callgrind->record, line = find_line(callgrind);
    for (uint32_t i = 0; i < callgrind->header.event_count; i++) {
        const uint32_t metric = callgrind->header.events[i].metric;
        if (!is_known(costs[i]))
            builder_note(graph->builder, "Some costs of %s are below zero, and were left out.",
                         builder_profile(graph->builder)->metrics.items[metric].name);
        if (!(costs[i] > 0))
            continue;
        *amount_at(is_call ? &graph->call_costs[metric] : &graph->selves[metric], item) += costs[i];
        if (line != NO_ID)
            add_figure(builder_figure(graph->builder, is_call ? LINE_TOTAL : LINE_SELF, line, metric),
                       costs[i]);
    }
}

static bool read_costs(struct callgrind *callgrind, struct text row)
{
    struct callgrind_header *header = &callgrind->header;
    if (callgrind->record == NO_ID)
        return false;
    if (!header->names_events && text_starts(row, "0x"))
        return reader_fail(callgrind->reader, "without the header, positions cannot be told from costs");
    uint64_t unused = 0;
    for (uint32_t i = 0; i < header->position_count; i++) {
        uint64_t *other = i == header->address_position ? &callgrind->address : &unused;
        if (!scan_position(&row, i == header->line_position ? &callgrind->line : other))
            return false;
    }
    double costs[LIMIT_METRICS];
    if (callgrind->awaited == AWAITS_LOST_CALL || !header_parse_costs(header, callgrind->reader, row, costs))
        return false;
    if (row.length || callgrind->awaited == AWAITS_CALL)
        add_costs(callgrind, costs);
    return true;
}

static void read_line(struct callgrind *callgrind, struct text line)
{
    const char first = line.start[0];
    if (!is_digit(first) && first != '+' && first != '-' && first != '*') {
        callgrind->follows_data = read_specification(callgrind, line);
        if (!callgrind->follows_data)
            header_read_line(&callgrind->header, callgrind->reader, line);
        return;
    }
    if (read_costs(callgrind, line))
        callgrind->follows_data = true;
    else if (callgrind->follows_data)
        reader_skip_line(callgrind->reader);
    if (callgrind->awaited != AWAITS_SELF)
        callgrind->callee = (struct identity){NO_ID, NO_ID, callgrind->callee.name};
    callgrind->awaited = AWAITS_SELF;
}

/* A short line can stand for a figure in every metric. */
static bool fits_memory(struct callgrind *callgrind)
{
    const struct profile *profile = builder_profile(callgrind->reader->builder);
    const uint64_t items =
        (uint64_t)profile->lines.count + callgrind->graph.records.count + callgrind->graph.calls.count;
    return items * profile->metrics.count <= callgrind->most_figures ||
           reader_fail(callgrind->reader, "more costs than fit in the limit on memory");
}

static void note_missing_costs(struct callgrind *callgrind)
{
    const struct callgrind_header *header = &callgrind->header;
    struct callgrind_graph *graph = &callgrind->graph;
    if (callgrind->awaited != AWAITS_SELF || (header->producer != PRODUCER_OTHER && !header->is_closed))
        reader_note_cut(callgrind->reader);
    double sum = 0;
    for (uint32_t i = 0; i < graph->selves[0].count; i++)
        sum += graph->selves[0].items[i];
    if (header->totals[0] > 0 && fabs(sum - header->totals[0]) > header->totals[0] * 1e-9)
        builder_note(graph->builder, "The costs add up to %.0f, but the file's \"totals:\" say %.0f.", sum,
                     header->totals[0]);
}

/* So far a line's total holds only its calls, and its zeros have been left out. */
static void total_lines(struct builder *builder, uint32_t metric)
{
    for (uint32_t i = 0; i < builder_profile(builder)->lines.count; i++) {
        double *self = builder_figure(builder, LINE_SELF, i, metric);
        const double amount = *self = known_or(*self, 0);
        add_figure(builder_figure(builder, LINE_TOTAL, i, metric), amount);
    }
}

/* Cachegrind writes this format without following calls, so it says nothing of totals. */
static void forget_totals(struct builder *builder, uint32_t metric)
{
    for (uint32_t i = 0; i < builder_profile(builder)->functions.count; i++)
        *builder_figure(builder, FUNCTION_TOTAL, i, metric) = UNKNOWN;
    for (uint32_t i = 0; i < builder_profile(builder)->lines.count; i++)
        *builder_figure(builder, LINE_TOTAL, i, metric) = UNKNOWN;
}

static bool finish(struct callgrind *callgrind)
{
    struct callgrind_graph *graph = &callgrind->graph;
    const struct callgrind_header *header = &callgrind->header;
    const struct profile *profile = builder_profile(graph->builder);
    if (profile->functions.count == 0)
        return reader_fail(callgrind->reader, "no costs found");
    if (header->producer != PRODUCER_CALLGRIND)
        graph_match_callees(graph);
    graph_add_arcs(graph);
    inclusive_add_figures(graph);
    note_missing_costs(callgrind);
    for (uint32_t metric = 0; metric < profile->metrics.count; metric++) {
        total_lines(graph->builder, metric);
        if (header->producer == PRODUCER_OTHER && header->is_closed && graph->calls.count == 0)
            forget_totals(graph->builder, metric);
        bound_totals(graph->builder, metric, fmax(header->summary[metric], header->totals[metric]));
    }
    return true;
}

static bool callgrind_read(struct reader *reader)
{
    struct callgrind callgrind = {
        .reader = reader,
        .header = header_new(),
        .graph.builder = reader->builder,
        .callee = NO_IDENTITY,
        .record = NO_ID,
        .last_line.function = NO_ID,
        .symbolizer = reader_new_symbolizer(reader),
        .most_figures = memory_for_load() / (4 * sizeof(struct cost)),
    };
    /* String 0, where the file and the object start. */
    dictionary_add(&callgrind.graph.strings, text_of(""));
    builder_use_arcs(reader->builder);
    for (struct text line; fits_memory(&callgrind) && reader_line(reader, &line);) {
        scan_blanks(&line);
        if (line.length)
            read_line(&callgrind, line);
        else
            callgrind.follows_data = false;
    }
    const bool ok = reader_ok(reader) && finish(&callgrind);
    graph_free(&callgrind.graph);
    symbolizer_free(callgrind.symbolizer);
    id_map_free(&callgrind.modules);
    for (int kind = 0; kind < NAME_KINDS; kind++)
        id_map_free(&callgrind.names[kind]);
    return ok;
}

const struct format callgrind_format = {
    .name = "callgrind",
    .summary = "callgrind files (Valgrind, Cachegrind, Xdebug)",
    .caveat =
        "A callgrind file has callers and callees, but no stacks. Valgrind counts events on a simulated "
        "processor and sees neither time nor the kernel; Xdebug's timing makes small calls look slower.",
    .sniff_line = callgrind_sniff,
    .read = callgrind_read,
};
