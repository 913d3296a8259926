import HangarLifecycle

typealias Locked<Value> = HangarLifecycle.Locked<Value>
