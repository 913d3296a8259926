#ifdef __linux__
#define _GNU_SOURCE
#include "linux.h"

#include <link.h>
#include <string.h>

// Reads `.eh_frame` (the Linux Standard Base's "Exception Frames", and DWARF 5, section 6.4) for the four registers
// that a walk needs. libgcc's unwinder can start only from its own caller, and glibc has no frame pointers to follow.

#if defined(__x86_64__)
enum { FramePointer = 6, StackPointer = 7, AsyncContext = 14 };
#else
enum { FramePointer = 29, StackPointer = 31, AsyncContext = 22 };
#endif

/// The instructions that compilers use, by DWARF's names. The last three have an operand in their low six bits.
enum {
    DW_CFA_nop = 0x00,
    DW_CFA_advance_loc1 = 0x02,
    DW_CFA_advance_loc2 = 0x03,
    DW_CFA_advance_loc4 = 0x04,
    DW_CFA_offset_extended = 0x05,
    DW_CFA_restore_extended = 0x06,
    DW_CFA_undefined = 0x07,
    DW_CFA_same_value = 0x08,
    DW_CFA_register = 0x09,
    DW_CFA_remember_state = 0x0a,
    DW_CFA_restore_state = 0x0b,
    DW_CFA_def_cfa = 0x0c,
    DW_CFA_def_cfa_register = 0x0d,
    DW_CFA_def_cfa_offset = 0x0e,
    DW_CFA_def_cfa_expression = 0x0f,
    DW_CFA_expression = 0x10,
    DW_CFA_offset_extended_sf = 0x11,
    DW_CFA_def_cfa_sf = 0x12,
    DW_CFA_def_cfa_offset_sf = 0x13,
    DW_CFA_val_expression = 0x16,
    DW_CFA_AARCH64_negate_ra_state = 0x2d,
    DW_CFA_GNU_args_size = 0x2e,
    DW_CFA_advance_loc = 0x40,
    DW_CFA_offset = 0x80,
    DW_CFA_restore = 0xc0,
};

typedef struct {
    const uint8_t *at, *end;
} Cursor;

typedef struct {
    uint64_t base;
    HangarFrameRule rule;
    bool needsExpression;
} Row;

typedef struct {
    uint64_t codeFactor, returnRegister;
    int64_t dataFactor;
    uint64_t location, wanted;
    Row row, initial, remembered[8];
    unsigned depth;
} Machine;

static uint64_t fixed(Cursor *cursor, size_t size) {
    uint64_t number = 0;
    memcpy(&number, cursor->at, size);
    cursor->at += size;
    return number;
}

static uint64_t leb(Cursor *cursor, bool isSigned) {
    uint64_t number = 0;
    unsigned shift = 0;
    uint8_t byte;
    do {
        byte = *cursor->at++;
        number |= shift < 64 ? (uint64_t)(byte & 0x7f) << shift : 0;
        shift += 7;
    } while (byte & 0x80);
    return isSigned && byte & 0x40 && shift < 64 ? number | UINT64_MAX << shift : number;
}

/// The size of a pointer with this `DW_EH_PE` encoding, for those that compilers use.
static size_t sizeOfEncoded(uint8_t encoding) { return (encoding & 7) == 3 ? 4 : 8; }

static void setSlot(Machine *machine, uint64_t number, int64_t slot) {
    if (number == FramePointer) {
        machine->row.rule.framePointerSlot = slot;
    } else if (number == machine->returnRegister) {
        machine->row.rule.returnSlot = slot;
    } else if (number == AsyncContext) {
        machine->row.rule.asyncContextSlot = slot;
    }
}

static void restore(Machine *machine, uint64_t number) {
    const HangarFrameRule *initial = &machine->initial.rule;
    int64_t other = number == AsyncContext ? initial->asyncContextSlot : initial->returnSlot;
    setSlot(machine, number, number == FramePointer ? initial->framePointerSlot : other);
}

static bool run(Machine *machine, Cursor cursor) {
    Row *row = &machine->row;
    while (cursor.at < cursor.end && machine->location <= machine->wanted) {
        uint8_t code = *cursor.at++;
        uint64_t number = code & 0x3f;
        switch (code & 0xc0 ? code & 0xc0 : code) {
        case DW_CFA_advance_loc: machine->location += number * machine->codeFactor; break;
        case DW_CFA_advance_loc1:
        case DW_CFA_advance_loc2:
        case DW_CFA_advance_loc4:
            machine->location += fixed(&cursor, 1u << (code - DW_CFA_advance_loc1)) * machine->codeFactor;
            break;
        case DW_CFA_offset: setSlot(machine, number, (int64_t)leb(&cursor, false) * machine->dataFactor); break;
        case DW_CFA_offset_extended:
        case DW_CFA_offset_extended_sf:
            number = leb(&cursor, false);
            setSlot(machine, number, (int64_t)leb(&cursor, code == DW_CFA_offset_extended_sf) * machine->dataFactor);
            break;
        case DW_CFA_restore: restore(machine, number); break;
        case DW_CFA_restore_extended: restore(machine, leb(&cursor, false)); break;
        case DW_CFA_undefined: row->rule.isOutermost |= leb(&cursor, false) == machine->returnRegister; break;
        case DW_CFA_same_value: setSlot(machine, leb(&cursor, false), 0); break;
        case DW_CFA_register:
        case DW_CFA_expression:
        case DW_CFA_val_expression: // Kept in another register, or where an expression says.
            number = leb(&cursor, false);
            row->needsExpression |= number == FramePointer || number == machine->returnRegister;
            number = leb(&cursor, false);
            cursor.at += code == DW_CFA_register ? 0 : number;
            break;
        case DW_CFA_remember_state:
            if (machine->depth == sizeof machine->remembered / sizeof *machine->remembered) {
                return false;
            }
            machine->remembered[machine->depth++] = *row;
            break;
        case DW_CFA_restore_state:
            if (machine->depth == 0) {
                return false;
            }
            *row = machine->remembered[--machine->depth];
            break;
        case DW_CFA_def_cfa: row->base = leb(&cursor, false); // Falls through to the offset.
        case DW_CFA_def_cfa_offset: row->rule.offset = (int64_t)leb(&cursor, false); break;
        case DW_CFA_def_cfa_sf: row->base = leb(&cursor, false); // Falls through to the offset.
        case DW_CFA_def_cfa_offset_sf: row->rule.offset = (int64_t)leb(&cursor, true) * machine->dataFactor; break;
        case DW_CFA_def_cfa_register: row->base = leb(&cursor, false); break;
        case DW_CFA_def_cfa_expression:
            number = leb(&cursor, false);
            cursor.at += number;
            row->base = UINT64_MAX;
            break;
        case DW_CFA_GNU_args_size: leb(&cursor, false); break;
        case DW_CFA_nop:
        case DW_CFA_AARCH64_negate_ra_state: break;
        default: return false;
        }
    }
    return true;
}

/// The content of a function's record (FDE) or a common one (CIE), past its length and the word that links the two.
static Cursor recordAt(const uint8_t *start) {
    Cursor cursor = {start, NULL};
    cursor.end = start + 4 + fixed(&cursor, 4);
    cursor.at += 4;
    return cursor;
}

static bool ruleFromRecord(const uint8_t *record, uint64_t start, uint64_t address, HangarFrameRule *rule) {
    uint32_t link;
    memcpy(&link, record + 4, 4);
    Cursor common = recordAt(record + 4 - link), own = recordAt(record);
    uint8_t version = *common.at++;
    const char *letters = (const char *)common.at;
    common.at += strlen(letters) + 1;
    Machine machine = {.location = start, .wanted = address, .codeFactor = leb(&common, false)};
    machine.dataFactor = (int64_t)leb(&common, true);
    machine.returnRegister = version == 1 ? *common.at++ : leb(&common, false);
    if (letters[0] != 'z') {
        return false;
    }
    uint64_t extra = leb(&common, false);
    const uint8_t *data = common.at;
    common.at += extra;
    size_t size = 8;
    for (const char *letter = letters + 1; *letter; letter++) {
        // Each letter of the augmentation string announces some data: R the encoding of addresses, P a personality
        // routine with its encoding, and L the encoding of the language's own table.
        if (*letter == 'R') {
            size = sizeOfEncoded(*data++);
        } else if (*letter == 'P') {
            data += 1 + sizeOfEncoded(*data);
        } else if (*letter == 'L') {
            data++;
        }
    }
    own.at += size;
    if (address - start >= fixed(&own, size)) {
        return false;
    }
    extra = leb(&own, false);
    own.at += extra;
    if (!run(&machine, common)) {
        return false;
    }
    machine.initial = machine.row;
    if (!run(&machine, own) || machine.row.needsExpression) {
        return false;
    }
    *rule = machine.row.rule;
    rule->functionStart = start;
    rule->isFromFramePointer = machine.row.base == FramePointer;
    return rule->isFromFramePointer || machine.row.base == StackPointer;
}

typedef struct {
    uint64_t address;
    HangarFrameRule *rule;
} Search;

/// A row of the search table in `.eh_frame_hdr`. Both are offsets from the start of that section.
typedef struct {
    int32_t functionStart;
    int32_t record;
} TableEntry;

// The tables are read inside the loader's callback, during which no library can be unloaded.
static int visit(struct dl_phdr_info *object, size_t size, void *context) {
    Search *search = context;
    const uint8_t *header = NULL;
    bool holds = false;
    for (const ElfW(Phdr) *segment = object->dlpi_phdr; segment < object->dlpi_phdr + object->dlpi_phnum; segment++) {
        uint64_t first = object->dlpi_addr + segment->p_vaddr;
        holds |= segment->p_type == PT_LOAD && search->address - first < segment->p_memsz;
        header = segment->p_type == PT_GNU_EH_FRAME ? (const uint8_t *)first : header;
    }
    if (!holds) {
        return 0;
    }
    // Every linker writes the sorted table in this one encoding.
    if (!header || memcmp(header, "\x01\x1b\x03\x3b", 4) != 0) {
        return -1;
    }
    const TableEntry *table = (const TableEntry *)(header + 12);
    size_t low = 0, high = *(const uint32_t *)(header + 8);
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        if ((uint64_t)(header + table[middle].functionStart) <= search->address) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    if (low == 0) {
        return -1;
    }
    uint64_t functionStart = (uint64_t)(header + table[low - 1].functionStart);
    const uint8_t *record = header + table[low - 1].record;
    return ruleFromRecord(record, functionStart, search->address, search->rule) ? 1 : -1;
}

bool hangar_frame_rule(uint64_t address, HangarFrameRule *rule) {
    Search search = {address, rule};
    return dl_iterate_phdr(visit, &search) == 1;
}
#endif
