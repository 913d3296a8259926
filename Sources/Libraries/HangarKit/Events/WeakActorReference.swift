/// A way back to an object that belongs to an actor, from a task that does not. It keeps neither alive.
struct WeakActorReference<Object: AnyObject>: @unchecked Sendable {
    // Unchecked: the object is touched only on the actor.
    private weak var object: Object?
    private weak var actor: (any Actor)?

    init(to object: Object, on actor: any Actor) {
        self.object = object
        self.actor = actor
    }

    func run(_ body: @escaping @Sendable (Object, isolated any Actor) -> Void) async {
        if let actor { await run(body, on: actor) }
    }

    private func run(_ body: @Sendable (Object, isolated any Actor) -> Void, on actor: isolated any Actor) {
        if let object { body(object, actor) }
    }
}
