import Foundation
import HangarModel

/// The collector's tokens are in a file beside the database, which a shell can source and systemd can load.
extension SQLiteStore {
    package static let tokensName: String = "tokens.env"

    private static let uploadKey: String = "HANGAR_UPLOAD_TOKEN"
    private static let adminKey: String = "HANGAR_ADMIN_TOKEN"

    package var placeOfTokens: String { "\(location)/\(Self.tokensName)" }

    package func collectorTokens() throws -> CollectorTokens? {
        guard FileManager.default.fileExists(atPath: placeOfTokens) else { return nil }
        guard let text = try? String(contentsOfFile: placeOfTokens, encoding: .utf8) else {
            throw folder.systemError("cannot read \(Self.tokensName)")
        }
        let value: (String) -> String? = { key in
            let line = text.split(whereSeparator: \.isNewline).last { $0.hasPrefix("\(key)=") }
            return line?.dropFirst(key.count + 1).trimmingCharacters(in: CharacterSet(charactersIn: " \t\"'"))
        }
        guard let upload = value(Self.uploadKey), let admin = value(Self.adminKey), !upload.isEmpty, !admin.isEmpty
        else {
            throw StoreError(
                location: location,
                reason: "has a \(Self.tokensName) that lacks \(Self.uploadKey) or \(Self.adminKey). "
                    + "Mend it, or remove it to get new tokens")
        }
        return CollectorTokens(upload: upload, admin: admin)
    }

    package func keep(_ tokens: CollectorTokens) throws -> CollectorTokens {
        try folder.locked {
            if let kept = try collectorTokens() { return kept }
            let failure = "cannot keep the collector's tokens"
            let draft = "\(placeOfTokens).draft"
            let text = "\(Self.uploadKey)=\(tokens.upload)\n\(Self.adminKey)=\(tokens.admin)\n"
            unlink(draft)
            let file = open(draft, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0o600)
            guard file >= 0 else { throw folder.systemError(failure) }
            defer { close(file) }
            guard write(file, text, text.utf8.count) == text.utf8.count else { throw folder.systemError(failure) }
            try folder.flush(draft, orFail: failure)
            guard rename(draft, placeOfTokens) == 0 else { throw folder.systemError(failure) }
            try folder.flush(location, orFail: failure)
            return tokens
        }
    }
}
