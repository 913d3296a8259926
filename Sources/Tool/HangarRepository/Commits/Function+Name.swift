extension CodeQuery.Function {
    /// `Cart` and `total`, from `static Shop.Cart.total(of:)`, `Cart.total.getter`, `-[Cart total:]` or `Cart::total`.
    var ownerAndName: (owner: String?, name: String) {
        let accessors: Set<Substring> = ["getter", "setter", "modify", "read", "didset", "willset"]
        let isMethod = title.hasPrefix("-[") || title.hasPrefix("+[")
        let head = isMethod ? title.prefix { $0 != ":" } : title.prefix { $0 != "(" }
        let words = head.split { !$0.utf8.allSatisfy(SourceFile.isInWord) }.filter {
            !accessors.contains($0) && $0 != "static"
        }
        return (words.dropLast().last.map(String.init), String(words.last ?? ""))
    }
}
