#include "formats/read/gprof/program.h"

#include "core/base/sort.h"

enum {
    MOST_PADDING = 64,   /* between one function and the next */
    MOST_PROLOGUE = 256, /* before a function calls the profiler */
    MOST_ROUNDING = 8,   /* of a histogram's end */
};

static void lay_out_regions(struct program *program)
{
    const struct symbol *symbols = program->symbols.symbols.items;
    const uint32_t count = program->symbols.symbols.count;
    if (count == 0 || symbols[0].address > 0)
        array_push(&program->regions, (struct region){0, NULL});
    for (uint32_t i = 0; i < count; i++) {
        const uint64_t room = (i + 1 < count ? symbols[i + 1].address : UINT64_MAX) - symbols[i].address;
        array_push(&program->regions, (struct region){symbols[i].address, symbols[i].name});
        if (symbols[i].size && symbols[i].size < room && room - symbols[i].size > MOST_PADDING)
            array_push(&program->regions, (struct region){symbols[i].address + symbols[i].size, NULL});
    }
}

bool program_open(struct program *program, const char *path, const struct reader *reader)
{
    *program = (struct program){path, binary_store_hold(reader->options->binaries)};
    program->binary = binary_store_open(program->store, path, reader->error);
    if (!program->binary)
        return false;
    if (!binary_read_symbols(program->binary, &program->symbols))
        return error_set(reader->error,
                         "the executable %s is stripped of its symbols; give an unstripped copy", path);
    const struct symbol *end = symbol_table_named(&program->symbols, "etext");
    program->text_end = end ? end->address : program->binary->code_end;
    program->samples_all_text = symbol_table_named(&program->symbols, "__gmon_start__") &&
                                !symbol_table_named(&program->symbols, "monstartup@plt");
    symbol_table_prepare(&program->symbols);
    lay_out_regions(program);
    return true;
}

void program_close(struct program *program)
{
    free(program->regions.items);
    symbol_table_free(&program->symbols);
    binary_store_release(program->store);
}

uint32_t program_region(const struct program *program, uint64_t address)
{
    const uint32_t count = program->regions.count;
    const uint32_t below = count_below(program->regions.items, count, sizeof(struct region), address);
    return below < count && program->regions.items[below].start == address ? below : below - 1;
}

struct fit {
    uint32_t callees, misfits;
};

/* A function calls the profiler from one place, soon after its start. */
static struct fit fit_callees(const struct program *program, const struct gmon_file *file)
{
    struct fit fit = {0};
    uint32_t last_region = NO_ID;
    for (uint32_t i = 0; i < file->sites.count; i++) {
        const uint64_t address = file->sites.items[i].callee;
        const bool is_in_library = file->has_histogram && (address < file->low || address > file->high);
        if (is_in_library || (i > 0 && address == file->sites.items[i - 1].callee))
            continue;
        const uint32_t number = program_region(program, address);
        const struct region *region = &program->regions.items[number];
        fit.callees++;
        fit.misfits += !region->name || number == last_region || address - region->start > MOST_PROLOGUE;
        last_region = number;
    }
    return fit;
}

bool program_check(const struct program *program, const struct gmon_file *file, struct reader *reader)
{
    const struct fit fit = fit_callees(program, file);
    const bool ends_fit = file->high - program->text_end < MOST_ROUNDING;
    const bool chose_its_range = !program->samples_all_text && file->high < program->text_end;
    if (ends_fit ? fit.misfits > fit.callees / 4
                 : fit.misfits || !fit.callees || (file->has_histogram && !chose_its_range))
        return error_set(reader->error,
                         "not written by the executable %s, whose addresses differ: it is the wrong one, or "
                         "has been rebuilt since",
                         program->path);
    if (!ends_fit || fit.misfits)
        builder_note(reader->builder,
                     "The addresses do not all fit %s. If another build wrote them, the names are wrong.",
                     program->path);
    return true;
}
