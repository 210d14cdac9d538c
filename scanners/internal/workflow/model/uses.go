package model

import (
	"path"
	"strings"

	"golang.org/x/mod/semver"
)

// Uses is the value of a "uses" key. At most one of Action, Local and Image is set.
type Uses struct {
	// Text is nil when there is no such key.
	Text *Text
	// Action is "owner/repository" or "owner/repository/path", in lower case.
	Action string
	Ref    string
	// Local is a path from the root of the repository.
	Local string
	// InWorkspace is set when Local is read from whatever is checked out at the time.
	InWorkspace bool
	Image       string
}

func parseUses(text *Text) Uses {
	uses, value := Uses{Text: text}, strings.TrimSpace(text.String())
	switch {
	case strings.HasPrefix(value, "docker://"):
		uses.Image = strings.TrimPrefix(value, "docker://")
	case strings.HasPrefix(value, "$/"):
		uses.Local = path.Clean("." + value[1:])
	case strings.HasPrefix(value, "./"), strings.HasPrefix(value, `.\`):
		uses.Local, uses.InWorkspace = path.Clean(strings.ReplaceAll(value, `\`, "/")), true
	case value != "":
		name, ref, _ := strings.Cut(value, "@")
		uses.Action, uses.Ref = strings.ToLower(path.Clean(name)), ref
	}
	return uses
}

// Owner returns the account that publishes a remote action.
func (u Uses) Owner() string {
	owner, _, _ := strings.Cut(u.Action, "/")
	return owner
}

// Repository returns the name of a remote action's repository.
func (u Uses) Repository() string {
	_, rest, _ := strings.Cut(u.Action, "/")
	name, _, _ := strings.Cut(rest, "/")
	return name
}

// Name returns the place of a remote action's name, without its ref.
func (u Uses) Name() Place { return u.Text.At(0, len(u.Action)) }

// Version returns the semantic version that the ref or a comment after it names, or "".
// A tag such as v4 moves, so it counts as the last of its kind.
func (u Uses) Version() string {
	const longestComment = 100
	file, end := u.Text.File.Source.Text, u.Text.Node.Span().End
	comment, _, _ := strings.Cut(file[end:min(len(file), end+longestComment)], "\n")
	for word := range strings.FieldsFuncSeq(u.Ref+" "+comment, func(r rune) bool { return strings.ContainsRune(" \t#@=", r) }) {
		switch {
		case !semver.IsValid(word):
		case word == semver.Major(word):
			return word + ".999"
		default:
			return word
		}
	}
	return ""
}
