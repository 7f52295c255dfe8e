package struct KeyringItem: Hashable, Sendable {
    package let service: String
    package let name: String
}

/// A desktop's store of secrets. Its calls block, and throw if it is locked or out of reach.
package protocol Keyring: Sendable {
    /// `false` only if there is no keyring to talk to. One that is locked is running.
    var isRunning: Bool { get }

    func load(_ item: KeyringItem, mayPrompt: Bool) throws -> String?
    func save(_ text: String, as item: KeyringItem, mayPrompt: Bool) throws

    /// Erases one item of the service, or all of them.
    func erase(service: String, name: String?, mayPrompt: Bool) throws
}
