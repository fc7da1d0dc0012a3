#include "formats/read/common/reader_symbols.h"

struct symbolizer *reader_new_symbolizer(const struct reader *reader)
{
    const struct symbolizer_options options = {
        .executable = reader->options->executable,
        .perf_map = reader->options->perf_map,
        .profile_path = reader->path,
        .profile_is_file = reader->input.is_file,
        .binaries = reader->options->binaries,
        .is_watched = reader->options->watcher != NULL,
        .progress = reader->options->progress,
    };
    return symbolizer_new(reader->builder, &options, reader->error);
}
