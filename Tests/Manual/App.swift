import Foundation

// The reader's own app, as far as the manual's snippets mention it.

struct Place {
    let id = 7
}

struct PlaceModel {
    func toggleFavorite(_ id: Int) {}
    func reload() {}
    func render() {}
}

final class SearchModel {
    func search(_ text: String) {}
}

let model = PlaceModel()
let list = PlaceModel()
let landmark = Place()
let feed = Data()
let address = URL(fileURLWithPath: "/")
let reports = URL(fileURLWithPath: "/")
let uploadToken = ""

func makeRow(_ place: Place) -> String { "" }
func parse(_ feed: Data) -> Int { 0 }
