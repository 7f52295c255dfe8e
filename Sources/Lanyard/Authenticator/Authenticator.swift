/// Signs users in to one provider with one client, and keeps them signed in.
///
/// Make one at launch and keep it. It can be used from any task, and making it reads nothing and sends nothing.
public final class Authenticator: Sendable {
    let services: Services
    /// By account. They are apart from users' sign-ins, so that neither kind can join the other.
    let clientSignIns: SingleFlight<String, Void>
    private let restores: SingleFlight<Int, AccountSlot?>
    private let signIns: SingleFlight<Int, AccountSlot>
    private let stopObservingLifeCycle = Locked<(@Sendable () -> Void)?>(nil)

    var board: StateBoard { services.board }

    /// Makes an authenticator, or throws if a setting is wrong.
    public init(_ configuration: Configuration) throws {
        services = try Services(configuration)
        clientSignIns = SingleFlight(runtime: configuration.runtime)
        restores = SingleFlight(runtime: configuration.runtime)
        signIns = SingleFlight(runtime: configuration.runtime, whenAbandoned: .cancel)
        let stop = Platform.observeLifeCycle { [weak self] in
            _ = self?.services.runtime.spawn { [weak self] in _ = try? await self?.reload() }
        }
        stopObservingLifeCycle.withLock { $0 = stop }
    }

    /// Makes an authenticator, or throws if a setting is wrong.
    ///
    /// - Parameters:
    ///   - provider: A preset, or a provider of your own.
    ///   - clientID: The client ID that the provider gave the app.
    ///   - redirectURI: Where the provider sends the user back.
    ///   - configure: Changes any other setting.
    public convenience init(
        provider: Provider, clientID: String, redirectURI: String = "http://127.0.0.1/callback",
        configure: (inout Configuration) throws -> Void = { _ in }
    ) throws {
        var configuration = Configuration(provider: provider, clientID: clientID, redirectURI: redirectURI)
        try configure(&configuration)
        try self.init(configuration)
    }

    deinit { stopObservingLifeCycle.value?() }

    // MARK: State

    /// The state now. It is `restoring` until ``states`` is observed or any other call has read the store.
    public var state: AuthState { AuthState(board.snapshot, of: self) }

    /// The state now, and then each change.
    public var states: AuthState.Updates { AuthState.Updates(authenticator: self) }

    /// Reads the current account from the store, with any change that another process has made. It asks the provider
    /// nothing. If the store cannot be read it throws; `nil` always means that no one is signed in.
    @discardableResult
    public func reload() async throws -> Account? {
        let epoch = board.epoch
        do {
            let slot = try await services.currentSlot()
            slot?.report(nil) { $0?.isAboutStore == true }
            board.restored(.success(slot), in: epoch)
        } catch {
            let failure = LanyardError(wrapping: error, as: .storeUnavailable, "The store could not be read")
            if !failure.isCancellation { board.restored(.failure(failure), in: epoch) }
            throw failure
        }
        return state.account
    }

    /// The current account, from memory or else from the store. It throws `notSignedIn` if there is none.
    public func currentAccount() async throws -> Account {
        guard let account = try await restoredAccount() else { throw LanyardError.signedOut }
        return account
    }

    // MARK: Signing in

    /// The current account if it is usable; otherwise signs in through the browser. Calls at the same time share one
    /// sign-in.
    ///
    /// An account is signed in again if its sign-in did not ask for the scopes and resources in `options`, or is not
    /// of their authentication class or recency. ``Account/scopes`` says which scopes were granted. The other options
    /// apply only if there is a sign-in.
    @discardableResult
    public func signInIfNeeded(_ options: SignInOptions = SignInOptions()) async throws -> Account {
        if let account = try await restoredAccount(), try await serves(account, options) { return account }
        let didRun = Locked(false)
        while true {
            let account = try await runSignIn(joining: true) { [self] signIn in
                didRun.withLock { $0 = true }
                guard let account = try await reload() else { return try await signIn.runFirst(options) }
                return try await serves(account, options) ? account.slot : signIn.run(.again(account.slot), options)
            }
            // A sign-in that this call only joined may have asked for less.
            if didRun.value { return account }
            if try await serves(account, options) { return account }
        }
    }

    /// Signs in through the browser. If there is a current account, this is ``Account/signInAgain(_:)``.
    @discardableResult
    public func signIn(_ options: SignInOptions = SignInOptions()) async throws -> Account {
        let current = try await reload()
        return try await runSignIn { try await $0.run(current.map { .again($0.slot) } ?? .first, options) }
    }

    /// Signs in through the browser, asking for whatever the error says is missing: a stronger or more recent sign-in,
    /// or consent for another API. It acts for the account that the error is about, even if another is current.
    @discardableResult
    public func signIn(toResolve error: LanyardError) async throws -> Account {
        let options = error.signInOptions ?? SignInOptions()
        guard let slot = services.knownSlots.first(where: { $0.id.text == error.accountName && $0.record != nil })
        else { return try await signIn(options) }
        return try await account(in: slot).signInAgain(options)
    }

    /// Signs in any user, with the provider asking who it is, and makes that account current. The others stay.
    @discardableResult
    public func addAccount(_ options: SignInOptions = SignInOptions()) async throws -> Account {
        try await reload()
        return try await runSignIn { try await $0.run(.another, options) }
    }

    /// Stops the sign-in that is under way, if there is one, whichever task began it: its browser closes, and its
    /// callers get `cancelled`. One that is already being saved cannot be stopped, and is waited for.
    public func cancelSignIn() async {
        signIns.cancel(0)
        try? await services.runtime.uninterrupted { [signIns] in try await signIns.finish() }
    }

    // MARK: Tokens

    /// A valid access token for the current account, refreshed if need be. It never opens a browser.
    public func accessToken(_ options: TokenOptions = TokenOptions()) async throws -> AccessToken {
        if let token = board.current?.freshToken(options) { return token }
        return try await currentAccount().accessToken(options)
    }

    /// Waits until no refresh is under way. One goes on after its callers have left, because its result must be saved,
    /// so a short-lived program should call this before it exits. Cancelling the task ends the wait.
    public func finishRefreshes() async {
        for slot in services.knownSlots { try? await slot.refreshes.finish() }
    }

    // MARK: Signing out

    /// Signs out the current account, if there is one, as ``Account/signOut(_:)`` does. No other account takes its
    /// place, and the next sign-in asks who is signing in.
    @discardableResult
    public func signOut(_ options: SignOutOptions = SignOutOptions()) async throws -> [LanyardError] {
        await cancelSignIn()
        // Even a cancelled task signs out.
        let current = try await services.runtime.uninterrupted { [self] in try await restoredAccount() }
        return try await current?.signOut(options) ?? []
    }

    // MARK: Internals

    func account(in slot: AccountSlot) throws -> Account {
        guard let summary = slot.summary else { throw LanyardError.signedOut }
        return Account(summary, slot: slot, authenticator: self)
    }

    func runSignIn(joining: Bool = false, _ work: @escaping @Sendable (SignIn) async throws -> AccountSlot) async throws
        -> Account
    {
        let busy = joining ? nil : LanyardError(.signInInProgress, "Another sign-in is in progress.")
        let slot = try await signIns.run(0, ifBusy: busy) { [services] in
            do {
                return try await services.board.during(.signingIn) { try await work(SignIn(services: services)) }
            } catch {
                let failure = LanyardError(wrapping: error, as: .requestRefused, "The sign-in failed")
                if !failure.isCancellation { await services.directory.doubtMetadata() }
                throw failure
            }
        }
        return try account(in: slot)
    }

    func signOut(_ slot: AccountSlot, _ options: SignOutOptions) async throws -> [LanyardError] {
        try await board.during(.signingOut) { try await SignOut(services: services, slot: slot).run(options) }
    }

    func restoreInBackgroundIfNeeded() {
        guard state.activity == .restoring else { return }
        _ = services.runtime.spawn { [self] in _ = try? await restoredAccount() }
    }

    private func serves(_ account: Account, _ options: SignInOptions) async throws -> Bool {
        guard account.problem?.requiresSignIn != true, let record = account.slot.record else { return false }
        return try await record.meets(options) { try await services.directory.providerTime() }
    }

    /// "Signed out" and "unavailable" are never remembered: another app may sign in, and a store may unlock.
    private func restoredAccount() async throws -> Account? {
        if let account = state.account { return account }
        _ = try await restores.run(0) { [self] in try await reload()?.slot }
        return state.account
    }
}

extension Authenticator: CustomReflectable {
    public var customMirror: Mirror { Mirror(self, children: ["configuration": services.configuration]) }
}
