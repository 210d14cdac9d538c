package ratchet

import (
	"errors"
	"fmt"
	"io/fs"
	"regexp"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/pawl/pawl/internal/finding"
	"github.com/pawl/pawl/internal/policy/allow"
	"github.com/pawl/pawl/internal/policy/config"
	"github.com/pawl/pawl/internal/text/treefs"
)

const secretScanIgnoreName = ".secretscanignore"

// wildcards are the characters that make a pattern more than a file's name.
const wildcards = `*?[{\`

func (p *Policy) loadSecretScanIgnore(tree fs.FS) error {
	text, err := treefs.ReadText(tree, secretScanIgnoreName, config.MaxSize)
	if err != nil {
		return err
	}
	above := ""
	for i, line := range strings.Split(strings.ReplaceAll(text, "\r", "\n"), "\n") {
		pattern := strings.TrimSpace(line)
		if pattern != "" && pattern[0] != '#' {
			p.entries.add(p.secretScanEntry(pattern, above, finding.Location{
				Path:  secretScanIgnoreName,
				Start: finding.Position{Line: i + 1, Column: 1},
				End:   finding.Position{Line: i + 1, Column: 1 + utf8.RuneCountInString(line)},
			}))
		}
		above = pattern
	}
	return nil
}

func (p *Policy) secretScanEntry(pattern, comment string, at finding.Location) *entry {
	keys, err := parseAnnotation(comment)
	glob, globErr := compileGlob(pattern)
	e := &entry{
		Exception: Exception{
			Kind: SecretScanIgnore, Location: at, Rule: finding.Selector(finding.Secret), Target: pattern,
			Reason: keys["reason"], Owner: keys["owner"],
		},
	}
	if !p.options.Strict && globErr == nil && strings.ContainsAny(pattern, wildcards) {
		e.matches = func(path string) bool { return path == pattern || glob.MatchString(path) }
	}
	if err == nil {
		err = checkAnnotation(keys, pattern)
	}
	if err == nil {
		err, e.Expires = globErr, keys["expires"]
	}
	if err != nil {
		message := `the %s excludes nothing, since ` + err.Error() + `; put this directly above it: # allow: PATH reason="..." owner="..." expires="YYYY-MM-DD"`
		e.fault = new(p.problemWith(e.Exception, invalidEntry, message))
	}
	return e
}

// parseAnnotation reads the key="value" pairs of a "# allow:" comment. Text in a value is never a key.
func parseAnnotation(comment string) (map[string]string, error) {
	rest, isComment := strings.CutPrefix(comment, "#")
	rest, isAllow := strings.CutPrefix(strings.TrimSpace(rest), "allow:")
	if !isComment || !isAllow {
		return nil, errors.New(`the line above is not its "# allow:" comment`)
	}
	keys := map[string]string{}
	for {
		before, after, found := strings.Cut(rest, "=")
		if !found {
			return keys, nil
		}
		before, rest = strings.TrimRight(before, " \t"), strings.TrimLeft(after, " \t")
		if rest == "" || rest[0] != '"' && rest[0] != '\'' {
			continue
		}
		value, after, closed := strings.Cut(rest[1:], rest[:1])
		if !closed {
			return keys, errors.New("a quote in its comment is not closed")
		}
		keys[before[strings.LastIndexAny(before, " \t,")+1:]], rest = strings.TrimSpace(value), after
	}
}

func checkAnnotation(keys map[string]string, pattern string) error {
	var missing []string
	for _, key := range []string{"reason", "owner", "expires", "rule-id"} {
		if !allow.IsReason(keys[key]) && (key != "rule-id" || strings.Contains(pattern, "*")) {
			missing = append(missing, key)
		}
	}
	if len(missing) > 0 {
		return fmt.Errorf("its comment has no quoted %s", strings.Join(missing, ", "))
	}
	if _, err := time.Parse(time.DateOnly, keys["expires"]); err != nil {
		return errors.New("expires is not a real date in the form YYYY-MM-DD")
	}
	return nil
}

// compileGlob reads a shell pattern as "case" does, where * and ? also match a slash.
func compileGlob(pattern string) (*regexp.Regexp, error) {
	var b strings.Builder
	for i := 0; i < len(pattern); i++ {
		switch c := pattern[i]; {
		case c == '*':
			b.WriteString(".*")
		case c == '?':
			b.WriteString(".")
		case c == '[' && i+2 < len(pattern) && strings.Contains(pattern[i+2:], "]"):
			end := i + 2 + strings.IndexByte(pattern[i+2:], ']')
			members, negated := strings.CutPrefix(pattern[i+1:end], "!")
			if negated {
				members = "^" + members
			}
			b.WriteString("[" + strings.ReplaceAll(members, "[", `\[`) + "]")
			i = end
		case c == '\\' && i+1 < len(pattern):
			i++
			fallthrough
		default:
			b.WriteString(regexp.QuoteMeta(pattern[i : i+1]))
		}
	}
	glob, err := regexp.Compile(`(?s)^` + b.String() + `$`)
	if err != nil {
		return nil, errors.New("its pattern is not a valid glob")
	}
	return glob, nil
}
