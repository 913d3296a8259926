import Foundation
import HangarModel

// The compiler makes many functions from one: closures, thunks, specialisations and the parts of an async function.
// Nobody can fix those, and their names change from build to build. So each counts as the function in the source that
// it came from, or is passed over.

/// Decides from a demangled name whether a function can be a cause, and which function it then counts as.
package enum FunctionName {
    /// Whether the compiler or linker made the function up, so that nobody can edit it.
    package static func isGenerated(_ function: String) -> Bool {
        let name: Substring = withoutVariants(function)
        return name == "_start" || generatedPrefixes.contains { name.hasPrefix($0) }
            || generatedParts.contains(where: String(name).containsBytes)
    }

    /// Whether it is Apple's or Hangar's code that was compiled into the app.
    static func isFromToolchain(_ symbol: Symbol) -> Bool {
        let function: String = enclosing(symbol.function)
        if isInHangarsC(symbol) || observationHelpers.contains(where: function.hasSuffix) { return true }
        return symbol.module.map(toolchainModules.contains) ?? toolchainPrefixes.contains(where: function.hasPrefix)
    }

    /// Of the C and C++ in the runtime, libdispatch, Core Foundation and ICU, which a static Linux program has inside it.
    private static let toolchainPrefixes: [String] = [
        "std::", "hangar_", "swift::", "llvm::", "__gnu_cxx::", "__cxxabiv1::", "icu_", "_dispatch_", "dispatch_sync",
        "dispatch_async", "dispatch_semaphore_", "dispatch_group_", "dispatch_once", "dispatch_main", "_Block_", "_CF",
        "__CF", "CFRunLoop", "CFString", "CFDateFormatter", "CFNumberFormatter", "CFLocale", "ures_", "uloc_",
    ]

    /// Hangar's C goes by its path, since its static functions have no prefix, and may share a name with one of the app's.
    private static func isInHangarsC(_ symbol: Symbol) -> Bool {
        ["/CHangarSystem/", "/CHangarImages/"].contains { symbol.file?.containsBytes(of: $0) == true }
    }

    /// What the `@Observable` macro adds to a class.
    private static let observationHelpers: [String] = [".withMutation(keyPath:_:)", ".access(keyPath:)"]

    /// A name that comes demangled has lost its module. The standard library's code shows by its types, and by having
    /// no source file, which an app's own extension of such a type has.
    static func likelyModule(of symbol: Symbol) -> String? {
        guard symbol.file?.hasSuffix(".swiftinterface") ?? true else { return nil }
        var name: Substring = enclosing(symbol.function)[...]
        if name.hasPrefix("static ") { name = name.dropFirst("static ".count) }
        let owner: Substring = name.prefix { $0 != "." && $0 != "(" }
        let isPrivate: Bool = owner.hasPrefix("_") && owner.endIndex < name.endIndex && !name.contains("::")
        return isPrivate || standardNames.contains(owner) || owner.hasPrefix("Unsafe") ? "Swift" : nil
    }

    /// The function that a closure, block or specialisation belongs to, without what tells overloads apart.
    package static func enclosing(_ written: String) -> String {
        let function: String = withoutBlocks(written)
        if function.hasPrefix("-[") || function.hasPrefix("+[") { return function }
        if function.contains("::") || function.hasSuffix(")") && isCPlusPlusFunction(function) {
            return withoutSignature(function)
        }
        var name: Substring = withoutVariants(function)
        if let place = name.range(of: " in ", options: .backwards), name.contains("#") {
            name = withoutVariants(String(name[place.upperBound...]))
        }
        if name.hasPrefix("default argument "), let place = name.range(of: " of ") { name = name[place.upperBound...] }
        // The linker and the optimiser number the copies and cold parts of C functions.
        for mark in [".cold", ".llvm.", ".isra.", ".part.", ".constprop."] where !name.hasSuffix(")") {
            if let place = name.range(of: mark), !name[place.upperBound...].contains(where: \.isLetter) {
                name = name[..<place.lowerBound]
            }
        }
        return withoutGenerics(name)
    }

    private static let generatedPrefixes: [String] = [
        "thunk for ", "reabstraction thunk", "partial apply", "protocol witness ", "@objc ", "@nonobjc ", "outlined ",
        "merged ", "dispatch thunk", "curry thunk", "vtable thunk", "non-virtual thunk", "virtual thunk",
        "lazy protocol witness", "type metadata ", "associated type ", "base witness table", "instantiation function",
        "key path ", "back deployment ", "method descriptor", "async function pointer", "Swift runtime failure",
        "<deduplicated_symbol>", "OUTLINED_FUNCTION_", "_OUTLINED_FUNCTION_", "_swift_", "__swift_", "___swift_",
        "swift_",
        "objc_msgSend$", "objectdestroy", "block_copy_helper", "block_destroy_helper", "__copy_helper_block",
        "__destroy_helper_block", "__clang_call_terminate", "__hidden#", "__mh_execute_header", "_mh_execute_header",
        "initializeWithCopy for ", "initializeWithTake for ", "assignWithCopy for ", "assignWithTake for ",
        "destroy for ",
        "initializeBufferWithCopyOfBuffer for ", "getEnumTag for ", "getEnumTagSinglePayload for ",
        "storeEnumTagSinglePayload for ",
        "destructiveProjectEnumData for ", "destructiveInjectEnumTag for ",
    ]

    private static let generatedParts: [String] = [
        " value witness for ", "__allocating_init(", "__deallocating_deinit", "__ivar_destroyer",
        "unsafeMutableAddressor",
        ".cxx_destruct", ".cxx_construct", "__derived_",
    ]

    private static let toolchainModules: Set<String> = [
        "Swift", "_Concurrency", "_StringProcessing", "Synchronization", "Observation", "Foundation",
        "FoundationEssentials", "FoundationInternationalization", "FoundationNetworking", "FoundationXML",
        "_FoundationCollections", "_RegexParser", "RegexBuilder", "Distributed", "Musl", "Dispatch", "ObjectiveC",
        "Darwin", "Glibc", "os", "Combine", "CoreFoundation",
        "CoreGraphics", "UIKit", "AppKit", "SwiftUI", "SwiftUICore", "SwiftData", "simd",
        "HangarMonitor", "HangarLifecycle", "HangarUpload", "HangarKit", "HangarImages", "HangarTesting", "HangarApple",
    ]

    private static let standardNames = Set<Substring>(
        """
        Array ArraySlice ContiguousArray Dictionary Set String Substring StringProtocol Character Optional Result Range
        ClosedRange Slice Sequence Collection BidirectionalCollection RandomAccessCollection MutableCollection
        RangeReplaceableCollection IndexingIterator EnumeratedSequence LazyMapSequence LazyFilterSequence Hasher Int UInt
        BinaryInteger FixedWidthInteger Task TaskGroup ThrowingTaskGroup MainActor Data withExtendedLifetime
        withCheckedContinuation withCheckedThrowingContinuation autoreleasepool fatalError precondition
        preconditionFailure assertionFailure
        """.split(whereSeparator: \.isWhitespace))

    /// Drops `specialized`, and the marks of an async function's parts.
    private static func withoutVariants(_ function: String) -> Substring {
        var name: Substring = function.replacingOccurrences(of: "@Sendable (", with: "(")[...]
        if let place = name.range(of: " resume partial function for ") { name = name[place.upperBound...] }
        while name.hasPrefix("specialized ") { name = name.dropFirst("specialized ".count) }
        return name
    }

    /// The function around a block: `__17-[Cart reload]_block_invoke_2` and `__load_block_invoke`, and the C++ spelling
    /// of the same, which may be nested to any depth.
    private static func withoutBlocks(_ function: String) -> String {
        let cPlusPlus: String = "invocation function for block in "
        var name: Substring = function[...]
        while name.hasPrefix(cPlusPlus) { name = name.dropFirst(cPlusPlus.count) }
        guard name.hasPrefix("__"), let place = name.range(of: "_block_invoke") else { return String(name) }
        let owner: Substring = name[..<place.lowerBound].drop { $0 == "_" }.drop(while: \.isNumber)
        return String(owner.isEmpty ? name : owner)
    }

    /// Swift lists labels, each ending in a colon, where C++ lists types. With no parameters the two look alike.
    private static func isCPlusPlusFunction(_ function: String) -> Bool {
        !function.hasSuffix(":)") && !function.hasSuffix("()") && !function.contains("#")
    }

    /// `int ns::Box<int>::get(long) const::$_0::operator()() const` becomes `ns::Box::get()`.
    private static func withoutSignature(_ function: String) -> String {
        var name: Substring = withoutGenerics(
            function.replacingOccurrences(of: "(anonymous namespace)::", with: "")[...])[...]
        let operatorPlace: Range<String.Index>? = name.range(of: "operator")
        var open: String.Index = name.firstIndex(of: "(") ?? name.endIndex
        if open == operatorPlace?.upperBound, name[open...].hasPrefix("()") { open = name.index(open, offsetBy: 2) }
        // A template's name starts with its return type.
        let space: String.Index? = name[..<min(open, operatorPlace?.lowerBound ?? open)].lastIndex(of: " ")
        name = name[(space.map(name.index(after:)) ?? name.startIndex)..<open]
        return name + "()"
    }

    /// Drops `<A, B>` after a name, and leaves operators such as `<` and `->` alone.
    private static func withoutGenerics(_ name: Substring) -> String {
        guard name.contains("<") else { return String(name) }
        var result: String = ""
        var depth: Int = 0
        var previous: Character = " "
        for character in name {
            let followsName: Bool = previous.isLetter || previous.isNumber || previous == "_"
            if character == "<", depth > 0 || followsName && !result.hasSuffix("operator") {
                depth += 1
            } else if depth == 0 {
                result.append(character)
            } else if character == ">", previous != "-" {
                depth -= 1
            }
            previous = character
        }
        return depth == 0 ? result : String(name)
    }
}

extension String {
    /// As `contains`, but by bytes, which is far quicker. A profile has tens of thousands of names.
    func containsBytes(of part: String) -> Bool { strstr(self, part) != nil }
}
