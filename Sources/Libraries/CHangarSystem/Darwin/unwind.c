#ifdef __APPLE__
#include "darwin.h"

#include <sys/ucontext.h>

// Apple's ABIs keep frame pointers, so a stack is a chain of records. Only the innermost function may have none.

/// Swift marks an async frame in a saved frame pointer's top bits.
static const uint64_t addressBits = (1ull << 48) - 1;
/// The most that `RLIMIT_STACK` allows. A record further than this above the stack pointer is on no stack.
static const uint64_t stackLimit = 64 << 20;

typedef struct {
    uint64_t pc, sp, fp;
    /// Where the innermost function returns to if it has no record; zero where unknown.
    uint64_t link;
} Registers;

#if defined(__arm64__)
typedef arm_thread_state64_t State;
enum { StateFlavor = ARM_THREAD_STATE64 };

/// System code signs return addresses even in a plain arm64 app, in bits that differ from device to device.
static uint64_t stripped(uint64_t address) {
    // This is XPACLRI, which does nothing on a processor without pointer authentication.
    __asm__("mov x30, %0\n\thint #7\n\tmov %0, x30" : "+r"(address) : : "x30");
    return address & addressBits;
}

static Registers registersOf(const State *state) {
    uint64_t link = stripped(arm_thread_state64_get_lr(*state));
    // A function that has saved the link register may keep anything in it, so it has to follow a BL or a BLR.
    uint32_t before;
    bool followsCall = hangar_memory_read(link - 4, &before, sizeof before) &&
                       (before >> 26 == 0x25 || (before & 0xfefff000) == 0xd63f0000);
    return (Registers){stripped(arm_thread_state64_get_pc(*state)), arm_thread_state64_get_sp(*state),
                       arm_thread_state64_get_fp(*state), followsCall ? link : 0};
}
#elif defined(__x86_64__)
typedef x86_thread_state64_t State;
enum { StateFlavor = x86_THREAD_STATE64 };

static uint64_t stripped(uint64_t address) { return address; }

static Registers registersOf(const State *state) {
    // A system call's stub pushes nothing, so after its SYSCALL the return address is still on top.
    uint16_t before;
    uint64_t top;
    bool isInStub = hangar_memory_read(state->__rip - 2, &before, sizeof before) && before == 0x050f &&
                    hangar_memory_read(state->__rsp, &top, sizeof top);
    return (Registers){state->__rip, state->__rsp, state->__rbp, isInStub ? top : 0};
}
#else
#error "Only arm64 and x86_64 stacks can be walked."
#endif

typedef struct {
    uint64_t caller, returnAddress;
    /// Whether it is an async function's, whose context is in the word below.
    bool isAsync;
} Record;

enum { AsyncFrameBit = 60, AsyncCallerLimit = 64 };

/// Each context starts with its caller's, and the address at which that caller will resume.
static size_t addAwaitingCallers(uint64_t fp, uint64_t *frames, size_t depth) {
    uint64_t context = hangar_word_at(fp - 8) & addressBits, link[2];
    size_t limit = depth + AsyncCallerLimit < HangarFrameLimit - 1 ? depth + AsyncCallerLimit : HangarFrameLimit - 1;
    while (depth < limit && hangar_memory_read(context, link, sizeof link) && stripped(link[1]) >= 4096) {
        frames[depth++] = stripped(link[1]);
        context = link[0] & addressBits;
    }
    return depth;
}

/// `floor` rises with each record, so that a damaged chain cannot loop.
static bool readRecord(uint64_t fp, uint64_t floor, uint64_t sp, Record *record) {
    uint64_t words[2];
    if (fp < floor || fp - sp > stackLimit || fp % 8 != 0 || !hangar_memory_read(fp, words, sizeof words)) {
        return false;
    }
    *record = (Record){words[0] & addressBits, stripped(words[1]), words[0] >> AsyncFrameBit == 1};
    return record->returnAddress >= 4096;
}

static size_t unwind(const State *state, uint64_t *frames) {
    Registers registers = registersOf(state);
    uint64_t fp = registers.fp & addressBits;
    size_t depth = 0;
    frames[depth++] = registers.pc;
    Record record;
    bool hasRecord = readRecord(fp, registers.sp, registers.sp, &record);
    // A link left over from a finished call repeats the innermost function, which misleads less than a lost caller.
    if (registers.link && !(hasRecord && record.returnAddress == registers.link)) {
        frames[depth++] = registers.link - 1;
    }
    while (hasRecord && depth < HangarFrameLimit) {
        depth = record.isAsync ? addAwaitingCallers(fp, frames, depth) : depth;
        frames[depth++] = record.returnAddress - 1;
        uint64_t floor = fp + 16;
        fp = record.caller;
        hasRecord = readRecord(fp, floor, registers.sp, &record);
    }
    return depth;
}

size_t hangar_stack_of_thread(HangarThread suspended, uint64_t *frames) {
    State state;
    mach_msg_type_number_t count = sizeof state / sizeof(natural_t);
    if (thread_get_state((thread_t)suspended, StateFlavor, (thread_state_t)&state, &count) != KERN_SUCCESS) {
        return 0;
    }
    return unwind(&state, frames);
}

size_t hangar_stack_of_context(const void *context, uint64_t *frames) {
    return unwind(&((const ucontext_t *)context)->uc_mcontext->__ss, frames);
}

uint64_t hangar_stack_pointer_of_context(const void *context) {
    return registersOf(&((const ucontext_t *)context)->uc_mcontext->__ss).sp;
}

// Where binding is lazy, a function's first call enters the loader, whose lock a stopped thread may hold.
void hangar_stack_prepare(void) {
    HangarImage image;
    hangar_image_at(stripped((uint64_t)hangar_stack_prepare), &image);
    mach_msg_type_number_t count = 0;
    State state;
    thread_get_state(MACH_PORT_NULL, StateFlavor, (thread_state_t)&state, &count);
    thread_resume(MACH_PORT_NULL);
}
#endif
