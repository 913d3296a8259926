extension Double {
    /// With one decimal.
    var tenths: String { "\((self * 10).rounded() / 10)" }

    /// With none.
    var whole: String { Int64(exactly: rounded()).map(String.init) ?? "\(self)" }
}
