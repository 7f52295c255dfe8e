/// What this process knows of one account: the latest record that it has seen, and its tokens' deadlines.
final class AccountSlot: Sendable {
    /// A token, with its deadlines on the monotonic clock so that a change of the wall clock cannot move them.
    /// A class, so that the fast path takes one reference under the lock and copies nothing.
    final class CachedToken: Sendable {
        let token: AccessToken
        let receivedAt: Date
        let refreshAt: Duration
        let expiresAt: Duration

        init(token: AccessToken, receivedAt: Date, refreshAt: Duration, expiresAt: Duration) {
            (self.token, self.receivedAt) = (token, receivedAt)
            (self.refreshAt, self.expiresAt) = (refreshAt, expiresAt)
        }

        func isFresh(at now: Duration, for minimum: Duration) -> Bool {
            now < refreshAt && isValid(at: now, for: minimum)
        }
        func isValid(at now: Duration, for minimum: Duration) -> Bool { expiresAt - now > minimum }
    }

    struct Backoff: Sendable {
        var failures = 0
        var until: Duration?
    }

    private struct State {
        var record: AccountRecord?
        var user = User(claims: [:])
        /// Rises whenever the sign-in changes.
        var generation = 0
        var tokens: [TokenTarget: CachedToken] = [:]
        /// The default target's, kept apart so that the commonest call hashes nothing.
        var usual: CachedToken?
        var proofKey: ProofKey?
        /// Unlike the record's ending, this is forgotten at the next success.
        var problem: LanyardError?
    }

    /// A token is refreshed in its last minute or its last quarter of life, whichever is shorter.
    private static let longestMargin = 60.0
    private static let never = Duration.seconds(1 << 50 as Int64)

    let id: Account.ID
    let refreshes: SingleFlight<TokenTarget, Refresh.Outcome>
    let backoff = Locked(Backoff())

    private let clock: any TimeSource
    private let roleClaims: [ClaimPath]
    private let defaultResource: String?
    private let didChange: @Sendable () -> Void
    private let state = Locked(State())

    init(
        id: Account.ID, clock: any TimeSource, runtime: Runtime, roleClaims: [ClaimPath],
        defaultResource: String? = nil, didChange: @escaping @Sendable () -> Void
    ) {
        self.id = id
        self.clock = clock
        self.roleClaims = roleClaims
        self.defaultResource = defaultResource
        self.didChange = didChange
        refreshes = SingleFlight(runtime: runtime)
    }

    var generation: Int { state.withLock { $0.generation } }
    var record: AccountRecord? { state.withLock { $0.record } }
    var signInID: String? { state.withLock { $0.record?.signInID } }

    var summary: AccountSummary? {
        state.withLock { state in
            guard let record = state.record else { return nil }
            let hasRunOut =
                !record.canRefresh && state.tokens[.primary]?.isValid(at: clock.monotonic, for: .zero) != true
            return AccountSummary(
                user: state.user, scopes: state.tokens[.primary]?.token.scopes ?? record.scopes,
                problem: record.ending?.error ?? state.problem ?? (hasRunOut ? .cannotRefresh : nil),
                profileWarning: record.profileProblem)
        }
    }

    /// The fast path: no store, no suspension.
    func freshToken(_ options: TokenOptions) -> AccessToken? {
        let cached = options.isDefault ? state.withLock { $0.usual } : (try? target(of: options)).flatMap(cached)
        guard let cached, cached.isFresh(at: clock.monotonic, for: options.minimumValidity) else { return nil }
        return cached.token
    }

    /// The sign-in's DPoP key, if it has one. It is restored once.
    func proofKey() throws -> ProofKey? {
        let (stored, restored) = state.withLock { ($0.record?.proofKey, $0.proofKey) }
        guard let stored, restored == nil else { return restored }
        do {
            let key = try ProofKey(restoring: stored)
            state.withLock { if $0.record?.proofKey == stored { $0.proofKey = key } }
            return key
        } catch let error as LanyardError where error.requiresSignIn {
            report(error)
            throw error
        }
    }

    /// Another app may have made the sign-in for another API, and its token must not stand in for this app's.
    func target(of options: TokenOptions) throws -> TokenTarget {
        let target = try options.target()
        return TokenTarget(resource: target.resource ?? defaultResource, scopes: target.scopes)
    }

    func cached(_ target: TokenTarget) -> CachedToken? {
        state.withLock { state in state.record.flatMap { state.tokens[$0.normalized(target)] } }
    }

    /// Takes in what the store held. Reads and writes finish out of order, so the caller says in which `generation`
    /// it began. Returns `false` if the sign-in has changed since, so that the news may be stale.
    @discardableResult
    func observe(_ record: AccountRecord?, seenIn generation: Int) -> Bool {
        let isAccepted = state.withLock { state in
            if record?.signInID != state.record?.signInID {
                guard generation == state.generation else { return false }
                state = State(generation: generation + 1)
            }
            if let record, record.sequence > state.record?.sequence ?? -1 { adopt(record, into: &state) }
            return true
        }
        didChange()
        return isAccepted
    }

    func forget(signInID: String?) {
        state.withLock { state in
            if signInID == nil || signInID == state.record?.signInID { state = State(generation: state.generation + 1) }
        }
        didChange()
    }

    func report(_ problem: LanyardError?, replacing shouldReplace: (LanyardError?) -> Bool = { _ in true }) {
        state.withLock { if shouldReplace($0.problem) { $0.problem = problem } }
        didChange()
    }

    private func adopt(_ record: AccountRecord, into state: inout State) {
        if record.identity != state.record?.identity { state.user = record.identity.user(roleClaims: roleClaims) }
        if record.tokens[.primary]?.value != state.record?.tokens[.primary]?.value { state.problem = nil }
        let known = state.tokens
        state.tokens = [:]
        for (target, token) in record.tokens where record.ending == nil {
            state.tokens[target] = cache(token, known: known[target])
        }
        state.usual = state.tokens[record.normalized(TokenTarget(resource: defaultResource, scopes: []))]
        state.record = record
        // A token behind Face ID is not kept in memory between refreshes.
        if record.keepsRefreshTokenApart { state.record?.refreshToken = nil }
    }

    private func cache(_ stored: StoredToken, known: CachedToken?) -> CachedToken {
        if let known, known.token.value == stored.value.value,
            abs(known.receivedAt.timeIntervalSince(stored.receivedAt)) < 0.001
        {
            return known
        }
        let token = AccessToken(
            value: stored.value.value, expiresAt: stored.expiry, scopes: stored.grantedScopes,
            isBoundToKey: stored.isBoundToKey)
        guard let lifetime = stored.lifetime else {
            return CachedToken(
                token: token, receivedAt: stored.receivedAt, refreshAt: Self.never, expiresAt: Self.never)
        }
        let now = clock.monotonic
        let age = clock.now.timeIntervalSince(stored.receivedAt)
        let expiresAt = now + .seconds(lifetime - max(age, 0))
        // A token from the future means that the clock was set back, and its age is unknown.
        let margin = min(Self.longestMargin, lifetime / 4)
        let refreshAt = age < -margin ? now : expiresAt - .seconds(margin)
        return CachedToken(token: token, receivedAt: stored.receivedAt, refreshAt: refreshAt, expiresAt: expiresAt)
    }
}

extension LanyardError {
    static let signedOut = LanyardError(.notSignedIn, "No one is signed in.")

    static let cannotRefresh = LanyardError(
        .signInRequired, "A new access token is needed, and the provider gave no refresh token.",
        suggestion: "Sign in again. To stay signed in, ask for the offline_access scope if the provider has it.")
}
