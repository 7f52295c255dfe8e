#if canImport(Security)
/// Lays records out as Keychain items. Every call blocks.
///
/// Changing an item that is behind Face ID takes Face ID, but adding or deleting one does not, and neither a sign-out
/// nor the saving of a rotated token may depend on the user. So a guarded record's own item holds only its revision.
/// The value is in a second item, named for that revision, which is never changed.
struct KeychainRecords: Sendable {
    /// The user's last approval. A refresh reads its token again after spending it, and must not ask twice.
    private struct Approval {
        var expiry: Duration
        var record: StoredRecord
    }

    /// Separates the kind of guard from the rest of a revision. No record's name or other revision has one.
    static let guardedMark: Character = ":"
    private static let approvalLifetime = Duration.seconds(60)

    var items: KeychainItems
    let refreshTokenGuard: KeychainStore.Guard?
    let installation: Installation?
    var clock: any TimeSource = SystemClock()
    private let approvals = Locked<[String: Approval]>([:])

    init(items: KeychainItems, refreshTokenGuard: KeychainStore.Guard?, installation: Installation?) {
        self.items = items
        self.refreshTokenGuard = refreshTokenGuard
        self.installation = installation
    }

    func read(_ request: StoreRead) throws -> StoredRecord? {
        try installation?.eraseIfReinstalled()
        let (name, items) = (try RecordKey.checked(request.key.name), items(for: request.key))
        var record = try items.read(name)
        while let revision = record?.revision, request.needsValue, Self.proof(in: revision) != nil {
            if let value = try guardedValue(name, revision: revision, mayPrompt: request.mayPrompt) { return value }
            record = try items.read(name)
            // Not replaced meanwhile, but destroyed: the passcode was removed, or another face was enrolled.
            if record?.revision == revision {
                return StoredRecord(value: Envelope.tombstone.encoded, revision: revision)
            }
        }
        return record
    }

    func write(_ request: StoreWrite) throws -> String? {
        try installation?.eraseIfReinstalled()
        let (name, items) = (try RecordKey.checked(request.key.name), items(for: request.key))
        let oldProof = request.expectedRevision.flatMap(Self.proof)
        // An extension that is set up with no guard must not take one off.
        let proof = request.key.contents == .refreshToken ? refreshTokenGuard?.proof ?? oldProof : nil
        let revision = (proof.map { "\($0.rawValue)\(Self.guardedMark)" } ?? "") + Crypto.randomToken(bytes: 16)
        let record = StoredRecord(value: request.value, revision: revision)
        if let proof, try !items.add(Self.valueName(name, revision), record, guardedBy: proof) { return nil }

        let visible = proof == nil ? record : StoredRecord(value: Data([0]), revision: revision)
        var obsolete = proof == nil ? nil : revision
        defer { if let obsolete { try? items.delete(Self.valueName(name, obsolete)) } }
        guard
            try request.expectedRevision.map({ try items.replace(name, revision: $0, with: visible) })
                ?? items.add(name, visible)
        else { return nil }
        obsolete = oldProof == nil ? nil : request.expectedRevision
        approvals.withLock { if proof == nil { $0[name] = nil } else { $0[name]?.record = record } }
        return revision
    }

    func eraseAll() throws {
        try items.deleteAll()
        approvals.withLock { $0 = [:] }
        installation?.wasErased()
    }

    private func guardedValue(_ name: String, revision: String, mayPrompt: Bool) throws -> StoredRecord? {
        let now = clock.monotonic
        let approved = approvals.withLock { approvals in
            approvals = approvals.filter { $0.value.expiry > now }
            // Each use extends it, or else it could run out in the middle of a refresh.
            approvals[name]?.expiry = now + Self.approvalLifetime
            return approvals[name]?.record
        }
        if approved?.revision == revision { return approved }
        let reason = mayPrompt ? refreshTokenGuard?.reason ?? "" : nil
        guard let record = try items.read(Self.valueName(name, revision), promptingWith: reason) else { return nil }
        approvals.withLock { $0[name] = Approval(expiry: clock.monotonic + Self.approvalLifetime, record: record) }
        return record
    }

    /// A lease that reached another device would only hold it up.
    private func items(for key: RecordKey) -> KeychainItems { key.contents == .lease ? items.unsynced : items }

    private static func valueName(_ name: String, _ revision: String) -> String { "\(name)@\(revision)" }

    private static func proof(in revision: String) -> KeychainStore.Guard.Proof? {
        guard let mark = revision.firstIndex(of: guardedMark) else { return nil }
        // A kind from a later release is a guard all the same.
        return KeychainStore.Guard.Proof(rawValue: String(revision[..<mark])) ?? .presence
    }
}
#endif
