/// The record that lists the others, since a store need not be able to. It holds opaque names only and is not
/// encrypted, so that a reset works without the key. A record that it does not list does not count.
struct StoreIndex: Equatable {
    /// Which account an app has made current.
    struct Choice: Equatable {
        var account: String?
        /// The sign-in count when it chose. Should the choice be signed out, only a later sign-in takes its place.
        var asOf: Int64
    }

    static let key = RecordKey("index", contents: .bookkeeping)

    /// Each record's name, with the number of its latest sign-in, or 0.
    var records: [String: Int64] = [:]
    var choices: [String: Choice] = [:]
    var signIns: Int64 = 0
    /// Members that a later release added, which are written back as they were.
    private var unknown: JSONObject = [:]

    init(_ json: JSONValue?) throws(LanyardError) {
        guard let json else { return }
        guard var members = json.object, let listed = members.removeValue(forKey: "records")?.object,
            let chosen = members.removeValue(forKey: "choices")?.object,
            let count = members.removeValue(forKey: "signIns")?.count, listed.keys.allSatisfy(RecordKey.isValid)
        else { throw .damaged(Self.key.name, "it is not an index") }
        records = listed.mapValues { $0.count ?? 0 }
        choices = chosen.mapValues { Choice(account: $0["account"]?.string, asOf: $0["asOf"]?.count ?? 0) }
        signIns = count
        unknown = members
    }

    var json: JSONValue {
        var members = unknown
        members["records"] = .object(records.mapValues(JSONValue.integer))
        members["signIns"] = .integer(signIns)
        members["choices"] = .object(
            choices.mapValues { .members(["account": $0.account.map(JSONValue.string), "asOf": .integer($0.asOf)]) })
        return .object(members)
    }

    var keys: [RecordKey] { records.keys.sorted().map(RecordKey.listed) }
}

extension JSONValue {
    /// A counter that can be increased without overflow.
    var count: Int64? { if case .integer(let value) = self, (0..<1 << 53).contains(value) { value } else { nil } }
}

extension RecordKey {
    static let refreshTokenPrefix = "refresh-"

    fileprivate static func listed(_ name: String) -> RecordKey {
        RecordKey(name, contents: name.hasPrefix(refreshTokenPrefix) ? .refreshToken : .secret)
    }
}

extension Records {
    func index() async throws(LanyardError) -> StoreIndex { try StoreIndex(await read(StoreIndex.key).value) }

    func updateIndex(_ change: (inout StoreIndex) -> Void) async throws {
        try await update(StoreIndex.key) { json in
            let before = try StoreIndex(json)
            var after = before
            change(&after)
            return after == before ? nil : after.json
        }
    }

    /// Lists a record before it is written, so that a crash leaves none that a reset would miss.
    /// Returns whether it was listed already.
    @discardableResult
    func list(_ key: RecordKey) async throws -> Bool {
        var wasListed = false
        try await updateIndex { index in
            wasListed = index.records[key.name] != nil
            index.records[key.name] = index.records[key.name] ?? 0
        }
        return wasListed
    }

    func reset() async throws {
        var request = StoreErase()
        request.mayPrompt = mayPrompt
        do {
            if try await store.eraseAllIfSupported(request) { return }
        } catch {
            throw LanyardError(wrapping: error, as: .storeUnavailable, "The store could not be erased")
        }
        try await Self.untilWritten(StoreIndex.key) { () -> Void? in
            guard let index = try await raw(StoreIndex.key) else { return () }
            // Names are picked out of the bytes, so that a damaged or too-new index still gives them up.
            let quoted = index.value.split(separator: UInt8(ascii: "\"")).map { String(decoding: $0, as: UTF8.self) }
            for name in quoted.withoutRepeats where name.contains("-") && RecordKey.isValid(name: name) {
                try await overwrite(.listed(name), with: nil)
            }
            return try await write(nil, to: StoreIndex.key, replacing: index.revision).map { _ in }
        }
    }
}
