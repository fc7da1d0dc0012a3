#include "formats/symbols/disassembler.h"

#include <assert.h>
#include <capstone/capstone.h>

#include "core/base/buffer.h"
#include "formats/input/fields.h"

struct disassembler {
    csh handle;
    cs_insn *decoded;
    enum processor processor;
    struct dictionary *texts;
};

struct disassembler *disassembler_new(enum processor processor, enum syntax syntax, struct dictionary *texts,
                                      struct error *error)
{
    const bool is_arm = processor == PROCESSOR_ARM64;
    const cs_mode x86_mode = processor == PROCESSOR_I386 ? CS_MODE_32 : CS_MODE_64;
    csh handle;
    if (processor == PROCESSOR_OTHER || cs_open(is_arm ? CS_ARCH_ARM64 : CS_ARCH_X86,
                                                is_arm ? CS_MODE_ARM : x86_mode, &handle) != CS_ERR_OK) {
        error_set(error, "This code is for a processor that ncprof cannot decode. It knows x86 and arm64.");
        return NULL;
    }
    cs_option(handle, CS_OPT_DETAIL, CS_OPT_ON);
    if (!is_arm)
        cs_option(handle, CS_OPT_SYNTAX, syntax == SYNTAX_INTEL ? CS_OPT_SYNTAX_INTEL : CS_OPT_SYNTAX_ATT);
    struct disassembler *disassembler = alloc(1, sizeof *disassembler);
    *disassembler = (struct disassembler){handle, cs_malloc(handle), processor, texts};
    if (!disassembler->decoded)
        alloc_failed();
    return disassembler;
}

void disassembler_free(struct disassembler *disassembler)
{
    cs_free(disassembler->decoded, 1);
    cs_close(&disassembler->handle);
    free(disassembler);
}

static const char *keep(const struct disassembler *disassembler, const char *string)
{
    return dictionary_keep(disassembler->texts, text_of(string)).start;
}

static bool is_in(const struct disassembler *disassembler, unsigned group)
{
    return cs_insn_group(disassembler->handle, disassembler->decoded, group);
}

static void follow_x86(const struct disassembler *disassembler, struct instruction *instruction,
                       uint64_t *slot)
{
    const cs_insn *decoded = disassembler->decoded;
    const cs_x86_op *operand = &decoded->detail->x86.operands[0];
    if (is_in(disassembler, CS_GRP_RET) || decoded->id == X86_INS_UD2 || decoded->id == X86_INS_INT3)
        instruction->flow = FLOW_RETURN;
    else if (is_in(disassembler, CS_GRP_CALL))
        instruction->flow = FLOW_CALL;
    else if (is_in(disassembler, CS_GRP_JUMP) || is_in(disassembler, CS_GRP_BRANCH_RELATIVE))
        instruction->flow = decoded->id == X86_INS_JMP ? FLOW_JUMP : FLOW_BRANCH;
    if (instruction->flow == FLOW_ON || instruction->flow == FLOW_RETURN ||
        decoded->detail->x86.op_count != 1)
        return;
    if (operand->type == X86_OP_IMM)
        instruction->target = (uint64_t)operand->imm;
    else if (operand->type == X86_OP_MEM && operand->mem.base == X86_REG_RIP)
        *slot = instruction->address + instruction->size + (uint64_t)operand->mem.disp;
}

static void follow_arm64(const struct disassembler *disassembler, struct instruction *instruction)
{
    const cs_insn *decoded = disassembler->decoded;
    const cs_arm64 *detail = &decoded->detail->arm64;
    const bool always_jumps =
        (decoded->id == ARM64_INS_B && (detail->cc == ARM64_CC_INVALID || detail->cc == ARM64_CC_AL)) ||
        decoded->id == ARM64_INS_BR;
    if (decoded->id == ARM64_INS_RET)
        instruction->flow = FLOW_RETURN;
    else if (decoded->id == ARM64_INS_BL || decoded->id == ARM64_INS_BLR)
        instruction->flow = FLOW_CALL;
    else if (is_in(disassembler, CS_GRP_JUMP))
        instruction->flow = always_jumps ? FLOW_JUMP : FLOW_BRANCH;
    if (instruction->flow != FLOW_ON && detail->op_count &&
        detail->operands[detail->op_count - 1].type == ARM64_OP_IMM)
        instruction->target = (uint64_t)detail->operands[detail->op_count - 1].imm;
}

/* The bytes that name an operand in memory or a register. */
static void skip_x86_operand(struct fields *fields)
{
    enum { NO_BASE = 5, HAS_INDEX = 4, IN_REGISTER = 3 };
    const unsigned first = (unsigned)field_number(fields, 1), mode = first >> 6;
    unsigned base = first & 7;
    if (mode != IN_REGISTER && base == HAS_INDEX)
        base = field_number(fields, 1) & 7;
    if (mode == 1)
        field_bytes(fields, 1);
    else if (mode == 2 || (mode == 0 && base == NO_BASE))
        field_bytes(fields, 4);
}

/* Capstone lacks many of AVX-512's instructions, which the C library's hottest functions use. To guess their
 * length would garble all that follows, and the rule for it is short. 0 for any other instruction. */
static size_t vector_instruction_size(struct text bytes)
{
    enum { SHORT_VEX = 0xc5, LONG_VEX = 0xc4, EVEX = 0x62, FIRST_MAP = 1, MAP_WITH_IMMEDIATES = 3 };
    struct fields fields = {bytes};
    const uint64_t prefix = field_number(&fields, 1), second = field_number(&fields, 1);
    if (prefix != SHORT_VEX && prefix != LONG_VEX && prefix != EVEX)
        return 0;
    const uint64_t map = prefix == SHORT_VEX ? FIRST_MAP : second & 7;
    field_bytes(&fields, (uint64_t)(prefix != SHORT_VEX) + (prefix == EVEX));
    const uint64_t opcode = field_number(&fields, 1);
    if (map != FIRST_MAP || opcode != 0x77) /* vzeroupper */
        skip_x86_operand(&fields);
    const bool has_immediate =
        (opcode >= 0x70 && opcode <= 0x73) || opcode == 0xc2 || (opcode >= 0xc4 && opcode <= 0xc6);
    field_bytes(&fields, map == MAP_WITH_IMMEDIATES || (map == FIRST_MAP && has_immediate));
    return fields.is_short ? 0 : bytes.length - fields.rest.length;
}

static struct instruction as_data(const struct disassembler *disassembler, struct text bytes,
                                  uint64_t address)
{
    struct buffer list = {0};
    for (size_t i = 0; i < bytes.length; i++)
        buffer_printf(&list, "%s0x%02x", i ? ", " : "", (uint8_t)bytes.start[i]);
    const char *operands = keep(disassembler, buffer_string(&list));
    buffer_free(&list);
    return (struct instruction){.address = address,
                                .mnemonic = ".byte",
                                .operands = operands,
                                .target_name = "",
                                .size = (uint32_t)bytes.length};
}

struct instruction disassembler_next(struct disassembler *disassembler, struct text bytes, uint64_t address,
                                     uint64_t *slot)
{
    enum { ARM64_BYTES = 4 };
    assert(bytes.length > 0);
    *slot = 0;
    const cs_insn *decoded = disassembler->decoded;
    const size_t vector_size =
        disassembler->processor == PROCESSOR_X86_64 ? vector_instruction_size(bytes) : 0;
    const size_t known_size = disassembler->processor == PROCESSOR_ARM64 ? ARM64_BYTES : vector_size;
    const uint8_t *code = (const uint8_t *)bytes.start;
    size_t left = bytes.length;
    uint64_t next = address;
    if (!cs_disasm_iter(disassembler->handle, &code, &left, &next, disassembler->decoded) ||
        (known_size && decoded->size != known_size))
        return as_data(disassembler, text_head(bytes, MAX_OF(known_size, 1)), address);
    struct instruction instruction = {.address = address,
                                      .mnemonic = keep(disassembler, decoded->mnemonic),
                                      .operands = keep(disassembler, decoded->op_str),
                                      .target_name = "",
                                      .size = decoded->size};
    if (disassembler->processor == PROCESSOR_ARM64)
        follow_arm64(disassembler, &instruction);
    else
        follow_x86(disassembler, &instruction, slot);
    return instruction;
}
