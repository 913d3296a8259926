import HangarPlatform

/// One of the process's `ulimit` settings as it is now. Nil is no limit.
struct ResourceLimit {
    let soft: Int?
    let hard: Int?

    #if canImport(Darwin)
        static var cpuSeconds: ResourceLimit { ResourceLimit(RLIMIT_CPU) }
        static var fileSize: ResourceLimit { ResourceLimit(RLIMIT_FSIZE) }
    #else
        static var cpuSeconds: ResourceLimit { ResourceLimit(Int32(RLIMIT_CPU.rawValue)) }
        static var fileSize: ResourceLimit { ResourceLimit(Int32(RLIMIT_FSIZE.rawValue)) }
    #endif

    private init(_ resource: Int32) {
        var limit = rlimit(rlim_cur: .max, rlim_max: .max)
        getrlimit(resource, &limit)
        soft = limit.rlim_cur < 1 << 60 ? Int(limit.rlim_cur) : nil
        hard = limit.rlim_max < 1 << 60 ? Int(limit.rlim_max) : nil
    }
}
