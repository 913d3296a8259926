import HangarModel
import Testing

@testable import HangarSymbols

struct DemanglerTests {
    static let names: [(String, String, String?)] = [
        ("$s4Shop4FeedV4loadyyF", "Feed.load()", "Shop"),
        ("_$s4Shop4FeedV4loadyyF", "Feed.load()", "Shop"),
        ("$e4Shop4FeedV4loadyyF", "Feed.load()", "Shop"),
        ("$s4Shop4FeedV4loadyyYaFTY0_", "Feed.load()", "Shop"),
        ("$s4Shop4FeedV4loadyyF.cold.1", "Feed.load()", "Shop"),
        ("$sSS4ShopE5shoutyyF", "String.shout()", "Shop"),
        ("$sSo8UIButtonC4ShopE3tapyyF", "UIButton.tap()", "Shop"),
        ("$sSa6appendyyxnF4Shop4ItemV_Tg5", "specialized Array.append(_:)", "Swift"),
        ("$s4Shop4FeedV4loadyyFyycfU_", "closure #1 in Feed.load()", "Shop"),
        ("$s4ShopyycfU1_", "closure #3 in top-level code", "Shop"),
        ("$s4Shop4FeedC4loadyyFTo", "@objc Feed.load()", "Shop"),
        ("$s4Shop4FeedV4loadyyFyycfU_TA", "partial apply for closure #1 in Feed.load()", nil),
        (
            "$s4Shop4FeedVSHAASH9hashValueSivgTW", "protocol witness for Hashable.hashValue.getter in conformance Feed",
            "Shop"
        ),
        (
            "$sSayxGSlsSl5countSivgTWSi_Tg5.cold.1",
            "specialized protocol witness for Collection.count.getter in conformance [A]", "Swift"
        ),
        ("$s3App2DBC6shared_WZ", "one-time initialization function for DB.shared", "App"),
        ("$s3App4FeedC7refreshyySiFTm", "merged Feed.refresh(_:)", "App"),
        ("$sIeg_IeyB_TR", "thunk for @escaping @callee_guaranteed () -> ()", nil),
        ("$s4Shop4FeedVWOh", "outlined destroy of Feed", nil),
        ("_ZN4shop6Engine3runEi", "shop::Engine::run(int)", nil),
        ("__ZN4shop6Engine3runEi", "shop::Engine::run(int)", nil),
    ]

    @Test(arguments: names)
    func showsNamesAsXcodeDoes(mangled: String, function: String, module: String?) throws {
        let demangler = try Demangler(libraries: Toolchain().demanglers)
        #expect(demangler.symbol(named: mangled) == Symbol(function: function, module: module))
    }

    @Test(arguments: ["f", "_Zebra", "-[Cart addItem:]", "<deduplicated_symbol>", "Swift runtime failure: x"])
    func leavesOtherNames(name: String) throws {
        let demangler = try Demangler(libraries: Toolchain().demanglers)
        #expect(demangler.symbol(named: name) == Symbol(function: name))
    }

    @Test(
        arguments: [("$sbad", nil), ("$s4Shop4Cart?", "Shop"), ("$sSD9?", "Swift"), ("$ss3foo?", "Swift")]
            as [(String, String?)])
    func aNameThatCannotBeReadShowsItsModule(name: String, module: String?) throws {
        let symbol = try Demangler(libraries: Toolchain().demanglers).symbol(named: name)
        #expect(symbol.module == module)
        #expect(!symbol.function.contains("$"))
    }

    @Test func longNamesAreWhole() throws {
        let demangler = try Demangler(libraries: Toolchain().demanglers)
        let long = String(repeating: "a", count: 2000)
        #expect(demangler.symbol(named: "$s4Shop2000\(long)yyF").function == "\(long)()")
    }

    @Test(arguments: [5_000, 100_000])
    func deeplyNestedNamesDoNotExhaustTheStack(depth: Int) throws {
        let demangler = try Demangler(libraries: Toolchain().demanglers)
        let swift = "$s4Shop1fyySi" + String(repeating: "Sg", count: depth) + "F"
        let cxx = "_Z1f" + String(repeating: "P", count: depth) + "i"
        #expect([swift, cxx].allSatisfy { demangler.symbol(named: $0).function.contains("f") })
    }
}
