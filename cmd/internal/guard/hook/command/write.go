package command

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/pawl/pawl/internal/parse/shell"
)

// Targets returns the paths that the script may create, change or delete. An argument of
// any program that is not known to only read it counts.
func (s *Script) Targets() (paths []string) {
	add := func(dir string, words []string) {
		for _, word := range words {
			for _, choice := range s.parsed.Choices(word) {
				paths = append(paths, s.unglob(s.place(dir, choice)))
			}
		}
	}
	for _, c := range s.parsed.Commands {
		add(s.folder(c), changedBy(c))
		if replacesProxyConfig(c) {
			paths = append(paths, s.place(s.dir, "$PAWL_HOME"))
		}
	}
	for _, output := range s.parsed.Outputs {
		add(s.place(s.dir, output.Dir), []string{output.File})
	}
	if s.Unread {
		add(s.dir, slices.DeleteFunc(fragments(s.text[strings.IndexByte(s.text, '\n')+1:]), isNoPath))
	}
	return paths
}

func isNoPath(fragment string) bool { return !strings.ContainsAny(fragment, `/\`) }

// replacesProxyConfig recognises "pawl proxy init", which writes into $PAWL_HOME without naming it.
func replacesProxyConfig(c *shell.Command) bool {
	if c.Name != "pawl" {
		return false
	}
	a := sortWords(c.Args, "--config")
	return slices.Equal(texts(a.Operands), []string{"proxy", "init"}) && !a.Has("-h --help") && strings.Join(a.Values("--config"), "") == ""
}

func changedBy(c *shell.Command) []string {
	words := texts(c.Args)
	switch {
	case onlyReads(c, words):
		return nil
	case runsCode(c.Name):
		return slices.DeleteFunc(fragments(strings.Join(append(words, c.Input), " ")), isNoPath)
	case shell.Among(c.Name, "cp rsync scp install"):
		a := sortWords(c.Args, "-t --target-directory")
		if target := a.Values("-t --target-directory"); len(target) > 0 && c.Name != "rsync" {
			return target
		}
		// A link to a file lets it be changed under another name.
		if c.Name != "cp" || !a.Has("-l -s --link --symbolic-link") {
			return texts(a.Operands[max(0, len(a.Operands)-1):])
		}
	case c.Name == "dd":
		words = slices.DeleteFunc(words, func(word string) bool { return !strings.HasPrefix(word, "of=") })
	}
	for _, word := range words {
		// The value in --output=FILE, of=FILE or -oFILE.
		if _, value, ok := strings.Cut(word, "="); ok {
			words = append(words, value)
		} else if len(word) > 2 && word[0] == '-' && word[1] != '-' {
			words = append(words, word[2:])
		}
	}
	return words
}

func onlyReads(c *shell.Command, words []string) bool {
	switch c.Name {
	case "sed":
		return !sortWords(c.Args, "-e -f").Has("-i -I --in-place")
	case "awk", "gawk":
		return !slices.Contains(words, "inplace") && !slices.ContainsFunc(words, func(word string) bool { return strings.Contains(word, ">") })
	case "sort":
		return !sortWords(c.Args, "").Has("-o --output")
	case "find":
		return !hasAny(words, "-delete -exec -execdir -ok -okdir -fprint -fprint0 -fprintf -fls")
	case "pawl":
		return !hasAny(words, "init") && !sortWords(c.Args, "").Has("-o --output --sarif")
	}
	// A shell's own commands are listed after it.
	return shell.IsShell(c.Name) || shell.Among(c.Name, "eval cd pushd echo printf test [ cat bat head tail less more ls tree stat file du df wc "+
		"grep egrep fgrep rg jq diff cmp cut nl od hexdump strings readlink realpath dirname basename "+
		"md5sum sha1sum sha256sum shasum get-content get-childitem test-path")
}

// unglob returns the path within $PAWL_HOME that a pattern can match, and any other path unchanged.
func (s *Script) unglob(path string) string {
	if !strings.ContainsAny(path, "*?[") || s.home == "" {
		return path
	}
	const separator = string(filepath.Separator)
	patterns, names := strings.Split(filepath.Clean(path), separator), strings.Split(s.home, separator)
	if len(patterns) < len(names) {
		return path
	}
	for i, name := range names {
		matches, _ := filepath.Match(patterns[i], name)
		if !matches || strings.HasPrefix(name, ".") && !strings.HasPrefix(patterns[i], ".") {
			return path
		}
	}
	return s.home
}
