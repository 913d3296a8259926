import Foundation

/// A new path in the temporary folder, at which nothing has been made yet.
func scratchPath() -> String { FileManager.default.temporaryDirectory.appending(path: "hangar-bench-\(UUID())").path }
