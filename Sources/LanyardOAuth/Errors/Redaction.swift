/// What may be shown of a request. Values are hidden unless their name is known to be harmless.
package enum Redaction {
    /// Members of a request or reply that are known to be secrets.
    package static let secretMembers: Set = [
        "access_token", "refresh_token", "id_token", "id_token_hint", "token", "code_verifier", "client_secret",
        "device_code", "device_secret", "subject_token", "actor_token", "client_assertion", "registration_access_token",
    ]

    private static let harmlessParameters: Set = [
        "grant_type", "response_type", "client_id", "redirect_uri", "post_logout_redirect_uri", "scope", "resource",
        "audience", "prompt", "max_age", "acr_values", "code_challenge_method", "token_type_hint", "iss", "error",
        "subject_token_type", "actor_token_type", "requested_token_type",
    ]

    private static let harmlessHeaders: Set = [
        "accept", "content-type", "content-length", "date", "etag", "retry-after", "cache-control", "user-agent",
    ]

    package static func parameter(_ name: String, _ value: String) -> String {
        harmlessParameters.contains(name) ? value.printable() : Secret.placeholder
    }

    package static func header(_ name: String, _ value: String) -> String {
        harmlessHeaders.contains(name.lowercased()) ? value.printable() : Secret.placeholder
    }

    /// Text without a secret. Only the secret's start is searched for, which keeps the time linear in the text and
    /// also finds a quotation that was cut short.
    static func text(_ text: String, hiding secret: [UInt8]) -> String {
        let start = secret.prefix(32)
        var rest = Array(text.utf8)[...]
        var shown: [UInt8] = []
        while let byte = rest.first {
            if byte == start.first, rest.starts(with: start) {
                shown += Secret.placeholder.utf8
                rest.removeFirst(zip(rest, secret).prefix { $0 == $1 }.count)
            } else {
                shown.append(rest.removeFirst())
            }
        }
        return String(decoding: shown, as: UTF8.self)
    }

    /// An address without its query, fragment and password, any of which may hold a credential.
    package static func address(_ address: String) -> String {
        var shown = address.prefix { $0 != "?" && $0 != "#" }
        let pieces = shown.split(separator: "/", maxSplits: 3, omittingEmptySubsequences: false)
        if pieces.count >= 3, let at = pieces[2].lastIndex(of: "@") {
            shown.removeSubrange(pieces[2].startIndex...at)
        }
        return String(shown).printable(limit: 200)
    }
}
