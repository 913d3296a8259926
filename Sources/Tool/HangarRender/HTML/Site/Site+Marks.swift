import HangarAnalysis
import HangarModel

extension Site {
    /// The buttons for an admin. Anyone else who is signed in gets the way to become one.
    func markForm(forCause id: String, mark: Mark?) -> Markup {
        guard let formKey else {
            let form: Markup = """
                <form class="filters sign-in" method="post"><label>The collector's admin token\
                <input type="password" name="token" autocomplete="current-password" required></label>\
                <p><button>Sign in</button></p></form>
                """
            return .disclosure("Mark it as fixed or ignored", form)
        }
        let releases: [Markup] = releasesOnOffer.suffix(10).reversed().map { "<option value=\"\(text: $0.name)\">" }
        let open: Markup = "<button name=\"state\" value=\"open\">Reopen</button>"
        return """
            <form class="filters marks" method="post" action="\(text: View.cause.pagePath + id)/state" aria-label="Mark this cause">\
            <input type="hidden" name="key" value="\(text: formKey)" hidden style="display:none">\
            <label>Fixed in release<input name="in" list="releases" placeholder="It need not be out yet" value="\(text: mark?.release ?? "")"></label>\
            <datalist id="releases">\(releases)</datalist>\
            <label>Note<input name="note" maxlength="2000" value="\(text: mark?.note ?? "")"></label>\
            <p><button name="state" value="fixed">Mark fixed</button><button name="state" value="ignored">Ignore</button>\
            \(open, if: mark.map { $0.intent != .open } ?? false)</p></form>
            """
    }
}
