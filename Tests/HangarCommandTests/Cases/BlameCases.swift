import Foundation
import TestSupport
import Testing

@Suite struct BlameCases: CaseSuite {
    let scratch: Scratch

    init() throws { scratch = try Scratch() }

    @Test(arguments: [
        ("report blame/swift6.0-names.json L", ["Jar.init(filling:)": 60, "Pantry.restock()": 40]),
        ("report blame/own-framework-named-Accounts.json S", ["PriceFormatter.string(_:)": 100]),
        ("report blame/os27-memory-exception.json", ["Larder+0x80e7": 100]),
        ("report blame/async-caller.cpu_resource.ips L", ["Pantry.sync()": 100]),
        ("trace blame/unnamed-frames.xml", ["Larder+0x8000": 67, "Larder+0x9000": 33]),
        ("report blame/event-hook", [:]),
        ("report blame/event-hook --mine TouchRecorder.*", ["TouchRecorder.install()": 100]),
    ])
    func theBlameLandsOnTheTeamsCode(line: String, shares: [String: Int]) throws {
        #expect(try json(line).shares == shares)
    }

    @Test(arguments: ["show", "export", "report --format html"])
    func noMangledNameReachesTheReader(command: String) throws {
        let output = try run("\(command) blame/swift6.0-names.json L").output
        #expect(output.contains("Pantry.restock()"))
        #expect(output.firstMatch(of: /\$s[sS0-9]/) == nil)
    }

    @Test func underAHookTheLibrariesAreNamed() throws {
        let parts = try json("report blame/event-hook").groups[0].unattributedParts.items
        #expect(parts.map(\.name.text) == ["AttributeGraph", "UIFoundation", "WebKit"])
    }

    @Test(arguments: ["Network", "Gestures", "libAudioEngine.dylib"])
    func aFrameworkIsTheAppsWhateverItsName(name: String) throws {
        let file = "\(casesFolder)/blame/own-framework-named-Accounts.json"
        try scratch.write("a.json", String(contentsOfFile: file, encoding: .utf8).replacing("Accounts", with: name))
        #expect(try json("report a.json S").causes.items.map(\.binary.text) == [name])
        #expect(try json("report a.json").causes.items.map(\.binary.text) == [name])
    }

    @Test func crashesInTheSystemsCodeHaveCausesOfTheirOwn() throws {
        let causes = try json("report blame/system-crashes S").causes.items
        #expect(causes.map(\.events.number) == [10, 6, 4])
        #expect(Set(causes.map(\.id.text)).count == 3)
        #expect(causes[0].function.text == "SIGSEGV in libobjc.A.dylib, from UIKitCore")
        let page = try text("cause \(causes[1].id.text ?? "") blame/system-crashes")
        #expect(page.contains("Invalid update: invalid number of items in section 0"))
    }

    @Test func aMemoryExceptionShowsTheAllocationThatCrossedTheLimit() throws {
        let page = try text("show blame/os27-memory-exception.json")
        #expect(page.contains("the allocation that crossed the limit, which need not be the largest"))
        #expect(!page.contains("not what is at fault"))
    }
}
