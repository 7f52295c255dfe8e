/// The parts that one authenticator's operations share.
final class Services: Sendable {
    let configuration: Authenticator.Configuration
    let client: Client
    let resources: [String]
    let postLogoutRedirectURI: String
    let roleClaims: [ClaimPath]
    let browser: any Browser
    let accounts: AccountStore
    let connection: ProviderConnection
    let directory: ProviderDirectory
    let identities: IdentityResolver
    let deviceSession: DeviceSession?
    let log: Log
    let board = StateBoard()
    /// A reset erases the sign that someone was signed in, but the browser still remembers them.
    let wasReset = Locked(false)

    private let slots = Locked<[Account.ID: AccountSlot]>([:])

    var clock: any TimeSource { configuration.clock }
    var runtime: Runtime { configuration.runtime }

    init(_ configuration: Authenticator.Configuration) throws {
        let addresses = AddressPolicy(allowsInsecureHTTP: configuration.dangerouslyAllowsInsecureHTTP)
        let client = try Client(
            provider: configuration.provider, id: configuration.clientID, secret: configuration.clientSecret,
            redirectURI: configuration.redirectURI, addresses: addresses)
        guard configuration.requestTimeout > .zero, configuration.requestTimeout <= .seconds(86400) else {
            throw LanyardError(.invalidConfiguration, "The request timeout must be more than zero and at most a day.")
        }
        postLogoutRedirectURI = configuration.postLogoutRedirectURI?.trimmed ?? client.redirectURI
        let redirect = try Client.checkRedirectURI(client.redirectURI, addresses: addresses)
        try Client.checkRedirectURI(postLogoutRedirectURI, addresses: addresses)

        self.configuration = configuration
        self.client = client
        resources = try configuration.resources.map(Resources.checked).withoutRepeats
        roleClaims = client.provider.roleClaims.map { ClaimPath($0, clientID: client.id) }
        browser = configuration.browser ?? Platform.browser(redirectURI: redirect)
        log = Log(handler: configuration.log)
        let store = configuration.store ?? Platform.store(clientName: opaqueName(client.authority, client.id))
        accounts = AccountStore(store, client: client, configuration: configuration)
        deviceSession =
            configuration.usesNativeSSO
            ? DeviceSession(records: accounts.records, client: client, configuration: configuration) : nil
        connection = ProviderConnection(
            client: client, configuration: configuration, prover: Prover(clock: configuration.clock))
        directory = ProviderDirectory(connection: connection, records: accounts.records)
        identities = IdentityResolver(
            connection: connection, directory: directory, clock: configuration.clock, log: log)
    }

    // The board and its slot hold each other. A weak reference would slow every retain on a cached token's path.
    deinit { board.close() }

    func tokens(of slot: AccountSlot) -> TokenSupply { TokenSupply(services: self, slot: slot) }

    func newProofKey(evenIfOff: Bool = false) throws -> ProofKey? {
        configuration.keyBinding != .off || evenIfOff ? try ProofKey(generatingFor: accounts.records.store) : nil
    }

    /// The one slot for this account.
    func slot(_ id: Account.ID) -> AccountSlot {
        slots.withLock { slots in
            let slot =
                slots[id]
                ?? AccountSlot(
                    id: id, clock: clock, runtime: runtime, roleClaims: roleClaims, defaultResource: resources.first
                ) { [board] in
                    board.publish()
                }
            slots[id] = slot
            return slot
        }
    }

    /// A slot for the same account in another store.
    func detachedSlot(_ id: Account.ID) -> AccountSlot {
        AccountSlot(id: id, clock: clock, runtime: runtime, roleClaims: roleClaims) {}
    }

    var knownSlots: [AccountSlot] { Array(slots.value.values) }

    /// The account's refresh lock: the store's own, or else a lease.
    func lock(_ id: Account.ID, in records: Records? = nil) async throws -> StoreLock {
        let records = records ?? accounts.records
        // Long enough to outlast a holder's slowest request, and to see a dead holder's lease run out.
        let patience = max(configuration.requestTimeout, Lease.timeout) + .seconds(10)
        if let lock = try await records.store.lock(StoreLockRequest(name: id.lockName, timeout: patience)) {
            return lock
        }
        return try await Lease(name: id.lockName, records: records, clock: clock, runtime: runtime).acquire(
            waitingUpTo: patience)
    }

    /// This app's current account, as the store has it.
    func currentSlot() async throws -> AccountSlot? {
        let listing = try await accounts.listing()
        for id in listing.candidates where try await accounts.load(slot(id)) != nil {
            // An account that another app signed in becomes this app's choice, so that it stays when they add another.
            if id != listing.chosen { try? await accounts.choose(id) }
            return slot(id)
        }
        return nil
    }

    /// The ID for this user, or `nil` if the provider names none.
    func accountID(for identity: Identity) async throws -> Account.ID? {
        guard let subject = identity.subject else { return nil }
        // An account that was imported before its user was known keeps its ID.
        for id in try await accounts.listing().all where !id.isOfKnownUser {
            if try await accounts.read(id)?.record.identity.isSameUser(as: identity) == true { return id }
        }
        // The same user must get the same ID whether an ID token or only userinfo names them.
        let issuer = if let issuer = identity.issuer { issuer } else { try await directory.metadata().issuer }
        return Account.ID(scope: accounts.scope, issuer: issuer, subject: subject)
    }
}
