import CHTTP

/// Gives the system back the memory that a large job has freed.
///
/// glibc keeps freed memory in the arena of the thread that took it. Each connection has a thread of its own, so without this a
/// collector would hold the peak of every large upload at once.
func returnFreedMemory() {
    #if canImport(Glibc)
        malloc_trim(0)
    #endif
}
