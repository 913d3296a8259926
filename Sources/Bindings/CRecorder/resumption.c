// Going on with a transfer takes a second call, and then the sum of both counts. If the recorder added them, its death in between
// would give the program a wrong count, and bytes would be repeated. So the thread does it by itself, with a few instructions
// that are put into the unused end of its process's vDSO, the way a debugger sets a breakpoint.
#ifdef __linux__
#define _GNU_SOURCE
#include "transfers.h"

#if defined(__x86_64__)
#include <inttypes.h>
#include <stdio.h>
#include <string.h>
#include <sys/ptrace.h>

enum { PageSize = 4096, CodeSize = 64, CallSize = 2, RedZone = 128 };

/// What the code keeps on the thread's stack, below the red zone: the program's own arguments, and where it goes on.
typedef struct {
    uint64_t rdi, rsi, rdx, pc;
} Saved;
_Static_assert(sizeof(Saved) + RedZone == 0xa0, "the code gives this much of the stack back");

/// The count so far is how far the buffer's register has moved: `rdi` for `getrandom`, and otherwise `rsi`. A call may change `rcx`,
/// which leaves that free to hold the way back.
static const uint8_t code[CodeSize] = {
    0x0f, 0x05,                                     // syscall
    0x48, 0x85, 0xc0,                               // test rax, rax
    0x79, 0x02,                                     // jns past the next: an error leaves the count so far
    0x31, 0xc0,                                     // xor eax, eax
    0x48, 0x2b, 0x3c, 0x24,                         // sub rdi, [rsp]
    0x75, 0x08,                                     // jnz past the next two
    0x48, 0x89, 0xf7,                               // mov rdi, rsi
    0x48, 0x2b, 0x7c, 0x24, 0x08,                   // sub rdi, [rsp + 8]
    0x48, 0x01, 0xf8,                               // add rax, rdi
    0x48, 0x8b, 0x3c, 0x24,                         // mov rdi, [rsp]
    0x48, 0x8b, 0x74, 0x24, 0x08,                   // mov rsi, [rsp + 8]
    0x48, 0x8b, 0x54, 0x24, 0x10,                   // mov rdx, [rsp + 16]
    0x48, 0x8b, 0x4c, 0x24, 0x18,                   // mov rcx, [rsp + 24]
    0x48, 0x8d, 0xa4, 0x24, 0xa0, 0x00, 0x00, 0x00, // lea rsp, [rsp + 0xa0]
    0xff, 0xe1,                                     // jmp rcx
};
enum { PlaceOfJump = 53 };

static bool holds(pid_t thread, uint64_t address, const uint8_t *bytes) {
    uint8_t found[CodeSize];
    return hangar_recorder_read(thread, address, found, CodeSize) == CodeSize && memcmp(found, bytes, CodeSize) == 0;
}

static bool isResuming(pid_t thread, uint64_t pc) {
    return pc % PageSize >= PageSize - CodeSize && pc % CodeSize < PlaceOfJump && holds(thread, pc - pc % CodeSize, code);
}

static bool poke(pid_t thread, uint64_t address, const void *bytes, size_t count) {
    for (size_t place = 0; place < count; place += sizeof(long)) {
        long word;
        memcpy(&word, (const char *)bytes + place, sizeof word);
        if (ptrace(PTRACE_POKEDATA, thread, (void *)(address + place), (void *)word) != 0) {
            return false;
        }
    }
    return true;
}

static uint64_t endOfVDSO(pid_t thread) {
    char path[64], line[512];
    snprintf(path, sizeof path, "/proc/%d/maps", thread);
    FILE *maps = fopen(path, "re");
    if (!maps) {
        return 0;
    }
    uint64_t end = 0;
    while (!end && fgets(line, sizeof line, maps)) {
        if (strstr(line, " [vdso]\n") && !strchr(line, '/')) {
            sscanf(line, "%*x-%" SCNx64, &end);
        }
    }
    fclose(maps);
    return end;
}

/// Returns the code's address, or 0 if there is no room for it.
static uint64_t placeCode(pid_t thread) {
    static const uint8_t unused[CodeSize];
    uint64_t end = endOfVDSO(thread), start = end - CodeSize;
    bool isThere = end && (holds(thread, start, code) || (holds(thread, start, unused) && poke(thread, start, code, CodeSize)));
    return isThere ? start : 0;
}

bool hangar_resume_call(pid_t thread, struct user_regs_struct *call, unsigned long long *buffer, unsigned long long *size) {
    uint64_t moved = call->rax;
    uint64_t start = placeCode(thread);
    if (!start) {
        return false;
    }
    if (call->rip != start + CallSize) {
        Saved saved = {call->rdi, call->rsi, call->rdx, call->rip};
        call->rsp -= RedZone + sizeof saved;
        if (!poke(thread, call->rsp, &saved, sizeof saved)) {
            return false;
        }
    }
    *buffer += moved;
    *size -= moved;
    call->rip = start;
    call->rax = call->orig_rax;
    call->orig_rax = (unsigned long long)-1;
    // Nothing that the thread uses has changed until this, which is one step.
    return ptrace(PTRACE_SETREGS, thread, 0, call) == 0;
}

void hangar_place_before_resumption(pid_t thread, uint64_t *pc, uint64_t *stackPointer) {
    Saved saved;
    if (isResuming(thread, *pc) && hangar_recorder_read(thread, *stackPointer, &saved, sizeof saved) == sizeof saved) {
        *pc = saved.pc;
        *stackPointer += sizeof saved + RedZone;
    }
}
#else
void hangar_place_before_resumption(pid_t thread, uint64_t *pc, uint64_t *stackPointer) {}
#endif
#endif
