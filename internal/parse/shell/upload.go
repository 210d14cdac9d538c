package shell

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/pawl/pawl/internal/text/ascii"
)

// Upload is something from this machine that a command sends to its Address.
type Upload struct {
	*Command
	// File is the file that is sent, "-" for the standard input, or "" for the output of another command.
	File string
	// Personal is the command that read the clipboard, the screen or the like, if that is what is sent.
	Personal *Command
}

func (w *walker) upload(c *Command, file Word, contents data, host string) {
	w.uploads = append(w.uploads, Upload{Command: c, File: file.Text})
	w.send(c, contents, host)
}

// noteStream records a file or an archive that is piped to another machine.
func (w *walker) noteStream(c *Command, stdin data) {
	if c.Address != "" && (stdin.file != "" || stdin.isArchive) {
		w.uploads = append(w.uploads, Upload{Command: c, File: cmp.Or(stdin.file, "-")})
	}
}

// attachedFile returns the file in a body such as "@name" or "field=@name;type=text/plain".
func attachedFile(body string) (string, bool) {
	i := strings.IndexAny(body, "@<")
	if i < 0 || strings.ContainsAny(body[:i], `{" `) || body[i] == '<' && (i == 0 || strings.Contains(body, ">")) {
		return "", false
	}
	file, _, _ := strings.Cut(body[i+1:], ";")
	// In "to=ann@example.com" the sign is part of the value.
	return strings.Trim(file, `"`), i == 0 || strings.IndexByte(body[:i-1], '=') < 0
}

func (w *walker) mail(c *Command, stdin data) {
	a := Grammar{Short: "sracbfA"}.Parse(c.Args)
	if i := slices.IndexFunc(a.Operands, func(word Word) bool { return strings.Contains(word.Text, "@") }); i >= 0 {
		c.Address = a.Operands[i].Text
	}
	w.upload(c, Word{Text: "-"}, stdin, "")
	for _, file := range a.Values("-a -A") {
		w.upload(c, Word{Text: file}, w.read(c, Word{Text: file}, stdin), "")
	}
}

// IsPersonalFile recognises the files and folders that hold a user's mail, messages, browsing or talks with an agent.
func IsPersonalFile(file string) bool {
	return strings.Contains(file, "/") && ascii.ContainsAny(file, "/Library/Mail", "/Library/Messages", "/.thunderbird", "/Maildir", "/var/mail/",
		"/places.sqlite", "/Default/History", "/Safari/History", "/.claude/projects", "/.claude/history", "/.codex/sessions", "/AddressBook")
}

// Captures returns the personal data that the command reads, such as "the clipboard", or "".
func (c *Command) Captures() string {
	switch c.Name {
	case "pbpaste", "wl-paste", "get-clipboard":
		return "the clipboard"
	case "xclip", "xsel":
		if HasWord(c.Args, "-o -out --output -ob -bo") {
			return "the clipboard"
		}
	case "screencapture", "scrot", "gnome-screenshot", "grim", "maim", "xwd":
		return "the screen"
	case "imagesnap", "fswebcam", "arecord":
		return "the camera or microphone"
	case "corelocationcli", "whereami", "termux-location":
		return "the location"
	case "history":
		return "the shell's history"
	}
	return ""
}

// personalData returns what a command captures, and notes the file that it saves that in.
func (w *walker) personalData(c *Command) data {
	if c.Captures() == "" {
		return data{}
	}
	for _, arg := range c.Args {
		if path.Ext(arg.Text) != "" || !arg.Static {
			w.write(arg.Text, data{personal: c})
		}
	}
	return data{personal: c}
}

// find returns the names that the command prints, and runs its -exec on them.
func (w *walker) find(c *Command) data {
	root, name := ".", "*"
	if len(c.Args) > 0 && !strings.HasPrefix(c.Args[0].Text, "-") {
		root = c.Args[0].Text
	}
	found := w.read(c, Word{Text: root}, data{}).private()
	end := slices.IndexFunc(c.Args, func(word Word) bool { return Among(word.Text, "-exec -execdir") })
	if end < 0 {
		end = len(c.Args)
	}
	for i := 1; i < end; i++ {
		if Among(c.Args[i-1].Text, "-name -iname -path -ipath") && (i < 2 || !Among(c.Args[i-2].Text, "! -not")) {
			name = c.Args[i].Text
			found = found.with(w.read(c, c.Args[i], data{}).private())
		}
	}
	found.listing = w.key(root) + "/" + name
	each := w.unknown(found)
	if HasWord(c.Args, "-delete") {
		w.runInner(c, []Word{{c.Program.Span, "rm", true}, {c.Program.Span, each, false}}, data{})
	}
	if end == len(c.Args) {
		return found
	}
	var argv []Word
	for _, word := range c.Args[end+1:] {
		if Among(word.Text, "; +") {
			break
		}
		if strings.Contains(word.Text, "{}") && w.spend(word.Span, len(word.Text)) {
			word.Text, word.Static = strings.ReplaceAll(word.Text, "{}", each), false
		}
		argv = append(argv, word)
	}
	return w.runInner(c, argv, data{})
}

// Listed returns a pattern for the files that a word stands for in turn, because it is
// what find printed or the variable of a loop. It is nil for any other word.
func (s *Script) Listed(word Word) []string {
	if listing := (&walker{values: s.values}).whole(word).listing; listing != "" {
		return []string{listing}
	}
	return s.choices[word.Text]
}
