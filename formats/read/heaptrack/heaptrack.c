/* heaptrack's recordings. A line is a letter and numbers in hex. Strings, places and stacks count from 1, and
 * kinds of allocation from 0. It is read as bytes: nobody pastes one, and cleaning each of its many short
 * lines would take longer than all the rest. */
#include "core/base/limits.h"
#include "core/base/scan.h"
#include "formats/input/pasted.h"
#include "formats/read/common/allocators.h"
#include "formats/read/common/prefix_tree.h"
#include "formats/read/common/reader.h"
#include "formats/read/heaptrack/ledger.h"

enum { FIRST_WITH_LENGTHS = 3, NEWEST_VERSION = 3, LARGEST_SIZE_BITS = 48 };

struct heaptrack {
    struct reader *reader;
    uint64_t version;
    struct dictionary texts;
    id_list strings;
    id_list places; /* their frames */
    struct prefix_tree stacks;
    id_list samples; /* for each stack, once it has one */
    struct ledger ledger;
    ARRAY(struct frame_spec) specs;
    bool is_in_command;
};

static bool scan_number(struct text *line, uint64_t *number)
{
    return scan_blanks(line) && scan_hex(line, number);
}

static bool parse_heading(struct text line, uint64_t *version)
{
    uint64_t release;
    return scan_literal(&line, "v") && scan_number(&line, &release) && release >= 0x10000 &&
           scan_number(&line, version) && line.length == 0;
}

static enum claim heaptrack_sniff(struct text head)
{
    struct text line = text_head(head, text_find_byte(head, '\n'));
    return parse_heading(pasted_trim(line), &(uint64_t){0}) ? CLAIM_CERTAIN : CLAIM_NONE;
}

/* A last line that has no end may have lost digits, and is left out. */
static bool peek_line(struct reader *reader, struct text *line, size_t *size)
{
    struct input *input = &reader->input;
    const size_t end = input_find_line_end(input, LIMIT_RECORD_BYTES);
    reader->line_number += input->window.length > 0;
    if (end != TEXT_NOT_FOUND) {
        *line = pasted_trim(text_head(input->window, end));
        *size = end + 1;
    } else if (!input->ended) {
        reader_fail(reader, "longer than the limit of %d MiB for a line", LIMIT_RECORD_BYTES >> 20);
    } else if (input->window.length) {
        reader_note_cut(reader);
        input_consume(input, input->window.length);
    }
    return end != TEXT_NOT_FOUND;
}

static bool scan_string(const struct heaptrack *track, struct text *line, struct text *string)
{
    uint64_t number;
    if (!scan_number(line, &number) || number >= track->strings.count)
        return false;
    *string = dictionary_key(&track->texts, track->strings.items[number]);
    return true;
}

static bool read_string(struct heaptrack *track, struct text line)
{
    if (track->version >= FIRST_WITH_LENGTHS && !scan_number(&line, &(uint64_t){0}))
        return false;
    array_push(&track->strings, dictionary_add(&track->texts, text_from(line, 1)));
    return true;
}

/* ADDRESS MODULE, and then for each function from the innermost out: NAME FILE LINE, or only the name. */
static bool read_place(struct heaptrack *track, struct text line)
{
    struct frame_spec spec = {0};
    if (!scan_number(&line, &spec.address) || !scan_string(track, &line, &spec.function.module))
        return false;
    track->specs.count = 0;
    do {
        uint64_t number = 0;
        spec.file.length = 0;
        if ((line.length && !scan_string(track, &line, &spec.function.name)) ||
            (line.length && !(scan_string(track, &line, &spec.file) && scan_number(&line, &number))))
            return false;
        spec.line = number < NO_ID ? (uint32_t)number : 0;
        array_push(&track->specs, spec);
    } while (line.length);
    array_push(&track->places, builder_reserve_frame(track->reader->builder));
    builder_define_frame(track->reader->builder, array_last(&track->places), track->specs.items,
                         track->specs.count);
    return reader_ok(track->reader);
}

static bool read_stack(struct heaptrack *track, struct text line)
{
    uint64_t place, caller;
    if (!scan_number(&line, &place) || !scan_number(&line, &caller) || place >= track->places.count ||
        caller >= track->stacks.nodes.count)
        return false;
    prefix_tree_add(&track->stacks, (uint32_t)caller, track->places.items[place]);
    array_push(&track->samples, NO_ID);
    return true;
}

static bool read_kind(struct heaptrack *track, struct text line)
{
    uint64_t size, stack;
    if (!scan_number(&line, &size) || !scan_number(&line, &stack) || size >> LARGEST_SIZE_BITS ||
        stack >= track->samples.count)
        return false;
    if (track->samples.items[stack] == NO_ID) {
        prefix_tree_stack(&track->stacks, (uint32_t)stack, &track->reader->stack);
        track->samples.items[stack] = reader_sample(track->reader, LEAF_FIRST, NO_LABELS);
    }
    array_push(&track->ledger.kinds, (struct allocation_kind){size, .sample = track->samples.items[stack]});
    return reader_ok(track->reader);
}

static bool read_event(struct heaptrack *track, struct text line, bool is_allocation)
{
    uint64_t kind;
    if (!scan_number(&line, &kind) || kind >= track->ledger.kinds.count || line.length)
        return false;
    if (is_allocation)
        ledger_allocate(&track->ledger, (uint32_t)kind);
    else
        ledger_release(&track->ledger, (uint32_t)kind);
    return true;
}

static bool read_time(struct heaptrack *track, struct text line)
{
    uint64_t milliseconds;
    if (!scan_number(&line, &milliseconds))
        return false;
    ledger_mark_time(&track->ledger, (double)milliseconds * 1e6);
    return true;
}

/* Returns false if it is corrupt. Rows are known by their numbers, so none can be left out. */
static bool read_line(struct heaptrack *track, char letter, struct text rest)
{
    switch (letter) {
    case '+':
    case '-':
        return read_event(track, rest, letter == '+');
    case 's':
        return read_string(track, rest);
    case 'i':
        return read_place(track, rest);
    case 't':
        return read_stack(track, rest);
    case 'a':
        return read_kind(track, rest);
    case 'c':
        return read_time(track, rest);
    case 'X':
        track->is_in_command = track->version >= FIRST_WITH_LENGTHS;
        return true;
    case 'm':
        return reader_fail(track->reader,
                           "this is a raw recording. Have it interpreted first: heaptrack --interpret FILE");
    default:
        return true;
    }
}

/* The command that ran may have several lines. The system's page size and memory follow it. */
static bool is_past_command(struct text line)
{
    uint64_t number;
    return scan_literal(&line, "I") && scan_number(&line, &number) && scan_number(&line, &number);
}

/* It is no record, or it starts the next recording. */
static bool is_past_end(struct text line)
{
    return line.length > 1 && (!is_blank(line.start[1]) || line.start[0] == 'v');
}

static bool read_lines(struct heaptrack *track)
{
    struct reader *reader = track->reader;
    struct text line;
    for (size_t size; peek_line(reader, &line, &size); input_consume(&reader->input, size)) {
        if (track->is_in_command)
            track->is_in_command = !is_past_command(line);
        else if (is_past_end(line))
            break;
        else if (line.length && !read_line(track, line.start[0], text_from(line, 1)))
            return reader_fail(reader, "a line of the kind '%c' is corrupt", line.start[0]);
    }
    return reader_ok(reader);
}

static bool read_heading(struct heaptrack *track)
{
    struct text line;
    size_t size;
    if (!peek_line(track->reader, &line, &size) || !parse_heading(line, &track->version))
        return reader_fail(track->reader, "the first line is not heaptrack's version");
    input_consume(&track->reader->input, size);
    return (track->version >= 1 && track->version <= NEWEST_VERSION) ||
           reader_fail(track->reader, "this version of heaptrack's file is not read. Fold it: "
                                      "heaptrack_print -F heap.folded FILE");
}

static bool heaptrack_read(struct reader *reader)
{
    struct heaptrack track = {reader};
    array_push(&track.strings, dictionary_add(&track.texts, text_of("")));
    array_push(&track.places, NO_ID);
    array_push(&track.samples, NO_ID);
    prefix_tree_add(&track.stacks, NO_ID, NO_ID);
    const bool ok = read_heading(&track) && read_lines(&track) &&
                    (track.ledger.kinds.count > 0 || reader_fail(reader, "the recording has no allocations"));
    ledger_finish(&track.ledger, reader->builder);
    allocators_prune(reader->builder);
    dictionary_free(&track.texts);
    prefix_tree_free(&track.stacks);
    free(track.strings.items);
    free(track.places.items);
    free(track.samples.items);
    free(track.specs.items);
    return ok;
}

const struct format heaptrack_format = {
    .name = "heaptrack",
    .summary = "heaptrack's recordings",
    .caveat = "heaptrack sees every call of malloc and its kin, but not stacks, static data, mmap or a "
              "program's own pools.",
    .sniff_bytes = heaptrack_sniff,
    .read = heaptrack_read,
};
