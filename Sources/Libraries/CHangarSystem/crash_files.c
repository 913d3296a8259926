#include "system.h"

#include <signal.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

// All of this runs in a signal handler, where `snprintf` and `malloc` are not safe, and on a small stack.

static struct {
    int file;
    bool hasFailed;
    size_t length;
    char bytes[2048];
} output;

static HangarImage image;

static void begin(int file) {
    output.file = file;
    output.hasFailed = false;
    output.length = 0;
}

static void flush(void) {
    output.hasFailed |= write(output.file, output.bytes, output.length) != (ssize_t)output.length;
    output.length = 0;
}

static void putByte(char byte) {
    if (output.length == sizeof output.bytes) {
        flush();
    }
    output.bytes[output.length++] = byte;
}

static void put(const char *text) {
    while (*text) {
        putByte(*text++);
    }
}

static void putNumber(uint64_t number, unsigned base) {
    if (number >= base) {
        putNumber(number / base, base);
    }
    putByte("0123456789abcdef"[number % base]);
}

static void putString(const char *text) {
    putByte('"');
    for (; *text; text++) {
        if (*text == '"' || *text == '\\') {
            putByte('\\');
        }
        putByte((unsigned char)*text < ' ' ? ' ' : *text);
    }
    putByte('"');
}

/// Leaves `image` empty for an address that is in none.
static void findImage(uint64_t address) {
    if (!hangar_image_at(address, &image)) {
        memset(&image, 0, sizeof image);
    }
}

bool hangar_path_is_system(const char *path) {
    const char *const starts[] = {"/usr/lib/", "/usr/lib64/",       "/lib/",     "/lib64/",
                                  "/System/",  "/private/preboot/", "linux-vdso"};
    for (size_t index = 0; index < sizeof starts / sizeof *starts; index++) {
        if (strncmp(path, starts[index], strlen(starts[index])) == 0) {
            return true;
        }
    }
    return strstr(path, "/lib/swift/") || strstr(path, "/RuntimeRoot/");
}

void hangar_crash_write_record(int file, const HangarCrash *crash) {
    begin(file);
    put(crash->isOverflow ? "overflow\n" : "");
    if (crash->message[0]) {
        put("message ");
        put(crash->message);
        put("\n");
    }
    for (size_t index = 0; index < crash->depth; index++) {
        findImage(crash->frames[index]);
        put("frame ");
        put(image.id[0] ? image.id : "-");
        put(" ");
        putNumber(crash->frames[index] - image.start, 16);
        put(image.isExecutable ? " 1 " : " 0 ");
        put(image.path);
        put("\n");
    }
    flush();
}

static void putExit(const HangarCrash *crash) {
    static const struct {
        int number;
        const char *name, *reason;
    } signals[] = {
        {SIGSEGV, "SIGSEGV", "badAccess"}, {SIGBUS, "SIGBUS", "badAccess"}, {SIGILL, "SIGILL", "illegalInstruction"},
        {SIGTRAP, "SIGTRAP", "abnormal"},  {SIGFPE, "SIGFPE", "abnormal"},  {SIGSYS, "SIGSYS", "abnormal"},
        {SIGABRT, "SIGABRT", "abnormal"},
    };
    size_t row = 0;
    while (row < sizeof signals / sizeof *signals - 1 && signals[row].number != crash->signal) {
        row++;
    }
    put("\"exit\":{\"basis\":\"reported\",\"signal\":");
    putString(signals[row].name);
    put(",\"reason\":");
    putString(signals[row].reason);
    put(crash->isOverflow ? ",\"isOutOfStack\":true" : "");
    if (crash->message[0]) {
        put(",\"message\":");
        putString(crash->message);
    }
    put("}");
}

/// The kernel adds the mark to the path of a program that has been replaced on disk.
static void removeDeletedMark(char *path) {
    static const char mark[] = " (deleted)";
    size_t length = strlen(path), markLength = sizeof mark - 1;
    if (length >= markLength && strcmp(path + length - markLength, mark) == 0) {
        path[length - markLength] = 0;
    }
}

static void putBinary(void) {
    const char *folderEnd = strrchr(image.path, '/');
    put(hangar_path_is_system(image.path) && !image.isExecutable ? "{\"isSystem\":true" : "{\"isSystem\":false");
    if (image.path[0]) {
        removeDeletedMark(image.path);
        put(",\"name\":");
        putString(folderEnd ? folderEnd + 1 : image.path);
    }
    if (image.id[0]) {
        put(",\"id\":");
        putString(image.id);
    }
    put("}");
}

static void putStack(const HangarCrash *crash) {
    static uint64_t starts[HangarFrameLimit];
    static size_t binaryOf[HangarFrameLimit];
    size_t count = 0;
    put(",\"binaries\":[");
    for (size_t index = 0; index < crash->depth; index++) {
        findImage(crash->frames[index]);
        size_t known = 0;
        while (known < count && starts[known] != image.start) {
            known++;
        }
        binaryOf[index] = known;
        if (known == count) {
            put(count ? "," : "");
            putBinary();
            starts[count++] = image.start;
        }
    }
    put("],\"tree\":{\"frames\":[");
    for (size_t row = 0; row < crash->depth; row++) {
        size_t index = crash->depth - 1 - row;
        uint64_t start = starts[binaryOf[index]];
        // A row is its caller's row, its binary and its offset.
        if (row == 0) {
            put("[-1");
        } else {
            put(",[");
            putNumber(row - 1, 10);
        }
        put(",");
        putNumber(binaryOf[index], 10);
        put(",");
        putNumber(start ? crash->frames[index] - start : 0, 10);
        put("]");
    }
    put("],\"samples\":[{\"weight\":1,\"frame\":");
    putNumber(crash->depth - 1, 10);
    put("}]}");
}

bool hangar_crash_write_report(int file, const char *head, const HangarCrash *crash) {
    begin(file);
    put(head);
    put(",\"date\":");
    putNumber((uint64_t)time(NULL), 10);
    put(",\"event\":{\"kind\":\"exit\",");
    putExit(crash);
    if (crash->depth > 0) {
        putStack(crash);
    }
    put("}}\n");
    flush();
    return !output.hasFailed;
}
