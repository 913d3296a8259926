// main actor-isolated
import HangarApple
import HangarLifecycle

nonisolated func follow() { Lifecycle.followApplication() }
