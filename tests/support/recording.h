/* Makes up recordings in perf's pipe layout, for what a real one cannot be made to hold on demand. */
#ifndef NCPROF_TESTS_SUPPORT_RECORDING_H
#define NCPROF_TESTS_SUPPORT_RECORDING_H

#include "formats/read/perf/data.h"
#include "tests/support/raw.h"

enum { FIRST_ID = 11, SECOND_ID = 12, EXEC = 1 << 13, HAS_BUILD_ID = 1 << 14 };
enum {
    USUAL_FIELDS = SAMPLE_IDENTIFIER | SAMPLE_IP | SAMPLE_TID | SAMPLE_TIME | SAMPLE_PERIOD | SAMPLE_CALLCHAIN
};
#define KERNEL ((uint64_t)-128)
#define USER ((uint64_t)-512)

extern struct packer *recorded;
extern uint64_t record_time;

struct packer *new_body(void);
struct packer *body_of(const uint64_t *numbers, size_t count, unsigned size);
void pack_name(struct packer *body, const char *name);
void add_record(uint32_t type, unsigned misc, struct packer *body);
void add_event(uint64_t id, uint32_t type, uint64_t config, uint64_t fields, uint64_t read_format);
void start_file(bool is_big_endian);
void start_recording(void);
struct packer *sample_head(uint64_t id, uint32_t pid, uint64_t ip, uint64_t period);
/* The chain starts with a mark. */
void add_sample(uint32_t pid, uint64_t period, const uint64_t *chain, size_t count);
void add_mapping(uint32_t pid, uint64_t address, uint64_t offset, const char *path, const char *id);
void add_comm(uint32_t pid, const char *comm, unsigned misc);
void add_nested(uint32_t pid);
const struct view *loaded(const char *metric);
bool is_noted(const char *words);

#endif
