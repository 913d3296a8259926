import HangarAnalysis
import HangarModel
import Testing

/// Whose code a function in the app's own binary is.
@Suite struct AuthorTests {
    /// Names each offset by its place in a list.
    private struct Listed: SymbolSource {
        let stack: [Symbol]

        func binaryName(for id: BuildID) -> String? { "Shop" }
        func symbols(in id: BuildID, at offsets: [UInt64]) -> [[Symbol]] { offsets.map { [stack[Int($0)]] } }
    }

    private let caller = Symbol(function: "Cart.pay()", module: "Shop", file: "/src/Shop/Cart.swift", line: 3)

    private func cause(innermostFirst stack: [Symbol], ownership: Ownership = Ownership()) throws -> Cause {
        var event = Event(kind: .hang, context: Context(source: .metrickit, release: Release(app: "shop")))
        event.duration = 1
        event.binaries = [Binary(name: "Shop", id: BuildID(high: 1, low: 1))]
        event.threads = [CallTree(innermostFirst: stack.indices.map { Frame(binary: 0, offset: UInt64($0)) })]
        let fold = Fold(table: SiteTable(symbols: Listed(stack: stack), ownership: ownership))
        fold.add(event)
        return try #require(fold.summary.causes.first)
    }

    @Test(arguments: [
        "/src/.build/checkouts/Locks/Sources/Lock.swift", "/DerivedData/SourcePackages/checkouts/Locks/Lock.swift",
        "/src/Pods/Locks/Lock.swift", "/src/Carthage/Checkouts/Locks/Lock.swift",
    ])
    func aPackageIsPassedOverAndNamed(file: String) throws {
        let lock = Symbol(function: "Lock.withLock(_:)", module: "LocksCore", file: file, line: 9)
        let blamed = try cause(innermostFirst: [lock, caller])
        #expect(blamed.label.title == "Cart.pay()")
        #expect(blamed.dependencies.map(\.item.name) == ["Locks"])
        #expect(try cause(innermostFirst: [lock]).dependency?.name == "Locks")
        for glob in ["Locks", "LocksCore", "Lock.*", "*/Locks/*"] {
            let claimed = try cause(innermostFirst: [lock, caller], ownership: Ownership(mine: [Glob(glob)]))
            #expect(claimed.label.title == "Lock.withLock(_:)")
        }
    }

    @Test(arguments: ["locks", "@example/locks"]) func aNodeModuleIsNamedWithItsScope(name: String) throws {
        let lock = Symbol(
            function: "Lock.lock()", module: "Locks", file: "/src/node_modules/\(name)/ios/Lock.swift", line: 9)
        #expect(try cause(innermostFirst: [lock]).dependency?.name == name)
    }

    @Test(arguments: [
        "/home/ci/checkouts/shop/Cart.swift", "/src/Shop/Podsights/Cart.swift", "/src/Shop/Pods/Player/Cart.swift",
        "/ci/acme.sdk/Cart.swift",
    ])
    func aFolderThatOnlyResemblesAPackagesIsTheTeams(file: String) throws {
        let own = Symbol(function: "Cart.total()", module: "Shop", file: file, line: 9)
        #expect(try cause(innermostFirst: [own, caller]).label.title == "Cart.total()")
    }

    @Test(arguments: [
        "_dispatch_sema4_wait", "swift::RefCounts<swift::RefCountBitsT>::doDecrementSlow()", "icu::Locale::init()",
    ])
    func aRuntimeThatWasLinkedInIsPassedOver(function: String) throws {
        var linked = Symbol(function: function)
        linked.lacksSource = true
        #expect(try cause(innermostFirst: [.nameless, linked, caller]).label.title == "Cart.pay()")
    }
}
