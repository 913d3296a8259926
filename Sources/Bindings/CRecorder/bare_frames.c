// Finds the frames that libdw would pass over, in the way that the monitor does.
#ifdef __linux__
#include "unwinder.h"

#if defined(__x86_64__)
#include "../../Libraries/CHangarSystem/Linux/bare_frame.h"

#include <stdlib.h>

static bool stackWord(void *unwinder, uint64_t address, uint64_t *word) {
    return hangar_unwinder_word(unwinder, address, word);
}

static bool imageWord(void *unwinder, uint64_t address, uint64_t *word) {
    return hangar_unwinder_module(unwinder, address) && hangar_unwinder_word(unwinder, address, word);
}

static bool hasRule(void *unwinder, uint64_t address) {
    uint64_t *remembered = &((HangarUnwinder *)unwinder)->withRules[address % CachedRules];
    if (*remembered == address) {
        return true;
    }
    Dwarf_Frame *rule = hangar_unwinder_rule(unwinder, address);
    if (!rule) {
        return false;
    }
    free(rule);
    *remembered = address;
    return true;
}

static bool makesFrameRecord(HangarUnwinder *unwinder, uint64_t function) {
    uint64_t code;
    return hangar_unwinder_word(unwinder, function, &code) && memcmp(&code, "\x55\x48\x89\xe5", 4) == 0;
}

uint64_t hangar_size_of_bare_frame(HangarUnwinder *unwinder, uint64_t pc, uint64_t stackPointer) {
    if (hasRule(unwinder, pc)) {
        return 0;
    }
    ProcessReader process = {unwinder, stackWord, imageWord, hasRule};
    BareFrame frame = findBareFrame(&process, pc, stackPointer, 0);
    // libdw steps over a frame record by itself.
    return frame.size > 0 && !makesFrameRecord(unwinder, frame.function) ? frame.size : 0;
}
#else
uint64_t hangar_size_of_bare_frame(HangarUnwinder *unwinder, uint64_t pc, uint64_t stackPointer) { return 0; }
#endif
#endif
