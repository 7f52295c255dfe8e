extension APIClient {
    /// Adds a valid token to a request that another HTTP stack will send. It throws for another origin.
    ///
    /// That stack must not carry the headers across a redirect to another origin.
    public func authorized(_ request: HTTP.Request) async throws -> HTTP.Request {
        try checkOrigin(of: request.url)
        return try await attachingToken(to: request)
    }

    /// Says whether a reply calls for repeating the request, and if so renews the token or the proof. It throws
    /// `stepUpRequired` as ``send(_:)`` does.
    ///
    /// - Parameters:
    ///   - request: The request as ``authorized(_:)`` returned it.
    ///   - response: Its reply.
    /// - Returns: The request to send in its place, once, or `nil` if the reply is final.
    public func requestToRetry(_ request: HTTP.Request, after response: HTTP.Response) async throws -> HTTP.Request? {
        try checkOrigin(of: request.url)
        let response = response.answering(request)
        guard let remedy = remedy(for: response, to: request) else { return nil }
        // A request with an older token may come from before a sign-in that has already met the demand.
        let slot = binding.value
        let isCurrent =
            try slot.flatMap { $0.cached(try $0.target(of: options.token)) }?.token.value == request.sentToken
        return try await apply(remedy, to: request, after: response, sentIn: isCurrent ? slot?.signInID : nil)
    }

    /// What a reply asks of us before the request can succeed.
    enum Remedy: Hashable {
        case refresh, newProof, stepUp
    }

    func remedy(for response: HTTP.Response, to request: HTTP.Request) -> Remedy? {
        if authenticator.services.connection.prover.learn(from: response, to: request) { return .newProof }
        if response.stepUpDemand != nil { return .stepUp }
        let presetRule = authenticator.services.client.provider.quirks.meansTokenExpired
        if let isExpired = options.meansTokenExpired?(response) ?? presetRule?(response) {
            return isExpired ? .refresh : nil
        }
        guard response.status == 401 else { return nil }
        // RFC 6750 §3.1. Many servers give no reason at all; a reason other than the token is not ours to cure.
        let errors = response.tokenChallenges.compactMap { $0.parameters["error"] }
        return errors.isEmpty || errors.contains { $0.contains("token") || $0.contains("expired") } ? .refresh : nil
    }

    /// `signInID` is the sign-in that the request was sent in.
    func apply(_ remedy: Remedy, to request: HTTP.Request, after response: HTTP.Response, sentIn signInID: String?)
        async throws -> HTTP.Request
    {
        if remedy == .stepUp, let demand = stepUpDemand(in: response) {
            guard options.signsInIfNeeded else { throw demand }
            try await signIn(unlessReplaced: signInID, toResolve: demand)
        }
        return try await attachingToken(to: request, rejected: remedy == .refresh ? request.sentToken : nil)
    }

    /// The demand, with this client's account and API.
    func stepUpDemand(in response: HTTP.Response) -> LanyardError? {
        var demand = response.stepUpDemand
        demand?.accountName = binding.value?.id.text
        demand?.signInOptions?.include(options.token)
        return demand
    }

    func attachingToken(to request: HTTP.Request, rejected: String? = nil) async throws -> HTTP.Request {
        let token: AccessToken
        if rejected == nil, let fresh = binding.value?.freshToken(options.token) {
            token = fresh
        } else {
            token = try await signingInIfAllowed { try await self.token(rejected: rejected) }
        }
        var request = request
        request.headers["Authorization"] = (token.isBoundToKey ? "DPoP " : "Bearer ") + token.value
        if token.isBoundToKey, let key = try binding.value?.proofKey() {
            try authenticator.services.connection.prover.prove(&request, with: key)
        }
        return request
    }

    private func token(rejected: String?) async throws -> AccessToken {
        let supply = authenticator.services.tokens(of: try await slot())
        return try await rejected == nil ? supply.token(options.token) : supply.replace(rejected, options.token)
    }

    private func slot() async throws -> AccountSlot {
        if let slot = binding.value { return slot }
        let current = try await authenticator.currentAccount().slot
        return binding.withLock { bound in
            bound = bound ?? current
            return bound ?? current
        }
    }

    private func signingInIfAllowed(_ getToken: () async throws -> AccessToken) async throws -> AccessToken {
        let signInID = binding.value?.signInID
        do {
            return try await getToken()
        } catch let error as LanyardError where error.requiresSignIn && options.signsInIfNeeded {
            try await signIn(unlessReplaced: signInID ?? binding.value?.signInID, toResolve: error)
            return try await getToken()
        }
    }

    /// Signs in, unless another call has done so since this one found that it was needed.
    private func signIn(unlessReplaced signInID: String?, toResolve error: LanyardError) async throws {
        var wanted = error.signInOptions ?? SignInOptions()
        wanted.include(options.token)
        guard let slot = binding.value, slot.record != nil else {
            // A client stays with its account, so it works again only if the same user signs in.
            func check(_ account: Account?) throws {
                guard let bound = binding.value, let account, account.slot !== bound else { return }
                throw LanyardError(
                    .differentUser, "This client belongs to an account that is signed out.",
                    suggestion: "Make a new client.")
            }
            if binding.value != nil { try await check(authenticator.reload()) }
            try await check(authenticator.signInIfNeeded(wanted))
            return
        }
        _ = try await authenticator.runSignIn(joining: true) { [wanted] signIn in
            slot.signInID == signInID ? try await signIn.run(.again(slot), wanted) : slot
        }
    }
}

extension SignInOptions {
    /// Asks for what a sign-in needs to yield this token.
    fileprivate mutating func include(_ token: TokenOptions) {
        scopes += token.scopes
        if let resource = token.resource { resources.append(resource) }
    }
}

extension HTTP.Response {
    /// Some APIs quote the token that they refuse.
    func answering(_ request: HTTP.Request) -> HTTP.Response {
        guard !isSuccess, let token = request.sentToken else { return self }
        var response = self
        response.secrets = [token]
        return response
    }
}

extension HTTP.Request {
    fileprivate var sentToken: String? { headers["Authorization"].map { String($0.drop { $0 != " " }.dropFirst()) } }
}
