import Foundation

/// Hangs on a stack whose outer frames are shuffled, so that every word looks plausible and none is in its place.
@inline(never) func hangOnCorruptStack() {
    var anchor = 0
    withUnsafeMutablePointer(to: &anchor) { descendAndCorrupt(levels: 100, upTo: $0) }
}

@inline(never) private func descendAndCorrupt(levels: Int, upTo top: UnsafeMutablePointer<Int>) {
    var anchor = 0
    withUnsafeMutablePointer(to: &anchor) { here in
        guard levels == 0 else { return descendAndCorrupt(levels: levels - 1, upTo: top) }
        // The frames that are still in use lie within a few words of the anchor.
        let bottom = here + 64
        hang(shuffling: UnsafeMutableBufferPointer(start: bottom, count: top - bottom))
    }
}

@inline(never) private func hang(shuffling words: UnsafeMutableBufferPointer<Int>) {
    let sound = Array(words)
    for stride in 2..<60 {
        for index in words.indices { words[index] = sound[index * stride % sound.count] }
        compute(0.01)
        doze(0.01)
    }
    _ = words.update(fromContentsOf: sound)
}

/// Ways to break the first link of a task's list of awaiting callers.
enum BrokenLink: String, CaseIterable {
    case sound, cycle, unmappedCaller, unmappedCode
}

@inline(never) func awaitCorruptChain(_ link: BrokenLink) async {
    await corruptOwnContext(link)
    say("")
}

@inline(never) private func corruptOwnContext(_ link: BrokenLink) async {
    await Task.yield()
    hang(breaking: link)
    await Task.yield()
}

/// A context starts with its caller's context and the code at which that caller resumes.
@inline(never) private func hang(breaking link: BrokenLink) {
    let contexts = asyncContextsOnStack()
    let sound = contexts.map { (caller: $0[0], code: $0[1]) }
    for context in contexts {
        switch link {
        case .sound: break
        case .cycle: context[0] = Int(bitPattern: context)
        case .unmappedCaller: context[0] = 8
        case .unmappedCode: context[1] = 8
        }
    }
    doze(0.5)
    for (context, words) in zip(contexts, sound) {
        context[0] = words.caller
        context[1] = words.code
    }
}

/// The words in the callers' frames that point to a context. Contexts lie in the memory just after their task.
@inline(never) private func asyncContextsOnStack() -> [UnsafeMutablePointer<Int>] {
    let task = withUnsafeCurrentTask { unsafeBitCast($0, to: Int.self) }
    let arena = task..<task + 4096
    let programData = Int(bitPattern: #dsohandle)
    let programCode = (programData - 64_000_000)..<programData
    var anchor = 0
    let words = withUnsafePointer(to: &anchor) { Set(UnsafeBufferPointer(start: $0, count: 400)) }
    let pointers = words.filter { arena.contains($0) && $0 % 8 == 0 }.compactMap(
        UnsafeMutablePointer<Int>.init(bitPattern:))
    return pointers.filter { arena.contains($0[0]) && programCode.contains($0[1]) }
}
