import HangarModel

extension JSON {
    package static func uploaded(_ inputs: Inputs) -> JSON { JSON(["schema": schema, "inputs": inputs]) }

    package static func refusal(_ reason: String, inputs: Inputs?) -> JSON {
        let json: JSON = JSON(["schema": schema, "error": reason])
        return inputs.map { json.adding(["inputs": $0]) } ?? json
    }
}
