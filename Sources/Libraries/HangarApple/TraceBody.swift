#if canImport(SwiftUI) || HANGAR_CHECK_ALL
    import HangarMonitor
    import SwiftUI

    /// `traceUpdate` for a SwiftUI view's body. Untried.
    ///
    /// ```swift
    /// var body: some View {
    ///     traceBody("LandmarkRow", id: landmark.id) {
    ///         Text(landmark.name)
    ///         if landmark.isFavorite { Image(systemName: "heart.fill") }
    ///     }
    /// }
    /// ```
    ///
    /// It sees writes to `@Observable` properties. SwiftUI runs a child's body after its parent's has returned, and says
    /// nothing of `@State` or its environment, so updates for those reasons have no known cause.
    public func traceBody<Content: View>(
        _ name: @autoclosure () -> String, id: @autoclosure () -> AnyHashable? = nil,
        @ViewBuilder _ content: () -> Content
    ) -> Content {
        traceUpdate(name(), id: id(), content)
    }
#endif
