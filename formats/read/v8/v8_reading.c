#include "formats/read/v8/v8_reading.h"

#include <inttypes.h>

#include "formats/read/common/json_walk.h"

static const struct json_rule rules[] = {
    {JSON_DOCUMENT, "nodes", JSON_ARRAY, NODES},
    {JSON_DOCUMENT, "head", JSON_OBJECT, NODE},
    {JSON_DOCUMENT, "samples", JSON_ARRAY, SAMPLES},
    {JSON_DOCUMENT, "timeDeltas", JSON_ARRAY, DELTAS},
    {JSON_DOCUMENT, "timestamps", JSON_ARRAY, TIMESTAMPS},
    {JSON_DOCUMENT, "startTime", JSON_NUMBER, START},
    {JSON_DOCUMENT, "endTime", JSON_NUMBER, END},
    /* The inspector's reply wraps the profile in these. */
    {JSON_DOCUMENT, "result", JSON_OBJECT, JSON_DOCUMENT},
    {JSON_DOCUMENT, "profile", JSON_OBJECT, JSON_DOCUMENT},
    V8_RULES,
};

static void open_node(struct v8_reading *reading)
{
    struct v8_document *document = reading->document;
    if (reading->open != NO_ID)
        document->nodes.items[reading->open].has_children = true;
    array_push(&document->nodes, (struct v8_node){.parent = reading->open});
    reading->open = document->nodes.count - 1;
}

static bool take_id(struct v8_reading *reading, unsigned place, const struct json_value *value)
{
    uint32_t id;
    if (!json_natural(reading->reader, value, &id))
        return false;
    if (place != ID)
        array_push(&reading->links, (struct v8_link){reading->open, id, place == PARENT_ID});
    else if (id_map_get(&reading->numbers, id) != NO_ID)
        return reader_fail(reading->reader, "two nodes have the id %" PRIu32, id);
    else
        id_map_set(&reading->numbers, id, reading->open);
    return true;
}

static bool take_in_node(struct v8_reading *reading, unsigned place, const struct json_value *value)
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

bool v8_reading_take(void *context, unsigned place, const struct json_value *value)
{
    struct v8_reading *reading = context;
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
    default:
        return reading->open == NO_ID || take_in_node(reading, place, value);
    }
    return true;
}

bool v8_reading_close(void *context, unsigned place)
{
    struct v8_reading *reading = context;
    if (place == NODE)
        reading->open = reading->document->nodes.items[reading->open].parent;
    return true;
}

static bool link_nodes(struct v8_reading *reading)
{
    struct v8_node *nodes = reading->document->nodes.items;
    for (uint32_t i = 0; i < reading->links.count; i++) {
        const struct v8_link link = reading->links.items[i];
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

static void settle_samples(const struct v8_reading *reading)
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

struct v8_reading v8_reading_new(struct reader *reader)
{
    struct v8_reading reading = {reader, alloc(1, sizeof *reading.document), .open = NO_ID};
    *reading.document = (struct v8_document){.start = UNKNOWN, .end = UNKNOWN};
    dictionary_add(&reading.document->strings, text_of("")); /* string 0, for a node that leaves one out */
    return reading;
}

void v8_reading_free(struct v8_reading *reading)
{
    struct v8_document *document = reading->document;
    free(document->nodes.items);
    free(document->positions.items);
    free(document->samples.items);
    free(document->times.items);
    dictionary_free(&document->strings);
    free(document);
    id_map_free(&reading->numbers);
    free(reading->links.items);
}

static void add_nodes(struct v8_document *to, const struct v8_document *from)
{
    const uint32_t first = to->nodes.count;
    for (uint32_t i = 0; i < from->nodes.count; i++) {
        struct v8_node node = from->nodes.items[i];
        node.parent += node.parent != NO_ID ? first : 0;
        node.name = dictionary_add(&to->strings, dictionary_key(&from->strings, node.name));
        node.url = dictionary_add(&to->strings, dictionary_key(&from->strings, node.url));
        node.positions = (struct range){0};
        array_push(&to->nodes, node);
    }
}

void v8_reading_add(struct v8_reading *whole, const struct v8_reading *part)
{
    struct v8_document *to = whole->document;
    const struct v8_document *from = part->document;
    const uint32_t first = to->nodes.count;
    add_nodes(to, from);
    for (size_t i = 0; i < part->numbers.size; i++)
        if (part->numbers.slots[i].id != NO_ID)
            id_map_set(&whole->numbers, part->numbers.slots[i].key, part->numbers.slots[i].id + first);
    for (uint32_t i = 0; i < part->links.count; i++) {
        array_push(&whole->links, part->links.items[i]);
        array_last(&whole->links).node += first;
    }
    for (uint32_t i = 0; i < MIN_OF(from->samples.count, from->times.count); i++) {
        array_push(&to->samples, from->samples.items[i]);
        array_push(&to->times, from->times.items[i]);
    }
    to->start = known_or(to->start, from->start);
    to->end = known_or(from->end, to->end);
    whole->has_deltas = true;
}

bool v8_reading_finish(struct v8_reading *reading)
{
    if (!link_nodes(reading))
        return false;
    settle_samples(reading);
    return true;
}

bool v8_reading_read_file(struct v8_reading *reading)
{
    static const struct json_schema schema = {rules, COUNT_OF(rules), v8_reading_take, v8_reading_close};
    return json_walk(reading->reader, &schema, reading) && v8_reading_finish(reading);
}
