import HangarPlatform

/// What one thread is in the middle of, for each tracer.
final class ThreadScope {
    struct Place {
        /// The innermost action or update.
        var enclosing: Int?
        /// The latest write, until anything else happens.
        var write: (id: Int, stack: [UInt64], time: Double)?
    }

    private static let key: pthread_key_t = {
        var key: pthread_key_t = 0
        pthread_key_create(&key) { scope in
            if let scope = scope as UnsafeMutableRawPointer? { Unmanaged<ThreadScope>.fromOpaque(scope).release() }
        }
        return key
    }()

    private var places: [(tracer: Int, place: Place)] = []

    static var current: ThreadScope {
        if let known = pthread_getspecific(key) { return Unmanaged.fromOpaque(known).takeUnretainedValue() }
        let scope = ThreadScope()
        pthread_setspecific(key, Unmanaged.passRetained(scope).toOpaque())
        return scope
    }

    subscript(tracer: Int) -> Place {
        get { places.first { $0.tracer == tracer }?.place ?? Place() }
        set {
            // A tracer that has stopped may have left its last write behind.
            places.removeAll { $0.tracer == tracer || $0.place.enclosing == nil && $0.tracer < tracer - 8 }
            if newValue.enclosing != nil || newValue.write != nil { places.append((tracer, newValue)) }
        }
    }
}
