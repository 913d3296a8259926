// Untried: type-checked against our own declarations of the SDK, and never run.
#if os(iOS) || os(macOS)
    import CHangarSystem
    import Foundation
    import HangarLifecycle

    #if os(macOS)
        import AppKit
    #else
        import UIKit
    #endif

    extension Lifecycle {
        @MainActor private static var followsApplication: Bool = false
        #if os(macOS)
            @MainActor private static let pressure: any DispatchSourceMemoryPressure =
                DispatchSource.makeMemoryPressureSource(eventMask: [.warning, .critical], queue: .main)
        #endif

        /// Keeps `Lifecycle.shared.isInBackground` up to date from now on, and passes on memory warnings. Call it once
        /// the app has finished launching. A Mac app is in the background while it is hidden.
        @available(iOSApplicationExtension, unavailable)
        @MainActor public static func followApplication() {
            guard !followsApplication else { return }
            followsApplication = true
            #if os(macOS)
                shared.isInBackground = NSApplication.shared.isHidden
                setIsInBackground(true, on: NSApplication.didHideNotification)
                setIsInBackground(false, on: NSApplication.didUnhideNotification)
                pressure.setEventHandler { Lifecycle.shared.noteMemoryPressure() }
                pressure.activate()
            #else
                shared.noteLaunch(
                    readsAsBackground: UIApplication.shared.applicationState == .background,
                    hasForegroundRole: hangar_process_has_foreground_role())
                setIsInBackground(true, on: UIApplication.didEnterBackgroundNotification)
                setIsInBackground(false, on: UIApplication.willEnterForegroundNotification)
                // The state still reads as background for a moment after that notification.
                setIsInBackground(false, on: UIApplication.didBecomeActiveNotification)
                _ = NotificationCenter.default.addObserver(
                    forName: UIApplication.didReceiveMemoryWarningNotification, object: nil, queue: nil
                ) { _ in Lifecycle.shared.noteMemoryPressure() }
            #endif
        }

        private static func setIsInBackground(_ value: Bool, on name: Notification.Name) {
            // With no queue it runs as the notification is posted, before the app can be suspended.
            _ = NotificationCenter.default.addObserver(forName: name, object: nil, queue: nil) { _ in
                Lifecycle.shared.isInBackground = value
            }
        }
    }
#endif
