/* The CPU profile of gperftools: words of the writer's size and byte order, then its memory map. */
#include <inttypes.h>

#include "core/base/limits.h"
#include "formats/input/fields.h"
#include "formats/read/common/memory_map.h"
#include "formats/read/common/metrics.h"
#include "formats/read/common/reader.h"

enum {
    HEADER_WORDS = 5,
    HEAD_BYTES = 256 * 1024, /* of records, from which to judge all */
    VERSION_JAVA = 1,
    LONGEST_PERIOD = 60 * 1000 * 1000, /* microseconds; the profiler's own longest is one second */
};

struct layout {
    unsigned word; /* bytes */
    bool is_big_endian;
    uint64_t version, period;
};

struct cpu_profile {
    struct reader *reader;
    struct layout layout;
    struct process *process;
    uint32_t samples_metric, cpu_metric;
    uint64_t signal_return; /* or 0 */
    double samples;
};

static bool find_layout(struct text head, struct layout *layout)
{
    static const struct layout layouts[] = {{8, false}, {8, true}, {4, false}, {4, true}};
    for (size_t i = 0; i < COUNT_OF(layouts); i++) {
        *layout = layouts[i];
        struct fields fields = {head, layout->is_big_endian};
        uint64_t words[HEADER_WORDS];
        for (size_t j = 0; j < HEADER_WORDS; j++)
            words[j] = field_number(&fields, layout->word);
        layout->version = words[2];
        layout->period = words[3];
        if (!fields.is_short && words[0] == 0 && words[1] == 3 && words[2] <= VERSION_JAVA && words[4] == 0)
            return true;
    }
    return false;
}

static enum claim cpu_sniff(struct text head)
{
    return find_layout(head, &(struct layout){0}) ? CLAIM_CERTAIN : CLAIM_NONE;
}

/* Old versions left the signal handler's return address under every leaf. A real caller can be in
 * every stack too, but this address is aligned as the start of a function is. */
static uint64_t find_signal_return(struct text head, const struct layout *layout)
{
    enum { ENOUGH_RECORDS = 32, FUNCTION_ALIGNMENT = 16 };
    struct fields fields = {head, layout->is_big_endian};
    uint64_t candidate = 0;
    uint32_t records = 0, matches = 0;
    while (field_number(&fields, layout->word) != 0) {
        const uint64_t depth = field_number(&fields, layout->word);
        struct fields stack = {field_bytes(&fields, MIN_OF(depth, head.length) * layout->word),
                               layout->is_big_endian};
        field_number(&stack, layout->word);
        const uint64_t second = field_number(&stack, layout->word);
        candidate = records++ ? candidate : second;
        matches += second == candidate;
    }
    const bool is_everywhere = records >= ENOUGH_RECORDS && records - matches <= records / ENOUGH_RECORDS;
    return is_everywhere && candidate % FUNCTION_ALIGNMENT == 0 ? candidate : 0;
}

static void add_record(struct cpu_profile *cpu, struct fields addresses, uint64_t depth, uint64_t count)
{
    struct reader *reader = cpu->reader;
    uint64_t leaf = 0;
    for (uint64_t i = 0; i < depth; i++) {
        const uint64_t address = field_number(&addresses, cpu->layout.word);
        leaf = i ? leaf : address;
        /* Some unwinders find the interrupted address again, under the signal handler. */
        if (i != 1 || (address != leaf && address != cpu->signal_return))
            reader_push(reader, process_frame(cpu->process, address, i > 0));
    }
    const uint32_t sample = reader_sample(reader, LEAF_FIRST, NO_LABELS);
    builder_add_value(reader->builder, sample, cpu->samples_metric, (double)count);
    builder_add_value(reader->builder, sample, cpu->cpu_metric,
                      (double)count * (double)cpu->layout.period * 1000);
    cpu->samples += (double)count;
}

/* Returns whether it reached the trailer. */
static bool read_records(struct cpu_profile *cpu)
{
    struct reader *reader = cpu->reader;
    const unsigned word = cpu->layout.word;
    while (reader_ok(reader)) {
        struct fields fields = {input_peek(&reader->input, 2 * word), cpu->layout.is_big_endian};
        const uint64_t count = field_number(&fields, word), depth = field_number(&fields, word);
        if (depth > LIMIT_STACK_DEPTH)
            return reader_fail(reader, "a stack claims %" PRIu64 " frames, more than the limit of %d", depth,
                               LIMIT_STACK_DEPTH);
        if (count > INT32_MAX)
            return reader_fail(reader, "a stack claims %" PRIu64 " samples: the file is corrupt", count);
        const size_t size = (size_t)(2 + depth) * word;
        const struct text record = input_peek(&reader->input, size);
        if (record.length < size)
            return false;
        fields.rest = text_from(record, 2 * word);
        if (count == 0 && (depth != 1 || field_number(&fields, word) != 0))
            return reader_fail(reader, "a stack has no samples: the file is corrupt");
        input_consume(&reader->input, size);
        if (count == 0)
            return true;
        add_record(cpu, fields, depth, count);
    }
    return false;
}

static bool starts_profile(struct reader *reader)
{
    return cpu_sniff(input_peek(&reader->input, HEADER_WORDS * sizeof(uint64_t))) != CLAIM_NONE;
}

static void read_map(struct cpu_profile *cpu)
{
    struct reader *reader = cpu->reader;
    for (struct text line; !starts_profile(reader) && reader_line(reader, &line);) {
        if (reader->line_is_cut)
            builder_note(reader->builder, "The file is cut off in its memory map, so names may be missing.");
        else if (!process_read_map_line(cpu->process, line) && line.length && !text_ends(line, ":"))
            builder_note(reader->builder, "Some lines of the memory map were not understood.");
    }
}

static bool read_profile(struct cpu_profile *cpu)
{
    struct reader *reader = cpu->reader;
    const struct text head = text_head(input_peek(&reader->input, HEAD_BYTES), HEAD_BYTES);
    cpu->signal_return = find_signal_return(head, &cpu->layout);
    if (cpu->signal_return)
        builder_note(reader->builder,
                     "The frame 0x%" PRIx64 " is left out: it is under nearly every leaf, as the profiler's "
                     "signal handler would be.",
                     cpu->signal_return);
    const bool is_whole = read_records(cpu);
    if (!reader_ok(reader))
        return false;
    if (cpu->samples == 0)
        return reader_fail(reader, is_whole ? "the profile has no samples: the program ran too briefly"
                                            : "the file is cut off before its first sample");
    if (is_whole)
        read_map(cpu);
    else
        builder_note(reader->builder,
                     "The file is cut off at byte %" PRIu64 ", as when the program is killed. The later "
                     "samples and the memory map are missing.",
                     reader->input.offset + reader->input.window.length);
    builder_metric_samples(reader->builder, cpu->samples_metric, cpu->samples);
    builder_metric_samples(reader->builder, cpu->cpu_metric, cpu->samples);
    return reader_ok(reader) && process_finish(cpu->process);
}

static bool cpu_read(struct reader *reader)
{
    struct cpu_profile cpu = {.reader = reader};
    if (!find_layout(input_peek(&reader->input, HEADER_WORDS * sizeof(uint64_t)), &cpu.layout))
        return reader_fail(reader, "no header of a gperftools CPU profile");
    if (cpu.layout.version == VERSION_JAVA)
        return reader_fail(reader, "this is pprof's old form for Java; convert it with pprof -proto");
    if (cpu.layout.period == 0 || cpu.layout.period > LONGEST_PERIOD)
        return reader_fail(reader, "a period of %" PRIu64 " microseconds is not believable",
                           cpu.layout.period);
    input_consume(&reader->input, HEADER_WORDS * cpu.layout.word);
    struct metric_spec samples = metric_named(text_of("samples"), UNIT_PLAIN);
    samples.kind = METRIC_CPU;
    cpu.samples_metric = builder_metric(reader->builder, samples);
    cpu.cpu_metric = builder_metric(reader->builder, metric_named(text_of("cpu"), UNIT_NANOSECONDS));
    builder_default_metric(reader->builder, cpu.cpu_metric);
    cpu.process = process_new(reader);
    const bool ok = read_profile(&cpu);
    process_free(cpu.process);
    return ok;
}

const struct format gperftools_cpu_format = {
    .name = "gperftools-cpu",
    .summary = "gperftools' CPU profile",
    .caveat = "Only time on a processor is sampled, and time in the kernel goes to the code that called it. "
              "There are no call counts or threads. The file has no build ids, so names are right only if "
              "the files on disk are the ones that ran.",
    .sniff_bytes = cpu_sniff,
    .read = cpu_read,
};
