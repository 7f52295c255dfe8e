/// Where sign-ins are kept: named records of opaque bytes, each with a revision.
///
/// A store needs only ``read(_:)`` and ``write(_:)``. Locking, encryption and the format are built on those two.
/// One that wraps another must pass on all six members: with a lock of another kind it would not exclude the
/// processes that use the inner store. Check a store of your own with `StoreContract` from `LanyardTesting`.
public protocol CredentialStore: Sendable {
    /// Returns the record, or `nil` only if it certainly does not exist. Throw if you cannot tell: a locked store
    /// that reads as empty signs the user out.
    func read(_ request: StoreRead) async throws -> StoredRecord?

    /// Writes the record, atomically, if its revision is still ``StoreWrite/expectedRevision``.
    ///
    /// - Returns: The new revision, or `nil` if the record had another and nothing was written.
    func write(_ request: StoreWrite) async throws -> String?

    /// Takes an exclusive lock that is freed if its holder dies, and throws if the time runs out. The default returns
    /// `nil`, and Lanyard then makes a lease from conditional writes.
    func lock(_ request: StoreLockRequest) async throws -> StoreLock?

    /// Erases every record, readable or not, and returns `true`. The default returns `false`, and Lanyard then
    /// overwrites the records that its index lists.
    func eraseAllIfSupported(_ request: StoreErase) async throws -> Bool

    /// Whether a refresh token gets a record of its own, which the store guards more closely. `false` by default.
    var keepsRefreshTokenApart: Bool { get }

    /// Whether records never reach another device, so that a DPoP key may live in this one's secure hardware. `false`
    /// by default.
    var staysOnThisDevice: Bool { get }
}

extension CredentialStore {
    public func lock(_ request: StoreLockRequest) async throws -> StoreLock? { nil }
    public func eraseAllIfSupported(_ request: StoreErase) async throws -> Bool { false }
    public var keepsRefreshTokenApart: Bool { false }
    public var staysOnThisDevice: Bool { false }

    /// Erases every account of every provider, even if the store is damaged or its key is lost. Nothing is revoked.
    public func reset() async throws {
        try await Records(store: self, mayPrompt: true).reset()
    }
}

/// Names a record, and says what kind of thing it holds.
public struct RecordKey: Hashable, Sendable {
    /// What a record holds.
    public struct Contents: Hashable, Sendable {
        private let name: String

        /// Tokens or identity.
        public static let secret = Contents(name: "secret")
        /// A refresh token alone, in a store that keeps those apart.
        public static let refreshToken = Contents(name: "refreshToken")
        /// No secret: the index, or what a sign-out leaves in a record's place.
        public static let bookkeeping = Contents(name: "bookkeeping")
        /// No secret: who holds a lock. It means nothing on another device that merely syncs the store.
        public static let lease = Contents(name: "lease")

        /// Whether it must be kept from anyone but the user.
        public var isSecret: Bool { self == .secret || self == .refreshToken }
    }

    /// Up to 100 lower-case letters, digits and hyphens. The name alone identifies the record.
    public let name: String
    /// What the record holds, or is about to.
    public let contents: Contents

    /// Makes a key.
    public init(_ name: String, contents: Contents = .secret) {
        self.name = name
        self.contents = contents
    }

    /// By name alone, since a sign-out writes other contents under the same name.
    public static func == (left: RecordKey, right: RecordKey) -> Bool { left.name == right.name }

    public func hash(into hasher: inout Hasher) { hasher.combine(name) }
}

/// A request to read a record.
public struct StoreRead: Sendable {
    /// Which record.
    public var key: RecordKey
    /// If `false`, only the revision is wanted, and a value that cannot be opened is no error.
    public var needsValue = true
    /// Whether the store may ask the user to unlock it.
    public var mayPrompt = false

    /// Makes a request.
    public init(_ key: RecordKey) { self.key = key }
}

/// A request to write a record.
public struct StoreWrite: Sendable {
    /// Which record.
    public var key: RecordKey
    /// The bytes. No two writes have the same, so a hash of them can serve as the revision.
    public var value: Data
    /// The revision that the record must have, or `nil` if it must not exist.
    public var expectedRevision: String?
    /// Whether the store may ask the user to unlock it.
    public var mayPrompt = false

    /// Makes a request.
    public init(_ key: RecordKey, value: Data, expectedRevision: String?) {
        self.key = key
        self.value = value
        self.expectedRevision = expectedRevision
    }
}

/// A request to erase every record.
public struct StoreErase: Sendable {
    /// Whether the store may ask the user to unlock it.
    public var mayPrompt = false

    /// Makes a request.
    public init() {}
}

/// A record as a store holds it.
public struct StoredRecord: Equatable, Sendable {
    /// The bytes.
    public var value: Data
    /// Any text that changes whenever the value does.
    public var revision: String

    /// Makes a record.
    public init(value: Data, revision: String) {
        self.value = value
        self.revision = revision
    }
}

/// A request for a lock.
public struct StoreLockRequest: Sendable {
    /// The lock's name, of the same form as a record's.
    public var name: String
    /// How long to wait for it.
    public var timeout: Duration

    /// Makes a request.
    public init(name: String, timeout: Duration) {
        self.name = name
        self.timeout = timeout
    }
}

/// A lock that is held.
public struct StoreLock: Sendable {
    /// Frees the lock. It is called once.
    public let release: @Sendable () async -> Void

    /// Whether it is certainly still ours. Only a lease can run out.
    var isHeld: @Sendable () -> Bool = { true }

    /// Makes a lock from the function that frees it.
    public init(release: @escaping @Sendable () async -> Void) { self.release = release }
}

extension StoreWrite: CustomReflectable {
    public var customMirror: Mirror { Mirror(self, children: ["key": key]) }
}

extension StoredRecord: CustomReflectable {
    public var customMirror: Mirror { Mirror(self, children: ["revision": revision]) }

    /// A record whose revision is a hash of its bytes, so that even a damaged one has a revision.
    init(hashing value: Data) {
        self.init(value: value, revision: Base64URL.encode(Crypto.digest(.sha256, of: Array(value))))
    }
}

extension RecordKey {
    /// A record larger than this was not written by Lanyard.
    static let sizeLimit = 16 << 20

    static func isValid(name: some StringProtocol) -> Bool {
        (1...100).contains(name.utf8.count)
            && name.utf8.allSatisfy { $0.isASCIIDigit || (0x61...0x7A).contains($0) || $0 == UInt8(ascii: "-") }
    }

    /// For stores that turn a name into a path.
    static func checked(_ name: String) throws(LanyardError) -> String {
        guard isValid(name: name) else {
            throw LanyardError(.invalidConfiguration, "\"\(name.printable())\" is not a valid name for a record.")
        }
        return name
    }
}

extension LanyardError {
    static func lockTimedOut(after timeout: Duration) -> LanyardError {
        LanyardError(
            .storeUnavailable, "Another task or process has held the store's lock for more than \(timeout).",
            suggestion: "Try again; if it persists, look for a process that is stopped.")
    }

    var isAboutStore: Bool { [.storeUnavailable, .storeDamaged, .storeTooNew, .wrongStoreKey].contains(code) }
}
