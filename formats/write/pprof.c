/* pprof's protobuf, gzipped, with every metric. A comparison's base is negated and labelled, as pprof's own
 * -diff_base does it. */
#include "formats/write/pprof_exporter.h"

#include "core/query/ranges.h"
#include "formats/read/common/metric_facts.h"

enum { MOST_DECIMALS = 9, DEFLATE_BYTES = 64 * 1024 };

uint64_t exporter_string(struct exporter *exporter, const char *text)
{
    return dictionary_add(&exporter->strings, text_of(text));
}

static void compress_packed(struct exporter *exporter, int flush)
{
    char compressed[DEFLATE_BYTES];
    exporter->zlib.next_in = (const Bytef *)buffer_string(&exporter->packed);
    exporter->zlib.avail_in = (uInt)exporter->packed.length;
    do {
        exporter->zlib.next_out = (Bytef *)compressed;
        exporter->zlib.avail_out = sizeof compressed;
        deflate(&exporter->zlib, flush);
        buffer_add(&exporter->report->text,
                   (struct text){compressed, sizeof compressed - exporter->zlib.avail_out});
    } while (exporter->zlib.avail_out == 0);
    buffer_cut(&exporter->packed, 0);
    report_flush(exporter->report);
}

void exporter_emit(struct exporter *exporter, Pprof__Profile *part)
{
    part->base = (ProtobufCMessage)PROTOBUF_C_MESSAGE_INIT(&pprof__profile__descriptor);
    const size_t start = exporter->packed.length;
    buffer_repeat(&exporter->packed, 0, pprof__profile__get_packed_size(part));
    pprof__profile__pack(part, (uint8_t *)exporter->packed.bytes + start);
    if (exporter->packed.length >= DEFLATE_BYTES)
        compress_packed(exporter, Z_NO_FLUSH);
}

static bool is_whole(double value)
{
    return fabs(value - round(value)) <= fabs(value) * 1e-13 && fabs(value) < 0x1p63;
}

static bool choose_scales(struct exporter *exporter)
{
    for (uint32_t id = 0; id < exporter->profile->metrics.count; id++) {
        const struct metric *metric = &exporter->profile->metrics.items[id];
        int decimals = 0;
        double scale = 1;
        for (uint32_t i = 0; i < metric->values.count && decimals <= MOST_DECIMALS;) {
            if (is_whole(metric->values.items[i] * scale) || !view_keeps(exporter->report->view, i)) {
                i++;
            } else {
                scale = pow(10, ++decimals);
                i = 0;
            }
        }
        if (decimals > MOST_DECIMALS)
            return error_set(exporter->report->error,
                             "pprof holds only whole numbers, and no scale makes those of %s whole",
                             metric->name);
        exporter->scales[id] = scale;
    }
    return true;
}

static void emit_sample_types(struct exporter *exporter)
{
    struct buffer unit = {0}, facts = {0};
    for (uint32_t i = 0; i < exporter->profile->metrics.count; i++) {
        const struct metric *metric = &exporter->profile->metrics.items[i];
        buffer_set(&unit, text_of(metric->unit_word));
        if (exporter->scales[i] != 1)
            buffer_printf(&unit, "/%.0f", exporter->scales[i]);
        Pprof__ValueType type = PPROF__VALUE_TYPE__INIT, *types = &type;
        type.name = exporter_string(exporter, metric->name);
        type.unit = exporter_string(exporter, buffer_string(&unit));
        buffer_cut(&facts, 0);
        metric_facts_write(&facts, exporter->report->view, metric);
        type.facts = exporter_string(exporter, buffer_string(&facts));
        exporter_emit(exporter, &(Pprof__Profile){.n_sample_types = 1, .sample_types = &types});
    }
    const struct view *view = exporter->report->view;
    /* A filtered export stands for itself, and would seem to have been idle for the rest of the time. */
    const bool has_duration = !view->selection.dropped && !profile_has(view->profile, HAS_TWO_SIDES) &&
                              view->given->duration < 0x1p63;
    exporter_emit(exporter,
                  &(Pprof__Profile){.duration = has_duration ? llround(view->given->duration) : 0,
                                    .default_sample_type = exporter_string(exporter, view->metric->name)});
    buffer_free(&unit);
    buffer_free(&facts);
}

/* It holds every metric, so a range has to apply to them all. */
static bool check_range(const struct report *report)
{
    const struct profile *given = report->view->given;
    for (uint32_t i = 0; i < given->metrics.count && view_time_choice(report->view).last != NO_ID; i++)
        if (!range_is_possible(given, i, report->error))
            return false;
    return true;
}

bool write_pprof(struct report *report)
{
    const struct profile *profile = report->view->profile;
    struct exporter exporter = {report, profile, alloc_zeroed(profile->metrics.count, sizeof(double))};
    const bool ok = report_needs_stacks(report) && check_range(report) && choose_scales(&exporter);
    if (ok) {
        if (deflateInit2(&exporter.zlib, Z_BEST_SPEED, Z_DEFLATED, MAX_WBITS + 16, 8, Z_DEFAULT_STRATEGY) !=
            Z_OK)
            alloc_failed();
        exporter_string(&exporter, "");
        array_push(&exporter.chains, (struct chain){0});
        exporter.twins = twins_find(profile);
        exporter.tags = distinct_tags(profile);
        exporter.positions = alloc_zeroed(profile->frames.count, sizeof *exporter.positions);
        emit_sample_types(&exporter);
        emit_samples(&exporter);
        emit_tables(&exporter);
        compress_packed(&exporter, Z_FINISH);
        deflateEnd(&exporter.zlib);
    }
    free(exporter.scales);
    dictionary_free(&exporter.strings);
    id_map_free(&exporter.name_mappings);
    layout_free(&exporter.layout);
    id_map_free(&exporter.function_ids);
    id_map_free(&exporter.chain_numbers);
    free(exporter.chains.items);
    free(exporter.locations.items);
    twins_free(&exporter.twins);
    free(exporter.tags);
    free(exporter.positions);
    buffer_free(&exporter.packed);
    return ok;
}
