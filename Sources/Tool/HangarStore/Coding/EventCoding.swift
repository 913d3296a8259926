import HangarModel

extension Packer {
    mutating func context(_ context: Context) {
        code(context.source)
        for text in [context.release.app, context.release.version, context.release.build] { optional(text) }
        count(context.release.channel.code << 1 | (context.release.isSimulated ? 1 : 0))
        optional(context.device)
        optional(context.os) {
            $0.text($1.platform)
            $0.text($1.number)
        }
        list(context.attributes) { packer, attribute in
            packer.text(attribute.name)
            packer.text(attribute.value)
        }
    }

    /// Writes an install's hashes, and never its id.
    mutating func install(_ install: Install) {
        word(install.number)
        whole(install.tieBreak)
    }

    package mutating func binary(_ binary: Binary) {
        optional(binary.name)
        optional(binary.id) {
            $0.whole($1.high)
            $0.whole($1.low)
            $0.optional($1.tail) { $0.whole(UInt64($1)) }
        }
        code(binary.place)
    }

    mutating func symbol(_ symbol: Symbol) {
        text(symbol.function)
        optional(symbol.module)
        optional(symbol.file)
        optional(symbol.line)
        optional(symbol.moduleFile)
        flag(symbol.lacksSource)
        flag(symbol.isResumePoint)
    }

    package mutating func event(_ event: Event) {
        code(event.kind)
        context(event.context)
        optional(event.date) { $0.word($1) }
        optional(event.lastDate) { $0.word($1) }
        optional(event.install) { $0.install($1) }
        optional(event.fingerprint)
        for size in [event.duration, event.sampledDuration, event.bytesWritten, event.statedWeight] { optional(size) }
        optional(event.termination) { $0.termination($1) }
        optional(event.hangType)
        list(event.signposts) { $0.text($1) }
        list(event.binaries) { $0.binary($1) }
        list(event.names) {
            $0.list($1.symbols) { $0.symbol($1) }
            $0.optional($1.distance)
        }
        list(event.threads) { $0.tree($1) }
        optional(event.blamedThread)
        optional(event.measurements) { $0.measurements($1) }
        optional(event.particulars) { $0.particulars($1) }
    }

    private mutating func measurements(_ seen: Measurements) {
        for seconds in [seen.running, seen.blocked, seen.starved] { optional(seconds) }
        list(seen.calls) {
            $0.text($1.name)
            $0.optional($1.target)
            $0.number($1.seconds)
        }
        list(seen.labels) {
            $0.text($1.key)
            $0.text($1.value)
        }
        optional(seen.watched)
        optional(seen.expectation)
        flag(seen.isOngoing)
        number(seen.pagingShare)
        optional(seen.lockHolder) { $0.tree($1) }
        optional(seen.executor) { $0.code($1) }
        optional(seen.growth) { packer, growth in
            for amount in [growth.from, growth.to, growth.seconds] { packer.number(amount) }
            packer.optional(growth.secondsLeft)
            packer.list(growth.rankedLabels) {
                $0.text($1.key)
                $0.number($1.value)
            }
        }
    }

    private mutating func particulars(_ stated: Particulars) {
        list(stated.threadNames) { $0.optional($1) }
        optional(stated.exceptionStack) { $0.tree($1) }
        optional(stated.processState)
        optional(stated.footprint)
        optional(stated.largestProcess)
        optional(stated.limit) { packer, limit in
            packer.code(limit.resource)
            for amount in [limit.used, limit.over, limit.allowed, limit.period] { packer.optional(amount) }
        }
        optional(stated.reachedThreadLimit)
        flag(stated.isSurvived)
        number(stated.unplacedSamples)
        list(stated.messages) { $0.text($1) }
    }

    private mutating func termination(_ ending: Termination) {
        optional(ending.signal)
        optional(ending.machException)
        optional(ending.machCode)
        optional(ending.code)
        optional(ending.statedReason) { $0.code($1) }
        for text in [ending.namespace, ending.memoryRegion, ending.exceptionName, ending.exceptionMessage] {
            optional(text)
        }
        optional(ending.inference)
        optional(ending.jetsamReason)
        flag(ending.hasExceptionStack)
        flag(ending.isOutOfStack)
        optional(ending.message)
        flag(ending.singlesOutThread)
        optional(ending.watchdog) {
            $0.optional($1.event)
            $0.optional($1.allowance)
            $0.optional($1.visibility)
            $0.optional($1.appCPUPercent)
            $0.flag($1.isOfCPUTime)
        }
    }
}

extension Unpacker {
    mutating func context() -> Context {
        let source: Source = code()
        var release = Release(app: optional(), version: optional(), build: optional())
        let marks = count()
        require(marks >> 1 < Channel.stored.count)
        release.isSimulated = marks & 1 == 1
        release.channel = Channel.stored[min(marks >> 1, Channel.stored.count - 1)]
        let device: String? = optional()
        let os = optional { OSVersion(platform: $0.text(), number: $0.text()) }
        var context = Context(source: source, release: release, device: device, os: os)
        for (name, value) in list({ ($0.text(), $0.text()) }) { context[name] = value }
        return context
    }

    mutating func install() -> Install { Install(number: word(), tieBreak: whole()) }

    package mutating func binary() -> Binary {
        Binary(
            name: optional(),
            id: optional {
                BuildID(high: $0.whole(), low: $0.whole(), tail: $0.optional { UInt32(truncatingIfNeeded: $0.whole()) })
            }, place: code())
    }

    mutating func symbol() -> Symbol {
        var symbol = Symbol(function: text(), module: optional(), file: optional(), line: optional())
        symbol.moduleFile = optional()
        symbol.lacksSource = flag()
        symbol.isResumePoint = flag()
        return symbol
    }

    package mutating func event() -> Event {
        var event = Event(kind: code(), context: context(), date: optional { $0.word() })
        event.lastDate = optional { $0.word() }
        event.install = optional { $0.install() }
        event.fingerprint = optional()
        event.duration = optional()
        event.sampledDuration = optional()
        event.bytesWritten = optional()
        event.statedWeight = optional()
        event.termination = optional { $0.termination() }
        event.hangType = optional()
        event.signposts = list { $0.text() }
        event.binaries = list { $0.binary() }
        event.names = list { CarriedName(symbols: $0.list { $0.symbol() }, distance: $0.optional()) }
        let bounds: FrameBounds = (event.binaries.count, event.names.count)
        event.threads = list { $0.tree(within: bounds) }
        event.blamedThread = optional()
        require(event.blamedThread ?? -1 < event.threads.count)
        event.measurements = optional { $0.measurements(within: bounds) }
        event.particulars = optional { $0.particulars(within: bounds) }
        return event
    }

    private mutating func measurements(within bounds: FrameBounds) -> Measurements {
        var seen = Measurements()
        seen.running = optional()
        seen.blocked = optional()
        seen.starved = optional()
        seen.calls = list { Measurements.Call(name: $0.text(), target: $0.optional(), seconds: $0.number()) }
        seen.labels = dictionary { ($0.text(), $0.text()) }
        seen.watched = optional()
        seen.expectation = optional()
        seen.isOngoing = flag()
        seen.pagingShare = number()
        seen.lockHolder = optional { $0.tree(within: bounds) }
        seen.executor = optional { $0.code() }
        seen.growth = optional { unpacker in
            var growth = Growth(from: unpacker.number(), to: unpacker.number(), seconds: unpacker.number())
            growth.secondsLeft = unpacker.optional()
            growth.labels = unpacker.dictionary { ($0.text(), $0.number()) }
            return growth
        }
        return seen
    }

    private mutating func particulars(within bounds: FrameBounds) -> Particulars {
        var stated = Particulars()
        stated.threadNames = list { $0.optional() as String? }
        stated.exceptionStack = optional { $0.tree(within: bounds) }
        stated.processState = optional()
        stated.footprint = optional()
        stated.largestProcess = optional()
        stated.limit = optional { unpacker in
            var limit = Particulars.Limit(unpacker.code())
            limit.used = unpacker.optional()
            limit.over = unpacker.optional()
            limit.allowed = unpacker.optional()
            limit.period = unpacker.optional()
            return limit
        }
        stated.reachedThreadLimit = optional()
        stated.isSurvived = flag()
        stated.unplacedSamples = number()
        stated.messages = list { $0.text() }
        return stated
    }

    private mutating func termination() -> Termination {
        var ending = Termination(signal: optional(), machException: optional())
        ending.machCode = optional()
        ending.code = optional()
        ending.statedReason = optional { $0.code() }
        ending.namespace = optional()
        ending.memoryRegion = optional()
        ending.exceptionName = optional()
        ending.exceptionMessage = optional()
        ending.inference = optional()
        ending.jetsamReason = optional()
        ending.hasExceptionStack = flag()
        ending.isOutOfStack = flag()
        ending.message = optional()
        ending.singlesOutThread = flag()
        ending.watchdog = optional {
            Termination.Watchdog(
                event: $0.optional(), allowance: $0.optional(), visibility: $0.optional(), appCPUPercent: $0.optional(),
                isOfCPUTime: $0.flag())
        }
        return ending
    }
}
