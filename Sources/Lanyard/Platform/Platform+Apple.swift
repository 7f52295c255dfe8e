#if canImport(Darwin)
/// The defaults on Apple's platforms.
enum Platform {
    #if os(macOS)
    static let backgroundTime: (any BackgroundTime)? = nil
    static let canHoldFileLocks = true
    /// Where the key of a file store goes. Tools use those stores too, and can reach no other keychain.
    static var keyring: (any Keyring)? { KeychainKeyring(isFileBased: true) }
    #else
    static let backgroundTime: (any BackgroundTime)? = ExpiringActivity()
    static let canHoldFileLocks = false
    /// Where the key of a file store goes.
    static var keyring: (any Keyring)? { KeychainKeyring(isFileBased: false) }
    #endif

    static let hardwareKeys: (any HardwareKeySource)? = SecureEnclaveKeys()
    static let urlOpener = "/usr/bin/open"
    static let transport: any HTTPTransport = URLSessionTransport()

    static var appIdentifier: String { Bundle.main.bundleIdentifier ?? ProcessInfo.processInfo.processName }

    static func browser(redirectURI: Address) -> any Browser {
        #if os(macOS)
        if redirectURI.scheme == "http" { return LoopbackBrowser() }
        #endif
        return WebAuthenticationBrowser()
    }

    /// The Keychain keeps apps apart already, so all of an app's clients share the store that it can name.
    static func store(clientName: String) -> any CredentialStore { KeychainStore() }

    /// Calls `reload` whenever the store may have changed unseen. Returns the function that stops it.
    static func observeLifeCycle(reload: @escaping @Sendable () -> Void) -> (@Sendable () -> Void)? {
        let lifeCycle = LifeCycle(handler: reload)
        return { lifeCycle.stop() }
    }

    static var stateDirectory: URL { URL.applicationSupportDirectory.appending(path: "lanyard") }
}
#endif
