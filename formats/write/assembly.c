#include "formats/write/assembly.h"

#include <inttypes.h>
#include <stdio.h>

#include "core/base/scan.h"
#include "core/present/tables.h"
#include "core/text/name_parts.h"

enum {
    MNEMONIC_COLUMNS = 7,
    NAME_COLUMNS = 60,
    LONGEST_SOURCE = 400,
    /* Of code that a function is only inlined into, this many instructions around its own are shown. */
    CONTEXT = 6,
};

struct layout {
    const struct listing_request *request;
    struct assembly *assembly;
    struct task task;
    struct dictionary file_names; /* numbered as `files` is */
    ARRAY(struct source_file) files;
    uint32_t *rows_of_instructions;
    struct buffer text;
};

static void add_name(struct buffer *to, const char *name, size_t columns)
{
    if (columns == SIZE_MAX)
        buffer_add_string(to, name);
    else
        shorten_name(to, name_without_return_type(text_of(name)).start, columns, false);
}

void instruction_add_text(struct buffer *to, const struct view *view,
                          const struct instruction_totals *instruction, size_t name_columns)
{
    const struct instruction *code = &instruction->code;
    const bool has_operands = *code->operands || *code->target_name;
    buffer_printf(to, has_operands ? "%-*s " : "%*s", has_operands ? MNEMONIC_COLUMNS : 0, code->mnemonic);
    if (*code->target_name) {
        /* A test and branch names its register first. */
        const struct text operands = text_of(code->operands);
        const size_t last = code->flow == FLOW_BRANCH ? text_find_last(operands, ", ") : TEXT_NOT_FOUND;
        buffer_add(to, text_head(operands, last == TEXT_NOT_FOUND ? 0 : last + strlen(", ")));
        add_name(to, code->target_name, name_columns);
        return;
    }
    buffer_add_string(to, code->operands);
    if (code->flow == FLOW_CALL && code->target == 0 && instruction->callee != NO_ID) {
        buffer_add_string(to, instruction->has_more_callees ? "  ; most to " : "  ; to ");
        add_name(to, profile_function(view->profile, instruction->callee)->name, name_columns);
    }
}

/* Takes the text that has been gathered. */
static void add_row(struct layout *layout, enum assembly_row_kind kind, uint32_t piece, uint32_t instruction)
{
    struct assembly *assembly = layout->assembly;
    const uint32_t text = dictionary_add(&assembly->texts, buffer_text(&layout->text));
    array_push(&assembly->table.items, assembly->rows.count);
    array_push(&assembly->rows, (struct assembly_row){kind, piece, instruction, NO_ID,
                                                      dictionary_key(&assembly->texts, text)});
    buffer_cut(&layout->text, 0);
}

static struct text line_of_source(struct layout *layout, struct frame_line line)
{
    const uint32_t number = dictionary_add(&layout->file_names, text_of(line.file));
    if (number == layout->files.count) {
        array_push(&layout->files, (struct source_file){0});
        source_file_open(&array_last(&layout->files), line.file, layout->request->settings->source_folders,
                         layout->request->agreed);
    }
    const struct source_file *file = &layout->files.items[number];
    layout->assembly->is_private |= file->is_private && !file->is_withheld;
    return line.line <= file->lines.count ? text_head(trim(file->lines.items[line.line - 1]), LONGEST_SOURCE)
                                          : text_of("");
}

static void add_source_row(struct layout *layout, uint32_t piece, uint32_t instruction)
{
    const struct frame_line line = layout->assembly->code.instructions.items[instruction].line;
    const struct text source = line_of_source(layout, line);
    buffer_printf(&layout->text, "%.*s:%" PRIu32 "%s", TEXT_ARGS(text_base_name(text_of(line.file))),
                  line.line, source.length ? "  " : "");
    buffer_add(&layout->text, source);
    add_row(layout, ROW_OF_SOURCE, piece, instruction);
}

static void add_piece_row(struct layout *layout, uint32_t number)
{
    const struct function_code *code = &layout->assembly->code;
    const struct piece *piece = &code->pieces.items[number];
    buffer_add_string(&layout->text, piece->is_own ? "" : "inlined in ");
    if (*piece->name)
        add_name(&layout->text, piece->name, NAME_COLUMNS);
    else
        buffer_printf(&layout->text, "0x%" PRIx64,
                      code->instructions.items[piece->instructions.begin].code.address);
    if (piece->module != code->pieces.items[0].module ||
        (number == 0 && piece->module != array_last(&code->pieces).module))
        buffer_printf(&layout->text, " of %s",
                      layout->request->view->profile->modules.items[piece->module].path);
    add_row(layout, ROW_OF_PIECE, number, piece->instructions.begin);
}

static bool is_shown(const struct function_code *code, const struct piece *piece, uint32_t at)
{
    const uint32_t first = at - MIN_OF(CONTEXT, at - piece->instructions.begin);
    bool is_near = piece->is_own;
    for (uint32_t i = first; i <= at + CONTEXT && i < piece->instructions.end && !is_near; i++)
        is_near = code->instructions.items[i].has_cost;
    return is_near;
}

static void add_piece(struct layout *layout, uint32_t number)
{
    const struct function_code *code = &layout->assembly->code;
    const struct piece *piece = &code->pieces.items[number];
    if (code->pieces.count > 1 || !piece->is_own)
        add_piece_row(layout, number);
    struct frame_line last = {0};
    uint32_t next = NO_ID; /* after the last that was shown */
    for (uint32_t i = piece->instructions.begin;
         i < piece->instructions.end && task_goes_on(&layout->task, 16); i++) {
        const struct instruction_totals *instruction = &code->instructions.items[i];
        if (!is_shown(code, piece, i))
            continue;
        if (next != NO_ID && next != i) {
            buffer_add_string(&layout->text, "...");
            add_row(layout, ROW_OF_GAP, number, i);
        }
        if (instruction->line.line &&
            (instruction->line.line != last.line || instruction->line.file != last.file))
            add_source_row(layout, number, i);
        last = instruction->line;
        layout->rows_of_instructions[i] = layout->assembly->rows.count;
        instruction_add_text(&layout->text, layout->request->view, instruction, NAME_COLUMNS);
        add_row(layout, ROW_OF_INSTRUCTION, number, i);
        next = i + 1;
    }
}

static void add_arrows(struct layout *layout)
{
    struct assembly *assembly = layout->assembly;
    jump_list jumps = code_jumps(&assembly->code, &layout->task);
    uint32_t kept = 0;
    for (uint32_t i = 0; i < jumps.count; i++) {
        const uint32_t from = layout->rows_of_instructions[jumps.items[i].from],
                       to = layout->rows_of_instructions[jumps.items[i].to];
        if (from == NO_ID || to == NO_ID)
            continue;
        assembly->rows.items[from].target = to;
        jumps.items[kept++] = (struct jump){from, to, jumps.items[i].is_loop};
    }
    jumps.count = kept;
    assembly->arrows = arrows_lay_out(&jumps, assembly->rows.count, &layout->task);
    free(jumps.items);
}

const struct instruction_totals *assembly_instruction(const struct assembly *assembly, uint32_t row)
{
    if (row >= assembly->rows.count || assembly->rows.items[row].kind != ROW_OF_INSTRUCTION)
        return NULL;
    return &assembly->code.instructions.items[assembly->rows.items[row].instruction];
}

static struct row assembly_row(const struct table *table, uint32_t item)
{
    const struct instruction_totals *instruction = assembly_instruction(table->source, item);
    if (!instruction || !instruction->has_cost)
        return blank_row(table->view);
    const struct assembly *assembly = table->source;
    struct row row = row_new(table->view, NO_ID);
    row.self = instruction->self;
    row.total = instruction->total;
    row_mark(&row, place_estimates(table->view, assembly->function, row.self, row.total));
    if (instruction->is_estimate)
        row.estimated.self = SIDE_BIT(AFTER) | SIDE_BIT(BEFORE);
    return row;
}

struct assembly *assembly_new(const struct listing_request *request, enum syntax syntax)
{
    const struct view *view = request->view;
    struct assembly *assembly = alloc(1, sizeof *assembly);
    *assembly = (struct assembly){.function = request->function, .syntax = syntax};
    line_table(&assembly->table, view);
    assembly->table.make_row = assembly_row;
    assembly->table.source = assembly;
    assembly->table.label_title = "instruction";
    if (view->ungrouped)
        buffer_add_string(&assembly->code.trouble,
                          "Code is shown for functions. Open the group in the flat pane to see its own.");
    else if (request->function != NO_ID)
        assembly->code = view_instructions(view, request->function, syntax);
    const struct function_code *code = &assembly->code;
    struct layout layout = {request, assembly, view_task(view, "listing instructions"),
                            .rows_of_instructions = alloc_ids(code->instructions.count)};
    for (uint32_t i = 0; i < code->pieces.count; i++) {
        const struct piece *piece = &code->pieces.items[i];
        const uint64_t last = code->instructions.items[piece->instructions.end - 1].code.address;
        assembly->address_digits = MAX_OF(assembly->address_digits, snprintf(NULL, 0, "%" PRIx64, last));
        if (piece->is_own || piece->heat > 0 || i == 0)
            add_piece(&layout, i);
    }
    add_arrows(&layout);
    assembly->hottest_row = table_next_hottest(&assembly->table, NO_ID);
    for (uint32_t i = 0; i < layout.files.count; i++)
        source_file_free(&layout.files.items[i]);
    free(layout.files.items);
    free(layout.rows_of_instructions);
    dictionary_free(&layout.file_names);
    buffer_free(&layout.text);
    return assembly;
}

void assembly_free(struct assembly *assembly)
{
    table_free(&assembly->table);
    function_code_free(&assembly->code);
    arrows_free(&assembly->arrows);
    dictionary_free(&assembly->texts);
    free(assembly->rows.items);
    free(assembly);
}

void assembly_add_address(struct buffer *to, const struct assembly *assembly, uint32_t row)
{
    const struct instruction_totals *instruction = assembly_instruction(assembly, row);
    if (instruction)
        buffer_printf(to, "%*" PRIx64 " ", assembly->address_digits, instruction->code.address);
    else
        buffer_repeat(to, ' ', (size_t)assembly->address_digits + 1);
}

void assembly_write(struct buffer *to, const struct assembly *assembly)
{
    struct table table = assembly->table;
    table_measure(&table, (struct range){0, assembly->rows.count});
    table_write_titles(to, &table);
    struct task task = view_task(table.view, "writing");
    for (uint32_t i = 0; i < assembly->rows.count && task_goes_on(&task, 32); i++) {
        const struct row row = table_row(&table, i);
        table_write_cells(to, &table, &row);
        assembly_add_address(to, assembly, i);
        for (unsigned column = 0; column < assembly->arrows.columns; column++)
            buffer_add_string(to, arrows_cell(&assembly->arrows, i, column, true).text);
        buffer_add_string(to, assembly->rows.items[i].kind == ROW_OF_INSTRUCTION ? "   " : " ");
        listing_add_line(to, assembly->rows.items[i].text, false);
        buffer_add_string(to, "\n");
    }
}
