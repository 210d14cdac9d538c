package command

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/pawl/pawl/cmd/internal/guard/hook/checkout"
	"github.com/pawl/pawl/internal/parse/shell"
	"github.com/pawl/pawl/internal/policy/surface"
	"github.com/pawl/pawl/internal/text/ascii"
)

// maxPatch is the largest patch file that is read, in bytes.
const maxPatch = 4 << 20

// changesOfCode guesses what code in another language changes: any path that it quotes, if it has a call that writes.
func (s *Script) changesOfCode(dir, code string) (changes []Change) {
	if !mayWrite(code) {
		return nil
	}
	lower := strings.ToLower(code)
	removes := ascii.ContainsAny(lower, "rmtree", "rmsync", "fs.rm", "rm_r", "rename", "shutil.move", "remove-item", "rm -r")
	var quoted []string
	for _, quote := range []string{`"`, "'", "`"} {
		// A stray apostrophe shifts the pairs, so what lies between them counts too.
		quoted = append(quoted, strings.Split(code, quote)...)
	}
	if s.Unread || startsPrograms(lower) {
		quoted = append(quoted, fragments(code)...)
	}
	quoted = slices.DeleteFunc(quoted, func(text string) bool {
		return strings.Trim(text, "./\\") == "" || len(text) > 512 || strings.ContainsAny(text, " \n(),;*?[")
	})
	dirs := []string{dir}
	if user, err := os.UserHomeDir(); err == nil && strings.Contains(lower, "home") {
		dirs = append(dirs, user)
	}
	for i, name := range quoted {
		name = strings.TrimLeft(name, ">") // Perl's open
		how := Edited
		if removes && surface.IsHostFolder(filepath.Base(name)) {
			how = Removed
		}
		for _, dir := range dirs {
			changes = append(changes, Change{Path: filepath.Clean(s.place(dir, name)), How: how})
			// A path is often joined from a folder and a name.
			if name != "" && name[0] == '/' {
				changes = append(changes, Change{Path: filepath.Join(dir, name), How: how})
			} else if i > 0 {
				changes = append(changes, Change{Path: filepath.Join(s.place(dir, quoted[i-1]), name), How: Edited})
			}
		}
	}
	return changes
}

func mayWrite(code string) bool {
	code = strings.ToLower(code)
	for _, harmless := range []string{"stdout.write", "stderr.write", "dumps("} {
		code = strings.ReplaceAll(code, harmless, "")
	}
	return startsPrograms(code) || ascii.ContainsAny(code, "write", "appendfile", "dump(", "file_put_contents", "unlink", "remove", "delete", "rename",
		"rmtree", "rmsync", "fs.rm", "rm_r", "rm_f", "os.replace", "shutil.", "copyfile", "truncate", "chmod", "inplace", "-content", "out-file",
		`'w'`, `"w"`, `'a'`, `"a"`, `'wb'`, `"wb"`, `'w+'`, `"w+"`, `'>`, `">`)
}

func startsPrograms(code string) bool {
	return ascii.ContainsAny(code, "system(", "subprocess", "child_process", "popen")
}

// patched returns the files that a unified diff names, whether it is the command's input or one of the files.
func (s *Script) patched(dir string, c *shell.Command, files []shell.Word) (changes []Change) {
	diffs := c.InputText()
	for _, file := range files {
		text, _ := checkout.ReadText(s.place(dir, file.Text), maxPatch)
		diffs += "\n" + text
	}
	for line := range strings.Lines(diffs) {
		if !strings.HasPrefix(line, "+++ ") && !strings.HasPrefix(line, "--- ") {
			continue
		}
		name, _, _ := strings.Cut(strings.TrimSpace(line[len("+++ "):]), "\t")
		if strings.HasPrefix(name, "a/") || strings.HasPrefix(name, "b/") {
			name = name[len("a/"):]
		}
		changes = append(changes, Change{Path: filepath.Clean(s.place(dir, name)), How: Edited, Text: diffs})
	}
	return changes
}
