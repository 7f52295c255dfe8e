extension Authenticator {
    /// Every account of this provider, client and profile in the store, oldest sign-in first.
    ///
    /// - Parameter damaged: Called for an account whose record is damaged. If it does not throw, the others are returned.
    public func accounts(ifDamaged damaged: (Account.ID, LanyardError) throws -> Void = { throw $1 }) async throws
        -> [Account]
    {
        var accounts: [Account] = []
        for id in try await services.accounts.listing().all {
            let slot = services.slot(id)
            do {
                if try await services.accounts.load(slot) != nil, let account = try? account(in: slot) {
                    accounts.append(account)
                }
            } catch let error as LanyardError where error.code == .storeDamaged {
                try damaged(id, error)
            }
        }
        return accounts
    }

    /// The account with this ID, or `nil` if it is not signed in.
    public func account(withID id: Account.ID) async throws -> Account? {
        guard try await services.accounts.listing().all.contains(id),
            try await services.accounts.load(services.slot(id)) != nil
        else {
            return nil
        }
        return try? account(in: services.slot(id))
    }

    /// Makes an account this app's current one. Other apps that share the store keep their own.
    @discardableResult
    public func switchToAccount(withID id: Account.ID) async throws -> Account {
        guard let account = try await account(withID: id) else {
            throw LanyardError(.notSignedIn, "That account is not signed in.")
        }
        try await services.accounts.choose(id)
        board.makeCurrent(account.slot)
        return account
    }

    /// Signs out every account of this provider, client and profile.
    ///
    /// - Returns: What could not be done, as for ``Account/signOut(_:)``. The accounts are signed out regardless.
    @discardableResult
    public func signOutAllAccounts(_ options: SignOutOptions = SignOutOptions()) async throws -> [LanyardError] {
        await cancelSignIn()
        var failures: [LanyardError] = []
        var damage: LanyardError?
        for account in try await accounts(ifDamaged: { damage = $1 }) { failures += try await account.signOut(options) }
        if let damage { throw damage }
        return failures
    }

    /// Starts an account from tokens that the app already holds, and makes it current.
    ///
    /// An ID token is verified, which needs the network the first time. If the same user is signed in already, that
    /// account is kept as it is. Delete your own copy of the tokens once this returns.
    @discardableResult
    public func importAccount(_ tokens: ExistingTokens) async throws -> Account {
        let slot = try await AccountTransfer(services: services).adopt(tokens)
        board.makeCurrent(slot)
        return try account(in: slot)
    }

    /// Moves this provider's, client's and profile's accounts out of another store and into this authenticator's.
    ///
    /// It is safe to call at every launch, and to call again after a failure.
    public func moveAccounts(from store: any CredentialStore) async throws {
        let source = AccountStore(store, client: services.client, configuration: services.configuration)
        try await AccountTransfer(services: services).move(from: source)
        try await reload()
    }

    /// Erases the whole store, with the accounts of any other authenticator that shares it, even if it cannot be
    /// read. Nothing is revoked.
    public func resetStore() async throws {
        await cancelSignIn()
        try await services.accounts.records.reset()
        services.wasReset.withLock { $0 = true }
        for slot in services.knownSlots { slot.forget(signInID: nil) }
        board.makeCurrent(nil)
    }
}
