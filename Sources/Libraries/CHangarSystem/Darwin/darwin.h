#ifndef HANGAR_DARWIN_H
#define HANGAR_DARWIN_H

/// What the Darwin files need of each other.

#include "../system.h"

#include <mach/mach.h>

/// Copies through the kernel, so that a bad address is a failure and not a crash. It takes no lock in this process.
static inline bool hangar_memory_read(uint64_t address, void *buffer, size_t size) {
    vm_size_t copied = 0;
    return vm_read_overwrite(mach_task_self(), address, size, (vm_address_t)buffer, &copied) == KERN_SUCCESS &&
           copied == size;
}

/// Takes a reference to a live thread's port, which `hangar_thread_release` gives back.
bool hangar_thread_retain(HangarThread thread);
void hangar_thread_release(HangarThread thread);

bool hangar_thread_info(HangarThread retained, thread_basic_info_data_t *info);

/// The stack of a suspended thread; zero frames on failure. It only copies words into `frames`.
size_t hangar_stack_of_thread(HangarThread suspended, uint64_t *frames);

#endif
