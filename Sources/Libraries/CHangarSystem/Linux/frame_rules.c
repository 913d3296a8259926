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
        case 0x40: machine->location += number * machine->codeFactor; break;
        case 0x02:
        case 0x03:
        case 0x04: machine->location += fixed(&cursor, 1u << (code - 2)) * machine->codeFactor; break;
        case 0x80: setSlot(machine, number, (int64_t)leb(&cursor, false) * machine->dataFactor); break;
        case 0x05:
        case 0x11:
            number = leb(&cursor, false);
            setSlot(machine, number, (int64_t)leb(&cursor, code == 0x11) * machine->dataFactor);
            break;
        case 0xc0: restore(machine, number); break;
        case 0x06: restore(machine, leb(&cursor, false)); break;
        case 0x07: row->rule.isOutermost |= leb(&cursor, false) == machine->returnRegister; break;
        case 0x08: setSlot(machine, leb(&cursor, false), 0); break;
        case 0x09:
        case 0x10:
        case 0x16: // Kept in another register, or where an expression says.
            number = leb(&cursor, false);
            row->needsExpression |= number == FramePointer || number == machine->returnRegister;
            number = leb(&cursor, false);
            cursor.at += code == 0x09 ? 0 : number;
            break;
        case 0x0a:
            if (machine->depth == 8) {
                return false;
            }
            machine->remembered[machine->depth++] = *row;
            break;
        case 0x0b:
            if (machine->depth == 0) {
                return false;
            }
            *row = machine->remembered[--machine->depth];
            break;
        case 0x0c: row->base = leb(&cursor, false); // Falls through to the offset.
        case 0x0e: row->rule.offset = (int64_t)leb(&cursor, false); break;
        case 0x12: row->base = leb(&cursor, false); // Likewise.
        case 0x13: row->rule.offset = (int64_t)leb(&cursor, true) * machine->dataFactor; break;
        case 0x0d: row->base = leb(&cursor, false); break;
        case 0x0f:
            number = leb(&cursor, false);
            cursor.at += number;
            row->base = UINT64_MAX;
            break;
        case 0x2e: leb(&cursor, false); break;
        case 0x00:
        case 0x2d: break;
        default: return false;
        }
    }
    return true;
}

/// A record's content, past its length and its link to the common record.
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
        size = *letter == 'R' ? sizeOfEncoded(*data) : size;
        data += *letter == 'P' ? 1 + sizeOfEncoded(*data) : *letter == 'R' || *letter == 'L';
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
    const int32_t(*table)[2] = (const int32_t(*)[2])(header + 12);
    size_t low = 0, high = *(const uint32_t *)(header + 8);
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        if ((uint64_t)(header + table[middle][0]) <= search->address) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    const int32_t *entry = low > 0 ? table[low - 1] : NULL;
    return entry && ruleFromRecord(header + entry[1], (uint64_t)(header + entry[0]), search->address, search->rule)
               ? 1
               : -1;
}

bool hangar_frame_rule(uint64_t address, HangarFrameRule *rule) {
    Search search = {address, rule};
    return dl_iterate_phdr(visit, &search) == 1;
}
#endif
