/// Keeps sign-ins in memory, until the process ends. Authenticators that are given the same one share them.
public final class MemoryStore: CredentialStore {
    private struct State {
        var records: [String: StoredRecord] = [:]
        var writes = 0
        /// A lock is held while its name has a queue, even an empty one.
        var queues: [String: [Promise<Void>]] = [:]
    }

    private let state = Locked(State())

    /// Makes an empty store.
    public init() {}

    public func read(_ request: StoreRead) async throws -> StoredRecord? { record(named: request.key.name) }
    public func write(_ request: StoreWrite) async throws -> String? { apply(request) }

    package func record(named name: String) -> StoredRecord? { state.withLock { $0.records[name] } }

    package func apply(_ request: StoreWrite) -> String? {
        state.withLock { state in
            guard state.records[request.key.name]?.revision == request.expectedRevision else { return nil }
            state.writes += 1
            state.records[request.key.name] = StoredRecord(value: request.value, revision: String(state.writes))
            return String(state.writes)
        }
    }

    public func lock(_ request: StoreLockRequest) async throws -> StoreLock? {
        let turn = Promise<Void>()
        let isFree = state.withLock { state in
            let queue = state.queues[request.name]
            state.queues[request.name] = queue.map { $0 + [turn] } ?? []
            return queue == nil
        }
        if !isFree {
            let timer = Task {
                try await SystemClock().sleep(for: request.timeout)
                turn.settle(.failure(LanyardError.lockTimedOut(after: request.timeout)))
            }
            defer { timer.cancel() }
            try await turn.value
        }
        return StoreLock { self.passOn(request.name) }
    }

    public func eraseAllIfSupported(_ request: StoreErase) async throws -> Bool {
        state.withLock { $0.records = [:] }
        return true
    }

    /// Hands the lock to the first waiter that has not given up.
    private func passOn(_ name: String) {
        while true {
            let next = state.withLock { state in
                let queue = state.queues[name] ?? []
                state.queues[name] = queue.isEmpty ? nil : Array(queue.dropFirst())
                return queue.first
            }
            if next?.settle(.success(())) ?? true { return }
        }
    }
}

extension MemoryStore: CustomReflectable {
    public var customMirror: Mirror { Mirror(self, children: []) }
}

extension CredentialStore where Self == MemoryStore {
    /// A new store in memory.
    public static func memory() -> MemoryStore { MemoryStore() }
}
