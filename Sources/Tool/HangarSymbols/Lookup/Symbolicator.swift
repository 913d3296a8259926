import Foundation
import HangarModel

// Debug information is read by llvm-symbolizer, in a process of its own, so a damaged dSYM cannot crash Hangar. That
// process keeps each file that it has parsed, and is started again when it has grown too large.

/// Names addresses from the files of an index. Nothing is copied or started until the first look-up.
package final class Symbolicator: SymbolSource {
    /// Faults met while looking up, one for each file. Such a file names nothing from then on, so each is an error.
    package private(set) var problems: [SymbolProblem] = []

    private var files: [BuildID: SymbolFile]
    /// Those of the files that nobody asked for, whose faults are therefore no errors.
    private var installed: Set<BuildID> = []
    /// The path of llvm-symbolizer. It is empty until there is a file to read.
    private var program: String
    private let toolchain: Toolchain
    private let temporaryFolder: String
    private let timeout: Int
    private let demanglerPaths: [String]
    /// Without symbol files it is needed only for a report that carries mangled names.
    private lazy var demangler: Demangler? = try? Demangler(libraries: demanglerPaths)
    private var workspace: Workspace?
    private var process: SymbolizerProcess?
    /// The names in the workspace of the files that have been put there.
    private var placed: [BuildID: String] = [:]
    /// The builds whose files could not be read.
    package private(set) var failed: Set<BuildID> = []
    /// The files that the process has parsed, and about how much memory that takes it.
    private var parsed: (builds: Set<BuildID>, bytes: Int) = ([], 0)
    private var moduleSources: [BuildID: ModuleSources] = [:]
    private var sourcePaths: [String: String?] = [:]

    /// llvm-symbolizer never forgets a file, so it is started again before it would hold more than this.
    private static let memoryLimit: Int = 150_000_000

    /// Throws a `MissingTool`, but never for an index without files.
    package convenience init(index: SymbolIndex) throws {
        try self.init(index: index, toolchain: Toolchain())
    }

    /// `timeout` is the longest wait for one answer, in seconds.
    init(index: SymbolIndex, toolchain: Toolchain, timeout: Int = 120) throws(MissingTool) {
        files = Dictionary(uniqueKeysWithValues: index.files.map { ($0.id, $0) })
        program = files.isEmpty ? "" : try toolchain.symbolizer()
        demanglerPaths = toolchain.demanglers
        temporaryFolder = toolchain.environment["TMPDIR"].flatMap { $0.isEmpty ? nil : $0 } ?? "/tmp"
        self.timeout = timeout
        self.toolchain = toolchain
        if !files.isEmpty { demangler = try Demangler(libraries: demanglerPaths) }
    }

    /// Takes in more files. Throws a `MissingTool`.
    package func add(_ index: SymbolIndex) throws {
        if program.isEmpty { program = try toolchain.symbolizer() }
        demangler = try demangler ?? Demangler(libraries: demanglerPaths)
        for file in index.files { files[file.id] = file }
    }

    package func demangled(_ name: String) -> Symbol {
        if let demangler { return demangler.symbol(named: name) }
        guard let mangled = MangledName(name) else { return Symbol(function: name) }
        let missing = SymbolProblem(
            path: "a report's names", reason: "are shown in part. \(MissingTool.demangler(searched: demanglerPaths))")
        if !problems.contains(missing) { problems.append(missing) }
        return mangled.symbol
    }

    package func hasDSYM(for id: BuildID) -> Bool {
        files[id].map { $0.image.hasDebugInfo && $0.detail >= StoredSymbols.leastDetailOfDSYM } ?? false
    }

    package func binaryName(for id: BuildID) -> String? { files[id]?.name }

    package func findInstalled(_ library: HangarModel.Binary) {
        guard let id = library.id, let name = library.name, name.contains(".so"), files[id] == nil else { return }
        var places = InstalledSymbols()
        places.libraryFolders += toolchain.runtimeFolders
        guard let file = places.file(named: name, id: id), let symbolizer = try? toolchain.symbolizer() else { return }
        program = symbolizer
        files[id] = file
        installed.insert(id)
    }

    package func symbols(in id: BuildID, at offsets: [UInt64]) -> [[Symbol]] {
        var symbols = [[Symbol]](repeating: [], count: offsets.count)
        guard let file = files[id], !failed.contains(id) else { return symbols }
        let asked: [(index: Int, address: UInt64)] = offsets.indices.compactMap { index in
            file.image.address(at: offsets[index]).map { (index, $0) }
        }
        guard !asked.isEmpty else { return symbols }
        do {
            let answers: [[RawFrame]] = try frames(in: file, at: asked.map(\.address))
            for (question, frames) in zip(asked, answers) {
                let section = file.image.section(holding: question.address)
                if file.image.hasDebugInfo, section != nil { symbols[question.index] = [.nameless] }
                // A symbol without a size, such as ELF's `_init`, is given for the nameless sections after it too.
                if let start = frames.last?.start, section?.contains(start) != true { continue }
                var named = frames.compactMap { symbol(for: $0, in: file) }
                guard !named.isEmpty else { continue }
                if let outermost = frames.last, outermost.start == question.address {
                    named[named.count - 1].isResumePoint = outermost.function.isMangledResumePoint
                }
                symbols[question.index] = named
            }
        } catch {
            failed.insert(id)
            guard !installed.contains(id) else { return symbols }
            let remedy = (error as? SymbolizerFault).map { " \($0.remedy)" } ?? ""
            problems.append(
                error as? SymbolProblem ?? file.problem("\(error), so its functions have no names.\(remedy)"))
        }
        return symbols
    }

    private func frames(in file: SymbolFile, at addresses: [UInt64]) throws -> [[RawFrame]] {
        let workspace = try workspace ?? Workspace(in: temporaryFolder)
        self.workspace = workspace
        let name = try placed[file.id] ?? place(file, in: workspace)
        makeRoom(for: file)
        while true {
            let isFresh = process == nil
            let process =
                try process ?? SymbolizerProcess(program: program, folder: workspace.path, timeout: timeout)
            self.process = process
            do {
                return try process.frames(in: name, at: addresses)
            } catch {
                if case .rejected = error { throw error }
                self.process = nil
                // An older process may have been killed for its memory, or upset by another file: ask a new one.
                guard !isFresh, error == .died || error == .garbled else { throw error }
            }
        }
    }

    private func makeRoom(for file: SymbolFile) {
        guard !parsed.builds.contains(file.id) else { return }
        // Parsed debug information takes several times the room of its file.
        let bytes = 1_000_000 + file.image.bytes.count * 5
        if parsed.bytes + bytes > Self.memoryLimit {
            process = nil
            parsed = ([], 0)
            moduleSources = [:]
        }
        parsed.builds.insert(file.id)
        parsed.bytes += bytes
    }

    private func place(_ file: SymbolFile, in workspace: Workspace) throws(SymbolProblem) -> String {
        let name = "image\(placed.count)"
        try file.place(at: "\(workspace.path)/\(name)")
        placed[file.id] = name
        return name
    }

    private func symbol(for frame: RawFrame, in file: SymbolFile) -> Symbol? {
        guard frame.isNamed, var symbol = demangler?.symbol(named: frame.function) else { return nil }
        if frame.hasSource, let path = sourcePath(frame.file) {
            symbol.file = path
            symbol.line = frame.line == 0 ? nil : frame.line
        } else if frame.hasSource {
            symbol.file = sourcePath(frame.declaredFile)
        }
        guard file.image.hasDebugInfo else { return symbol }
        symbol.lacksSource = symbol.file == nil
        // An inlined function that is declared nowhere is given its caller's file, which says nothing of whose it is.
        if let module = symbol.module, module != "Swift", module != file.name, sourcePath(frame.declaredFile) == nil {
            symbol.moduleFile = sourceFile(ofModule: module, in: file)
        }
        return symbol
    }

    private func sourceFile(ofModule module: String, in file: SymbolFile) -> String? {
        if moduleSources[file.id] == nil, let workspace, let name = placed[file.id] {
            moduleSources[file.id] = ModuleSources(symbolFile: "\(workspace.path)/\(name)")
        }
        return moduleSources[file.id]?.file(ofModule: module)
    }

    /// Remembered, so that all the symbols of a source file share one string.
    private func sourcePath(_ raw: String) -> String? {
        if let known = sourcePaths[raw] { return known }
        let path = RawFrame.sourcePath(raw)
        sourcePaths.updateValue(path, forKey: raw)
        return path
    }
}
