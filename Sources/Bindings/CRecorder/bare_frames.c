// Swift's own libraries have small functions with neither call frame information nor a frame record, such as a semaphore's
// `wait`. libdw goes by the frame pointer there, which passes over their caller: the very function to blame.
#ifdef __linux__
#include "unwinder.h"

#include <stdlib.h>
#include <string.h>

#if defined(__x86_64__)
enum { LargestBareFrame = 256, LongestBareFunction = 1024 };

static bool hasRule(HangarUnwinder *unwinder, uint64_t address) {
    uint64_t *remembered = &unwinder->withRules[address % CachedRules];
    if (*remembered == address) {
        return true;
    }
    Dwfl_Module *module = hangar_unwinder_module(unwinder, address);
    Dwarf_Addr bias;
    Dwarf_CFI *table = module ? dwfl_module_eh_cfi(module, &bias) : NULL;
    Dwarf_Frame *frame;
    if (!table || dwarf_cfi_addrframe(table, address - bias, &frame) != 0) {
        return false;
    }
    free(frame);
    *remembered = address;
    return true;
}

/// Where the call or jump with this opcode at an address leads; 0 if there is none.
static uint64_t targetOf(HangarUnwinder *unwinder, uint64_t address, const char *opcode) {
    uint64_t code;
    size_t length = strlen(opcode);
    if (!hangar_unwinder_word(unwinder, address, &code) || memcmp(&code, opcode, length) != 0) {
        return 0;
    }
    int32_t distance = (int32_t)(code >> 8 * length);
    return address + length + sizeof distance + (uint64_t)(int64_t)distance;
}

/// The function that the call before a return address led to, through any PLT stub and any jump to an identical function.
static uint64_t calleeBefore(HangarUnwinder *unwinder, uint64_t address) {
    uint64_t callee = hangar_unwinder_module(unwinder, address) ? targetOf(unwinder, address - 5, "\xe8") : 0;
    uint64_t slot = callee ? targetOf(unwinder, callee, "\xff\x25") : 0;
    if (slot && !hangar_unwinder_word(unwinder, slot, &callee)) {
        return 0;
    }
    uint64_t twin = callee ? targetOf(unwinder, callee, "\xe9") : 0;
    return twin ? twin : callee;
}

static bool makesFrameRecord(HangarUnwinder *unwinder, uint64_t function) {
    uint64_t code;
    return hangar_unwinder_word(unwinder, function, &code) && memcmp(&code, "\x55\x48\x89\xe5", 4) == 0;
}

/// The frame ends at the return address of a call to just before `pc`.
uint64_t hangar_size_of_bare_frame(HangarUnwinder *unwinder, uint64_t pc, uint64_t stackPointer) {
    if (hasRule(unwinder, pc)) {
        return 0;
    }
    uint64_t back;
    for (uint64_t size = 8; size <= LargestBareFrame; size += 8) {
        if (!hangar_unwinder_word(unwinder, stackPointer + size - 8, &back)) {
            return 0;
        }
        uint64_t callee = calleeBefore(unwinder, back);
        if (callee && pc - callee < LongestBareFunction && !hasRule(unwinder, callee)) {
            return makesFrameRecord(unwinder, callee) ? 0 : size;
        }
    }
    return 0;
}
#else
/// A function that calls another must save its link register, and does so in a frame record.
uint64_t hangar_size_of_bare_frame(HangarUnwinder *unwinder, uint64_t pc, uint64_t stackPointer) { return 0; }
#endif
#endif
