// Package origin tells a project's own GitHub account and web site from other people's, by what its
// top folder declares. It may import scan and internal/parse.
package origin

import (
	"slices"
	"strings"

	"github.com/pawl/pawl/internal/parse/document"
	"github.com/pawl/pawl/internal/parse/shell"
	"github.com/pawl/pawl/scanners/internal/scan"
)

// Project is where a repository says that it lives. Git's remotes are not asked, so that every clone gets the same report.
type Project struct {
	accounts, sites map[string]bool
}

var files = []string{"go.mod", "package.json", "Cargo.toml", "pyproject.toml", "CITATION.cff", "CODEOWNERS", ".github/CODEOWNERS"}

// DependsOn reports whether a change to the paths can change the project.
func DependsOn(changed []string) bool {
	return slices.ContainsFunc(changed, func(name string) bool { return slices.Contains(files, name) })
}

type projectKey struct{}

// Of returns the project of a tree. A file that cannot be read declares nothing.
func Of(tree *scan.Tree) Project {
	return scan.Shared(tree, projectKey{}, func() Project {
		p := Project{accounts: map[string]bool{}, sites: map[string]bool{}}
		for _, name := range files {
			file, err := tree.Open(name)
			switch {
			case err != nil:
			case name == "package.json":
				p.readPackage(file.Text)
			case strings.HasSuffix(name, "CODEOWNERS"):
				p.readTeams(file.Text)
			default:
				p.readKeys(file.Text)
			}
		}
		delete(p.accounts, "")
		return p
	})
}

func (p Project) readPackage(text string) {
	root, err := document.ParseJSON(text)
	if err != nil {
		return
	}
	repository := root.Get("repository").Text() + root.Get("repository", "url").Text()
	if short := strings.TrimPrefix(repository, "github:"); strings.Count(short, "/") == 1 && !strings.Contains(short, ":") {
		repository = "github.com/" + short
	}
	p.add(repository)
	p.add(root.Get("homepage").Text())
}

// readKeys reads the one-line entries of TOML, YAML and go.mod.
func (p Project) readKeys(text string) {
	for line := range strings.Lines(strings.ToLower(text)) {
		words := strings.FieldsFunc(line, func(r rune) bool { return strings.ContainsRune(" \t\n=\"'", r) })
		// An indented key of a citation is about a work that it cites.
		if len(words) > 1 && line[0] > ' ' && shell.Among(words[0], "module repository repository-code: source homepage") {
			for _, word := range words[1:min(3, len(words))] { // The key may be "source code".
				p.add(word)
			}
		}
	}
}

// readTeams finds @account/team. GitHub accepts only the teams of the repository's own organisation.
func (p Project) readTeams(text string) {
	for line := range strings.Lines(strings.ToLower(text)) {
		line, _, _ = strings.Cut(line, "#")
		for i, word := range strings.Fields(line) {
			if account, _, isTeam := strings.Cut(word, "/"); i > 0 && isTeam && word[0] == '@' {
				p.accounts[account[1:]] = true
			}
		}
	}
}

// add takes a site only from the address of its top page, as many projects share a host such as docs.rs.
func (p Project) add(address string) {
	if account := accountOf(address); account != "" {
		p.accounts[account] = true
	} else if strings.HasPrefix(address, "http") && strings.Count(strings.TrimSuffix(address, "/"), "/") == 2 {
		if host := strings.TrimPrefix(shell.Host(address), "www."); host != "github.com" && strings.Contains(host, ".") {
			p.sites[host] = true
		}
	}
}

// accountOf returns the GitHub account that controls an address, or "".
func accountOf(address string) string {
	host := shell.Host(address)
	if account, ok := strings.CutSuffix(host, ".github.io"); ok {
		return account
	}
	if host != "github.com" && host != "raw.githubusercontent.com" || strings.Contains(address, "/../") {
		return ""
	}
	_, rest, _ := strings.Cut(strings.ToLower(address), host)
	account, _, _ := strings.Cut(strings.TrimLeft(rest, "/:"), "/")
	return account
}

// Owns reports whether the lower-case GitHub account is the project's.
func (p Project) Owns(account string) bool { return p.accounts[account] }

// Controls reports whether nobody but the project can change what an HTTPS address serves:
// it is on the project's site or account, or names a file in a fixed commit.
func (p Project) Controls(url string) bool {
	rest, ok := strings.CutPrefix(url, "https://")
	if !ok {
		return false
	}
	if parts := strings.Split(rest, "/"); len(parts) > 4 && parts[0] == "raw.githubusercontent.com" && IsCommitID(parts[3]) {
		return true
	}
	if account := accountOf(url); account != "" {
		return p.Owns(account) || account == "${github_repository}" || account == "${github_repository_owner}"
	}
	for host := shell.Host(url); host != ""; _, host, _ = strings.Cut(host, ".") {
		if p.sites[host] {
			return true
		}
	}
	return false
}

// IsCommitID reports whether a git ref is a full commit id.
func IsCommitID(ref string) bool {
	return (len(ref) == 40 || len(ref) == 64) && strings.Trim(ref, "0123456789abcdefABCDEF") == ""
}
