import Lanyard

extension Option {
    fileprivate static let acr = Option(
        "acr", value: "CLASS", isRepeatable: true, "An authentication class, of which the ID token must show one.")
    fileprivate static let ifNeeded = Option(
        "if-needed", "Use a sign-in that is already in the store, if there is one, with no browser.")
}

extension Command {
    static let login = Command(
        name: "login", summary: "Sign in, and save the account and the profile's settings.",
        details:
            "After that, a bare \"lanyard login\" works. A second user becomes the current account, and the first stays.",
        options: Settings.options + [.acr, .noBrowser, .ifNeeded, .timeout]
    ) { invocation in
        let profile = try Profile(invocation)
        let settings = try Settings.resolve(invocation, profile: profile)
        let timeout = try invocation.timeout()
        var options = try settings.signInOptions()
        options.acrValues = invocation.all(.acr)
        let authenticator = try await settings.authenticator(
            for: profile, purpose: .signIn, browser: TerminalBrowser(invocation))
        let current = try await authenticator.reload()
        try profile.prepareFolder()

        let account: Account
        if settings.has(.clientCredentials) {
            let known = try await authenticator.accounts { _, _ in }.map(\.id)
            account = try await authenticator.signInAsClient()
            // A stored account says nothing about whether this secret is right.
            if known.contains(account.id), !invocation.has(.ifNeeded) { try await account.refreshAccessToken() }
        } else if invocation.has(.ifNeeded), let current, current.problem == nil,
            options.acrValues.isEmpty
                || options.acrValues.contains(where: { current.user.claims["acr"] == .string($0) })
        {
            account = current
        } else if settings.has(.device) {
            account = try await DevicePrompt.signIn(authenticator, options, timeout: timeout)
        } else if current.map({ $0.user.subject != nil }) ?? settings.hasSameProvider(as: try? profile.savedSettings())
        {
            // The browser may remember someone, even if a reset has erased every sign of them.
            account = try await authenticator.addAccount(options)
        } else {
            // Users whom the provider does not name cannot be told apart, so the new sign-in replaces the old.
            account = try await authenticator.signIn(options)
        }
        let former = try? await profile.savedSettings()?.authenticator(for: profile, purpose: .useAccount).accounts()
        try profile.save(settings.lasting(in: profile))
        let reachable = try await authenticator.readableAccounts().accounts.map(\.id)
        for left in former ?? [] where !reachable.contains(left.id) {
            Terminal.warn(
                "\(left.label) is still signed in under this profile's former settings. To sign out, go back to them with \"login --if-needed\", or run \"lanyard reset\"."
            )
        }
        if let warning = account.profileWarning { Terminal.warn(warning) }
        Terminal.note("Signed in as \(settings.has(.clientCredentials) ? "the client itself" : account.label).")
        return .done
    }
}
