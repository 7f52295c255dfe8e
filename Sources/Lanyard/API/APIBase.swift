/// An API's base address, which a request's path is put under.
struct APIBase: Sendable {
    let origin: String
    private let whole: String
    private let withoutSlash: String

    init(_ text: String, policy: AddressPolicy) throws(LanyardError) {
        let address = try policy.check(text.trimmed, as: "The API's address")
        guard address.query == nil, address.fragment == nil else {
            throw LanyardError(.invalidConfiguration, "An API's base address has no query or fragment.")
        }
        origin = address.origin
        whole = origin + address.path
        withoutSlash = origin + address.path.removingSuffix("/")
    }

    /// Where a path leads. Unless it `isWhole`, an address of its own, it comes after a slash or a question mark and
    /// so cannot change the origin.
    func address(for path: String) -> (address: String, isWhole: Bool) {
        let (slash, questionMark) = (UInt8(ascii: "/"), UInt8(ascii: "?"))
        switch path.utf8.first {
        case nil, questionMark: return (whole + path, false)
        case slash: return (withoutSlash + path, false)
        default:
            let head = path.utf8.prefix { $0 != slash && $0 != questionMark }
            let isWhole = head.last == UInt8(ascii: ":") && path.utf8[head.endIndex...].starts(with: "//".utf8)
            return (isWhole ? path : withoutSlash + "/" + path, isWhole)
        }
    }
}
