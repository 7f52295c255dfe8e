extension TestProvider {
    /// A kind of request that a test can script or count. Each grant at the token endpoint is a kind of its own.
    public struct Endpoint: Hashable, Sendable, CustomStringConvertible {
        public let description: String

        init(_ name: String) { description = name }

        /// The metadata.
        public static let discovery = Endpoint("discovery")
        /// The signing keys.
        public static let keys = Endpoint("keys")
        /// The address that the browser opens.
        public static let authorization = Endpoint("authorize")
        /// The sign-in page's form, whose reply is the redirect back to the app.
        public static let signInForm = Endpoint("sign-in")
        /// The token endpoint, with an authorization code.
        public static let codeExchange = Endpoint("authorization_code")
        /// The token endpoint, with a refresh token.
        public static let refresh = Endpoint("refresh_token")
        /// The token endpoint, with a device code.
        public static let devicePoll = Endpoint("urn:ietf:params:oauth:grant-type:device_code")
        /// The token endpoint, with the client's own credentials.
        public static let clientCredentials = Endpoint("client_credentials")
        /// The token endpoint, with a token to trade. Native SSO uses it too.
        public static let tokenExchange = Endpoint("urn:ietf:params:oauth:grant-type:token-exchange")
        /// Pushed authorization requests.
        public static let pushedAuthorization = Endpoint("push")
        /// Where a device asks for a user code.
        public static let deviceAuthorization = Endpoint("device-authorization")
        /// The page on which a user types that code.
        public static let deviceVerification = Endpoint("device")
        /// The API's metadata.
        public static let resourceMetadata = Endpoint("resource-metadata")
        /// Client registration.
        public static let registration = Endpoint("register")
        /// Userinfo.
        public static let userInfo = Endpoint("userinfo")
        /// Revocation.
        public static let revocation = Endpoint("revoke")
        /// The end of the browser session.
        public static let endSession = Endpoint("logout")
        /// The protected API.
        public static let api = Endpoint("api")
        /// Any address that the provider does not serve. Unless it is scripted, the answer is 404.
        public static let other = Endpoint("other")
        /// Every kind. A script for it answers a request whose own endpoint has none.
        public static let any = Endpoint("any")

        /// The token endpoint with a grant that is not known.
        static let token = Endpoint("token")
    }

    /// A request as the provider saw it.
    public struct ReceivedRequest: Sendable {
        /// What kind of request it is.
        public let endpoint: Endpoint
        /// The method.
        public let method: String
        /// The address.
        public let url: URL
        /// The header fields.
        public let headers: HTTP.Headers
        /// The body.
        public let body: Data
        /// The query's parameters, and the form's if the body is one.
        public let parameters: HTTP.Parameters

        let address: Address

        init(_ request: HTTP.Request, route: (Address, HTTP.Parameters) -> Endpoint) throws {
            guard let address = Address(request.url.absoluteString) else {
                throw LanyardError(.invalidConfiguration, "\(request) is not at a valid address.")
            }
            self.address = address
            (method, url, headers) = (request.method, request.url, request.headers)
            body = try request.body?.collected() ?? Data()
            var parameters = address.parameters
            if (headers["Content-Type"] ?? request.body?.contentType)?.hasPrefix("application/x-www-form-urlencoded")
                == true
            {
                for (name, value) in HTTP.Parameters(decoding: String(decoding: body, as: UTF8.self)) {
                    parameters.append(name: name, value: value)
                }
            }
            self.parameters = parameters
            endpoint = route(address, parameters)
        }
    }
}
