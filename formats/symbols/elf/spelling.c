/* Names hold types, which hold names, to any depth. So the pieces that are still to be written wait on a
 * stack, and each step replaces the top one by its parts. For a method of a private class:
 *     NAME run  ->  NAME Parser, "::", "run", "(", TYPE long int, ")"
 *     NAME Parser  ->  NAME of the namespace, "::", "Parser" */
#include "formats/symbols/elf/spelling.h"

#include <dwarf.h>
#include <inttypes.h>

#include "core/base/scan.h"

enum { MOST_STEPS = 64 * 1024, LONGEST_NAME = 256 * 1024, MOST_ALIASES = 64 };

enum piece_kind { PIECE_TEXT, PIECE_NUMBER, PIECE_CLOSE_TEMPLATE, PIECE_NAME, PIECE_TYPE };

struct piece {
    enum piece_kind kind;
    struct text text;
    int64_t number;
    Dwarf_Die entry;
};

struct speller {
    struct outlines *outlines;
    bool with_signature;
    ARRAY(struct piece) pieces;
    ARRAY(Dwarf_Die) members; /* see gather */
};

static void put_text(struct speller *speller, struct text text)
{
    array_push(&speller->pieces, (struct piece){PIECE_TEXT, text});
}

static void put(struct speller *speller, const char *string)
{
    put_text(speller, text_of(string));
}

static void put_number(struct speller *speller, int64_t number)
{
    array_push(&speller->pieces, (struct piece){PIECE_NUMBER, .number = number});
}

static void put_entry(struct speller *speller, enum piece_kind kind, const Dwarf_Die *entry)
{
    array_push(&speller->pieces, (struct piece){kind, .entry = *entry});
}

static void put_type_of(struct speller *speller, Dwarf_Die *entry)
{
    Dwarf_Die type;
    if (entry_refers_to(entry, DW_AT_type, &type))
        put_entry(speller, PIECE_TYPE, &type);
    else
        put(speller, "void");
}

static struct text own_name(Dwarf_Die *entry)
{
    const char *name = entry_string(entry, DW_AT_name);
    return text_of(name ? name : "");
}

/* Gives where the name's template arguments start, and counts them. */
static size_t find_arguments(struct text name, uint32_t *count)
{
    *count = 0;
    if (!text_ends(name, ">"))
        return name.length;
    uint32_t commas = 0;
    for (size_t at = name.length, depth = 0; at-- > 1;) {
        depth += name.start[at] == '>' || name.start[at] == ')';
        commas += name.start[at] == ',' && depth == 1;
        if ((name.start[at] != '<' && name.start[at] != '(') || --depth > 0)
            continue;
        if (text_is(text_head(name, at), "operator") || text_is(text_head(name, at), "~"))
            break;
        *count = commas + (at + 2 < name.length);
        return at;
    }
    return name.length;
}

struct text spelling_stem(Dwarf_Die *entry)
{
    const struct text name = own_name(entry);
    return trim_end(text_head(name, find_arguments(name, &(uint32_t){0})));
}

static bool is_template(Dwarf_Die *entry)
{
    return spelling_stem(entry).length < own_name(entry).length;
}

static bool is_parameter(int tag)
{
    return tag == DW_TAG_formal_parameter || tag == DW_TAG_unspecified_parameters;
}

static bool is_template_argument(int tag)
{
    return tag == DW_TAG_template_type_parameter || tag == DW_TAG_template_value_parameter;
}

/* Lists the entry's children of some kind in `members`, with packs opened. */
static void gather(struct speller *speller, Dwarf_Die *entry, bool (*is_wanted)(int tag))
{
    speller->members.count = 0;
    Dwarf_Die child, packed;
    for (int end = dwarf_child(entry, &child); !end; end = dwarf_siblingof(&child, &child)) {
        const int tag = dwarf_tag(&child);
        if (is_wanted(tag))
            array_push(&speller->members, child);
        if (tag != DW_TAG_GNU_template_parameter_pack && tag != DW_TAG_GNU_formal_parameter_pack)
            continue;
        for (int last = dwarf_child(&child, &packed); !last; last = dwarf_siblingof(&packed, &packed))
            if (is_wanted(dwarf_tag(&packed)))
                array_push(&speller->members, packed);
    }
}

/* The type of an entry, past typedefs and perhaps past const and volatile. False for void. */
static bool find_plain_type(Dwarf_Die *entry, bool keeps_qualifiers, Dwarf_Die *type)
{
    for (int i = 0; i < MOST_ALIASES && entry_refers_to(entry, DW_AT_type, type); i++, entry = type) {
        const int tag = dwarf_tag(type);
        const bool is_qualifier =
            tag == DW_TAG_const_type || tag == DW_TAG_volatile_type || tag == DW_TAG_restrict_type;
        if (tag != DW_TAG_typedef && (keeps_qualifiers || !is_qualifier))
            return true;
    }
    return false;
}

static const struct base_type {
    const char *in_dwarf, *demangled, *suffix;
} base_types[] = {
    {"int", "int", ""},
    {"unsigned int", "unsigned int", "u"},
    {"long int", "long", "l"},
    {"long unsigned int", "unsigned long", "ul"},
    {"long long int", "long long", "ll"},
    {"long long unsigned int", "unsigned long long", "ull"},
    {"short int", "short"},
    {"short unsigned int", "unsigned short"},
    {"__int128 unsigned", "unsigned __int128"},
};

static const struct base_type *find_base_type(Dwarf_Die *type)
{
    for (size_t i = 0; i < COUNT_OF(base_types); i++)
        if (text_is(own_name(type), base_types[i].in_dwarf))
            return &base_types[i];
    return NULL;
}

static void put_value(struct speller *speller, Dwarf_Die *argument)
{
    const int64_t value = (int64_t)entry_number(argument, DW_AT_const_value);
    Dwarf_Die type;
    const bool has_type = find_plain_type(argument, false, &type);
    const struct base_type *base = has_type ? find_base_type(&type) : NULL;
    if (has_type && text_is(own_name(&type), "bool")) {
        put(speller, value ? "true" : "false");
    } else if (base && base->suffix) {
        put_number(speller, value);
        put(speller, base->suffix);
    } else {
        put(speller, "(");
        put_type_of(speller, argument);
        put(speller, ")");
        put_number(speller, value);
    }
}

static bool are_all_known(struct speller *speller, uint32_t count)
{
    for (uint32_t i = 0; i < speller->members.count; i++)
        if (dwarf_tag(&speller->members.items[i]) == DW_TAG_template_value_parameter &&
            !dwarf_hasattr(&speller->members.items[i], DW_AT_const_value))
            return false;
    return speller->members.count >= count;
}

/* g++ lists each "auto" parameter twice. */
static bool repeats_auto(struct speller *speller, uint32_t member)
{
    const struct text name = own_name(&speller->members.items[member]);
    for (uint32_t i = 0; text_starts(name, "auto:") && i < member; i++)
        if (text_same(name, own_name(&speller->members.items[i])))
            return true;
    return false;
}

/* The compiler's own spelling of the arguments gives all lambdas of one function one name, so it serves
 * only where some argument has no entry. */
static void put_own_name(struct speller *speller, Dwarf_Die *entry)
{
    const struct text name = own_name(entry);
    uint32_t count;
    const size_t start = find_arguments(name, &count);
    if (count)
        gather(speller, entry, is_template_argument);
    if (count == 0 || !are_all_known(speller, count)) {
        put_text(speller, name);
        return;
    }
    put_text(speller, text_head(name, start + 1));
    for (uint32_t i = 0; i < speller->members.count; i++) {
        if (repeats_auto(speller, i))
            continue;
        put(speller, i ? ", " : "");
        if (dwarf_tag(&speller->members.items[i]) == DW_TAG_template_type_parameter)
            put_type_of(speller, &speller->members.items[i]);
        else
            put_value(speller, &speller->members.items[i]);
    }
    array_push(&speller->pieces, (struct piece){PIECE_CLOSE_TEMPLATE});
}

static bool points_to_const(Dwarf_Die *parameter)
{
    Dwarf_Die pointer, target;
    return find_plain_type(parameter, false, &pointer) && find_plain_type(&pointer, true, &target) &&
           dwarf_tag(&target) == DW_TAG_const_type;
}

/* Returns whether it is a const method. */
static bool put_parameters(struct speller *speller, Dwarf_Die *function)
{
    gather(speller, function, is_parameter);
    bool is_const = false;
    const char *separator = "";
    put(speller, "(");
    for (uint32_t i = 0; i < speller->members.count; i++) {
        Dwarf_Die *parameter = &speller->members.items[i], type;
        if (entry_flag(parameter, DW_AT_artificial)) {
            is_const |= i == 0 && points_to_const(parameter);
            continue;
        }
        put(speller, separator);
        separator = ", ";
        if (find_plain_type(parameter, false, &type))
            put_entry(speller, PIECE_TYPE, &type);
        else
            put(speller, "...");
    }
    put(speller, ")");
    return is_const;
}

static bool find_call_operator(Dwarf_Die *type, Dwarf_Die *call)
{
    for (int end = dwarf_child(type, call); !end; end = dwarf_siblingof(call, call))
        if (dwarf_tag(call) == DW_TAG_subprogram && text_starts(own_name(call), "operator()"))
            return true;
    return false;
}

static uint64_t position_in_source(Dwarf_Die *entry)
{
    return id_pair((uint32_t)entry_number(entry, DW_AT_decl_line),
                   (uint32_t)entry_number(entry, DW_AT_decl_column));
}

/* Lambdas are numbered in the order of the source within what holds them, and so are other unnamed types. */
static uint32_t number_unnamed(struct speller *speller, Dwarf_Die *type, bool is_lambda)
{
    const struct outline *outline = outline_of(speller->outlines, type);
    const struct scope *scopes = outline->scopes.items;
    const uint32_t own = outline_find(outline, type), parent = own == NO_ID ? NO_ID : scopes[own].parent;
    const uint64_t position = position_in_source(type), file = entry_number(type, DW_AT_decl_file);
    uint32_t number = 1;
    for (uint32_t i = parent + 1;
         own != NO_ID && i < outline->scopes.count && outlines_go_on(speller->outlines); i++) {
        if (parent != NO_ID && (scopes[i].parent == NO_ID || scopes[i].parent < parent))
            break;
        if (scopes[i].parent != parent || scopes[i].tag != scopes[own].tag)
            continue;
        Dwarf_Die other = outline_entry(outline, i), call;
        if (own_name(&other).length || find_call_operator(&other, &call) != is_lambda ||
            entry_number(&other, DW_AT_decl_file) != file)
            continue;
        number +=
            position_in_source(&other) < position || (position_in_source(&other) == position && i < own);
    }
    return number;
}

static void put_unnamed_type(struct speller *speller, Dwarf_Die *type)
{
    Dwarf_Die call;
    const bool is_lambda = find_call_operator(type, &call);
    put(speller, is_lambda ? "{lambda" : "{unnamed type");
    if (is_lambda && is_template(&call))
        put(speller, "(auto:1)");
    else if (is_lambda)
        put_parameters(speller, &call);
    put(speller, "#");
    put_number(speller, number_unnamed(speller, type, is_lambda));
    put(speller, "}");
}

/* Such as main, whose symbol is its bare name. */
static bool has_c_linkage(Dwarf_Die *function)
{
    return entry_flag(function, DW_AT_external) && !entry_string(function, DW_AT_linkage_name) &&
           !entry_string(function, DW_AT_MIPS_linkage_name) && !dwarf_hasattr(function, DW_AT_object_pointer);
}

static void expand_name(struct speller *speller, Dwarf_Die *given)
{
    Dwarf_Die entry = entry_origin(given), parent;
    const int tag = dwarf_tag(&entry);
    /* A class in a type unit leaves only stubs of its methods behind. */
    Dwarf_Die detailed = entry_definition(given);
    if (tag != DW_TAG_subprogram || dwarf_haschildren(&detailed) <= 0)
        detailed = entry;
    if (entry_parent(speller->outlines, &entry, &parent)) {
        put_entry(speller, PIECE_NAME, &parent);
        put(speller, "::");
    }
    if (own_name(&entry).length)
        put_own_name(speller, &detailed);
    else if (tag == DW_TAG_namespace)
        put(speller, "(anonymous namespace)");
    else
        put_unnamed_type(speller, &entry);
    if (tag == DW_TAG_subprogram && speller->with_signature && !has_c_linkage(&entry) &&
        put_parameters(speller, &detailed))
        put(speller, " const");
}

/* `sign` is "*", "&" or "&&". */
static void expand_pointer(struct speller *speller, Dwarf_Die *pointer, const char *sign)
{
    Dwarf_Die target, holder;
    const bool is_function =
        find_plain_type(pointer, true, &target) && dwarf_tag(&target) == DW_TAG_subroutine_type;
    const bool is_member = entry_refers_to(pointer, DW_AT_containing_type, &holder);
    put_type_of(speller, is_function ? &target : pointer);
    put(speller, is_function || is_member ? " " : "");
    put(speller, is_function ? "(" : "");
    if (is_member) {
        put_entry(speller, PIECE_TYPE, &holder);
        put(speller, "::");
    }
    put(speller, sign);
    put(speller, is_function ? ")" : "");
    if (is_function && put_parameters(speller, &target))
        put(speller, " const");
}

static void expand_array(struct speller *speller, Dwarf_Die *array)
{
    put_type_of(speller, array);
    put(speller, " ");
    Dwarf_Die range;
    for (int end = dwarf_child(array, &range); !end; end = dwarf_siblingof(&range, &range)) {
        put(speller, "[");
        if (dwarf_hasattr(&range, DW_AT_upper_bound))
            put_number(speller, (int64_t)(entry_number(&range, DW_AT_upper_bound) + 1));
        put(speller, "]");
    }
}

static void expand_type(struct speller *speller, Dwarf_Die *type)
{
    const int tag = dwarf_tag(type);
    if (tag == DW_TAG_pointer_type || tag == DW_TAG_ptr_to_member_type) {
        expand_pointer(speller, type, "*");
    } else if (tag == DW_TAG_reference_type || tag == DW_TAG_rvalue_reference_type) {
        expand_pointer(speller, type, tag == DW_TAG_reference_type ? "&" : "&&");
    } else if (tag == DW_TAG_const_type || tag == DW_TAG_volatile_type) {
        put_type_of(speller, type);
        put(speller, tag == DW_TAG_const_type ? " const" : " volatile");
    } else if (tag == DW_TAG_typedef || tag == DW_TAG_restrict_type) {
        put_type_of(speller, type);
    } else if (tag == DW_TAG_subroutine_type) {
        put_type_of(speller, type);
        put(speller, " ");
        put_parameters(speller, type);
    } else if (tag == DW_TAG_array_type) {
        expand_array(speller, type);
    } else if (tag == DW_TAG_base_type && find_base_type(type)) {
        put(speller, find_base_type(type)->demangled);
    } else {
        put_entry(speller, PIECE_NAME, type);
    }
}

/* Parts are put in the order in which they are read, and must come off the stack in it. */
static void reverse_from(struct speller *speller, uint32_t first)
{
    for (uint32_t end = speller->pieces.count; first + 1 < end; first++, end--) {
        const struct piece piece = speller->pieces.items[first];
        speller->pieces.items[first] = speller->pieces.items[end - 1];
        speller->pieces.items[end - 1] = piece;
    }
}

static void take_step(struct speller *speller, struct buffer *name)
{
    struct piece piece = speller->pieces.items[--speller->pieces.count];
    const uint32_t first = speller->pieces.count;
    switch (piece.kind) {
    case PIECE_TEXT:
        buffer_add(name, piece.text);
        break;
    case PIECE_NUMBER:
        buffer_printf(name, "%" PRId64, piece.number);
        break;
    case PIECE_CLOSE_TEMPLATE:
        buffer_add_string(name, text_ends(buffer_text(name), ">") ? " >" : ">");
        break;
    case PIECE_NAME:
        expand_name(speller, &piece.entry);
        break;
    case PIECE_TYPE:
        expand_type(speller, &piece.entry);
        break;
    }
    reverse_from(speller, first);
}

/* Only a template's is mangled, and a constructor or conversion has none. */
static bool shows_return_type(struct speller *speller, Dwarf_Die *function)
{
    Dwarf_Die parent;
    if (!speller->with_signature || !is_template(function) || text_starts(own_name(function), "operator "))
        return false;
    return !entry_parent(speller->outlines, function, &parent) || dwarf_tag(&parent) == DW_TAG_namespace ||
           !text_same(spelling_stem(&parent), spelling_stem(function));
}

bool spell_function(struct outlines *outlines, Dwarf_Die *function, bool with_signature, struct buffer *name)
{
    struct speller speller = {outlines, with_signature};
    Dwarf_Die origin = entry_origin(function);
    if (shows_return_type(&speller, &origin)) {
        put_type_of(&speller, function);
        put(&speller, " ");
    }
    put_entry(&speller, PIECE_NAME, function);
    reverse_from(&speller, 0);
    buffer_cut(name, 0);
    for (uint32_t steps = 0; speller.pieces.count && steps + speller.pieces.count < MOST_STEPS &&
                             name->length < LONGEST_NAME && outlines_go_on(outlines);
         steps++)
        take_step(&speller, name);
    free(speller.pieces.items);
    free(speller.members.items);
    return speller.pieces.count == 0;
}
