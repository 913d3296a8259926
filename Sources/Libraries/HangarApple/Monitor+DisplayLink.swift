// Untried: type-checked against our own declarations of the SDK, and never run.
#if os(iOS) || os(macOS)
    import Foundation
    import HangarMonitor
    import QuartzCore

    #if os(macOS)
        import AppKit
    #endif

    extension Monitor {
        /// A scroll or animation whose frames come from a display link, until it is ended or let go of.
        ///
        /// ```swift
        /// let scroll = monitor.beginDisplayedAnimation("Feed", isScroll: true)
        /// scroll.end()
        /// ```
        @MainActor public final class DisplayedAnimation {
            private let animation: Monitor.Animation
            private let link: CADisplayLink

            fileprivate init(
                _ animation: Monitor.Animation, framesPerSecond: Float, makeLink: (Any, Selector) -> CADisplayLink
            ) {
                self.animation = animation
                link = makeLink(FrameFeeder(animation), #selector(FrameFeeder.feed(_:)))
                // A link that asks for no rate may be served at 60 Hz while the display runs at 120.
                link.preferredFrameRateRange = CAFrameRateRange(
                    minimum: min(framesPerSecond, 60), maximum: framesPerSecond, preferred: framesPerSecond)
                // The default mode pauses while a finger is scrolling.
                link.add(to: .main, forMode: .common)
            }

            /// Adds it to the summary. Later calls do nothing.
            public func end() {
                link.invalidate()
                animation.end()
            }
        }

        #if os(macOS)
            /// Begins a labelled animation that follows a view's display. End it before the view is hidden: a pause in
            /// the frames counts as a hitch.
            @MainActor public func beginDisplayedAnimation(
                _ label: String, isScroll: Bool = false, framesPerSecond: Int = 120, in view: NSView
            ) -> DisplayedAnimation {
                DisplayedAnimation(
                    beginAnimation(label, isScroll: isScroll), framesPerSecond: Float(max(framesPerSecond, 1))
                ) {
                    view.displayLink(target: $0, selector: $1)
                }
            }
        #else
            /// Begins a labelled animation that follows the main display. End it before the app leaves the screen: a
            /// pause in the frames counts as a hitch.
            @MainActor public func beginDisplayedAnimation(
                _ label: String, isScroll: Bool = false, framesPerSecond: Int = 120
            ) -> DisplayedAnimation {
                DisplayedAnimation(
                    beginAnimation(label, isScroll: isScroll), framesPerSecond: Float(max(framesPerSecond, 1))
                ) {
                    CADisplayLink(target: $0, selector: $1)
                }
            }
        #endif
    }

    /// A link keeps its target, and the run loop keeps the link, so the target must not keep the animation.
    @MainActor private final class FrameFeeder: NSObject {
        private weak var animation: Monitor.Animation?

        init(_ animation: Monitor.Animation) {
            self.animation = animation
        }

        @objc func feed(_ link: CADisplayLink) {
            guard let animation else { return link.invalidate() }
            animation.addFrame(at: link.timestamp, interval: link.targetTimestamp - link.timestamp)
        }
    }
#endif
