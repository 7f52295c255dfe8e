#if !canImport(Darwin)
/// The default transport on Linux: the system's libcurl, loaded by the first request.
///
/// It honours `https_proxy`, `http_proxy`, `all_proxy` and `no_proxy`, but never sends a loopback request through a
/// proxy. (`URLSession` on Linux can deadlock on cancellation, ignores size caps and cannot trust a private CA.)
public struct CurlTransport: HTTPTransport {
    let certificateFile: String?
    let certificateFolder: String?

    /// Makes the transport.
    ///
    /// - Parameter trustedCertificates: A PEM file of certificate authorities to trust. Without it, the variables
    ///   `CURL_CA_BUNDLE`, `SSL_CERT_FILE` and `SSL_CERT_DIR` apply, and then the system's own.
    public init(trustedCertificates: URL? = nil) {
        certificateFile =
            trustedCertificates?.path ?? environmentVariable("CURL_CA_BUNDLE") ?? environmentVariable("SSL_CERT_FILE")
        certificateFolder = trustedCertificates == nil ? environmentVariable("SSL_CERT_DIR") : nil
    }

    public func send(_ request: HTTP.Request, options: TransportOptions) async throws -> HTTP.Response {
        try request.validate()
        let loop = try (options.callsAppCode ? CurlLoop.forAppCode : CurlLoop.shared).get()
        let transfer = CurlTransfer(request, options: options, transport: self)
        return try await withTaskCancellationHandler {
            try await withCheckedThrowingContinuation { loop.start(transfer, resuming: $0) }
        } onCancel: {
            loop.cancel(transfer)
        }
    }
}
#endif
