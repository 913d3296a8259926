#ifdef __linux__
#define _GNU_SOURCE
#include "bare_frame.h"
#include "linux.h"

#include <string.h>
#include <ucontext.h>

static const uint64_t searchLimit = 32 * 1024;

HangarSnapshot hangar_snapshot_of_context(const void *context) {
    const mcontext_t *machine = &((const ucontext_t *)context)->uc_mcontext;
#if defined(__x86_64__)
    const greg_t *registers = machine->gregs;
    return (HangarSnapshot){.pc = (uint64_t)registers[REG_RIP],
                            .sp = (uint64_t)registers[REG_RSP],
                            .fp = (uint64_t)registers[REG_RBP],
                            .asyncContext = (uint64_t)registers[REG_R14]};
#else
    return (HangarSnapshot){machine->pc, machine->sp, machine->regs[29], machine->regs[30], machine->regs[22]};
#endif
}

uint64_t hangar_stack_pointer_of_context(const void *context) { return hangar_snapshot_of_context(context).sp; }

/// Fails outside the stack, so that no pointer is followed unchecked.
static bool load(const HangarSnapshot *snapshot, uint64_t address, uint64_t *word) {
    uint64_t place = address - snapshot->sp;
    if (!snapshot->stack) {
        if (hangar_memory_read(address, word, 8) != 8) {
            return false;
        }
    } else if (place < snapshot->stackSize && snapshot->stackSize - place >= 8) {
        memcpy(word, snapshot->stack + place, 8);
    } else {
        return false;
    }
    *word &= addressBits;
    return true;
}

typedef enum { NoCall, CallElsewhere, IndirectCall, CallToFunction } Call;

/// What the instruction before a supposed return address is.
static Call callBefore(uint64_t address, uint64_t function) {
    uint8_t code[8];
    HangarImage image;
    if (!hangar_image_at(address - 1, &image) || hangar_memory_read(address - 8, code, 8) != 8) {
        return NoCall;
    }
    int32_t last;
    memcpy(&last, code + 4, 4);
#if defined(__x86_64__)
    // E8 is a direct call, and FF /2 is one through a register or memory.
    if (code[3] == 0xe8) {
        return address + (uint64_t)(int64_t)last == function ? CallToFunction : CallElsewhere;
    }
    for (int start = 1; start < 7; start++) {
        if (code[start] == 0xff && (code[start + 1] & 0x38) == 0x10) {
            return IndirectCall;
        }
    }
    return NoCall;
#else
    // The first pattern is BL, and the second is BLR.
    if ((uint32_t)last >> 26 == 0x25) {
        return address - 4 + (uint64_t)(int64_t)((int32_t)((uint32_t)last << 6) >> 4) == function ? CallToFunction
                                                                                                  : CallElsewhere;
    }
    return ((uint32_t)last & 0xfefff000) == 0xd63f0000 ? IndirectCall : NoCall;
#endif
}

/// The bytes that a function's prologue puts below its frame record; zero if it is not the usual prologue.
static uint64_t fixedFrameSize(uint64_t function) {
    uint64_t size = 0;
#if defined(__x86_64__)
    uint8_t code[32];
    if (hangar_memory_read(function, code, sizeof code) != sizeof code) {
        return 0;
    }
    const uint8_t *at = code + (memcmp(code, "\xf3\x0f\x1e\xfa", 4) == 0 ? 4 : 0);
    // `at` is past any `endbr64`. Then come `push rbp; mov rbp, rsp`, further pushes, and `sub rsp, N`.
    if (memcmp(at, "\x55\x48\x89\xe5", 4) != 0) {
        return 0;
    }
    for (at += 4; at < code + 22 && (at[at[0] == 0x41] & 0xf8) == 0x50; at += 1 + (at[0] == 0x41)) {
        size += 8;
    }
    uint32_t locals = 0;
    if (at[0] == 0x48 && at[2] == 0xec && (at[1] == 0x83 || at[1] == 0x81)) {
        memcpy(&locals, at + 3, at[1] == 0x83 ? 1 : 4);
    }
    size += locals;
#endif
    return size;
}

/// Finds a function's frame record when the frame pointer is unknown. A frame's unused slots hold the records of calls
/// that are long over, so a record whose return address follows a call to this very function beats any nearer one.
static uint64_t findFrameRecord(const HangarSnapshot *snapshot, uint64_t sp, uint64_t function) {
    uint64_t size = function ? fixedFrameSize(function) : 0;
    uint64_t first = sp + size, best = 0;
    for (uint64_t place = first, caller, back; place < first + searchLimit; place += 8) {
        if (!load(snapshot, place, &caller) || !load(snapshot, place + 8, &back)) {
            break;
        }
        bool isLinked = caller > place && caller - place < 1 << 23 && caller % 8 == 0;
        Call call = isLinked || place == first ? callBefore(back, function) : NoCall;
        if (call == CallToFunction) {
            return place;
        }
        best = !best && call != NoCall ? place : best;
    }
    return best;
}

#if defined(__x86_64__)
static bool stackWord(void *snapshot, uint64_t address, uint64_t *word) { return load(snapshot, address, word); }

static bool imageWord(void *snapshot, uint64_t address, uint64_t *word) {
    return hangar_memory_read(address, word, sizeof *word) == sizeof *word;
}

static bool hasRule(void *snapshot, uint64_t address) {
    HangarFrameRule rule;
    return hangar_frame_rule(address, &rule);
}

static uint64_t sizeOfBareFrame(const HangarSnapshot *snapshot, uint64_t pc, uint64_t sp, uint64_t fp) {
    ProcessReader process = {(void *)snapshot, stackWord, imageWord, hasRule};
    return findBareFrame(&process, pc, sp, fp).size;
}
#endif

/// What a frame shows of its async context, should it turn out to be a piece of an async function.
typedef struct {
    /// Where a piece with a frame record keeps its context; zero if the frame has no record.
    uint64_t contextPlace;
    uint64_t contextRegister;
    uint64_t returnPlace;
} Piece;

/// The contexts are read after the stack was copied, and are good only if the same call is still under way.
static bool isStillThere(const HangarSnapshot *snapshot, uint64_t place) {
    uint64_t then;
    return load(snapshot, place, &then) && (!snapshot->isPast || (hangar_word_at(place) & addressBits) == then);
}

static size_t awaitingCallers(const HangarSnapshot *snapshot, Piece piece, uint64_t *frames, size_t capacity) {
    uint64_t context = piece.contextRegister;
    if (!isStillThere(snapshot, piece.returnPlace)) {
        return 0;
    }
    if (piece.contextPlace &&
        !(isStillThere(snapshot, piece.contextPlace) && load(snapshot, piece.contextPlace, &context))) {
        return 0;
    }
    return hangar_async_callers(context, frames, capacity);
}

/// The rule for a function that starts by pushing the frame pointer, next to its return address.
static const HangarFrameRule frameRecordRule = {
    .isFromFramePointer = true, .offset = 16, .framePointerSlot = -16, .returnSlot = -8};

size_t hangar_unwind(const HangarSnapshot *snapshot, uint64_t *frames) {
    uint64_t asyncContext = snapshot->asyncContext;
    Piece callee = {0};
    uint64_t pc = snapshot->pc, sp = snapshot->sp, fp = snapshot->fp & addressBits, lr = snapshot->lr & addressBits;
    size_t depth = 0;
    bool isInStub = false;
    while (depth < HangarFrameLimit) {
        frames[depth] = depth == 0 ? pc : pc - 1;
        HangarFrameRule rule;
        if (!hangar_frame_rule(frames[depth++], &rule)) {
            rule = frameRecordRule;
#if defined(__x86_64__)
            // In a PLT stub, or after a call to a bad address, the return address is still on top.
            uint64_t top, size;
            if (depth == 1 && load(snapshot, sp, &top) && callBefore(top, 0) != NoCall) {
                rule = (HangarFrameRule){.offset = 8, .returnSlot = -8};
                // A stub has no name, and its time is its caller's.
                uint8_t code[2];
                isInStub = hangar_memory_read(pc, code, 2) == 2 && code[0] == 0xff && code[1] == 0x25;
            } else if ((size = sizeOfBareFrame(snapshot, pc, sp, fp))) {
                rule = (HangarFrameRule){.offset = (int64_t)size, .returnSlot = -8};
            }
#endif
        }
        if (depth > 1 && rule.functionStart && rule.functionStart == hangar_async_runner()) {
            uint64_t runner = frames[--depth];
            depth += awaitingCallers(snapshot, callee, frames + depth, HangarFrameLimit - depth - 1);
            frames[depth++] = runner;
        }
        if (rule.isOutermost) {
            break;
        }
        if (!rule.returnSlot && !lr) {
            // A blocked arm64 thread's link register cannot be seen, so one caller is lost.
            rule = frameRecordRule;
        }
        if (rule.isFromFramePointer && fp < sp) {
            fp = findFrameRecord(snapshot, sp, rule.functionStart);
        }
        uint64_t callerSP = (rule.isFromFramePointer ? fp : sp) + (uint64_t)rule.offset;
        pc = lr;
        if (callerSP < sp + (depth > 1) ||
            (rule.returnSlot && !load(snapshot, callerSP + (uint64_t)rule.returnSlot, &pc))) {
            break;
        }
        callee = (Piece){rule.isFromFramePointer ? fp - 8 : 0, asyncContext, callerSP + (uint64_t)rule.returnSlot};
        if (rule.asyncContextSlot) {
            load(snapshot, callerSP + (uint64_t)rule.asyncContextSlot, &asyncContext);
        }
        // In an epilogue the slot is already below the stack pointer, and the register has been restored.
        uint64_t slot = callerSP + (uint64_t)rule.framePointerSlot;
        if ((rule.framePointerSlot && slot >= sp && !load(snapshot, slot, &fp)) || pc < 4096) {
            break;
        }
        sp = callerSP;
        lr = 0;
    }
    if (isInStub && depth > 1) {
        memmove(frames, frames + 1, --depth * sizeof *frames);
    }
    return depth;
}

// The loader binds a function at its first call, which is no job for a signal handler.
void hangar_stack_prepare(void) {
    HangarImage image;
    uint64_t word;
    hangar_image_at((uint64_t)hangar_stack_prepare, &image);
    hangar_memory_read((uint64_t)&image, &word, sizeof word);
}

size_t hangar_stack_of_context(const void *context, uint64_t *frames) {
    HangarSnapshot snapshot = hangar_snapshot_of_context(context);
    return hangar_unwind(&snapshot, frames);
}
#endif
