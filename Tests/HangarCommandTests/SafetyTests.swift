import Foundation
import TestSupport
import Testing

/// No command loses data, or leaves any open, under its default settings.
@Suite struct SafetyTests {
    private let scratch: Scratch

    init() throws {
        scratch = try Scratch()
        try scratch.write("in/a.json", Payloads.hang())
    }

    private func contents(of name: String) -> Data? { FileManager.default.contents(atPath: scratch[name]) }

    @Test(arguments: [
        ["report", "in", "-o", "in/a.json"], ["report", "in/a.json", "-o", "link"],
        ["show", "in", "-o", "in/cut.json"],
        ["report", "-o", "in/a.json"], ["report", "in", "--symbols", "dSYMs", "-o", "dSYMs/Shop"],
        ["report", "-o", "store/hangar.sqlite"], ["report", "in", "-o", "store/hangar.sqlite-wal"],
        ["ingest", "in", "-o", "store/tokens.env"], ["symbols", "list", "-o", "store/symbols/any"],
        ["prune", "--older-than", "2001-01-01", "-o", "store/hangar.sqlite"],
        ["manual", "man", "-o", "store/hangar.sqlite"], ["migrate", "store", "other", "-o", "store/hangar.sqlite"],
    ])
    func theOutputNeverOverwritesAnInputOrAStore(words: [String]) throws {
        try scratch.write("in/cut.json", Payloads.hang().dropLast(9).utf8)
        try scratch.shell(
            "ln -s in/a.json link; mkdir dSYMs; cp '\(sample[2])'/Shop-2.0.0*/Contents/Resources/DWARF/Shop dSYMs")
        #expect(try scratch.hangar(["ingest", "in", "--symbols", "dSYMs"]).status == 0)
        let target = try #require(words.last)
        let before = contents(of: target)
        let outcome = try scratch.hangar(words)
        #expect(outcome.status == 2)
        #expect(outcome.errors.flowed.contains("-o would overwrite it"))
        #expect(contents(of: target) == before)
    }

    @Test(arguments: ["in/report.json", "in/report.html", "in/report.txt"])
    func anEarlierResultAmongTheInputsIsReplaced(target: String) throws {
        #expect(try scratch.hangar(["report", "in", "--app", "other", "-o", target]).status == 0)
        #expect(try scratch.hangar(["report", "in", "-o", target]).status == 0)
        #expect(try String(contentsOfFile: scratch[target], encoding: .utf8).contains("com.example.shop"))
    }

    @Test func aResultThatCannotBeWrittenWholeLeavesTheOlderOne() throws {
        try scratch.write("out/page.html", "older")
        let outcome = try scratch.run(["sh", "-c", "ulimit -f 4; exec '\(program)' report in -o out/page.html"])
        #expect(outcome.status == 2)
        #expect(try scratch.shell("ls -A out; cat out/page.html") == "page.html\nolder")
    }

    @Test func aResultKeepsItsFilesLinkAndPermissions() throws {
        try scratch.shell("echo older > real.txt; chmod 640 real.txt; ln -s real.txt link.txt")
        #expect(try scratch.hangar(["report", "in", "-o", "link.txt"]).status == 0)
        #expect(try scratch.shell("test -L link.txt; grep -l 'hang rate' $(find real.txt -perm 640)") == "real.txt\n")
    }

    @Test func pruneRefusesADateInTheFuture() throws {
        #expect(try scratch.hangar(["ingest", "in"]).status == 0)
        let outcome = try scratch.hangar(["prune", "--older-than", "2099-01-01"])
        #expect(outcome.status == 2)
        #expect(outcome.errors.contains("in the future"))
        #expect(try scratch.json(["report"]).inputs.read.number == 1)
    }

    @Test func whatHangarMakesIsItsOwnersAlone() throws {
        let subject = program.dropLast("hangar".count) + "Subject"
        try scratch.shell("umask 0; '\(program)' ingest in --store store; '\(subject)' reports nothing")
        let found = try scratch.shell("find store reports -prune -perm 700; find store/hangar.sqlite -perm 600")
        #expect(found == "store\nreports\nstore/hangar.sqlite\n")
    }

    @Test(arguments: [("TERM", 143), ("HUP", 129)])
    func anInterruptRemovesTemporaryFiles(name: String, status: Int) throws {
        // This stand-in for the symbolizer never answers, and says when it has been asked.
        try scratch.write("script", "#!/bin/sh\n: > '\(scratch["asked"])'\nwhile read line; do :; done\n")
        let script = """
            cp script silent; chmod +x silent; mkdir tmp
            TMPDIR=$PWD/tmp HANGAR_SYMBOLIZER=$PWD/silent '\(program)' report '\(sample.joined(separator: "' '"))' &
            timeout 60 sh -c 'until test -e asked; do sleep 0.05; done'
            test -n "$(ls -A tmp)"
            kill -\(name) $!
            wait $! || echo $?
            ls -A tmp
            """
        #expect(try scratch.shell(script) == "\(status)\n")
    }

    @Test(arguments: [("/absent", [], 2), ("false", ["--strict"], 2), ("false", [], 0)] as [(String, [String], Int32)])
    func aSymbolizerThatIsMissingOrDiesSaysWhatToInstall(symbolizer: String, flags: [String], status: Int32) throws {
        let outcome = try scratch.run(
            [program, "report"] + sample + flags, environment: ["HANGAR_SYMBOLIZER": symbolizer])
        #expect(outcome.status == status)
        #expect(outcome.errors.flowed.contains("apt install llvm"))
    }

    @Test func inAPipeNoPathOrNameIsCut() throws {
        let path =
            "My Reports/" + String(repeating: "long/", count: 20)
            + "those that came in, by mail, over the last week or two/a.ips"
        let name = "-[Shelf " + String(repeating: "reloadEverything:", count: 8) + "]"
        let frames = [SystemReports.Frame("Shop", 100, name)] + SystemReports.mainLoop
        try scratch.write(path, SystemReports.json([frames]))
        let output = try scratch.hangar(["show", path]).output
        #expect(output.contains(path))
        #expect(output.ranges(of: name).count == output.ranges(of: "-[Shelf").count)
        #expect(output.contains(name))
    }
}
