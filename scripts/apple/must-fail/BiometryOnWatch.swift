// watchOS: is unavailable in watchOS
import Lanyard

let store = KeychainStore.keychain(refreshTokenGuard: .biometry(reason: "Stay signed in"))
