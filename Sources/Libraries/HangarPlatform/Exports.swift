// The part of the system that the monitor uses. On Linux, the whole of Foundation would add 40 MB of locale data to a
// static program.
#if canImport(Darwin)
    @_exported import Foundation
#else
    @_exported import Dispatch
    @_exported import FoundationEssentials
    @_exported import Glibc
#endif
