#ifdef __linux__
#define _GNU_SOURCE
#include "unwinder.h"
#include "transfers.h"

#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    CallerLimit = 128,
    /// Code that is in no file stays unknown, so after a fruitless look the images are not listed for so many stacks.
    StacksBetweenListings = 50,
};

/// libdw does not tell `findImage` whose image it wants.
static _Thread_local pid_t currentProcess;

/// A process in a container has its own root.
static int findImage(Dwfl_Module *module, void **kept, const char *name, Dwarf_Addr start, char **path, Elf **elf) {
    char rooted[PATH_MAX + 32];
    snprintf(rooted, sizeof rooted, "/proc/%d/root%s", currentProcess, name);
    return dwfl_linux_proc_find_elf(module, kept, name[0] == '/' ? rooted : name, start, path, elf);
}

/// Unwinding needs only `.eh_frame`. libdw's own search could ask a server on the network, with the thread stopped.
static int findNoDebugFile(Dwfl_Module *module, void **kept, const char *name, Dwarf_Addr start, const char *path,
                           const char *link, GElf_Word checksum, char **found) {
    return -1;
}

bool hangar_unwinder_word(HangarUnwinder *unwinder, uint64_t address, uint64_t *word) {
    uint64_t start = address - address % PageSize;
    size_t slot = address / PageSize % CachedPages;
    if (start == 0 || address - start > PageSize - sizeof *word) {
        return hangar_recorder_read(unwinder->thread, address, word, sizeof *word) == sizeof *word;
    }
    if (unwinder->pageStarts[slot] != start) {
        bool isRead = hangar_recorder_read(unwinder->thread, start, unwinder->pages[slot], PageSize) == PageSize;
        unwinder->pageStarts[slot] = isRead ? start : 0;
        if (!isRead) {
            return false;
        }
    }
    memcpy(word, unwinder->pages[slot] + (address - start), sizeof *word);
    return true;
}

static pid_t noNextThread(Dwfl *dwfl, void *unwinder, void **threadArgument) { return 0; }

static bool anyThread(Dwfl *dwfl, pid_t thread, void *unwinder, void **threadArgument) {
    *threadArgument = unwinder;
    return true;
}

static bool readWord(Dwfl *dwfl, Dwarf_Addr address, Dwarf_Word *word, void *unwinder) {
    return hangar_unwinder_word(unwinder, address, word);
}

static bool setRegisters(Dwfl_Thread *thread, void *argument) {
    const WalkStart *start = &((HangarUnwinder *)argument)->start;
    dwfl_thread_state_register_pc(thread, start->pc);
    for (int number = 0; number < RegisterCount; number++) {
        if (start->isKnown[number] && !dwfl_thread_state_registers(thread, number, 1, &start->values[number])) {
            return false;
        }
    }
    return true;
}

static void listImages(HangarUnwinder *unwinder) {
    static const Dwfl_Thread_Callbacks threads = {.next_thread = noNextThread,
                                                  .get_thread = anyThread,
                                                  .memory_read = readWord,
                                                  .set_initial_registers = setRegisters};
    dwfl_report_begin(unwinder->dwfl);
    // By the thread, since the process's first one may have ended.
    dwfl_linux_proc_report(unwinder->dwfl, unwinder->thread);
    dwfl_report_end(unwinder->dwfl, NULL, NULL);
    if (!unwinder->isAttached) {
        unwinder->isAttached =
            dwfl_attach_state(unwinder->dwfl, unwinder->architecture, unwinder->process, &threads, unwinder);
    }
}

HangarUnwinder *hangar_unwinder_open(pid_t process) {
    static const Dwfl_Callbacks files = {.find_elf = findImage, .find_debuginfo = findNoDebugFile};
    HangarUnwinder *unwinder = calloc(1, sizeof *unwinder);
    if (!unwinder || !(unwinder->dwfl = dwfl_begin(&files))) {
        free(unwinder);
        return NULL;
    }
    unwinder->process = process;
    // Left to itself, libdw would take the architecture from one of the process's images, which may be unloaded later.
    static Elf *own;
    if (!own) {
        own = elf_begin(open("/proc/self/exe", O_RDONLY | O_CLOEXEC), ELF_C_READ_MMAP, NULL);
    }
    unwinder->architecture = own;
    return unwinder;
}

void hangar_unwinder_close(HangarUnwinder *unwinder) {
    dwfl_end(unwinder->dwfl);
    for (PieceTable *table = unwinder->tables, *next; table; table = next) {
        next = table->next;
        free(table);
    }
    free(unwinder);
}

Dwfl_Module *hangar_unwinder_module(HangarUnwinder *unwinder, uint64_t address) {
    currentProcess = unwinder->thread;
    Dwfl_Module *module = dwfl_addrmodule(unwinder->dwfl, address);
    Dwarf_Addr start, end;
    if (!module || !dwfl_module_info(module, NULL, &start, &end, NULL, NULL, NULL, NULL)) {
        return NULL;
    }
    return address >= start && address < end ? module : NULL;
}

Dwarf_Frame *hangar_unwinder_rule(HangarUnwinder *unwinder, uint64_t address) {
    Dwfl_Module *module = hangar_unwinder_module(unwinder, address);
    Dwarf_Addr bias;
    Dwarf_CFI *table = module ? dwfl_module_eh_cfi(module, &bias) : NULL;
    Dwarf_Frame *rule;
    return table && dwarf_cfi_addrframe(table, address - bias, &rule) == 0 ? rule : NULL;
}

typedef struct {
    HangarUnwinder *unwinder;
    uint64_t *frames;
    size_t capacity, depth;
    bool leftImages;
    /// Whether libdw must start again, from the caller of a frame that it cannot step over.
    bool startsAgain;
    /// The innermost piece of an async function, and the depth just past it.
    PieceFrame piece;
    size_t pieceEnd;
} Walk;

static bool startAfterBareFrame(HangarUnwinder *unwinder, Dwfl_Frame *frame, uint64_t address) {
    uint64_t stackPointer, back;
    if (dwfl_frame_reg(frame, StackRegister, &stackPointer) != 0) {
        return false;
    }
    uint64_t size = hangar_size_of_bare_frame(unwinder, address, stackPointer);
    if (size == 0 || !hangar_unwinder_word(unwinder, stackPointer + size - 8, &back)) {
        return false;
    }
    WalkStart *start = &unwinder->start;
    for (unsigned number = 0; number < RegisterCount; number++) {
        start->isKnown[number] = dwfl_frame_reg(frame, number, &start->values[number]) == 0;
    }
    start->values[StackRegister] = stackPointer + size;
    // libdw takes a first address as it is, so it must lie inside the call.
    start->pc = back - 1;
    return true;
}

static int visit(Dwfl_Frame *frame, void *argument) {
    Walk *walk = argument;
    Dwarf_Addr address;
    bool isExact;
    if (!dwfl_frame_pc(frame, &address, &isExact)) {
        return DWARF_CB_ABORT;
    }
    address -= isExact ? 0 : 1;
    if (!hangar_unwinder_module(walk->unwinder, address)) {
        walk->leftImages = true;
        return DWARF_CB_ABORT;
    }
    if (walk->piece.start && walk->depth == walk->pieceEnd) {
        dwfl_frame_reg(frame, StackRegister, &walk->piece.end);
    }
    walk->frames[walk->depth++] = address;
    if (!walk->piece.start && (walk->piece.start = hangar_piece_at(walk->unwinder, address))) {
        walk->pieceEnd = walk->depth;
        for (unsigned number = 0; number < RegisterCount; number++) {
            dwfl_frame_reg(frame, number, &walk->piece.registers[number]);
        }
    }
    if (walk->depth >= walk->capacity) {
        return DWARF_CB_ABORT;
    }
    walk->startsAgain = startAfterBareFrame(walk->unwinder, frame, address);
    return walk->startsAgain ? DWARF_CB_ABORT : DWARF_CB_OK;
}

static Walk walkStack(HangarUnwinder *unwinder, uint64_t *frames, size_t capacity) {
    const HangarRegisters *registers = unwinder->registers;
    unwinder->start.pc = registers->pc;
    for (int number = 0; number < RegisterCount; number++) {
        unwinder->start.values[number] = number == StackRegister ? registers->stackPointer : registers->values[number];
        unwinder->start.isKnown[number] = number == StackRegister || registers->hasValues;
    }
    hangar_place_before_resumption(unwinder->thread, &unwinder->start.pc, &unwinder->start.values[StackRegister]);
    Walk walk = {unwinder, frames, capacity, .leftImages = !unwinder->isAttached, .startsAgain = unwinder->isAttached};
    while (walk.startsAgain) {
        walk.startsAgain = false;
        dwfl_getthread_frames(unwinder->dwfl, unwinder->thread, visit, &walk);
    }
    return walk;
}

/// A thread's first function says that it has no return address. libdw also ends, without an error, where it lacks a
/// register.
static bool isOutermost(HangarUnwinder *unwinder, uint64_t address) {
    Dwarf_Frame *frame = hangar_unwinder_rule(unwinder, address);
    if (!frame) {
        return false;
    }
    Dwarf_Op room[3], *operations;
    size_t count;
    bool isUndefined =
        dwarf_frame_register(frame, dwarf_frame_info(frame, NULL, NULL, NULL), room, &operations, &count) == 0 &&
        count == 0 && operations == room;
    free(frame);
    return isUndefined;
}

size_t hangar_unwinder_stack(HangarUnwinder *unwinder, pid_t thread, const HangarRegisters *registers, uint64_t *frames,
                             size_t capacity, bool *isWhole) {
    unwinder->thread = currentProcess = thread;
    unwinder->registers = registers;
    memset(unwinder->pageStarts, 0, sizeof unwinder->pageStarts);
    Walk walk = walkStack(unwinder, frames, capacity - CallerLimit);
    if (walk.leftImages && --unwinder->stacksUntilListing < 0) {
        listImages(unwinder);
        walk = walkStack(unwinder, frames, capacity - CallerLimit);
        unwinder->stacksUntilListing = walk.leftImages && registers->hasValues ? StacksBetweenListings : 0;
    }
    *isWhole = registers->hasValues || (walk.depth > 0 && isOutermost(unwinder, frames[walk.depth - 1]));
    if (!walk.piece.start) {
        return walk.depth;
    }
    uint64_t callers[CallerLimit];
    size_t count = hangar_awaiting_callers(unwinder, &walk.piece, callers, CallerLimit);
    *isWhole = *isWhole && (count > 0 || registers->hasValues);
    memmove(frames + walk.pieceEnd + count, frames + walk.pieceEnd, (walk.depth - walk.pieceEnd) * sizeof *frames);
    memcpy(frames + walk.pieceEnd, callers, count * sizeof *frames);
    return walk.depth + count;
}

bool hangar_unwinder_image(HangarUnwinder *unwinder, uint64_t address, HangarLoadedImage *image) {
    Dwfl_Module *module = hangar_unwinder_module(unwinder, address);
    if (!module) {
        return false;
    }
    Dwarf_Addr unused;
    image->path = dwfl_module_info(module, NULL, &image->start, &image->end, NULL, NULL, NULL, NULL);
    // The id is known only once the file has been opened.
    dwfl_module_getelf(module, &unused);
    image->idSize = dwfl_module_build_id(module, &image->id, &unused);
    return true;
}

const char *hangar_unwinder_name(HangarUnwinder *unwinder, uint64_t address) {
    Dwfl_Module *module = hangar_unwinder_module(unwinder, address);
    GElf_Off distance;
    GElf_Sym symbol;
    const char *name = module ? dwfl_module_addrinfo(module, address, &distance, &symbol, NULL, NULL, NULL) : NULL;
    return name && distance < symbol.st_size ? name : NULL;
}
#endif
