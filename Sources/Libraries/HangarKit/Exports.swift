// Background tasks live there so that the monitor can watch them, but they are one of the fixes.
@_exported import HangarLifecycle
