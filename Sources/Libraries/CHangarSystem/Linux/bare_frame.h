// Swift's own libraries have small functions with neither call frame information nor a frame record, such as a
// semaphore's `wait`. Going by the frame pointer there would pass over their caller: the very function to blame. The
// monitor and `hangar record` share this search, which is for x86-64. On arm64, a function that calls another always
// has a frame record.
#pragma once

#include <stdbool.h>
#include <stdint.h>
#include <string.h>

/// How to look into the process that is being unwound. Each function is given `context`.
typedef struct {
    void *context;
    bool (*stackWord)(void *context, uint64_t address, uint64_t *word);
    bool (*imageWord)(void *context, uint64_t address, uint64_t *word);
    /// Whether an address has call frame information.
    bool (*hasRule)(void *context, uint64_t address);
} ProcessReader;

typedef struct {
    /// With its return address; 0 where no such frame was found.
    uint64_t size;
    uint64_t function;
} BareFrame;

/// Where the call or jump with this opcode at an address leads; 0 if there is none.
static inline uint64_t targetOf(const ProcessReader *process, uint64_t address, const char *opcode) {
    uint64_t code;
    size_t length = strlen(opcode);
    if (!process->imageWord(process->context, address, &code) || memcmp(&code, opcode, length) != 0) {
        return 0;
    }
    int32_t distance = (int32_t)(code >> 8 * length);
    return address + length + sizeof distance + (uint64_t)(int64_t)distance;
}

/// The function that the direct call before a return address led to; or 0. The way may lead through a PLT stub, and
/// through a function that was merged with another, and only jumps there.
static inline uint64_t calleeBefore(const ProcessReader *process, uint64_t address) {
    uint64_t callee = targetOf(process, address - 5, "\xe8");
    uint64_t slot = callee ? targetOf(process, callee, "\xff\x25") : 0;
    if (slot && !process->imageWord(process->context, slot, &callee)) {
        return 0;
    }
    uint64_t twin = callee ? targetOf(process, callee, "\xe9") : 0;
    return twin ? twin : callee;
}

/// The frame ends at the return address of a call to just before `pc`. The search stops at `frameRecord`, unless that
/// is 0.
static inline BareFrame findBareFrame(const ProcessReader *process, uint64_t pc, uint64_t stackPointer,
                                      uint64_t frameRecord) {
    enum { LargestFrame = 256, LongestFunction = 1024 };
    for (uint64_t place = stackPointer; place < stackPointer + LargestFrame && place != frameRecord; place += 8) {
        uint64_t back;
        if (!process->stackWord(process->context, place, &back)) {
            break;
        }
        uint64_t callee = calleeBefore(process, back);
        if (callee && pc - callee < LongestFunction && !process->hasRule(process->context, callee)) {
            return (BareFrame){.size = place + 8 - stackPointer, .function = callee};
        }
    }
    return (BareFrame){0};
}
