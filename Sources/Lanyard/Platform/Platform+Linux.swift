#if !canImport(Darwin)
/// The defaults on Linux.
enum Platform {
    static let backgroundTime: (any BackgroundTime)? = nil
    static let hardwareKeys: (any HardwareKeySource)? = nil
    static let canHoldFileLocks = true
    static let urlOpener = "xdg-open"

    static var appIdentifier: String { ProcessInfo.processInfo.processName }
    static var transport: any HTTPTransport { CurlTransport() }
    static func browser(redirectURI: Address) -> any Browser { LoopbackBrowser() }

    /// One store for each client, so that renaming the program signs nobody out.
    static func store(clientName: String) -> any CredentialStore {
        EncryptedStore.files(in: stateDirectory.appending(path: "stores/\(clientName)"))
    }

    /// Where the key of a file store goes if a keyring runs.
    static var keyring: (any Keyring)? { SecretService() }

    /// Calls `reload` whenever the store may have changed unseen. Returns the function that stops it.
    static func observeLifeCycle(reload: @escaping @Sendable () -> Void) -> (@Sendable () -> Void)? { nil }

    /// The XDG Base Directory specification ignores a relative path.
    static var stateDirectory: URL {
        let configured = environmentVariable("XDG_STATE_HOME").flatMap { $0.hasPrefix("/") ? $0 : nil }
        let home = environmentVariable("HOME") ?? URL.homeDirectory.path
        return URL(filePath: configured ?? home + "/.local/state").appending(path: "lanyard")
    }
}
#endif
