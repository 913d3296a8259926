import HangarModel

/// What a frame has to do with handing a touch or a key press to the app.
///
/// Analytics code and subclasses put themselves in the way of every event, and pass it on unchanged. Such a hook is then
/// on the stack of whatever an event sets off, and is the cause of none of it.
enum EventDelivery: UInt8 {
    case none
    /// One of UIKit's or AppKit's, whose name is not known.
    case unnamed
    /// Takes events from the queue, or hands a control's action to the application.
    case dispatches
    /// The framework's own `sendEvent:`.
    case sendsEvent
    /// The framework's own `sendAction:to:from:forEvent:`.
    case sendsAction
    /// One of the app's that is named after one of those two, as an override or a swizzle is.
    case namedHook
    /// One of the app's that `--mine` names, which is never taken for a hook.
    case claimed

    private static let frameworks: Set<String> = ["UIKit", "UIKitCore", "AppKit"]

    /// `function` is the outermost at the address.
    init(function: String?, in image: NamedImage) {
        guard image.origin == .system else {
            let name = function?.lowercased() ?? ""
            self =
                name.containsBytes(of: "sendevent") || name.containsBytes(of: "sendaction(_:to:from:for")
                ? .namedHook : .none
            return
        }
        guard Self.frameworks.contains(image.name) else {
            self = .none
            return
        }
        guard let function else {
            self = .unnamed
            return
        }
        if function.hasSuffix(" sendEvent:]") {
            self = .sendsEvent
        } else if function.hasSuffix(" sendAction:to:from:forEvent:]") || function.hasSuffix(" sendAction:to:from:]") {
            self = .sendsAction
        } else {
            let marks = ["EventQueue", "handleEvent", "HandleEvent", " sendAction:to:", "NSApplication run]", "Modal"]
            self = marks.contains(where: function.containsBytes) ? .dispatches : .none
        }
    }

    /// Whether app frames between this frame and `callee` only pass an event on. `isNamedHook` is of those frames.
    func isHooked(before callee: EventDelivery, isNamedHook: Bool) -> Bool {
        guard self == .unnamed || self == .dispatches || self == .sendsEvent else { return false }
        switch callee {
        case .sendsEvent: return true
        case .sendsAction: return self == .dispatches || isNamedHook
        case .unnamed: return isNamedHook
        case .none, .dispatches, .namedHook, .claimed: return false
        }
    }
}
