extension String {
    /// Compares bytes. `==` is Unicode equivalence, under which the Kelvin sign equals "K".
    package func matchesExactly(_ other: String?) -> Bool {
        guard let other, utf8.count == other.utf8.count else { return false }
        return utf8.elementsEqual(other.utf8)
    }

    /// Decodes UTF-8, or fails where `String(decoding:as:)` would repair it.
    package init?(exactUTF8 bytes: some Collection<UInt8>) {
        self.init(decoding: bytes, as: UTF8.self)
        guard utf8.elementsEqual(bytes) else { return nil }
    }

    /// The text without white space, or a byte-order mark, at either end.
    package var trimmed: String {
        func isPadding(_ scalar: Unicode.Scalar) -> Bool { scalar.properties.isWhitespace || scalar == "\u{FEFF}" }
        var scalars = unicodeScalars.drop(while: isPadding)
        while let last = scalars.last, isPadding(last) { scalars.removeLast() }
        return String(scalars)
    }

    /// `utf8.allSatisfy` for hot paths: it reads the bytes in place, and not through a string index.
    @inlinable package func allBytes(_ isWanted: (UInt8) -> Bool) -> Bool {
        var text = self
        return text.withUTF8 { $0.allSatisfy(isWanted) }
    }

    package var nonEmpty: String? { isEmpty ? nil : self }

    package func removingSuffix(_ suffix: String) -> String {
        hasSuffix(suffix) ? String(dropLast(suffix.count)) : self
    }

    /// Replaces each occurrence of some bytes, even within a character, where `replacing(_:with:)` would miss it.
    package func replacingAll(_ target: String, with replacement: String) -> String {
        let needle = Array(target.utf8)
        guard !needle.isEmpty else { return self }
        var rest = Array(utf8)[...]
        var result: [UInt8] = []
        while let byte = rest.first {
            let isMatch = byte == needle[0] && rest.starts(with: needle)
            if isMatch { result += replacement.utf8 } else { result.append(byte) }
            rest.removeFirst(isMatch ? needle.count : 1)
        }
        return String(decoding: result, as: UTF8.self)
    }

    /// Text from a server, fit for one line of a log or a terminal: short, and with nothing that moves the cursor or
    /// reorders what follows.
    package func printable(limit: Int = 400) -> String {
        var result = ""
        for (count, scalar) in unicodeScalars.enumerated() {
            guard count < limit else { return result + "…" }
            switch scalar.value {
            case 0..<0x20, 0x7F...0x9F, 0x2028...0x202E, 0x2066...0x2069: result.append(" ")
            default: result.unicodeScalars.append(scalar)
            }
        }
        return result
    }
}

extension UInt8 {
    @inlinable package var isASCIIDigit: Bool { (0x30...0x39).contains(self) }
    @inlinable package var isASCIILetter: Bool { (0x61...0x7A).contains(self | 0x20) }
    @inlinable package var isASCIIAlphanumeric: Bool { isASCIIDigit || isASCIILetter }

    @inlinable package var hexDigitValue: UInt8? {
        if isASCIIDigit { return self - 0x30 }
        return (0x61...0x66).contains(self | 0x20) ? (self | 0x20) - 0x57 : nil
    }
}

extension Sequence<UInt8> {
    @inlinable package var hexadecimal: String {
        let digits = Array("0123456789abcdef".utf8)
        var text: [UInt8] = []
        for byte in self {
            text.append(digits[Int(byte >> 4)])
            text.append(digits[Int(byte & 15)])
        }
        return String(decoding: text, as: UTF8.self)
    }
}
