import HangarRepository
import Testing

@Suite struct CodeOwnersTests {
    @Test(arguments: [
        ("*", "a/b.swift", true), ("*.swift", "a/b.swift", true), ("*.swift", "a/b.Swift", false),
        ("b.swift", "a/b.swift", true),
        ("/b.swift", "a/b.swift", false), ("apps/", "x/apps/y/b.swift", true), ("apps/", "x/apps", false),
        ("/apps/", "x/apps/b", false),
        ("docs/*", "docs/a.md", true), ("docs/*", "docs/deep/a.md", false), ("docs/*", "x/docs/a.md", false),
        ("**/logs", "a/b/logs/c/d", true),
        ("/apps/shop", "apps/shop/a/b", true), ("/apps/shop", "apps/shops/b", false), ("a/**/c", "a/c", true),
        ("a/**", "a/b/c", true),
        ("a?c", "abc", true), ("My\\ App/", "My App/a", true), ("!a", "!a", false), ("[a]", "a", false),
    ])
    func patternsFollowGitHub(pattern: String, path: String, matches: Bool) {
        #expect(CodeOwners("\(pattern) @team").owners(of: path) == (matches ? ["@team"] : []))
    }

    @Test func theLastRuleWinsEvenWithNoOwner() {
        let rules = CodeOwners(
            "\u{feff}# All\r\n* @all\r\n\r\n/apps/ @apps shop@example.com # Both\r\n/apps/free\r\n*.md writers\r\n")
        #expect(rules.owners(of: "a.md") == ["@all"])
        #expect(rules.owners(of: "apps/a.swift") == ["@apps", "shop@example.com"])
        #expect(rules.owners(of: "apps/free/a.swift") == [])
    }

    @Test(arguments: [
        ("git@github.com:example/shop.git", "https://github.com/example/shop/commit/1"),
        ("https://user:secret@github.com/example/shop", "https://github.com/example/shop/commit/1"),
        ("ssh://git@gitlab.example.com:2222/a/b/shop.git", "https://gitlab.example.com/a/b/shop/-/commit/1"),
        ("https://bitbucket.org/example/shop.git/", "https://bitbucket.org/example/shop/commits/1"),
        ("/srv/git/shop.git", nil), ("git@example.com:shop.git", nil), ("javascript:alert(1)//github.com/a", nil),
    ])
    func remotesLeadToTheirForges(remote: String, url: String?) {
        #expect(Forge(remote: remote)?.url(ofCommit: "1") == url)
    }
}
