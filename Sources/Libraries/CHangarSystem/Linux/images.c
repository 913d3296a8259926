#ifdef __linux__
#define _GNU_SOURCE
#include "linux.h"

#include <link.h>
#include <string.h>
#include <sys/auxv.h>
#include <unistd.h>

typedef struct {
    uint64_t address;
    HangarImage *image;
} Search;

static void readBuildID(const uint8_t *note, size_t size, size_t alignment, char *hex) {
    for (const uint8_t *end = note + size; note + sizeof(ElfW(Nhdr)) <= end;) {
        const ElfW(Nhdr) *header = (const ElfW(Nhdr) *)note;
        size_t nameEnd = (sizeof *header + header->n_namesz + alignment - 1) & ~(alignment - 1);
        const uint8_t *content = note + nameEnd;
        if (header->n_type == NT_GNU_BUILD_ID && header->n_namesz == 4 && content + header->n_descsz <= end &&
            memcmp(header + 1, "GNU", 4) == 0) {
            writeHex(content, header->n_descsz < 32 ? header->n_descsz : 32, hex);
            return;
        }
        note = content + ((header->n_descsz + alignment - 1) & ~(alignment - 1));
    }
}

static int visit(struct dl_phdr_info *object, size_t size, void *context) {
    Search *search = context;
    uint64_t start = UINT64_MAX, end = 0;
    bool holds = false;
    for (const ElfW(Phdr) *segment = object->dlpi_phdr; segment < object->dlpi_phdr + object->dlpi_phnum; segment++) {
        uint64_t first = object->dlpi_addr + segment->p_vaddr;
        if (segment->p_type == PT_LOAD && first < start) {
            start = first;
        }
        if (segment->p_type == PT_LOAD && segment->p_flags & PF_X) {
            end = first + segment->p_memsz;
            holds |= search->address >= first && search->address < end;
        }
    }
    if (!holds) {
        return 0;
    }
    HangarImage *image = memset(search->image, 0, sizeof *image);
    image->start = start;
    image->end = end;
    image->isExecutable = (uintptr_t)object->dlpi_phdr == getauxval(AT_PHDR);
    for (const ElfW(Phdr) *segment = object->dlpi_phdr; segment < object->dlpi_phdr + object->dlpi_phnum; segment++) {
        if (segment->p_type == PT_NOTE && !image->id[0]) {
            readBuildID((const uint8_t *)(object->dlpi_addr + segment->p_vaddr), segment->p_memsz,
                        segment->p_align == 8 ? 8 : 4, image->id);
        }
    }
    if (!image->isExecutable || readlink("/proc/thread-self/exe", image->path, sizeof image->path - 1) < 0) {
        strncpy(image->path, object->dlpi_name, sizeof image->path - 1);
    }
    return 1;
}

bool hangar_image_at(uint64_t address, HangarImage *image) {
    Search search = {address, image};
    return dl_iterate_phdr(visit, &search) == 1;
}

uint64_t hangar_executable_address(void) { return getauxval(AT_ENTRY); }
#endif
