package taint

import (
	"path"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
	"golang.org/x/mod/semver"

	"github.com/pawl/pawl/internal/text/ascii"
	"github.com/pawl/pawl/scanners/internal/workflow/model"
)

// storedToken is a token that a checkout has left in a file.
type storedToken struct {
	at model.Place
	// outlivesJob is set for a personal token. The job's own is revoked when the job ends.
	outlivesJob bool
}

// storeToken follows actions/checkout, which keeps the token outside the workspace from version 6 on.
func (t *task) storeToken(dir string) {
	file := path.Join(dir, ".git/config")
	if semver.Compare(t.step.Uses.Version(), "v6") >= 0 {
		file = runnerTemp + "/git-credentials.config"
	}
	if persists := t.input("persist-credentials"); persists.text == "false" || !persists.known() {
		delete(t.tokenFiles, path.Join(dir, ".git/config"))
		return
	}
	personal := t.input("token").credential == storedSecret && strings.Contains(t.step.With.Get("token").String(), "secrets.")
	t.tokenFiles[file] = storedToken{t.step.Uses.Name(), personal}
}

// uploadTokens reports the tokens among the files that actions/upload-artifact takes.
func (t *task) uploadTokens() {
	version := t.step.Uses.Version()
	takesHidden := t.input("include-hidden-files").text == "true" || version != "" &&
		(semver.Compare(version, "v3.2") < 0 || semver.Major(version) == "v4" && semver.Compare(version, "v4.4") < 0)
	for _, file := range t.tokensAmong(strings.Split(t.input("path").text, "\n")) {
		if token := t.tokenFiles[file]; takesHidden || !strings.Contains(file, "/.") {
			source := taint{source: "the token", confirmed: true}.via(token.at, "the checkout stores the token in a file")
			sink := Hop{At: t.step.Uses.Text.Place(), Note: "the file is uploaded as an artifact"}
			t.report(Flow{Kind: Token, At: token.at, Exploitable: token.outlivesJob}, source, sink)
		}
	}
}

// tokensAmong returns the files with a token that the globs select. One that starts with "!" deselects.
func (t *task) tokensAmong(globs []string) []string {
	return slices.DeleteFunc(sortedKeys(t.tokenFiles), func(file string) bool {
		selected := false
		for _, glob := range globs {
			glob, excludes := strings.CutPrefix(strings.TrimSpace(glob), "!")
			if glob != "" && t.work.Spend(len(glob)) && holds(t.resolve(glob), file) {
				selected = !excludes
			}
		}
		return !selected
	})
}

// holds reports whether a glob matches the file or a folder around it.
func holds(glob, file string) bool {
	const mostStars = 6 // Matching backtracks at each.
	if strings.Contains(glob, "{") || strings.Count(glob, "*") > mostStars {
		return false
	}
	for ; !doublestar.MatchUnvalidated(glob, file); file = path.Dir(file) {
		if file == path.Dir(file) {
			return false
		}
	}
	return true
}

// moveTokens follows the commands that delete a token's file, or put it in an archive.
func (sh *bash) moveTokens(c command) {
	if len(sh.tokenFiles) == 0 {
		return
	}
	var archive string
	var globs []string
	for _, operand := range c.operands() {
		if archive == "" && ascii.ContainsAny(operand.text, ".tar", ".tgz", ".zip") {
			archive = operand.text
		} else if !strings.HasPrefix(path.Base(operand.text), "*") { // The shell's star leaves out .git.
			globs = append(globs, operand.text)
		}
	}
	dir, changesDir := c.option("-C", "--directory")
	for i, glob := range globs {
		if changesDir && c.name() == "tar" {
			globs[i] = path.Join(dir.text, glob)
		}
	}
	packs := c.name() == "zip" && c.hasLetter("r") || c.name() == "tar" && (c.hasLetter("c") || strings.HasPrefix(c.arg(1), "c"))
	excludes := ascii.ContainsAny(strings.Join(c.texts(), " "), "--exclude-vcs", "--exclude-from") ||
		slices.ContainsFunc(c.texts(), func(arg string) bool { return strings.Contains(arg, ".git") }) &&
			slices.ContainsFunc(c.texts(), func(arg string) bool { return arg == "-x" || strings.HasPrefix(arg, "--exclude") })
	switch {
	case c.name() == "rm":
		for _, file := range sh.tokensAmong(globs) {
			delete(sh.tokenFiles, file)
		}
	case packs && archive != "" && !excludes:
		for _, file := range sh.tokensAmong(globs) {
			sh.tokenFiles[sh.resolve(archive)] = sh.tokenFiles[file]
		}
	}
}
