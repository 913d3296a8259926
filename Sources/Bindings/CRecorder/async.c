// An async function runs as pieces, which reach each other by tail calls. So a stack has one piece, and none of the
// callers that await it. Those are a list on the heap: each context starts with its caller's context, and the piece
// with which that caller will resume.
#ifdef __linux__
#define _GNU_SOURCE
#include "unwinder.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

/// A piece's frame is searched for its context only if it has at most this many bytes.
enum { LargestSearchedFrame = 512 };

/// The name of each piece but the first ends like `TY0_` or `TQ1_`.
static bool isLaterPiece(const char *name) {
    size_t end = strlen(name);
    if (end < 4 || name[--end] != '_') {
        return false;
    }
    while (end > 2 && isdigit((unsigned char)name[end - 1])) {
        end--;
    }
    bool isLater = name[end - 2] == 'T' && (name[end - 1] == 'Y' || name[end - 1] == 'Q');
    return isLater && (strchr(name, '$') || strncmp(name, "async_Main", 10) == 0);
}

static int byName(const void *left, const void *right) { return strcmp(*(char *const *)left, *(char *const *)right); }

static int byStart(const void *left, const void *right) {
    uint64_t first = ((const struct Piece *)left)->start, second = ((const struct Piece *)right)->start;
    return (first > second) - (first < second);
}

/// A function's first piece is known by a second symbol, for its async function pointer, which has `Tu` after its name.
static PieceTable *makeTable(Dwfl_Module *module) {
    int total = dwfl_module_getsymtab(module);
    size_t count = total > 0 ? (size_t)total : 0, pointerCount = 0;
    PieceTable *table = calloc(1, sizeof *table + count * sizeof *table->pieces);
    char **pointers = calloc(count + 1, sizeof *pointers);
    GElf_Sym symbol;
    GElf_Addr address;
    for (size_t index = 0; table && pointers && index < count; index++) {
        const char *name = dwfl_module_getsym_info(module, (int)index, &symbol, &address, NULL, NULL, NULL);
        size_t length = name ? strlen(name) : 0;
        if (length > 2 && strcmp(name + length - 2, "Tu") == 0 &&
            (pointers[pointerCount] = strndup(name, length - 2))) {
            pointerCount++;
        }
    }
    if (pointerCount > 0) {
        qsort(pointers, pointerCount, sizeof *pointers, byName);
    }
    for (size_t index = 0; table && pointers && index < count; index++) {
        const char *name = dwfl_module_getsym_info(module, (int)index, &symbol, &address, NULL, NULL, NULL);
        if (name && GELF_ST_TYPE(symbol.st_info) == STT_FUNC && symbol.st_size > 0 &&
            (isLaterPiece(name) || bsearch(&name, pointers, pointerCount, sizeof *pointers, byName))) {
            table->pieces[table->count++] = (struct Piece){address, symbol.st_size};
        }
    }
    for (size_t index = 0; index < pointerCount; index++) {
        free(pointers[index]);
    }
    free(pointers);
    if (table) {
        qsort(table->pieces, table->count, sizeof *table->pieces, byStart);
    }
    return table;
}

static int holdsAddress(const void *key, const void *element) {
    uint64_t address = *(const uint64_t *)key;
    const struct Piece *piece = element;
    return address < piece->start ? -1 : address - piece->start >= piece->size;
}

uint64_t hangar_piece_at(HangarUnwinder *unwinder, uint64_t address) {
    Dwfl_Module *module = hangar_unwinder_module(unwinder, address);
    if (!module) {
        return 0;
    }
    void **kept;
    dwfl_module_info(module, &kept, NULL, NULL, NULL, NULL, NULL, NULL);
    PieceTable *table = *kept;
    if (!table && (table = *kept = makeTable(module))) {
        table->next = unwinder->tables;
        unwinder->tables = table;
    }
    struct Piece *piece = table ? bsearch(&address, table->pieces, table->count, sizeof *piece, holdsAddress) : NULL;
    return piece ? piece->start : 0;
}

/// The list is believed only as far as each link leads to the very start of a piece.
static size_t follow(HangarUnwinder *unwinder, uint64_t context, uint64_t ownPiece, uint64_t *callers,
                     size_t capacity) {
    size_t count = 0;
    uint64_t caller, resumePoint;
    for (size_t link = 0; link < capacity && context >= PageSize && context % 8 == 0; link++, context = caller) {
        if (!hangar_unwinder_word(unwinder, context, &caller) ||
            !hangar_unwinder_word(unwinder, context + 8, &resumePoint) || caller == context || resumePoint == 0 ||
            hangar_piece_at(unwinder, resumePoint) != resumePoint) {
            break;
        }
        // A piece that resumes after a call is handed its callee's context, which leads to the piece itself.
        if (link > 0 || resumePoint != ownPiece) {
            callers[count++] = resumePoint;
        }
    }
    return count;
}

/// Of some values that may be the context, the one with the longest list. A shorter one is a caller's context.
static uint64_t likeliest(HangarUnwinder *unwinder, const uint64_t *values, size_t count, uint64_t ownPiece,
                          uint64_t *room, size_t capacity) {
    uint64_t best = 0;
    size_t longest = 0;
    for (size_t index = 0; index < count; index++) {
        size_t length = follow(unwinder, values[index], ownPiece, room, capacity);
        if (length > longest) {
            longest = length;
            best = values[index];
        }
    }
    return best;
}

size_t hangar_awaiting_callers(HangarUnwinder *unwinder, const PieceFrame *frame, uint64_t *callers, size_t capacity) {
    // With frame pointers, the context is stored below the frame's record. Without them it stays in its register,
    // unless the function needs that and moves it to another, or to the stack.
    uint64_t context = 0, framePointer = frame->registers[FrameRegister], stack = frame->registers[StackRegister];
    if (framePointer >= stack + 8 && framePointer < frame->end) {
        hangar_unwinder_word(unwinder, framePointer - 8, &context);
    }
    size_t count = follow(unwinder, context, frame->start, callers, capacity);
    if (count == 0) {
        count = follow(unwinder, frame->registers[ContextRegister], frame->start, callers, capacity);
    }
    if (count > 0 || !unwinder->registers->hasValues) {
        return count;
    }
    context = likeliest(unwinder, frame->registers, RegisterCount, frame->start, callers, capacity);
    if (!context && frame->end > stack && frame->end - stack <= LargestSearchedFrame) {
        uint64_t slots[LargestSearchedFrame / 8];
        size_t size = hangar_recorder_read(unwinder->thread, stack, slots, frame->end - stack);
        context = likeliest(unwinder, slots, size / 8, frame->start, callers, capacity);
    }
    return follow(unwinder, context, frame->start, callers, capacity);
}
#endif
