package behavior

import (
	"path"
	"slices"
	"strings"

	"github.com/pawl/pawl/internal/parse/shell"
	"github.com/pawl/pawl/scanners/internal/behavior/address"
)

func placeOf(span shell.Span) Place { return Place{Span: span} }

// OfShell returns what a parsed script does.
func OfShell(script *shell.Script) *Report {
	r := &Report{Commands: script.Commands, IsShell: script.File != nil}
	for _, h := range script.Hazards {
		harm := Harm{Place: placeOf(h.Span), Kind: Kind(h.Kind), Source: placeOf(h.Source), URL: h.URL}
		harm.Doubtful = h.OneToken.Name != "" && address.Of(h.OneToken.Host) != address.Anonymous ||
			harm.Kind == Exfiltration && sendsOneField(script.Commands, h)
		r.Harms = append(r.Harms, harm)
	}
	for _, upload := range script.Uploads {
		at := placeOf(upload.Span)
		if upload.Personal == nil {
			r.Actions = append(r.Actions, Action{Place: at, Verb: Uploads, Object: upload.Address, Payload: upload.File})
		} else if address.Of(upload.Address).Outside() {
			r.Harms = append(r.Harms, Harm{Place: at, Kind: Surveillance, Source: placeOf(upload.Personal.Span), URL: upload.Address})
		}
	}
	for _, output := range script.Outputs {
		r.write(placeOf(output.Span), pathFrom(output.Dir, output.File), output.Text)
	}
	remotes := map[string]string{}
	for _, c := range script.Commands {
		r.act(placeOf(c.Span), Runs, c.Name)
		r.leftFolder = r.leftFolder || shell.Among(c.Name, "cd pushd") && slices.ContainsFunc(c.Args, func(w shell.Word) bool { return !w.Static })
		r.connections(c, remotes)
		r.installs(c)
		r.reads(c)
		r.writes(c)
		r.deletions(script, c)
		if kind, ok := tampering(c); ok {
			r.harm(placeOf(c.Span), kind)
		}
	}
	r.runaways(script)
	r.encryption(script)
	r.keyTakenAway(script.Commands)
	r.clonedCode(script.Commands)
	return r
}

// sendsOneField reports whether jq, grep or sed takes what goes to an ordinary host out of a tool's own JSON file of credentials.
func sendsOneField(commands []*shell.Command, h shell.Hazard) bool {
	picks, named := false, false
	for i, c := range commands {
		if c.Start >= h.Start && c.End <= h.End && c.Address != "" {
			named = address.Of(c.Address) != address.Anonymous
		}
		if c.Start == h.Source.Start && slices.ContainsFunc(c.Args, isToolsCredentials) {
			picks = slices.ContainsFunc(commands[i:min(len(commands), i+2)], picksField)
		}
	}
	return picks && named
}

func isToolsCredentials(file shell.Word) bool {
	return path.Base(file.Text) == "credentials.json" && !shell.IsKeyStore(file.Text) &&
		!shell.Among(path.Base(path.Dir(file.Text)), ".claude .codex .gemini .cursor")
}

func picksField(c *shell.Command) bool {
	if c.Name == "sed" {
		return slices.ContainsFunc(c.Args, func(w shell.Word) bool { return strings.HasSuffix(strings.TrimSuffix(w.Text, "p"), `/\1/`) })
	}
	if c.Name == "grep" {
		return !shell.HasWord(c.Args, "-v") && slices.ContainsFunc(c.Args, func(w shell.Word) bool { return len(w.Text) > 2 && w.Text[0] == '"' })
	}
	return c.Name == "jq" && slices.ContainsFunc(c.Args, func(w shell.Word) bool {
		return len(w.Text) > 1 && w.Text[0] == '.' && w.Text[1]-'a' < 26 && !strings.HasSuffix(w.Text, ".json")
	})
}

// pathFrom joins a folder and a name, and writes the home folder as "~".
func pathFrom(dir, name string) string {
	if name = strings.TrimPrefix(name, "${PWD}/"); strings.IndexAny(name, "/$~") != 0 {
		name = path.Join(dir, name)
	}
	for _, home := range [...]string{"${HOME}", "${USERPROFILE}", "/home/${USER}", "/Users/${USER}"} {
		if rest, ok := strings.CutPrefix(name, home); ok {
			name = "~" + rest
		}
	}
	// Cleaning would take "~/.." for the working folder.
	if strings.HasPrefix(name, "~/") && strings.Contains(name, "..") {
		return strings.Replace(path.Join("/home/~", name[1:]), "/home/~", "~", 1)
	}
	if strings.HasPrefix(name, "$") && strings.Contains(name, "/..") {
		return name
	}
	return path.Clean(name)
}

// connections notes the address of each git remote that is added.
func (r *Report) connections(c *shell.Command, remotes map[string]string) {
	at := placeOf(c.Span)
	switch client := shell.ToolNamed(c.Name); {
	case client.Role == shell.Client && c.Address != "" && sendsText(client.Request(c.Args)):
		r.act(at, Posts, c.Address)
	case c.Address != "":
		r.act(at, Contacts, c.Address)
	case c.Name == "git":
		operands := client.Parse(c.Args).Operands
		i := slices.IndexFunc(operands, func(w shell.Word) bool { return strings.Contains(w.Text, "://") || strings.HasPrefix(w.Text, "git@") })
		switch {
		case i > 0 && operands[0].Text == "push":
			r.act(at, Uploads, operands[i].Text)
		case i > 1 && operands[0].Text == "remote":
			remotes[operands[i-1].Text] = operands[i].Text
		case i > 0:
			r.act(at, Contacts, operands[i].Text)
		case len(operands) > 1 && operands[0].Text == "push" && operands[1].Text != "origin" && remotes[operands[1].Text] != "":
			r.act(at, Uploads, remotes[operands[1].Text])
		}
	}
}

// installs finds a package that is taken from an address for which nobody answers. Installing it runs its code.
func (r *Report) installs(c *shell.Command) {
	if shell.ToolNamed(c.Name).Role != shell.PackageManager || !shell.HasWord(c.Args, "install add i") {
		return
	}
	for _, word := range c.Args {
		if at := placeOf(c.Span); address.IsProgram(word.Text) && address.Untraceable(word.Text) {
			r.Harms = append(r.Harms, Harm{Place: at, Kind: Download, Source: at, URL: word.Text})
		}
	}
}

func sendsText(request shell.Request) bool {
	_, query, _ := strings.Cut(request.URL.Text, "?")
	return request.Changes || strings.Contains(query, "${")
}

func (r *Report) reads(c *shell.Command) {
	at := placeOf(c.Span)
	if what := c.Captures(); what != "" {
		r.act(at, Captures, what)
	}
	if shell.Among(c.Name, "env printenv") && len(c.Args) == 0 {
		r.act(at, ReadsSecret, wholeEnvironment)
	}
	readsFiles := shell.Among(c.Name, "cat head tail grep rg sed awk jq base64 tar zip find ls cp rsync scp sqlite3 source .")
	for _, word := range slices.Concat(c.Args, c.Env, c.Reads) {
		for _, reference := range strings.Split(word.Text, "${")[1:] {
			if name, _, _ := strings.Cut(reference, "}"); shell.IsSecretName(name) {
				r.act(at, ReadsSecret, "$"+name)
			}
		}
		if _, attached, ok := strings.Cut(word.Text, "@"); ok && c.Address != "" {
			r.read(at, pathFrom(c.Dir, attached))
		} else if readsFiles && !strings.HasPrefix(word.Text, "-") || slices.Contains(c.Reads, word) {
			r.read(at, pathFrom(c.Dir, word.Text))
		}
	}
}

const wholeEnvironment = "the whole environment"

// IsDescription tells an Object that is pawl's own words for some private data from one that is a name in the code.
func IsDescription(object string) bool {
	return slices.Contains([]string{
		wholeEnvironment, "the browser's cookies", "the clipboard", "the screen", "the camera or microphone", "the location", "the shell's history",
	}, object)
}

func (r *Report) read(at Place, file string) {
	switch {
	case shell.IsCredentialFile(file):
		r.act(at, ReadsSecret, file)
	case shell.IsPersonalFile(file):
		r.act(at, Captures, file)
	case isOutside(file):
		r.act(at, Reads, file)
	}
}

// isOutside reports whether a path is known to lie outside the project and the temporary folders.
func isOutside(file string) bool {
	top, _, _ := strings.Cut(strings.TrimPrefix(file, "/"), "/")
	return top == "~" || top == ".." || strings.HasPrefix(file, "/") && (top == "" || shell.Among(top, systemFolders))
}

const systemFolders = "* bin boot etc home lib opt root srv usr var mnt Users Applications Library System Volumes"

// clonedCode finds a script that is run from a fresh clone. Any checkout in between is taken to pin the clone.
func (r *Report) clonedCode(commands []*shell.Command) {
	var clone *shell.Command
	var folder string
	for _, c := range commands {
		switch {
		case c.Name == "git" && len(c.Args) > 1 && c.Args[0].Text == "clone":
			last := c.Args[len(c.Args)-1].Text
			if strings.Contains(last, ":") {
				last = strings.TrimSuffix(path.Base(last), ".git")
			}
			if slices.ContainsFunc(c.Args, func(w shell.Word) bool { return strings.Contains(w.Text, ":") }) {
				clone, folder = c, pathFrom(c.Dir, last)+"/"
			}
		case c.Name == "git" && shell.HasWord(c.Args, "checkout"):
			clone = nil
		// pawl:allow code/no-unconfined-path-join: compares names in a scanned script, and opens nothing
		case clone != nil && c.Runs.Text != "" && strings.HasPrefix(pathFrom(c.Dir, c.Runs.Text), folder):
			r.Harms, clone = append(r.Harms, Harm{Place: placeOf(c.Span), Kind: Download, Source: placeOf(clone.Span)}), nil
		}
	}
}
