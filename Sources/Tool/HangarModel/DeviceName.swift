/// The names under which Apple sells the models that reports identify.
package enum DeviceName {
    /// Such as `iPhone 14 Pro (iPhone15,2)`. A model that the table lacks keeps its identifier alone.
    package static func title(of identifier: String) -> String {
        names[identifier].map { "\($0) (\(identifier))" } ?? identifier
    }

    private static let names: [String: String] = {
        let products = [("iPhone", iPhones), ("iPad", iPads)]
        let pairs = products.flatMap { product, models in
            models.flatMap { name, numbers in
                numbers.split(separator: " ").map { ("\(product)\($0)", "\(product) \(name)") }
            }
        }
        return Dictionary(uniqueKeysWithValues: pairs)
    }()

    /// The models that run iOS 13, the first with MetricKit, up to those of early 2026.
    private static let iPhones: [String: String] = [
        "6s": "8,1", "6s Plus": "8,2", "SE": "8,4", "7": "9,1 9,3", "7 Plus": "9,2 9,4",
        "8": "10,1 10,4", "8 Plus": "10,2 10,5", "X": "10,3 10,6", "XS": "11,2", "XS Max": "11,4 11,6", "XR": "11,8",
        "11": "12,1", "11 Pro": "12,3", "11 Pro Max": "12,5", "SE 2nd gen": "12,8",
        "12 mini": "13,1", "12": "13,2", "12 Pro": "13,3", "12 Pro Max": "13,4",
        "13 Pro": "14,2", "13 Pro Max": "14,3", "13 mini": "14,4", "13": "14,5", "SE 3rd gen": "14,6",
        "14": "14,7", "14 Plus": "14,8", "14 Pro": "15,2", "14 Pro Max": "15,3",
        "15": "15,4", "15 Plus": "15,5", "15 Pro": "16,1", "15 Pro Max": "16,2",
        "16 Pro": "17,1", "16 Pro Max": "17,2", "16": "17,3", "16 Plus": "17,4", "16e": "17,5",
        "17 Pro": "18,1", "17 Pro Max": "18,2", "17": "18,3", "Air": "18,4", "17e": "18,5",
    ]

    private static let iPads: [String: String] = [
        "5th gen": "6,11 6,12", "6th gen": "7,5 7,6", "7th gen": "7,11 7,12", "8th gen": "11,6 11,7",
        "9th gen": "12,1 12,2", "10th gen": "13,18 13,19", "A16": "15,7 15,8",
        "mini 4": "5,1 5,2", "mini 5th gen": "11,1 11,2", "mini 6th gen": "14,1 14,2", "mini A17 Pro": "16,1 16,2",
        "Air 2": "5,3 5,4", "Air 3rd gen": "11,3 11,4", "Air 4th gen": "13,1 13,2", "Air 5th gen": "13,16 13,17",
        "Air 11-inch M2": "14,8 14,9", "Air 13-inch M2": "14,10 14,11",
        "Air 11-inch M3": "15,3 15,4", "Air 13-inch M3": "15,5 15,6",
        "Air 11-inch M4": "16,8 16,9", "Air 13-inch M4": "16,10 16,11",
        "Pro 9.7-inch": "6,3 6,4", "Pro 10.5-inch": "7,3 7,4",
        "Pro 11-inch": "8,1 8,2 8,3 8,4", "Pro 11-inch 2nd gen": "8,9 8,10",
        "Pro 11-inch 3rd gen": "13,4 13,5 13,6 13,7", "Pro 11-inch 4th gen": "14,3 14,4",
        "Pro 12.9-inch": "6,7 6,8", "Pro 12.9-inch 2nd gen": "7,1 7,2", "Pro 12.9-inch 3rd gen": "8,5 8,6 8,7 8,8",
        "Pro 12.9-inch 4th gen": "8,11 8,12", "Pro 12.9-inch 5th gen": "13,8 13,9 13,10 13,11",
        "Pro 12.9-inch 6th gen": "14,5 14,6",
        "Pro 11-inch M4": "16,3 16,4", "Pro 13-inch M4": "16,5 16,6",
        "Pro 11-inch M5": "17,1 17,2", "Pro 13-inch M5": "17,3 17,4",
    ]
}
