import Foundation

extension FileManager {
    /// Makes a folder that only its owner can enter. One that exists is left as it is, and so are the folders above.
    func createPrivateFolder(at path: String) throws {
        let folder = URL(fileURLWithPath: path).standardizedFileURL
        try createDirectory(at: folder.deletingLastPathComponent(), withIntermediateDirectories: true)
        // Where this fails for another reason than that the folder exists, the call after it says why.
        mkdir(folder.path, 0o700)
        try createDirectory(at: folder, withIntermediateDirectories: true)
    }
}
