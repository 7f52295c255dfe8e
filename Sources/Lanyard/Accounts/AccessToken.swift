/// A token for calling an API. Printing it does not show its value.
public struct AccessToken: Equatable, Sendable {
    /// The token itself.
    public let value: String

    /// When it expires by this device's clock, or `nil` if the provider does not say.
    public var expiresAt: Date? { expiry.map(Date.init(timeIntervalSinceReferenceDate:)) }

    /// The scopes that the provider granted, which may differ from those that were asked for.
    public let scopes: [String]

    /// Whether it is a DPoP token, which works only with a proof. An ``APIClient`` adds that.
    public let isBoundToKey: Bool

    /// Not a `Date`, whose size is known only at run time, which would slow every copy of a token.
    private let expiry: TimeInterval?

    init(value: String, expiresAt: Date?, scopes: [String], isBoundToKey: Bool) {
        (self.value, self.scopes, self.isBoundToKey) = (value, scopes, isBoundToKey)
        expiry = expiresAt?.timeIntervalSinceReferenceDate
    }
}

extension AccessToken: CustomStringConvertible, CustomReflectable {
    /// By value alone, since a stored expiry comes back rounded.
    public static func == (left: AccessToken, right: AccessToken) -> Bool { left.value == right.value }

    public var description: String { "AccessToken(\(Secret.placeholder))" }
    public var customMirror: Mirror { Mirror(self, children: ["expiresAt": expiresAt as Any, "scopes": scopes]) }
}

/// Which access token is wanted. The default is the sign-in's own.
public struct TokenOptions: Sendable {
    /// The API that it is for (RFC 8707), if not the first that is configured, or else the sign-in's first.
    public var resource: String?

    /// Its scopes, if not the sign-in's.
    public var scopes: [String]

    /// How long it must stay valid, at least. If even a new token would not, a new one is returned.
    public var minimumValidity: Duration

    /// Makes options.
    public init(resource: String? = nil, scopes: [String] = [], minimumValidity: Duration = .zero) {
        self.resource = resource
        self.scopes = scopes
        self.minimumValidity = minimumValidity
    }

    var isDefault: Bool { resource == nil && scopes.isEmpty }

    func target() throws(LanyardError) -> TokenTarget {
        TokenTarget(resource: try resource.map(Resources.checked), scopes: try Scopes.checked(scopes).sorted())
    }
}

enum Resources {
    /// RFC 8707 wants an absolute URI, but Auth0's audiences need not be one, so the provider is left to judge.
    static func checked(_ resource: String) throws(LanyardError) -> String {
        guard let text = resource.trimmed.nonEmpty, text.utf8.allSatisfy({ $0 > 0x20 && $0 != 0x7F && $0 != 0x23 })
        else {
            throw LanyardError(
                .invalidConfiguration, "The resource \"\(resource.printable())\" is not a URI without a fragment.")
        }
        return text
    }
}
