import Lanyard

/// One provider and client, with its folder and its store.
struct Profile {
    private static let defaultName = "default"
    private static let format = 1
    private static let settingsLimit = 1 << 20
    private static let copyMark = "(the profile's copy)"

    let name: String
    let folder: URL
    let log: (@Sendable (LogEvent) -> Void)?

    private var settingsFile: URL { folder.appending(path: "settings.json") }

    init(_ invocation: Invocation) throws {
        name = invocation[.profile] ?? Self.defaultName
        let isPlain = name.allSatisfy { $0.isASCII && ($0.isLetter || $0.isNumber || "._-".contains($0)) }
        guard isPlain, (1...64).contains(name.count), !name.hasPrefix(".") else {
            throw Failure(
                .usage, "\"\(name)\" is not a valid profile name.",
                try: "Use up to 64 letters, digits, hyphens, underscores and dots.")
        }
        folder = Self.home.appending(path: "profiles/\(name)")
        log = invocation.has(.verbose) ? { @Sendable in Terminal.note($0.message) } : nil
    }

    private static var home: URL {
        if let home = Terminal.variable("LANYARD_HOME") { return URL(filePath: home).absoluteURL }
        let user = Terminal.variable("HOME") ?? URL.homeDirectory.path
        let state = Terminal.variable("XDG_STATE_HOME").flatMap { $0.hasPrefix("/") ? $0 : nil }
        return URL(filePath: state ?? "\(user)/\(usualStateFolder)").appending(path: "lanyard")
    }

    // MARK: The store

    /// Each profile has a store of its own, so that resetting one leaves the others.
    func store(forReset: Bool = false) throws -> any CredentialStore {
        let place = Terminal.variable("LANYARD_STORE")?.trimmingSpaces() ?? "file"
        let key: StoreKey?
        do {
            // A reset reads no secret, so it must work when the key is lost.
            key =
                forReset && place.contains(":")
                ? StoreKey.random() : forReset ? nil : try Terminal.variable("LANYARD_KEY").map(StoreKey.init(base64:))
        } catch let error as LanyardError {
            throw Failure(.usage, "LANYARD_KEY: \(error.message)", try: error.suggestion)
        }
        switch place {
        case "file":
            return .files(in: folder.appending(path: "store"), key: key)
        case "keyring":
            let keyring = keyringStore(service: "lanyard.\(name)")
            return key.map { keyring.encrypted(with: $0) } ?? keyring
        case _ where place.contains(":"):
            guard let key else {
                throw Failure(
                    .usage, "A remote store needs LANYARD_KEY.", try: "Make one with: openssl rand -base64 32")
            }
            let (address, query) = place.cut(at: "?") ?? (place, "")
            let subfolder = name == Self.defaultName ? "" : "\(address.hasSuffix("/") ? "" : "/")profiles/\(name)"
            var location = RemoteLocation(address + subfolder + (query.isEmpty ? "" : "?" + query))
            location.log = log
            return try .remote(location, key: key)
        default:
            throw Failure(
                .usage, "LANYARD_STORE is \"\(place)\".", try: "Set it to file, keyring or the URL of a remote store.")
        }
    }

    // MARK: Settings

    /// The settings of the last sign-in, or `nil` if there was none.
    func savedSettings() throws -> Settings? {
        let path = settingsFile.path
        guard let data = try Files.contents(of: path, limit: Self.settingsLimit) else { return nil }
        guard data.count <= Self.settingsLimit else {
            throw Self.unreadable(path, "it is larger than the limit of 1 MiB")
        }
        // An editor may have added a byte-order mark.
        guard let saved = try? JSONValue(json: data.dropFirst(data.starts(with: [0xEF, 0xBB, 0xBF]) ? 3 : 0)) else {
            throw Self.unreadable(path, "it is not JSON in UTF-8")
        }
        guard let format = saved["format"]?.number, let members = saved["settings"]?.object else {
            throw Self.unreadable(path, "it has no settings")
        }
        guard format <= Double(Self.format) else { throw Self.unreadable(path, "a later release of lanyard wrote it") }
        guard members.values.allSatisfy({ $0.array?.allSatisfy { $0.string != nil } ?? false }) else {
            throw Self.unreadable(path, "each setting must be a list of strings")
        }
        return Settings(values: members.compactMapValues { $0.array?.compactMap(\.string) })
    }

    func save(_ settings: Settings) throws {
        let members = settings.values.mapValues { JSONValue.array($0.map(JSONValue.string)) }
        let json: JSONValue = ["format": .integer(Int64(Self.format)), "settings": .object(members)]
        try writing { try Data("\(json)\n".utf8).write(to: settingsFile, options: .atomic) }
    }

    /// Copies a client file into the folder, and returns what ``clientFile(_:)`` finds it by, wherever the folder moves.
    func keepCopy(of file: URL) throws -> String {
        try writing { try Data(contentsOf: file).write(to: clientFile(Self.copyMark), options: .atomic) }
        return Self.copyMark
    }

    func clientFile(_ path: String) -> URL {
        path == Self.copyMark ? folder.appending(path: "client-file") : URL(filePath: path)
    }

    /// Finds an unwritable folder before the user has gone through a sign-in.
    func prepareFolder() throws {
        try writing {
            let probe = folder.appending(path: ".probe-\(UUID().uuidString)")
            defer { try? FileManager.default.removeItem(at: probe) }
            try Data([0]).write(to: probe)
        }
    }

    func discardUnreadableSettings() throws {
        if (try? savedSettings()) == nil, FileManager.default.fileExists(atPath: settingsFile.path) {
            try writing { try FileManager.default.removeItem(at: settingsFile) }
        }
    }

    private func writing(_ work: () throws -> Void) throws {
        do {
            try Files.privately {
                try FileManager.default.createDirectory(at: folder, withIntermediateDirectories: true)
                try work()
            }
        } catch {
            throw Failure(
                .temporary, "Cannot write in \(folder.path): \(Self.reason(for: error)).",
                try: "Check LANYARD_HOME, its permissions and the free space.")
        }
    }

    private static func reason(for error: any Error) -> String {
        switch (error as? CocoaError)?.code {
        case .fileWriteOutOfSpace?: "no space is left on the device"
        case .fileWriteVolumeReadOnly?: "the file system is read-only"
        case .fileWriteNoPermission?: "permission denied"
        default: "it is not a usable folder or file"
        }
    }

    private static func unreadable(_ path: String, _ reason: String) -> Failure {
        Failure(
            .usage, "The settings in \(path) cannot be used: \(reason).",
            try: "Sign in again with the provider's settings: lanyard login --issuer URL --client-id ID")
    }
}
