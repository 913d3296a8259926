import Foundation

/// The absolute path with links resolved, or nil if nothing is there.
func realPath(of path: String) -> String? {
    guard let resolved = realpath(path, nil) else { return nil }
    defer { free(resolved) }
    return String(cString: resolved)
}
