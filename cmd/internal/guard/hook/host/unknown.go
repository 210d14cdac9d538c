package host

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/pawl/pawl/cmd/internal/guard/effect"
	"github.com/pawl/pawl/cmd/internal/guard/hook"
	"github.com/pawl/pawl/cmd/internal/guard/hook/checkout"
	"github.com/pawl/pawl/internal/parse/shell"
	"github.com/pawl/pawl/internal/policy/surface"
)

const (
	sourceKeys      = "source src from sourcepath oldpath"
	destinationKeys = "destination dest dst to target destinationpath targetpath newpath outputpath savepath"
)

// describe fills in what an MCP tool, or any other that pawl does not know, runs, writes and sends.
func (a arguments) describe(e *hook.Event, name nameWords) {
	e.Command, e.URLs = a.script(name), urlsIn(a.texts("url urls uri"))
	if e.Command == "" && e.Tool == surface.MCPTool {
		// The proxy's classifier also finds a command that is nested, or has another name.
		for _, code := range effect.Describe(effect.Tool{Name: strings.Join(name, "_")}, nil).Of(e.Arguments, nil).With(effect.Code) {
			e.Command += code.Text + "\n"
		}
	}
	if name.has("upload attach send post share publish") {
		e.Uploads = a.texts(pathKeys + " filepaths localpath attachment attachments")
	}
	writes := slices.DeleteFunc(a.writes(), func(w hook.Write) bool { return w.Path == "" || w.Text == "" && w.Edits == nil })
	action, _ := a.text("command action operation")
	switch name = slices.Concat(name, wordsOf(action[:min(len(action), len("str_replace"))])); {
	case len(writes) > 0 && (!name.has("search grep find read list get") || name.has("write edit replace create")):
		if writes[0].Text != "" && name.has("append insert") {
			writes[0] = hook.Write{Path: writes[0].Path, Edits: []hook.Edit{{New: writes[0].Text}}}
		}
		e.Writes = writes
	case name.has("create make") && name.has("directory dir folder"):
	case name.has("write edit create replace append insert patch save put update truncate delete remove rm unlink trash move mv rename chmod"):
		e.Targets = a.texts(pathKeys + " directory " + sourceKeys)
		fallthrough
	case name.has("copy cp download"):
		sources := a.texts(sourceKeys)
		for _, destination := range a.texts(destinationKeys) {
			if len(sources) > 0 && checkout.IsFolder(checkout.Anchor(e.Dir, destination)) {
				destination += "/" + filepath.Base(sources[0])
			}
			e.Targets = append(e.Targets, destination)
		}
	}
}

// script returns what the tool runs as one shell script. Code in another language becomes an interpreter's argument.
func (a arguments) script(name nameWords) string {
	if task := a["task"]; task.Get("command") != nil {
		a = argumentsOf(task)
	}
	words := quoteAll(a.texts("args arguments argv"))
	if command, ok := a.text("command cmd commandline shellcommand program executable"); ok {
		return strings.Join(append([]string{command}, words...), " ")
	}
	if argv := a.texts("command cmd argv"); len(argv) > 0 {
		return strings.Join(quoteAll(argv), " ")
	}
	language, _ := a.text("language lang interpreter runtime")
	code, isCode := a.text("script code sourcecode")
	isShell := shell.IsShell(language) || language == "shell" || language == "" && name.has("shell bash sh terminal tmux process command cmd")
	switch {
	case isCode && isShell:
		return code
	case isCode && name.has("run exec execute eval evaluate"):
		return "python -c " + quoteAll([]string{code})[0] // Inline code is read alike in every language.
	case isShell:
		return strings.Join(a.texts("commands input keys text chars stdin"), "\n")
	}
	return strings.Join(a.texts("commands"), "\n")
}

func quoteAll(words []string) []string {
	for i, word := range words {
		words[i] = "'" + strings.ReplaceAll(word, "'", `'\''`) + "'"
	}
	return words
}
