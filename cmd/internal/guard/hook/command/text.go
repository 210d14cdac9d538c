package command

import (
	"iter"
	"strings"

	"github.com/pawl/pawl/internal/parse/shell"
)

// Texts yields the path of each file, and the text that echo, printf and here-documents put into it.
func (s *Script) Texts() iter.Seq2[string, string] {
	return func(yield func(path, text string) bool) {
		for _, output := range s.parsed.Outputs {
			if strings.HasPrefix(output.File, "/dev/") {
				continue
			}
			text := output.Text()
			if text == "" {
				continue
			}
			for _, file := range s.parsed.Choices(output.File) {
				if !yield(s.place(s.place(s.dir, output.Dir), file), text) {
					return
				}
			}
		}
	}
}

// Patches yields the folder and the text of each call of Codex's apply_patch.
func (s *Script) Patches() iter.Seq2[string, string] {
	return func(yield func(dir, patch string) bool) {
		for _, c := range s.parsed.Commands {
			if shell.Among(c.Name, "apply_patch applypatch") && !yield(s.folder(c), strings.Join(append(texts(c.Args), c.Input), "\n")) {
				return
			}
		}
		if s.Unread {
			yield(s.dir, s.text)
		}
	}
}
