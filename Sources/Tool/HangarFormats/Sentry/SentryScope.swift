import HangarModel

/// What an app tells Sentry's SDK about an event: who had it, and its tags.
enum SentryScope {
    /// A tag is personal if its key has one of these words.
    private static let personalWords: Set<String> = [
        "username", "userid", "useremail", "email", "emailaddress", "mail", "ip", "ipaddress", "address", "phone",
        "phonenumber", "firstname", "lastname", "surname", "fullname", "displayname", "login", "url", "servername",
        "devicename",
    ]
    /// Likewise if it ends with one of these, or has one before `name` or `id`. So `user.plan` and `screen_name` stay.
    private static let people: Set<String> = ["user", "customer", "contact", "account", "member", "owner", "patient"]
    private static let kindsOfName: Set<String> = ["", "first", "last", "full", "display", "real", "device", "server"]
    /// The tags that Sentry's server makes from other members, which Hangar reads itself or has no use for.
    private static let derivedKeys: Set<String> = [
        "release", "dist", "level", "handled", "mechanism", "device", "os", "app.device", "app.in_foreground",
    ]

    /// The install and the labels, from an event or from the scope in a raw report.
    static func envelope(of event: JSONValue?) -> Envelope {
        guard let event else { return Envelope() }
        let user = event["user"]
        let own = Set(
            [user?["id"], user?["email"], user?["username"], user?["name"], user?["ip_address"]].compactMap {
                $0?.string
            })
        var labels: [String: String] = [:]
        for (key, value) in tags(in: event["tags"]) + [("environment", event["environment"]?.string)] {
            // A short id, such as 1, is also many an innocent tag's value.
            guard let value, isKept(key), !isPersonal(value), !isPersonal(key), value.count < 3 || !own.contains(value)
            else { continue }
            labels[key] = value
        }
        // The SDK's own id for the install is the user's id, unless the app sets another.
        let install = user?["id"]?.scalarText.flatMap(Install.init)
        return Envelope(
            install: install ?? Install(deviceHash: event["contexts"]?["app"]?["device_app_hash"]), labels: labels)
    }

    /// The SDKs write an object, and Sentry's server a list of pairs or of objects.
    private static func tags(in value: JSONValue?) -> [(key: String, value: String?)] {
        let listed = value.list.compactMap { item -> (key: String, value: String?)? in
            let pair = item.isArray ? Array(item.items.prefix(2)) : [item["key"], item["value"]].compactMap(\.self)
            return pair.count == 2 ? pair[0].string.map { ($0, pair[1].scalarText) } : nil
        }
        return listed + (value?.members.map { ($0.string, $1.scalarText) } ?? [])
    }

    private static func isKept(_ key: String) -> Bool {
        let lower = key.lowercased()
        return !derivedKeys.contains(lower) && !["device.", "os.", "sentry:"].contains(where: lower.hasPrefix)
            && !namesPerson(key)
    }

    private static func namesPerson(_ key: String) -> Bool {
        var spaced: String = ""
        for character in key {
            if character.isUppercase, spaced.last?.isLowercase == true { spaced.append(" ") }
            spaced.append(character)
        }
        let words: [String] = spaced.lowercased().split { !$0.isLetter }.map(String.init)
        let (last, before): (String, String) = (words.last ?? "", words.dropLast().last ?? "")
        return words.contains(where: personalWords.contains) || people.contains(last)
            || ["name", "id"].contains(last) && people.contains(before)
            || last == "name" && kindsOfName.contains(before)
    }

    private static func isPersonal(_ text: String) -> Bool {
        !PersonalText.removed(from: Line(text.utf8)).elementsEqual(text.utf8)
    }
}

extension Identity {
    /// Takes the app and its version from a release's name: `com.example.shop@2.1.0+210`.
    mutating func add(sentryRelease release: String?) {
        guard let release else { return }
        let at = release.lastIndex(of: "@")
        let numbers = (at.map { release[$0...].dropFirst() } ?? release[...]).split(separator: "+", maxSplits: 1)
        bundleID = at.map { String(release[..<$0]) } ?? bundleID
        version = numbers.first.map(String.init) ?? version
        build = numbers.dropFirst().first.map(String.init) ?? build
    }
}

extension Channel {
    /// From the environments that teams commonly give their test builds.
    init(sentryEnvironment name: String?) {
        switch name?.lowercased() {
        case "debug", "development", "dev", "local", "simulator": self = .development
        case "testflight", "beta": self = .testFlight
        default: self = .appStore
        }
    }
}
