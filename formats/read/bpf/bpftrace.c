/* bpftrace's maps: @NAME[KEY, KEY]: VALUE, where a key that is a stack has a line for each frame. */
#include "core/base/scan.h"
#include "formats/read/bpf/frames.h"

/* It counts only if its map turns out to have stacks. */
struct bare_record {
    uint32_t map, key;
    double value;
};

struct bpftrace {
    struct reader *reader;
    struct bpf_frames frames;
    struct dictionary maps; /* the values are their metrics */
    struct dictionary keys; /* the values are their label sets */
    ARRAY(struct bare_record) bare;
    uint32_t map; /* of the record that is open, or NO_ID */
    struct buffer key;
    id_list user_frames; /* of that record, set aside while the kernel's may follow */
};

static bool scan_decimal_offset(struct text *symbol)
{
    struct text rest = *symbol, offset;
    uint64_t number;
    if (!scan_after_last(&rest, "+", &offset) || !parse_integer(offset, &number))
        return false;
    *symbol = rest;
    return true;
}

/* SYMBOL+OFFSET, or as with ustack(perf): ADDRESS SYMBOL+OFFSET (MODULE). Newer versions can add @FILE:LINE.
 */
static struct frame_spec parse_frame(struct text line)
{
    struct text rest = line, symbol = line, module = {0}, file = {0};
    uint64_t address = 0;
    uint32_t number = 0;
    if (scan_hex(&rest, &address) && rest.length + 4 <= line.length && scan_blanks(&rest))
        symbol = rest;
    rest = symbol;
    if (symbol.length < line.length && scan_suffix(&rest, ")") && scan_after_last(&rest, " (", &module))
        symbol = rest;
    rest = symbol;
    if (scan_line_number(&rest, &number) && scan_after_last(&rest, "@", &file))
        symbol = rest;
    scan_decimal_offset(&symbol);
    struct frame_spec frame = bpf_frame_named(symbol);
    frame.function.module = module;
    frame.file = file;
    frame.line = file.length ? number : 0;
    return frame;
}

static bool scan_map(struct text *line, struct text *name)
{
    struct text rest = *line;
    if (!scan_literal(&rest, "@") || !scan_until(&rest, "[", name) || text_holds(*name, " ") ||
        text_holds(*name, ":"))
        return false;
    *line = rest;
    return true;
}

static enum claim bpftrace_sniff(struct text line, struct text previous)
{
    (void)previous;
    struct text name;
    line = trim(line);
    if (scan_map(&line, &name))
        return line.length == 0 || text_ends(line, ",") ? CLAIM_CERTAIN : CLAIM_LIKELY;
    if ((text_starts(line, "]") || text_starts(line, ",")) && text_holds(line, "]: "))
        return CLAIM_LIKELY;
    if (text_ends(line, ")"))
        scan_after_last(&line, " (", &name);
    return scan_decimal_offset(&line) ? CLAIM_MAYBE : CLAIM_NONE;
}

/* Whichever order the keys have, the user's stack calls the kernel's. */
static void end_stack(struct bpftrace *bpftrace)
{
    struct bpf_frames *frames = &bpftrace->frames;
    id_list *stack = &bpftrace->reader->stack;
    const uint32_t before = stack->count;
    const bool is_kernel = bpf_frames_count_kernel(frames) > 0;
    bpf_frames_push(frames, is_kernel ? frames->ends.count : 0);
    for (uint32_t i = before; !is_kernel && i < stack->count; i++)
        array_push(&bpftrace->user_frames, stack->items[i]);
    stack->count = is_kernel ? stack->count : before;
}

static void add_keys(struct buffer *key, struct text keys)
{
    while (keys.length) {
        const struct text one = trim(scan_item(&keys, ','));
        if (one.length)
            buffer_printf(key, "%s%.*s", key->length ? ", " : "", TEXT_ARGS(one));
    }
}

static void add_value(struct bpftrace *bpftrace, struct bare_record record)
{
    struct builder *builder = bpftrace->reader->builder;
    uint32_t *labels = &bpftrace->keys.entries.items[record.key].value;
    if (*labels == NO_ID)
        *labels = builder_labels(
            builder, &(struct label_spec){text_of("key"), dictionary_key(&bpftrace->keys, record.key)}, 1);
    builder_add_value(builder, reader_sample(bpftrace->reader, LEAF_FIRST, *labels),
                      bpftrace->maps.entries.items[record.map].value, record.value);
}

static void count_record(struct bpftrace *bpftrace, double value)
{
    struct reader *reader = bpftrace->reader;
    const struct bare_record record = {bpftrace->map,
                                       dictionary_add(&bpftrace->keys, buffer_text(&bpftrace->key)), value};
    for (uint32_t i = 0; i < bpftrace->user_frames.count; i++)
        reader_push(reader, bpftrace->user_frames.items[i]);
    if (reader->stack.count == 0) {
        array_push(&bpftrace->bare, record);
        return;
    }
    const struct text name = dictionary_key(&bpftrace->maps, record.map);
    uint32_t *metric = &bpftrace->maps.entries.items[record.map].value;
    if (*metric == NO_ID)
        *metric = builder_metric(reader->builder,
                                 (struct metric_spec){name.length ? name : text_of("samples"), UNIT_PLAIN,
                                                      METRIC_OTHER,
                                                      "The map's value for each stack: samples if the script "
                                                      "used count(), and otherwise whatever it summed."});
    add_value(bpftrace, record);
}

static void drop_record(struct bpftrace *bpftrace)
{
    bpf_frames_drop(&bpftrace->frames);
    bpftrace->reader->stack.count = bpftrace->user_frames.count = 0;
    buffer_cut(&bpftrace->key, 0);
    bpftrace->map = NO_ID;
}

/* What lies between two stacks, or before or after them. A histogram has no value on this line. */
static void read_keys(struct bpftrace *bpftrace, struct text line)
{
    struct text value;
    uint64_t number;
    end_stack(bpftrace);
    const bool is_last = scan_after_last(&line, "]:", &value);
    add_keys(&bpftrace->key, line);
    if (!is_last)
        return;
    if (parse_integer(trim(value), &number))
        count_record(bpftrace, (double)number);
    else if (value.length && (bpftrace->reader->stack.count || bpftrace->user_frames.count))
        reader_skip_line(bpftrace->reader);
    drop_record(bpftrace);
}

static void read_line(struct bpftrace *bpftrace, struct text line)
{
    struct text name;
    if (scan_map(&line, &name)) {
        if (bpftrace->map != NO_ID)
            reader_skip_line_at(bpftrace->reader, bpftrace->reader->previous_line_number);
        drop_record(bpftrace);
        bpftrace->map = dictionary_add(&bpftrace->maps, name);
        read_keys(bpftrace, line);
    } else if (bpftrace->map == NO_ID) {
        if (text_starts(line, "]: "))
            reader_skip_line(bpftrace->reader);
    } else if (line.start[0] == ',' || line.start[0] == ']') {
        read_keys(bpftrace, line);
    } else {
        bpf_frames_add(&bpftrace->frames, line);
    }
}

static bool bpftrace_read(struct reader *reader)
{
    struct bpftrace bpftrace = {reader, {reader, parse_frame}, .map = NO_ID};
    for (struct text line; reader_line(reader, &line);)
        if (trim(line).length)
            read_line(&bpftrace, trim(line));
    if (bpftrace.map != NO_ID)
        reader_note_cut(reader);
    drop_record(&bpftrace);
    for (uint32_t i = 0; i < bpftrace.bare.count; i++)
        if (bpftrace.maps.entries.items[bpftrace.bare.items[i].map].value != NO_ID)
            add_value(&bpftrace, bpftrace.bare.items[i]);
    bpf_frames_free(&bpftrace.frames);
    dictionary_free(&bpftrace.maps);
    dictionary_free(&bpftrace.keys);
    free(bpftrace.bare.items);
    free(bpftrace.user_frames.items);
    buffer_free(&bpftrace.key);
    return builder_profile(reader->builder)->metrics.count > 0 ||
           reader_fail(reader,
                       "no map has a stack for a key and a number for a value, as @[ustack] = count() would");
}

const struct format bpftrace_format = {
    .name = "bpftrace",
    .summary = "bpftrace's maps of stacks",
    .caveat = "bpftrace's output does not say which probe fired or what was summed. Code built without frame "
              "pointers loses its callers, and a process that has ended has no names.",
    .sniff_line = bpftrace_sniff,
    .read = bpftrace_read,
};
