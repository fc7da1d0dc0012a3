/* The reports that are a heading and a table or text, as a pane would show them. */
#include "formats/write/writers.h"

#include "core/present/heading.h"
#include "core/present/summary.h"
#include "core/present/tables.h"

enum { SUMMARY_COLUMNS = 79, MEASURED_ROWS = 1000, BATCH_ROWS = 16384 };

void report_add_table(struct report *report, struct table *table)
{
    const uint32_t count = table->items.count;
    table_measure(table, (struct range){0, MIN_OF(count, MEASURED_ROWS)});
    table_write_titles(&report->text, table);
    for (uint32_t at = 0; at < count && report_flush(report); at += BATCH_ROWS)
        table_write_rows(&report->text, table, (struct range){at, MIN_OF(count, at + BATCH_ROWS)});
}

bool write_flat(struct report *report)
{
    struct table table;
    if (flat_table(&table, report->view, NULL)) {
        heading_write(&report->text, report->view);
        report_add_table(report, &table);
    } else {
        report_cancel(report);
    }
    table_free(&table);
    return true;
}

bool write_summary(struct report *report)
{
    summary lines = summary_new(report->view, SUMMARY_COLUMNS, false);
    if (lines.count == 0)
        return report_cancel(report);
    heading_write(&report->text, report->view);
    buffer_add_string(&report->text, "\n");
    for (uint32_t i = 0; i < lines.count; i++)
        buffer_printf(&report->text, "%s\n", buffer_string(&lines.items[i].text));
    summary_free(&lines);
    return true;
}
