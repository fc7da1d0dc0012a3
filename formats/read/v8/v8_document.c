#include "formats/read/v8/v8_document.h"

#include <inttypes.h>

#include "formats/read/common/json_walk.h"

enum v8_place {
    NODES = JSON_DOCUMENT + 1,
    NODE,
    CALL_FRAME,
    ID,
    PARENT_ID,
    CHILDREN,
    CHILD_ID,
    HITS,
    SELF_SIZE,
    NAME,
    URL,
    LINE,
    COLUMN,
    OLD_LINE,
    OLD_COLUMN,
    POSITIONS,
    POSITION,
    POSITION_LINE,
    POSITION_TICKS,
    SAMPLES,
    SAMPLE,
    ALLOCATION,
    DELTAS,
    DELTA,
    TIMESTAMPS,
    TIMESTAMP,
    START,
    END,
    TRACE,
};

static const struct json_rule rules[] = {
    {JSON_DOCUMENT, "nodes", JSON_ARRAY, NODES},
    {JSON_DOCUMENT, "head", JSON_OBJECT, NODE},
    {JSON_DOCUMENT, "samples", JSON_ARRAY, SAMPLES},
    {JSON_DOCUMENT, "timeDeltas", JSON_ARRAY, DELTAS},
    {JSON_DOCUMENT, "timestamps", JSON_ARRAY, TIMESTAMPS},
    {JSON_DOCUMENT, "startTime", JSON_NUMBER, START},
    {JSON_DOCUMENT, "endTime", JSON_NUMBER, END},
    {JSON_DOCUMENT, "traceEvents", JSON_ARRAY, TRACE},
    /* The inspector's reply wraps the profile in these. */
    {JSON_DOCUMENT, "result", JSON_OBJECT, JSON_DOCUMENT},
    {JSON_DOCUMENT, "profile", JSON_OBJECT, JSON_DOCUMENT},
    {NODES, NULL, JSON_OBJECT, NODE},
    {NODE, "id", JSON_NUMBER, ID},
    {NODE, "callFrame", JSON_OBJECT, CALL_FRAME},
    {NODE, "hitCount", JSON_NUMBER, HITS},
    {NODE, "children", JSON_ARRAY, CHILDREN},
    {NODE, "positionTicks", JSON_ARRAY, POSITIONS},
    {NODE, "selfSize", JSON_NUMBER, SELF_SIZE},
    {NODE, "parent", JSON_NUMBER, PARENT_ID},
    {NODE, "functionName", JSON_STRING, NAME},
    {NODE, "url", JSON_STRING, URL},
    {NODE, "lineNumber", JSON_NUMBER, OLD_LINE},
    {NODE, "columnNumber", JSON_NUMBER, OLD_COLUMN},
    {CALL_FRAME, "functionName", JSON_STRING, NAME},
    {CALL_FRAME, "url", JSON_STRING, URL},
    {CALL_FRAME, "lineNumber", JSON_NUMBER, LINE},
    {CALL_FRAME, "columnNumber", JSON_NUMBER, COLUMN},
    {CHILDREN, NULL, JSON_NUMBER, CHILD_ID},
    {CHILDREN, NULL, JSON_OBJECT, NODE},
    {POSITIONS, NULL, JSON_OBJECT, POSITION},
    {POSITION, "line", JSON_NUMBER, POSITION_LINE},
    {POSITION, "ticks", JSON_NUMBER, POSITION_TICKS},
    {SAMPLES, NULL, JSON_NUMBER, SAMPLE},
    {SAMPLES, NULL, JSON_OBJECT, ALLOCATION},
    {DELTAS, NULL, JSON_NUMBER, DELTA},
    {TIMESTAMPS, NULL, JSON_NUMBER, TIMESTAMP},
};

/* A node's mention of another by its id, which may not have been met yet. */
struct link {
    uint32_t node, id;
    bool is_to_parent;
};

struct reading {
    struct reader *reader;
    struct v8_document *document;
    struct id_map numbers; /* of the nodes, by id */
    ARRAY(struct link) links;
    uint32_t open; /* the innermost open node, or NO_ID */
    bool has_deltas, has_node_list;
};

static void open_node(struct reading *reading)
{
    struct v8_document *document = reading->document;
    if (reading->open != NO_ID)
        document->nodes.items[reading->open].has_children = true;
    array_push(&document->nodes, (struct v8_node){.parent = reading->open});
    reading->open = document->nodes.count - 1;
}

static bool take_id(struct reading *reading, unsigned place, const struct json_value *value)
{
    uint32_t id;
    if (!json_natural(reading->reader, value, &id))
        return false;
    if (place != ID)
        array_push(&reading->links, (struct link){reading->open, id, place == PARENT_ID});
    else if (id_map_get(&reading->numbers, id) != NO_ID)
        return reader_fail(reading->reader, "two nodes have the id %" PRIu32, id);
    else
        id_map_set(&reading->numbers, id, reading->open);
    return true;
}

static bool take_in_node(struct reading *reading, unsigned place, const struct json_value *value)
{
    struct v8_document *document = reading->document;
    struct v8_node *node = &document->nodes.items[reading->open];
    switch (place) {
    case ID:
    case PARENT_ID:
    case CHILD_ID:
        return take_id(reading, place, value);
    case HITS:
        return json_natural(reading->reader, value, &node->hits);
    case SELF_SIZE:
        document->is_heap = true;
        node->bytes = value->number;
        return node->bytes >= 0 || reader_fail(reading->reader, "a node has a negative size");
    case NAME:
    case URL:
        *(place == NAME ? &node->name : &node->url) = dictionary_add(&document->strings, value->string);
        break;
    case LINE: /* the old layout counts from 1, and the new one from 0 */
    case OLD_LINE:
        node->line = json_position(value->number + (place == LINE));
        break;
    case COLUMN:
    case OLD_COLUMN:
        node->column = json_position(value->number + (place == COLUMN));
        break;
    case POSITIONS:
        node->positions = (struct range){document->positions.count, document->positions.count};
        break;
    case POSITION:
        array_push(&document->positions, (struct v8_position){0});
        node->positions.end++;
        break;
    case POSITION_LINE:
        array_last(&document->positions).line = json_position(value->number);
        break;
    case POSITION_TICKS:
        return json_natural(reading->reader, value, &array_last(&document->positions).ticks);
    default:
        break;
    }
    return true;
}

static bool take(void *context, unsigned place, const struct json_value *value)
{
    struct reading *reading = context;
    struct v8_document *document = reading->document;
    switch (place) {
    case SAMPLE:
        array_push(&document->samples, NO_ID);
        return json_natural(reading->reader, value, &array_last(&document->samples));
    case DELTA:
    case TIMESTAMP:
        array_push(&document->times, value->number);
        break;
    case DELTAS:
    case TIMESTAMPS:
        document->times.count = 0;
        reading->has_deltas = place == DELTAS;
        break;
    case ALLOCATION:
        document->allocations++;
        break;
    case START:
    case END:
        *(place == START ? &document->start : &document->end) = value->number;
        break;
    case NODES:
        reading->has_node_list = true;
        break;
    case NODE:
        open_node(reading);
        break;
    case TRACE:
        return reader_fail(reading->reader, "this is a trace of events, which ncprof does not read; record a "
                                            ".cpuprofile, as with node --cpu-prof");
    default:
        return reading->open == NO_ID || take_in_node(reading, place, value);
    }
    return true;
}

static bool close_place(void *context, unsigned place)
{
    struct reading *reading = context;
    if (place == NODE)
        reading->open = reading->document->nodes.items[reading->open].parent;
    return true;
}

static bool link_nodes(struct reading *reading)
{
    struct v8_node *nodes = reading->document->nodes.items;
    for (uint32_t i = 0; i < reading->links.count; i++) {
        const struct link link = reading->links.items[i];
        const uint32_t other = id_map_get(&reading->numbers, link.id);
        if (other == NO_ID)
            return error_set(reading->reader->error, "node %" PRIu32 " is in the tree but not in the file",
                             link.id);
        const uint32_t parent = link.is_to_parent ? other : link.node,
                       child = link.is_to_parent ? link.node : other;
        if (nodes[child].parent != NO_ID && nodes[child].parent != parent)
            return error_set(reading->reader->error,
                             "the nodes are no tree: one has two parents, at id %" PRIu32, link.id);
        nodes[child].parent = parent;
        nodes[parent].has_children = true;
    }
    return true;
}

static void settle_samples(const struct reading *reading)
{
    struct v8_document *document = reading->document;
    for (uint32_t i = 0; i < document->samples.count; i++)
        document->samples.items[i] = id_map_get(&reading->numbers, document->samples.items[i]);
    if (reading->has_deltas) {
        double time = known_or(document->start, 0);
        for (uint32_t i = 0; i < document->times.count; i++)
            document->times.items[i] = time += document->times.items[i];
    } else if (!reading->has_node_list) {
        document->start *= 1e6;
        document->end *= 1e6;
        document->end_is_coarse = true;
    }
}

bool v8_document_read(struct v8_document *document, struct reader *reader)
{
    static const struct json_schema schema = {rules, COUNT_OF(rules), take, close_place};
    *document = (struct v8_document){.start = UNKNOWN, .end = UNKNOWN};
    dictionary_add(&document->strings, text_of("")); /* string 0, for a node that leaves one out */
    struct reading reading = {reader, document, .open = NO_ID};
    const bool ok = json_walk(reader, &schema, &reading) && link_nodes(&reading);
    if (ok)
        settle_samples(&reading);
    id_map_free(&reading.numbers);
    free(reading.links.items);
    return ok;
}

void v8_document_free(struct v8_document *document)
{
    free(document->nodes.items);
    free(document->positions.items);
    free(document->samples.items);
    free(document->times.items);
    dictionary_free(&document->strings);
}
