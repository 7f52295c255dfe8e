/// JSON records in envelopes, on any store.
package struct Records: Sendable {
    /// A record as it was read. A tombstone has a revision and no value.
    package struct Reading: Sendable {
        package var value: JSONValue?
        package var revision: String?
    }

    /// Each conflict means that another writer got through, so this is reached only if the store is broken.
    private static let conflictLimit = 100

    let store: any CredentialStore
    let mayPrompt: Bool

    package init(store: any CredentialStore, mayPrompt: Bool) {
        self.store = store
        self.mayPrompt = mayPrompt
    }

    package func read(_ key: RecordKey) async throws(LanyardError) -> Reading {
        guard let stored = try await raw(key) else { return Reading() }
        let envelope = try Envelope(decoding: stored.value, named: key.name)
        if envelope.isTombstone { return Reading(revision: stored.revision) }
        guard envelope.keyID == nil else {
            throw LanyardError(.wrongStoreKey, "The stored record \(key.name) is encrypted, and no key was supplied.")
        }
        // A record wraps claims that may themselves be nested to the limit.
        guard let value = try? JSONValue(parsing: envelope.payload, maximumDepth: Limits.jsonDepth + 8) else {
            throw .damaged(key.name, "it is not JSON")
        }
        return Reading(value: value, revision: stored.revision)
    }

    /// Writes a value, or a tombstone for `nil`. Returns the new revision, or `nil` if another writer came first.
    package func write(_ value: JSONValue?, to key: RecordKey, replacing revision: String?) async throws(LanyardError)
        -> String?
    {
        let written = value == nil && key.contents.isSecret ? RecordKey(key.name, contents: .bookkeeping) : key
        var request = StoreWrite(
            written, value: Envelope(payload: value?.serialized ?? []).encoded, expectedRevision: revision)
        request.mayPrompt = mayPrompt
        do {
            return try await store.write(request)
        } catch {
            // After a time-out the write may have landed all the same, and its nonce shows whether it did.
            if let stored = try? await raw(key), stored.value == request.value { return stored.revision }
            throw LanyardError(wrapping: error, as: .storeUnavailable, "The store could not be written")
        }
    }

    /// Changes a record, starting over whenever another writer comes first. Nothing is written for `nil`.
    @discardableResult
    func update(_ key: RecordKey, _ change: (JSONValue?) throws -> JSONValue?) async throws -> JSONValue? {
        try await Self.untilWritten(key) {
            let current = try await read(key)
            guard let changed = try change(current.value) else { return .some(current.value) }
            return try await write(changed, to: key, replacing: current.revision).map { _ in changed }
        }
    }

    /// Replaces whatever is there, readable or not.
    func overwrite(_ key: RecordKey, with value: JSONValue?) async throws {
        _ = try await Self.untilWritten(key) {
            let revision = try await raw(key, needsValue: false)?.revision
            return value == nil && revision == nil ? "" : try await write(value, to: key, replacing: revision)
        }
    }

    /// Repeats a read and conditional write until it returns something.
    static func untilWritten<Value>(_ key: RecordKey, _ attempt: () async throws -> Value?) async throws -> Value {
        for _ in 0..<conflictLimit {
            if let value = try await attempt() { return value }
        }
        throw LanyardError(
            .storeUnavailable, "The store refused \(conflictLimit) writes of \(key.name) as out of date.")
    }

    func raw(_ key: RecordKey, needsValue: Bool = true) async throws(LanyardError) -> StoredRecord? {
        var request = StoreRead(key)
        request.needsValue = needsValue
        request.mayPrompt = mayPrompt
        do {
            return try await store.read(request)
        } catch {
            throw LanyardError(wrapping: error, as: .storeUnavailable, "The store could not be read")
        }
    }
}
