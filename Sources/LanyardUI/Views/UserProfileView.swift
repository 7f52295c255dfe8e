#if canImport(SwiftUI)
import SwiftUI

/// A user's picture, name and email address. It takes its font and colors from the environment.
public struct UserProfileView: View {
    @ScaledMetric private var pictureSize: CGFloat
    private let user: User

    /// Makes the view. The picture grows from `pictureSize` with the user's text size.
    public init(_ user: User, pictureSize: CGFloat = 56) {
        self.user = user
        _pictureSize = ScaledMetric(wrappedValue: pictureSize)
    }

    public var body: some View {
        let title = user.name ?? user.username ?? user.email
        HStack(spacing: 12) {
            AsyncImage(url: user.picture) { image in
                image.resizable().scaledToFill()
            } placeholder: {
                Image(systemName: "person.crop.circle.fill").resizable().foregroundStyle(.secondary)
            }
            .frame(width: pictureSize, height: pictureSize)
            .clipShape(Circle())
            .accessibilityHidden(true)

            VStack(alignment: .leading) {
                // Verbatim, so that a name is never taken for a key or for Markdown.
                (title.map { Text(verbatim: $0) } ?? Text(lanyard: "Signed In")).bold()
                if let email = user.email, email != title { Text(verbatim: email).foregroundStyle(.secondary) }
            }
        }
        .accessibilityElement(children: .combine)
    }
}
#endif
