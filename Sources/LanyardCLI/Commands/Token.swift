import Lanyard

extension Option {
    fileprivate static let refresh = Option("refresh", "Get a new token even if the stored one is valid.")
}

extension Command {
    static let token = Command(
        name: "token", summary: "Print a valid access token.",
        details: "It refreshes when needed, and never opens a browser.",
        options: [.refresh, .tokenResource, .tokenScope, .account]
    ) { invocation in
        let (account, options) = (try await invocation.account(), invocation.tokenOptions)
        var token =
            try await invocation.has(.refresh)
            ? account.refreshAccessToken(options: options) : account.accessToken(options)
        // A token that was served while a slow refresh went on may not outlast the wait for it.
        let wasValid = token.expiresAt.map { $0 > Date() } ?? true
        await Shutdown.shared.finishRefreshes()
        if wasValid, let expiry = token.expiresAt, expiry <= Date() { token = try await account.accessToken(options) }
        if token.isBoundToKey { Terminal.warn("This token is bound to a key. To use it, run: lanyard request URL") }
        try Terminal.output(Data((token.value + "\n").utf8))
        return .done
    }
}
