package command

import (
	"slices"
	"strings"

	"github.com/pawl/pawl/internal/parse/shell"
)

// GivesConsent reports whether the script runs "pawl proxy approve" or "pawl proxy repin",
// directly or through a program that could play the terminal's part.
func (s *Script) GivesConsent() bool {
	for _, c := range s.parsed.Commands {
		words := append([]string{c.Program.Text}, texts(c.Args)...)
		switch {
		case runsCode(c.Name):
			words = fragments(strings.Join(append(words, c.Input), " "))
		case !c.Program.Static:
			words[0] = "pawl"
		case shell.Among(c.Name, "echo printf grep rg man git gh"):
			continue
		}
		if namesConsent(words) {
			return true
		}
	}
	return s.Unread && namesConsent(fragments(s.text))
}

func namesConsent(words []string) bool {
	words = slices.DeleteFunc(words, func(word string) bool { return strings.HasPrefix(word, "-") && !shell.Among(word, "-h --help --") })
	for i := 0; i+2 < len(words); i++ {
		program, _, _ := strings.Cut(shell.ProgramName(words[i]), "@") // as in "go run"
		asksForHelp := i+3 < len(words) && shell.Among(words[i+3], "-h --help")
		if program == "pawl" && words[i+1] == "proxy" && shell.Among(words[i+2], "approve repin") && !asksForHelp {
			return true
		}
	}
	return false
}
