/// A 256-bit key that encrypts a store. Printing it shows only its identifier.
public struct StoreKey: Sendable {
    let bytes: [UInt8]

    /// Names the key in a record, without revealing it.
    var id: String { Crypto.digest(.sha256, of: Array("lanyard key id".utf8) + bytes).prefix(8).hexadecimal }

    private init() { bytes = Crypto.randomBytes(32) }

    /// A new key. Keep its ``base64`` somewhere safe, because the store does not open without it.
    public static func random() -> StoreKey { StoreKey() }

    /// Takes exactly 32 bytes.
    public init(bytes: some Sequence<UInt8>) throws {
        self.bytes = Array(bytes)
        guard self.bytes.count == 32 else { throw Self.invalid("it has \(self.bytes.count) bytes, not 32") }
    }

    /// Takes 32 bytes in base64, as `openssl rand -base64 32` prints them.
    public init(base64: String) throws {
        let urlSafe = base64.trimmed.replacingAll("+", with: "-").replacingAll("/", with: "_")
        guard let bytes = Base64URL.decode(urlSafe) else { throw Self.invalid("it is not base64") }
        try self.init(bytes: bytes)
    }

    /// The key in base64, for keeping it somewhere safe.
    public var base64: Secret { Secret(Data(bytes).base64EncodedString()) }

    private static func invalid(_ reason: String) -> LanyardError {
        LanyardError(
            .invalidConfiguration, "The store's key is not valid: \(reason).",
            suggestion: "Make one with: openssl rand -base64 32")
    }
}

extension StoreKey: CustomStringConvertible, CustomReflectable {
    public var description: String { "StoreKey(\(id))" }
    public var customMirror: Mirror { Mirror(self, children: []) }
}

/// Where an ``EncryptedStore`` gets its key.
package protocol StoreKeySource: Sendable {
    /// The key, or `nil` if none was ever made. Throws if there is one that is out of reach.
    func existingKey(mayPrompt: Bool) async throws -> StoreKey?

    /// The key, which is made now if there is none.
    func keyForWriting(mayPrompt: Bool) async throws -> StoreKey

    /// Erases the store together with a key that was made for it.
    func erasing(mayPrompt: Bool, with erase: () async throws -> Bool) async throws -> Bool
}

struct GivenKey: StoreKeySource {
    let key: StoreKey

    func existingKey(mayPrompt: Bool) -> StoreKey? { key }
    func keyForWriting(mayPrompt: Bool) -> StoreKey { key }
    func erasing(mayPrompt: Bool, with erase: () async throws -> Bool) async throws -> Bool { try await erase() }
}
