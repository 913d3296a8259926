#ifdef __APPLE__
#include "darwin.h"

#include <mach-o/loader.h>
#include <sched.h>
#include <string.h>

// `dladdr` takes the loader's lock, which a crash handler cannot. So this reads the list that dyld keeps for debuggers,
// and only through copies, since an image may be unloaded meanwhile.

/// The start of `dyld_all_image_infos`, which only ever grows at its end. Not every SDK has its header.
typedef struct {
    uint32_t version, count;
    uint64_t entries, notifier;
    bool isDetached, isInitialized;
    uint64_t loaderHeader;
} List;

/// A `dyld_image_info`.
typedef struct {
    uint64_t header, path, modified;
} Entry;

enum { EntriesPerRead = 64, Attempts = 8, SmallestPage = 4096 };

static bool readList(List *list) {
    task_dyld_info_data_t info;
    mach_msg_type_number_t count = TASK_DYLD_INFO_COUNT;
    return task_info(mach_task_self(), TASK_DYLD_INFO, (task_info_t)&info, &count) == KERN_SUCCESS &&
           hangar_memory_read(info.all_image_info_addr, list, sizeof *list) && list->entries;
}

/// An image's code follows its header, so only the nearest header below an address can be its image's.
static bool findNearest(uint64_t address, Entry *nearest) {
    List list, after;
    if (!readList(&list)) {
        return false;
    }
    *nearest = (Entry){.header = list.loaderHeader <= address ? list.loaderHeader : 0};
    Entry entries[EntriesPerRead];
    for (size_t first = 0; first < list.count; first += EntriesPerRead) {
        size_t count = list.count - first < EntriesPerRead ? list.count - first : EntriesPerRead;
        if (!hangar_memory_read(list.entries + first * sizeof(Entry), entries, count * sizeof(Entry))) {
            return false;
        }
        for (size_t index = 0; index < count; index++) {
            if (entries[index].header <= address && entries[index].header > nearest->header) {
                *nearest = entries[index];
            }
        }
    }
    return readList(&after) && after.entries == list.entries && after.count == list.count;
}

/// A page at a time, since the one after the text's end may not be mapped.
static void readText(uint64_t address, char *text, size_t capacity) {
    for (size_t length = 0; length < capacity - 1;) {
        size_t size = SmallestPage - (address + length) % SmallestPage;
        size = size < capacity - 1 - length ? size : capacity - 1 - length;
        if (!hangar_memory_read(address + length, text + length, size) || memchr(text + length, 0, size)) {
            return;
        }
        length += size;
    }
}

static bool readHeader(uint64_t start, HangarImage *image) {
    struct mach_header_64 header;
    if (!hangar_memory_read(start, &header, sizeof header) || header.magic != MH_MAGIC_64) {
        return false;
    }
    image->start = start;
    image->isExecutable = header.filetype == MH_EXECUTE;
    uint64_t place = start + sizeof header;
    for (uint32_t index = 0; index < header.ncmds && !(image->end && image->id[0]); index++) {
        union {
            struct load_command any;
            struct segment_command_64 segment;
            struct uuid_command uuid;
        } command;
        if (!hangar_memory_read(place, &command, sizeof command) || command.any.cmdsize < sizeof command.any) {
            return false;
        }
        if (command.any.cmd == LC_SEGMENT_64 && memcmp(command.segment.segname, SEG_TEXT, sizeof SEG_TEXT) == 0) {
            image->end = start + command.segment.vmsize;
        } else if (command.any.cmd == LC_UUID) {
            writeHex(command.uuid.uuid, sizeof command.uuid.uuid, image->id);
        }
        place += command.any.cmdsize;
    }
    return true;
}

bool hangar_image_at(uint64_t address, HangarImage *image) {
    Entry entry;
    // dyld takes the list away while it changes it. Its thread may be the one that crashed, so the wait is bounded.
    for (int attempt = 1; !findNearest(address, &entry); attempt++) {
        if (attempt == Attempts) {
            return false;
        }
        sched_yield();
    }
    memset(image, 0, sizeof *image);
    if (!entry.header || !readHeader(entry.header, image) || address >= image->end) {
        return false;
    }
    if (entry.path) {
        readText(entry.path, image->path, sizeof image->path);
    } else {
        strlcpy(image->path, "/usr/lib/dyld", sizeof image->path);
    }
    return true;
}
#endif
