/* Encoded by hand, so that it shares no fault with ncprof's own writer. Fields are profile.proto's. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "tests/bench/inputs/service/writers.h"

enum { SAMPLE_TYPE = 1, SAMPLE, MAPPING, LOCATION, FUNCTION, STRING, PERIOD_TYPE = 11, PERIOD };

/* The string table: these, the threads' names, and then each function's name and file. */
static const char *const fixed_strings[] = {"", "samples", "count", "cpu", "nanoseconds", "thread", BINARY};
enum {
    S_SAMPLES = 1,
    S_COUNT,
    S_CPU,
    S_NS,
    S_THREAD,
    S_BINARY,
    S_WORKERS,
    S_FUNCTIONS = S_WORKERS + THREADS
};

struct message {
    size_t length;
    unsigned char bytes[8 * MAX_DEPTH];
};

/* Ids are handed out from 1 in order of first use, as profilers do. */
struct ids {
    int *of_item, *items, count;
};

static struct ids ids_new(int item_count)
{
    return (struct ids){allocate(item_count, sizeof(int)), allocate(item_count + 1, sizeof(int))};
}

static void ids_free(struct ids *ids)
{
    free(ids->of_item);
    free(ids->items);
}

static uint64_t id_of(struct ids *ids, int item)
{
    if (!ids->of_item[item]) {
        ids->of_item[item] = ++ids->count;
        ids->items[ids->count] = item;
    }
    return (uint64_t)ids->of_item[item];
}

static void add_varint(struct message *to, uint64_t value)
{
    for (; value > 127; value >>= 7)
        to->bytes[to->length++] = (unsigned char)(value | 128);
    to->bytes[to->length++] = (unsigned char)value;
}

static void add_number(struct message *to, unsigned field, uint64_t value)
{
    add_varint(to, field << 3);
    add_varint(to, value);
}

static void add_bytes(struct message *to, unsigned field, const void *bytes, size_t length)
{
    add_varint(to, field << 3 | 2);
    add_varint(to, length);
    memcpy(to->bytes + to->length, bytes, length);
    to->length += length;
}

/* Leaves `inner` empty. */
static void add_message(struct message *to, unsigned field, struct message *inner)
{
    add_bytes(to, field, inner->bytes, inner->length);
    inner->length = 0;
}

static void add_pair(struct message *to, unsigned field, uint64_t first, uint64_t second)
{
    struct message pair = {0};
    add_number(&pair, 1, first);
    add_number(&pair, 2, second);
    add_message(to, field, &pair);
}

static void print(const struct message *message)
{
    fwrite(message->bytes, 1, message->length, stdout);
}

static void print_field(unsigned field, const void *bytes, size_t length)
{
    struct message message = {0};
    add_bytes(&message, field, bytes, length);
    print(&message);
}

static void print_string(const char *string)
{
    print_field(STRING, string, strlen(string));
}

static void print_sample(const struct sample *sample, struct ids *locations)
{
    struct message message = {0}, packed = {0};
    for (int i = sample->depth; i--;)
        add_varint(&packed, id_of(locations, sample->sites[i]));
    add_message(&message, 1, &packed);
    add_varint(&packed, sample->ticks);
    add_varint(&packed, sample->ticks * TICK_NS);
    add_message(&message, 2, &packed);
    add_pair(&message, 3, S_THREAD, S_WORKERS + (uint64_t)sample->thread);
    print_field(SAMPLE, message.bytes, message.length);
}

static void print_mapping(const struct program *program)
{
    struct message message = {0};
    add_number(&message, 1, 1);
    add_number(&message, 2, TEXT_START);
    add_number(&message, 3, site_address(program->site_count));
    add_number(&message, 5, S_BINARY);
    for (unsigned field = 7; field <= 10; field++) /* It has all its symbols. */
        add_number(&message, field, 1);
    print_field(MAPPING, message.bytes, message.length);
}

static uint64_t start_line(int function)
{
    return 10 + (uint64_t)function % 7 * 100;
}

static void print_location(const struct program *program, int id, int number, struct ids *functions)
{
    const struct site *site = &program->sites[number];
    const uint64_t rank = (uint64_t)(number - program->functions[site->function].first_site);
    struct message message = {0};
    add_number(&message, 1, (uint64_t)id);
    add_number(&message, 2, 1);
    add_number(&message, 3, site_address(number));
    if (site->inlined != NONE)
        add_pair(&message, 4, id_of(functions, site->inlined), start_line(site->inlined) + 1);
    add_pair(&message, 4, id_of(functions, site->function), start_line(site->function) + 1 + 4 * rank);
    print_field(LOCATION, message.bytes, message.length);
}

static void print_function(uint64_t id, int number)
{
    struct message message = {0};
    add_number(&message, 1, id);
    add_number(&message, 2, S_FUNCTIONS + 2 * id - 2);
    add_number(&message, 4, S_FUNCTIONS + 2 * id - 1);
    add_number(&message, 5, start_line(number));
    print_field(FUNCTION, message.bytes, message.length);
}

static void print_strings(const struct program *program, const struct ids *functions)
{
    for (int i = 0; i < COUNT(fixed_strings); i++)
        print_string(fixed_strings[i]);
    for (int thread = 0; thread < THREADS; thread++) {
        char name[32];
        snprintf(name, sizeof name, "worker-%d", thread);
        print_string(name);
    }
    for (int id = 1; id <= functions->count; id++) {
        print_string(program->functions[functions->items[id]].name);
        print_string(program->functions[functions->items[id]].file);
    }
}

void write_pprof(struct program *program, long samples)
{
    struct ids locations = ids_new(program->site_count), functions = ids_new(program->function_count);
    struct message head = {0}, tail = {0};
    add_pair(&head, SAMPLE_TYPE, S_SAMPLES, S_COUNT);
    add_pair(&head, SAMPLE_TYPE, S_CPU, S_NS);
    print(&head);
    for (struct sample sample; samples--;) {
        program_sample(program, &sample);
        print_sample(&sample, &locations);
    }
    print_mapping(program);
    for (int id = 1; id <= locations.count; id++)
        print_location(program, id, locations.items[id], &functions);
    for (int id = 1; id <= functions.count; id++)
        print_function((uint64_t)id, functions.items[id]);
    print_strings(program, &functions);
    add_pair(&tail, PERIOD_TYPE, S_CPU, S_NS);
    add_number(&tail, PERIOD, TICK_NS);
    print(&tail);
    ids_free(&locations);
    ids_free(&functions);
}
