// What the files that unwind a stack need of each other. async.c says what a piece of an async function is.
#pragma once
#include "CRecorder.h"

#include <elfutils/libdwfl.h>

enum { PageSize = 4096, CachedPages = 32, CachedRules = 1021 };

// DWARF's numbers for the registers. Swift passes an async function its context in one of them.
#if defined(__x86_64__)
enum { RegisterCount = 17, StackRegister = 7, FrameRegister = 6, ContextRegister = 14 };
#else
enum { RegisterCount = 32, StackRegister = 31, FrameRegister = 29, ContextRegister = 22 };
#endif

/// The pieces of the async functions in one image, in order of address.
typedef struct PieceTable {
    struct PieceTable *next;
    size_t count;
    struct Piece {
        uint64_t start, size;
    } pieces[];
} PieceTable;

/// Where libdw starts a walk.
typedef struct {
    uint64_t pc;
    uint64_t values[RegisterCount];
    bool isKnown[RegisterCount];
} WalkStart;

struct HangarUnwinder {
    Dwfl *dwfl;
    Elf *architecture;
    pid_t process, thread;
    bool isAttached;
    const HangarRegisters *registers;
    WalkStart start;
    /// Addresses that were lately found to have call frame information.
    uint64_t withRules[CachedRules];
    /// How many more stacks must pass before the process's images are listed again.
    int stacksUntilListing;
    PieceTable *tables;
    uint64_t pageStarts[CachedPages];
    uint8_t pages[CachedPages][PageSize];
};

/// The frame of an async function's piece, as unwinding found it.
typedef struct {
    uint64_t start;
    /// 0 where a register is unknown.
    uint64_t registers[RegisterCount];
    /// Its caller's stack pointer.
    uint64_t end;
} PieceFrame;

bool hangar_unwinder_word(HangarUnwinder *unwinder, uint64_t address, uint64_t *word);
Dwfl_Module *hangar_unwinder_module(HangarUnwinder *unwinder, uint64_t address);

/// The call frame information at an address, which the caller frees; or null.
Dwarf_Frame *hangar_unwinder_rule(HangarUnwinder *unwinder, uint64_t address);

/// The size of a frame that has neither call frame information nor a frame record, with its return address; or 0.
uint64_t hangar_size_of_bare_frame(HangarUnwinder *unwinder, uint64_t pc, uint64_t stackPointer);

/// The start of the piece that holds an address, or 0.
uint64_t hangar_piece_at(HangarUnwinder *unwinder, uint64_t address);

/// Writes the addresses at which the awaiting callers will resume, innermost first.
size_t hangar_awaiting_callers(HangarUnwinder *unwinder, const PieceFrame *frame, uint64_t *callers, size_t capacity);
