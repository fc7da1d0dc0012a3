#include "formats/read/firefox/document.h"

#include "formats/read/common/json_walk.h"

enum place {
    META = JSON_DOCUMENT + 1,
    START_TIME,
    UNITS,
    CPU_UNIT,
    PROCESSES,
    LIBRARIES,
    THREAD_LIBRARIES,
    LIBRARY,
    PATH,
    LIBRARY_NAME,
    CODE_ID,
    MAPPING_START,
    MAPPING_END,
    MAPPING_OFFSET,
    THREADS,
    THREAD,
    SHARED,
    THREAD_NAME,
    PROCESS_NAME,
    PID,
    TID,
    STRINGS,
    STRING,
    WEIGHT_TYPE,
    COLUMN,
    SCHEMA,
    FIELD,
    ROWS,
    ROW,
    CELL,
    ROW_CELL,
    FIRST_TABLE /* plus an enum table_id */
};

/* clang-format off */
#define TABLE_RULES(table) \
    {FIRST_TABLE + (table), "schema", JSON_OBJECT, SCHEMA}, \
    {FIRST_TABLE + (table), "data", JSON_ARRAY, ROWS}, \
    {FIRST_TABLE + (table), "weightType", JSON_STRING, WEIGHT_TYPE}, \
    {FIRST_TABLE + (table), JSON_ANY_KEY, JSON_ARRAY, COLUMN}

#define THREAD_RULES(parent) \
    {parent, "stackTable", JSON_OBJECT, FIRST_TABLE + STACKS}, \
    {parent, "frameTable", JSON_OBJECT, FIRST_TABLE + FRAMES}, \
    {parent, "funcTable", JSON_OBJECT, FIRST_TABLE + FUNCTIONS}, \
    {parent, "resourceTable", JSON_OBJECT, FIRST_TABLE + RESOURCES}, \
    {parent, "sources", JSON_OBJECT, FIRST_TABLE + SOURCES}, \
    {parent, "stringArray", JSON_ARRAY, STRINGS}

#define CELL_RULES(parent, place) \
    {parent, NULL, JSON_NUMBER, place}, {parent, NULL, JSON_NULL, place}, {parent, NULL, JSON_BOOLEAN, place}, \
    {parent, NULL, JSON_STRING, place}, {parent, NULL, JSON_OBJECT, place}, {parent, NULL, JSON_ARRAY, place}
/* clang-format on */

static const struct json_rule rules[] = {
    {JSON_DOCUMENT, "meta", JSON_OBJECT, META},
    {JSON_DOCUMENT, "libs", JSON_ARRAY, LIBRARIES},
    {JSON_DOCUMENT, "threads", JSON_ARRAY, THREADS},
    {JSON_DOCUMENT, "shared", JSON_OBJECT, SHARED},
    {JSON_DOCUMENT, "processes", JSON_ARRAY, PROCESSES},
    {PROCESSES, NULL, JSON_OBJECT, JSON_DOCUMENT},
    {META, "startTime", JSON_NUMBER, START_TIME},
    {META, "sampleUnits", JSON_OBJECT, UNITS},
    {UNITS, "threadCPUDelta", JSON_STRING, CPU_UNIT},
    {LIBRARIES, NULL, JSON_OBJECT, LIBRARY},
    {THREAD_LIBRARIES, NULL, JSON_OBJECT, LIBRARY},
    {LIBRARY, "path", JSON_STRING, PATH},
    {LIBRARY, "name", JSON_STRING, LIBRARY_NAME},
    {LIBRARY, "codeId", JSON_STRING, CODE_ID},
    {LIBRARY, "start", JSON_NUMBER, MAPPING_START},
    {LIBRARY, "end", JSON_NUMBER, MAPPING_END},
    {LIBRARY, "offset", JSON_NUMBER, MAPPING_OFFSET},
    {THREADS, NULL, JSON_OBJECT, THREAD},
    THREAD_RULES(SHARED),
    THREAD_RULES(THREAD),
    {THREAD, "samples", JSON_OBJECT, FIRST_TABLE + SAMPLES},
    {THREAD, "stringTable", JSON_ARRAY, STRINGS},
    {THREAD, "libs", JSON_ARRAY, THREAD_LIBRARIES},
    {THREAD, "name", JSON_STRING, THREAD_NAME},
    {THREAD, "processName", JSON_STRING, PROCESS_NAME},
    {THREAD, "pid", JSON_STRING, PID},
    {THREAD, "pid", JSON_NUMBER, PID},
    {THREAD, "tid", JSON_STRING, TID},
    {THREAD, "tid", JSON_NUMBER, TID},
    {STRINGS, NULL, JSON_STRING, STRING},
    {STRINGS, NULL, JSON_NULL, STRING},
    TABLE_RULES(SAMPLES),
    TABLE_RULES(STACKS),
    TABLE_RULES(FRAMES),
    TABLE_RULES(FUNCTIONS),
    TABLE_RULES(RESOURCES),
    TABLE_RULES(SOURCES),
    {SCHEMA, JSON_ANY_KEY, JSON_NUMBER, FIELD},
    {ROWS, NULL, JSON_ARRAY, ROW},
    CELL_RULES(COLUMN, CELL),
    CELL_RULES(ROW, ROW_CELL),
};

static const char *const column_names[COLUMNS] = {
    [COLUMN_STACK] = "stack",
    [COLUMN_TIME] = "time",
    [COLUMN_TIME_DELTAS] = "timeDeltas",
    [COLUMN_WEIGHT] = "weight",
    [COLUMN_CPU] = "threadCPUDelta",
    [COLUMN_FRAME] = "frame",
    [COLUMN_PREFIX] = "prefix",
    [COLUMN_PREFIX_OFFSET] = "prefixOffset",
    [COLUMN_FUNCTION] = "func",
    [COLUMN_LOCATION] = "location",
    [COLUMN_ADDRESS] = "address",
    [COLUMN_LINE] = "line",
    [COLUMN_INLINE_DEPTH] = "inlineDepth",
    [COLUMN_FLAGS] = "flags",
    [COLUMN_NAME] = "name",
    [COLUMN_RESOURCE] = "resource",
    [COLUMN_FILE] = "fileName",
    [COLUMN_SOURCE] = "source",
    [COLUMN_SOURCE_FILE] = "filename",
    [COLUMN_FIRST_LINE] = "lineNumber",
    [COLUMN_FIRST_COLUMN] = "columnNumber",
    [COLUMN_LIBRARY] = "lib",
};

/* Gecko's rows have no wanted field beyond these. */
enum { MOST_FIELDS = 12 };

struct reading {
    struct firefox_document *document;
    uint32_t process, thread;
    library_list *libraries;
    column *table;  /* that is open */
    column *column; /* NULL if it is not wanted */

    /* Of a table of rows, whose schema may come after them. */
    column fields[MOST_FIELDS];
    enum column_id meanings[MOST_FIELDS];
    uint32_t rows, field;
    struct buffer id;
};

static enum column_id column_named(struct text name)
{
    enum column_id id = 0;
    while (id < COLUMNS && !text_is(name, column_names[id]))
        id++;
    return id;
}

static double figure_of(const struct json_value *value)
{
    return value->type == JSON_NUMBER ? value->number : UNKNOWN;
}

static void add_field(struct reading *reading, double figure)
{
    if (reading->field == MOST_FIELDS)
        return;
    column *field = &reading->fields[reading->field++];
    while (field->count + 1 < reading->rows)
        array_push(field, UNKNOWN);
    array_push(field, figure);
}

static void take_in_table(struct reading *reading, unsigned place, const struct json_value *value)
{
    if (place == CELL && reading->column) {
        array_push(reading->column, figure_of(value));
    } else if (place == ROW_CELL) {
        add_field(reading, figure_of(value));
    } else if (place == ROW) {
        reading->rows++;
        reading->field = 0;
    } else if (place == COLUMN) {
        const enum column_id id = column_named(value->key);
        reading->column = id < COLUMNS ? &reading->table[id] : NULL;
    } else if (place == FIELD && value->number >= 0 && value->number < MOST_FIELDS) {
        reading->meanings[(int)value->number] = column_named(value->key);
    } else if (place >= FIRST_TABLE) {
        reading->table = reading->document->threads.items[reading->thread].tables[place - FIRST_TABLE];
        reading->rows = 0;
        for (int i = 0; i < MOST_FIELDS; i++)
            reading->meanings[i] = COLUMNS;
    }
}

static void close_table(struct reading *reading)
{
    for (int i = 0; i < MOST_FIELDS; i++) {
        column *field = &reading->fields[i];
        if (reading->meanings[i] < COLUMNS && reading->rows) {
            while (field->count < reading->rows)
                array_push(field, UNKNOWN);
            const column earlier = reading->table[reading->meanings[i]];
            reading->table[reading->meanings[i]] = *field;
            *field = earlier;
        }
        field->count = 0;
    }
}

static uint32_t string_of(struct reading *reading, const struct json_value *value)
{
    json_spell(&reading->id, value);
    return dictionary_add(&reading->document->strings, buffer_text(&reading->id));
}

static void take_in_library(struct reading *reading, unsigned place, const struct json_value *value)
{
    if (place == LIBRARY)
        array_push(reading->libraries, (struct firefox_library){0});
    struct firefox_library *library = &array_last(reading->libraries);
    if (place == PATH)
        library->path = string_of(reading, value);
    else if (place == LIBRARY_NAME)
        library->name = string_of(reading, value);
    else if (place == CODE_ID)
        library->code_id = string_of(reading, value);
    else if (place == MAPPING_START)
        library->start = value->number;
    else if (place == MAPPING_END)
        library->end = value->number;
    else if (place == MAPPING_OFFSET)
        library->offset = value->number;
}

static void take_in_thread(struct reading *reading, unsigned place, const struct json_value *value)
{
    struct firefox_thread *thread = &reading->document->threads.items[reading->thread];
    uint32_t *const texts[] = {[THREAD_NAME] = &thread->name,
                               [PROCESS_NAME] = &thread->process_name,
                               [PID] = &thread->pid,
                               [TID] = &thread->tid,
                               [WEIGHT_TYPE] = &thread->weight_type};
    if (place == STRING)
        array_push(&thread->strings, string_of(reading, value));
    else if (place == THREAD_LIBRARIES)
        reading->libraries = &thread->libraries;
    else
        *texts[place] = string_of(reading, value);
}

static void take_in_process(struct reading *reading, unsigned place, const struct json_value *value)
{
    struct firefox_document *document = reading->document;
    if (place == JSON_DOCUMENT) {
        array_push(&document->processes, (struct firefox_process){.parent = reading->process});
        reading->process = document->processes.count - 1;
    }
    struct firefox_process *process = &document->processes.items[reading->process];
    if (place == THREAD)
        array_push(&document->threads, (struct firefox_thread){.process = reading->process});
    if (place == THREAD || place == SHARED)
        reading->thread = place == THREAD ? document->threads.count - 1 : 0;
    else if (place == LIBRARIES)
        reading->libraries = &process->libraries;
    else if (place == START_TIME)
        process->start = value->number;
    else if (place == CPU_UNIT)
        process->cpu_unit = string_of(reading, value);
}

static bool take(void *context, unsigned place, const struct json_value *value)
{
    switch (place) {
    case JSON_DOCUMENT:
    case START_TIME:
    case CPU_UNIT:
    case LIBRARIES:
    case THREAD:
    case SHARED:
        take_in_process(context, place, value);
        break;
    case LIBRARY:
    case PATH:
    case LIBRARY_NAME:
    case CODE_ID:
    case MAPPING_START:
    case MAPPING_END:
    case MAPPING_OFFSET:
        take_in_library(context, place, value);
        break;
    case THREAD_LIBRARIES:
    case THREAD_NAME:
    case PROCESS_NAME:
    case PID:
    case TID:
    case STRING:
    case WEIGHT_TYPE:
        take_in_thread(context, place, value);
        break;
    default:
        take_in_table(context, place, value);
    }
    return true;
}

static bool close_place(void *context, unsigned place)
{
    struct reading *reading = context;
    if (place >= FIRST_TABLE)
        close_table(reading);
    else if (place == JSON_DOCUMENT)
        reading->process = reading->document->processes.items[reading->process].parent;
    return true;
}

bool firefox_document_read(struct firefox_document *document, struct reader *reader)
{
    static const struct json_schema schema = {rules, COUNT_OF(rules), take, close_place, .is_loose = true};
    *document = (struct firefox_document){0};
    dictionary_add(&document->strings, text_of(""));
    array_push(&document->threads, (struct firefox_thread){0});
    struct reading reading = {document, NO_ID};
    const bool ok = json_walk(reader, &schema, &reading);
    for (int i = 0; i < MOST_FIELDS; i++)
        free(reading.fields[i].items);
    buffer_free(&reading.id);
    return ok;
}

void firefox_document_free(struct firefox_document *document)
{
    for (uint32_t i = 0; i < document->threads.count; i++) {
        struct firefox_thread *thread = &document->threads.items[i];
        for (int table = 0; table < TABLES; table++)
            for (int id = 0; id < COLUMNS; id++)
                free(thread->tables[table][id].items);
        free(thread->strings.items);
        free(thread->libraries.items);
    }
    for (uint32_t i = 0; i < document->processes.count; i++)
        free(document->processes.items[i].libraries.items);
    free(document->threads.items);
    free(document->processes.items);
    dictionary_free(&document->strings);
}
