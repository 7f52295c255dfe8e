/// The accounts of one authority, client and profile in a store. Whatever it reads or writes, it shows to the
/// account's slot.
struct AccountStore: Sendable {
    /// A record, with the revisions that a write over it must match.
    struct Stored: Sendable {
        var record: AccountRecord
        var revision: String?
        var refreshTokenRevision: String?
    }

    let records: Records
    /// What every ID here starts with.
    let scope: String
    private let choiceName: String

    init(_ store: any CredentialStore, client: Client, configuration: Authenticator.Configuration) {
        records = Records(store: store, mayPrompt: configuration.storeMayPrompt)
        scope = opaqueName(client.authority, client.id, configuration.profile)
        choiceName = scope + opaqueName(configuration.appIdentifier)
    }

    // MARK: Records

    /// The account, or `nil` if it is signed out. Reading a refresh token that is kept apart may prompt the user.
    func load(_ slot: AccountSlot, withRefreshToken: Bool = false) async throws -> Stored? {
        try await Records.untilWritten(slot.id.key) { () -> Stored?? in
            let generation = slot.generation
            let stored = try await read(slot.id, withRefreshToken: withRefreshToken)
            return slot.observe(stored?.record, seenIn: generation) ? .some(stored) : nil
        }
    }

    /// Reads without telling the slot.
    func read(_ id: Account.ID, withRefreshToken: Bool = false) async throws -> Stored? {
        let reading = try await records.read(id.key)
        guard let json = reading.value else { return nil }
        var stored = Stored(record: try AccountRecord(json: json, named: id.key.name), revision: reading.revision)
        if withRefreshToken, stored.record.keepsRefreshTokenApart {
            let apart = try await records.read(id.refreshTokenKey(of: stored.record))
            // A sign-out or a new sign-in may have come between the two reads.
            if apart.value == nil, try await records.read(id.key).revision != reading.revision {
                return try await read(id, withRefreshToken: true)
            }
            stored.refreshTokenRevision = apart.revision
            stored.record.refreshToken = apart.value?["refreshToken"]?.secret
        }
        return stored
    }

    /// Writes over `stored`, or returns `nil` if another writer came first.
    func save(_ record: AccountRecord, over stored: Stored, in slot: AccountSlot) async throws -> Stored? {
        var saved = Stored(record: record, refreshTokenRevision: stored.refreshTokenRevision)
        // A store that was restored from a backup is behind this process, which would take the write for old news.
        let seen = slot.record.flatMap { $0.signInID == record.signInID ? $0.sequence : nil }
        saved.record.sequence = max(stored.record.sequence, seen ?? 0) + 1
        if record.keepsRefreshTokenApart, record.refreshToken != stored.record.refreshToken {
            saved.refreshTokenRevision = try await records.write(
                Self.apartJSON(record), to: slot.id.refreshTokenKey(of: record), replacing: stored.refreshTokenRevision)
            guard saved.refreshTokenRevision != nil else { return nil }
        }
        let generation = slot.generation
        saved.revision = try await records.write(saved.record.json, to: slot.id.key, replacing: stored.revision)
        guard saved.revision != nil else { return nil }
        slot.observe(saved.record, seenIn: generation)
        return saved
    }

    /// Changes the record, starting over on a conflict. Returns `false` if it is gone, or `change` declines.
    @discardableResult
    func update(_ slot: AccountSlot, withRefreshToken: Bool = false, _ change: (inout AccountRecord) -> Bool)
        async throws -> Bool
    {
        try await Records.untilWritten(slot.id.key) {
            guard let stored = try await load(slot, withRefreshToken: withRefreshToken) else { return false }
            var record = stored.record
            guard change(&record) else { return false }
            if record == stored.record { return true }
            return try await save(record, over: stored, in: slot).map { _ in true }
        }
    }

    /// Stores a new sign-in.
    ///
    /// - Parameters:
    ///   - record: The sign-in.
    ///   - slot: Its account.
    ///   - shouldReplace: Given the account's present record, says whether to go ahead.
    /// - Returns: Whether it was stored.
    func create(_ record: AccountRecord, in slot: AccountSlot, if shouldReplace: (AccountRecord?) -> Bool) async throws
        -> Bool
    {
        var record = record
        record.keepsRefreshTokenApart = records.store.keepsRefreshTokenApart && record.refreshToken != nil
        let key = slot.id.key
        let wasListed = try await records.list(key)
        return try await Records.untilWritten(key) {
            let revision = try await records.raw(key, needsValue: false)?.revision
            // What an earlier reset could not find is no account, and may well be unreadable.
            let present = wasListed ? try await read(slot.id)?.record : nil
            guard shouldReplace(present) else { return false }
            record.sequence = max(record.sequence, present.map { $0.sequence + 1 } ?? 0)
            if record.keepsRefreshTokenApart {
                try await records.list(slot.id.refreshTokenKey(of: record))
                try await records.overwrite(slot.id.refreshTokenKey(of: record), with: Self.apartJSON(record))
            }
            let generation = slot.generation
            guard try await records.write(record.json, to: key, replacing: revision) != nil else { return nil }
            if !slot.observe(record, seenIn: generation) { _ = try await load(slot) }
            if let present, present.signInID != record.signInID {
                try? await eraseRefreshToken(of: present, id: slot.id)
            }
            return true
        }
    }

    /// Replaces the account with a tombstone, without waiting for any lock, and returns what was there. A refresh
    /// token that is kept apart is left for ``eraseRefreshToken(of:id:)``.
    func forget(_ slot: AccountSlot) async throws -> AccountRecord? {
        let forgotten = try await Records.untilWritten(slot.id.key) { () -> AccountRecord?? in
            guard let stored = try await load(slot) else { return .some(nil) }
            guard try await records.write(nil, to: slot.id.key, replacing: stored.revision) != nil else { return nil }
            return stored.record
        }
        if let forgotten { slot.forget(signInID: forgotten.signInID) }
        return forgotten
    }

    /// It may prompt the user.
    func refreshToken(keptApartFrom record: AccountRecord, id: Account.ID) async throws -> Secret? {
        try await records.read(id.refreshTokenKey(of: record)).value?["refreshToken"]?.secret
    }

    func eraseRefreshToken(of record: AccountRecord, id: Account.ID) async throws {
        guard record.keepsRefreshTokenApart else { return }
        let key = id.refreshTokenKey(of: record)
        try await records.overwrite(key, with: nil)
        try? await records.updateIndex { $0.records[key.name] = nil }
    }

    private static func apartJSON(_ record: AccountRecord) -> JSONValue {
        .members(["refreshToken": record.refreshToken.map(JSONValue.secret)])
    }

    // MARK: The index

    /// What the index says of this scope.
    struct Listing {
        /// Oldest sign-in first. Some may be signed out.
        var all: [Account.ID]
        /// The first of these that is signed in is the current account.
        var candidates: [Account.ID]
        var chosen: Account.ID?
        /// Whether anyone ever signed in, so that the browser may remember them.
        var hasBeenUsed: Bool
    }

    func listing() async throws -> Listing {
        let index = try await records.index()
        let numbered = index.records.compactMap { name, number in
            Account.ID(recordName: name).flatMap { $0.scope == scope ? (id: $0, number: number) : nil }
        }
        let all = numbered.sorted { ($0.number, $0.id.text) < ($1.number, $1.id.text) }
        let choice = index.choices[choiceName]
        let chosen = all.first { $0.id.text == choice?.account }?.id
        let later = all.reversed().filter { $0.number > choice?.asOf ?? -1 }.map(\.id)
        return Listing(
            all: all.map(\.id), candidates: ([chosen].compactMap { $0 } + later).withoutRepeats, chosen: chosen,
            hasBeenUsed: index.choices.keys.contains { $0.hasPrefix(scope) })
    }

    /// The listing, once an account in it has opened. Writing with a wrong key would leave a store that no one key reads.
    func listingForNewAccount() async throws -> Listing {
        let listing = try await listing()
        for id in listing.all.reversed() {
            do {
                if try await read(id) != nil { break }
            } catch let error as LanyardError where error.code == .storeDamaged {
                continue
            }
        }
        return listing
    }

    /// Makes an account, or none, this app's current one. After a sign-in, `isNew` also offers it to apps that have none.
    func choose(_ id: Account.ID?, isNew: Bool = false) async throws {
        try await records.updateIndex { index in
            if isNew, let id {
                index.signIns += 1
                index.records[id.key.name] = index.signIns
            }
            index.choices[choiceName] = .init(account: id?.text, asOf: index.signIns)
        }
    }

    /// Records a sign-out, so that no other account silently becomes current in its place.
    func unchoose(_ id: Account.ID) async throws {
        try await records.updateIndex { index in
            if index.choices[choiceName].map({ $0.account == id.text }) ?? true {
                index.choices[choiceName] = .init(account: nil, asOf: index.signIns)
            }
            // A user's own name stays listed: unlisting it could race with their next sign-in.
            if !id.isOfKnownUser { index.records[id.key.name] = nil }
        }
    }
}
