import TestSupport
import Testing

@Suite struct ManualTests {
    private let scratch: Scratch

    init() throws { scratch = try Scratch() }

    @Test(arguments: ["man", "bash", "zsh", "fish"]) func eachHasEveryFlagThatHelpHas(kind: String) throws {
        let text = try scratch.hangar(["manual", kind]).output.replacing("\\-", with: "-")
        let flags = try ["show", "compare", "ingest"].flatMap {
            try scratch.hangar([$0, "--help"]).output.matches(of: /\n  --([a-z-]+)/)
        }
        #expect(flags.count > 20)
        #expect(flags.allSatisfy { text.contains((kind == "fish" ? "-l " : "--") + $0.1) })
    }

    @Test(arguments: [
        ("rep", "report"), ("show --thr", "--threads"), ("report --format h", "html"), ("symbols m", "missing"),
        ("report fi", ""), ("mark c41f09 f", "fixed"), ("mark I", ""), ("pull a", "app-store-connect"),
        ("record -o", "-o"),
    ])
    func bashCompletes(typed: String, offered: String) throws {
        let script =
            "source <(\"$0\" manual bash); COMP_WORDS=(hangar \(typed)); COMP_CWORD=$((${#COMP_WORDS[@]} - 1)); _hangar; echo ${COMPREPLY[*]}"
        #expect(try scratch.run(["bash", "-c", script, program]).output == offered + "\n")
    }
}
