// Going on with a transfer takes further calls, and then the sum of their counts. If the recorder added them, its death
// in between would give the program a wrong count, and bytes would be repeated. So the thread does it by itself, with a
// few instructions that are put into the unused end of its process's vDSO, the way a debugger sets a breakpoint.
#ifdef __linux__
#define _GNU_SOURCE
#include "transfers.h"

#if defined(__x86_64__)
#include <inttypes.h>
#include <stdio.h>
#include <string.h>
#include <sys/ptrace.h>
#include <sys/syscall.h>

enum { PageSize = 4096, CodeSize = 128, RedZone = 128 };

/// What the code keeps on the thread's stack, below the red zone. Once it is there, only the thread changes it.
typedef struct {
    uint64_t nextPart, endOfParts;
    /// The count that the program gets if the present buffer is moved to its end.
    uint64_t count;
    uint64_t call;
    /// The program's own arguments, and where it goes on.
    uint64_t rdi, rsi, rdx, r10, r8, r9, pc;
} Saved;
_Static_assert(sizeof(Saved) + RedZone == 216, "the code gives this much of the stack back");

// It is only data in this process. `rdx` has what is left of the present buffer, and `rcx` is free, since any call may
// change that. A call that fails or is short ends the transfer with the count so far, as a signal or a closed pipe
// would have.
__asm__(".pushsection .rodata\n"
        ".intel_syntax noprefix\n"
        "resumptionCode:\n"
        "    syscall\n"
        ".Lmoved:\n"
        "    test rax, rax\n"
        "    js .Ldone\n"
        "    sub rdx, rax\n"
        "    jnz .Ldone\n"
        ".LnextPart:\n"
        "    mov rcx, [rsp]\n"
        "    cmp rcx, [rsp + 8]\n"
        "    je .Ldone\n"
        "    add qword ptr [rsp], 16\n"
        "    mov rsi, [rcx]\n"
        "    mov rdx, [rcx + 8]\n"
        "    test rdx, rdx\n"
        "    jz .LnextPart\n"
        "    add [rsp + 16], rdx\n"
        "    mov rax, [rsp + 24]\n"
        "    jmp resumptionCode\n"
        // These three have their sizes in other registers.
        "resumptionOfGetrandom:\n"
        "    syscall\n"
        "    mov rdx, rsi\n"
        "    jmp .Lmoved\n"
        "resumptionOfSendfile:\n"
        "    syscall\n"
        "    mov rdx, r10\n"
        "    jmp .Lmoved\n"
        "resumptionOfCopyFileRange:\n"
        "    syscall\n"
        "    mov rdx, r8\n"
        "    jmp .Lmoved\n"
        ".Ldone:\n"
        "    mov rax, [rsp + 16]\n"
        "    sub rax, rdx\n"
        "    mov rdi, [rsp + 32]\n"
        "    mov rsi, [rsp + 40]\n"
        "    mov rdx, [rsp + 48]\n"
        "    mov r10, [rsp + 56]\n"
        "    mov r8, [rsp + 64]\n"
        "    mov r9, [rsp + 72]\n"
        "    mov rcx, [rsp + 80]\n"
        "    lea rsp, [rsp + 216]\n"
        "resumptionExit:\n"
        "    jmp rcx\n"
        ".att_syntax\n"
        // This pads it to `CodeSize`, and fails to assemble if it is longer.
        ".org resumptionCode + 128\n"
        ".popsection");
extern const uint8_t resumptionCode[CodeSize], resumptionExit[];
extern const uint8_t resumptionOfGetrandom[], resumptionOfSendfile[], resumptionOfCopyFileRange[];

static uint64_t placeOf(const uint8_t *label) { return (uintptr_t)label - (uintptr_t)resumptionCode; }

static bool holds(pid_t thread, uint64_t address, const uint8_t *bytes) {
    uint8_t found[CodeSize];
    return hangar_recorder_read(thread, address, found, CodeSize) == CodeSize && memcmp(found, bytes, CodeSize) == 0;
}

/// Whether a thread is in the code, with `Saved` on top of its stack.
static bool isResuming(pid_t thread, uint64_t pc) {
    return pc % PageSize >= PageSize - CodeSize && pc % CodeSize < placeOf(resumptionExit) &&
           holds(thread, pc - pc % CodeSize, resumptionCode);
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
    FILE *maps = openProcFile(thread, "maps");
    if (!maps) {
        return 0;
    }
    char line[512];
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
    uint64_t end = endOfVDSO(thread);
    if (!end) {
        return 0;
    }
    uint64_t start = end - CodeSize;
    if (holds(thread, start, resumptionCode)) {
        return start;
    }
    return holds(thread, start, unused) && poke(thread, start, resumptionCode, CodeSize) ? start : 0;
}

/// Moves the registers' stack pointer down over a new `Saved`.
static bool save(pid_t thread, struct user_regs_struct *registers, Remainder remainder) {
    Saved saved = {
        .nextPart = remainder.nextPart,
        .endOfParts = remainder.endOfParts,
        .count = registers->rax + remainder.size,
        .call = remainder.call,
        .rdi = registers->rdi,
        .rsi = registers->rsi,
        .rdx = registers->rdx,
        .r10 = registers->r10,
        .r8 = registers->r8,
        .r9 = registers->r9,
        .pc = registers->rip,
    };
    registers->rsp -= RedZone + sizeof saved;
    return poke(thread, registers->rsp, &saved, sizeof saved);
}

/// Returns where in the code that call is made.
static const uint8_t *setArguments(struct user_regs_struct *registers, Remainder remainder) {
    switch (remainder.call) {
    case SYS_getrandom:
        registers->rdi = remainder.buffer;
        registers->rsi = remainder.size;
        return resumptionOfGetrandom;
    case SYS_sendfile:
        // The kernel has moved the source's offset on.
        registers->r10 = remainder.size;
        return resumptionOfSendfile;
    case SYS_copy_file_range:
        // The kernel has moved both files' offsets on.
        registers->r8 = remainder.size;
        return resumptionOfCopyFileRange;
    default:
        registers->rsi = remainder.buffer;
        registers->rdx = remainder.size;
        registers->r10 = remainder.flags;
        // A stream's address was given, or taken, by the first call.
        registers->r8 = 0;
        registers->r9 = 0;
        return resumptionCode;
    }
}

bool hangar_resume_call(pid_t thread, struct user_regs_struct registers, Remainder remainder) {
    uint64_t start = registers.rip - registers.rip % CodeSize;
    if (!isResuming(thread, registers.rip)) {
        start = placeCode(thread);
        if (!start || !save(thread, &registers, remainder)) {
            return false;
        }
    }
    registers.rip = start + placeOf(setArguments(&registers, remainder));
    registers.rax = remainder.call;
    registers.orig_rax = (unsigned long long)-1;
    // Nothing that the thread uses has changed until this, which is one step.
    return ptrace(PTRACE_SETREGS, thread, 0, &registers) == 0;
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
