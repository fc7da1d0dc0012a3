#include "tests/support/recording.h"

struct packer *recorded;
uint64_t record_time = 1;

struct packer *new_body(void)
{
    return packer_new(recorded->is_big_endian);
}

struct packer *body_of(const uint64_t *numbers, size_t count, unsigned size)
{
    struct packer *body = new_body();
    pack_list(body, numbers, count, size);
    return body;
}

void pack_name(struct packer *body, const char *name)
{
    buffer_add_string(&body->bytes, name);
    buffer_repeat(&body->bytes, 0, 8 - strlen(name) % 8);
}

void add_record(uint32_t type, unsigned misc, struct packer *body)
{
    if (type < RECORD_ATTRIBUTE && type != RECORD_SAMPLE)
        pack_list(body, NUMBERS(0, record_time++, FIRST_ID), 8);
    pack(recorded, type, 4);
    pack_list(recorded, NUMBERS(misc, RECORD_HEADER_BYTES + body->bytes.length), 2);
    buffer_add(&recorded->bytes, buffer_text(&body->bytes));
}

void add_event(uint64_t id, uint32_t type, uint64_t config, uint64_t fields, uint64_t read_format)
{
    const uint64_t has_trailers = UINT64_C(1) << (recorded->is_big_endian ? 63 - 18 : 18);
    struct packer *body = body_of(NUMBERS(type, 64), 4);
    pack_list(body, NUMBERS(config, 1, fields, read_format, has_trailers, 0, 0, id), 8);
    add_record(RECORD_ATTRIBUTE, 0, body);
}

void start_file(bool is_big_endian)
{
    recorded = packer_new(is_big_endian);
    pack_list(recorded, NUMBERS(0x32454c4946524550, 16), 8);
}

void start_recording(void)
{
    start_file(false);
    add_event(FIRST_ID, 0, 0, USUAL_FIELDS, 0);
}

struct packer *sample_head(uint64_t id, uint32_t pid, uint64_t ip, uint64_t period)
{
    struct packer *body = body_of(NUMBERS(id, ip), 8);
    pack_list(body, NUMBERS(pid, pid), 4);
    pack_list(body, NUMBERS(record_time++, period), 8);
    return body;
}

void add_sample(uint32_t pid, uint64_t period, const uint64_t *chain, size_t count)
{
    struct packer *body = sample_head(FIRST_ID, pid, chain[1], period);
    pack(body, count, 8);
    pack_list(body, chain, count, 8);
    add_record(RECORD_SAMPLE, chain[0] == KERNEL ? MODE_KERNEL : MODE_USER, body);
}

void add_mapping(uint32_t pid, uint64_t address, uint64_t offset, const char *path, const char *id)
{
    const struct build_id build_id = build_id_parse(text_of(id));
    struct packer *body = body_of(NUMBERS(pid, pid), 4);
    pack_list(body, NUMBERS(address, 0x1000, offset), 8);
    pack_list(body, NUMBERS(build_id.size, 0, 0, 0), 1);
    buffer_add(&body->bytes, (struct text){(const char *)build_id.bytes, BUILD_ID_BYTES});
    pack(body, 0, 8);
    pack_name(body, path);
    add_record(RECORD_MMAP2, (pid == NO_ID ? MODE_KERNEL : MODE_USER) | HAS_BUILD_ID, body);
}

void add_comm(uint32_t pid, const char *comm, unsigned misc)
{
    struct packer *body = body_of(NUMBERS(pid, pid), 4);
    pack_name(body, comm);
    add_record(RECORD_COMM, misc, body);
}

void add_nested(uint32_t pid)
{
    need_elfutils();
    add_comm(pid, "nested", EXEC);
    add_mapping(pid, NESTED_START, 0, data_path("programs/nested"), NESTED_BUILD_ID);
}

const struct view *loaded(const char *metric)
{
    return view_of(load_packed(recorded, NULL), metric);
}

bool is_noted(const char *words)
{
    return has_note(load_packed(recorded, NULL), words);
}
