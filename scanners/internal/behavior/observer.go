package behavior

import (
	"cmp"
	"slices"
	"strings"

	"github.com/pawl/pawl/internal/flow/model"
	"github.com/pawl/pawl/internal/flow/taint"
	"github.com/pawl/pawl/internal/parse/shell"
	"github.com/pawl/pawl/scanners/internal/scan"
)

type answer = taint.Answer

// unknownText stands for a part of a text that is known only at run time.
const unknownText = "${_}"

// observer turns the calls that the flow engine meets into a report.
type observer struct {
	*Report
	calls map[string]watchedCall
	files *moduleTree
	start string
	// saved holds what the script has written to each path.
	saved map[string][]taint.Origin
	// socket is the last address that a socket was connected to, and shell where a shell or the standard streams were handed over.
	socket          string
	socketAt, shell *Place
	// encrypted holds the patterns of the files that a command has encrypted, and where.
	encrypted map[string]Place
	// seen holds the commands that have been judged. The engine meets a call once for each way to it.
	seen map[sighting]bool
}

type sighting struct {
	Place
	line string
}

// observed is a call with its row of the table.
type observed struct {
	taint.Call
	watchedCall
	at Place
}

func (o *observer) Call(call taint.Call) (answer, bool) {
	if watched, ok := o.calls[call.Name]; ok {
		return watched.does(o, observed{call, watched, o.place(call.Place)})
	}
	if text, _ := o.files.Read(call.Path); call.Name == "unknown.$" && !strings.HasPrefix(text[call.Start:], "$`") {
		return answer{}, false // Only as a template's tag is it a shell.
	}
	line, words := call.Command()
	if !line.Given() && words == nil {
		return answer{}, false
	}
	return o.run(o.place(call.Place), commandLines(line, words))
}

func (o *observer) place(p taint.Place) Place {
	at := Place{Span: scan.Span{Start: int(p.Start), End: int(p.End)}}
	if p.Path != o.start {
		at.File = o.files.opened[p.Path]
	}
	return at
}

func (o *observer) harmFrom(at Place, kind Kind, origin taint.Origin) {
	harm := Harm{Place: at, Kind: kind, Source: o.place(origin.Read)}
	if kind == Download {
		harm.URL = origin.Name
	}
	o.Harms = append(o.Harms, harm)
}

// finish joins what may come in any order, and drops repeats.
func (o *observer) finish() {
	if o.socketAt != nil && o.shell != nil {
		o.Harms = append(o.Harms, Harm{Place: *o.shell, Kind: ReverseShell, Source: *o.socketAt})
	}
	o.Actions = withoutRepeats(o.Actions, func(a Action) Action { return a })
	// A function is also run by itself, when less is known of it. Keep the harm that says most.
	slices.SortStableFunc(o.Harms, func(a, b Harm) int { return cmp.Compare(weight(b), weight(a)) })
	o.Harms = withoutRepeats(o.Harms, func(h Harm) Harm { return Harm{Place: h.Place, Kind: h.Kind} })
}

func weight(h Harm) int {
	if h.Doubtful {
		return -1
	}
	return len(h.URL)
}

func withoutRepeats[T comparable](list []T, key func(T) T) []T {
	seen := map[T]bool{}
	return slices.DeleteFunc(list, func(item T) bool {
		repeated := seen[key(item)]
		seen[key(item)] = true
		return repeated
	})
}

func (c observed) origins(list []model.Arg) (all []taint.Origin) {
	for _, arg := range list {
		all = append(all, c.Arg(arg).Origins()...)
	}
	return all
}

func find(origins []taint.Origin, source model.Source) (taint.Origin, bool) {
	if i := slices.IndexFunc(origins, func(o taint.Origin) bool { return o.Source == source }); i >= 0 {
		return origins[i], true
	}
	return taint.Origin{}, false
}

func textsOf(v taint.Value) []string { return v.Texts(func(taint.Value) string { return unknownText }) }

// asShellText spells a value as the shell would come by it, so that the analysis of shell follows it on.
func asShellText(v taint.Value) string {
	for _, origin := range v.Origins() {
		switch origin.Source {
		case downloaded:
			return "$(curl '" + strings.ReplaceAll(origin.Name, "'", "") + "')"
		case decoded:
			return "$(base64 -d)"
		case listedName:
			return origin.Name
		case fileContents:
			if isWhole(origin) {
				return "$(cat '" + strings.ReplaceAll(origin.Name, "'", "") + "')"
			}
		case environment:
			if name := variableOf(origin); name != "" {
				return "${" + name + "}"
			}
		}
	}
	return unknownText
}

// commandLines returns a process as lines of shell.
func commandLines(line taint.Value, vectors [][]taint.Value) []string {
	lines := line.Texts(asShellText)
	for _, vector := range vectors {
		var words []string
		for _, word := range vector {
			text := unknownText
			if texts := word.Texts(asShellText); len(texts) > 0 {
				text = texts[0]
			}
			words = append(words, `"`+strings.NewReplacer(`\`, `\\`, `"`, `\"`).Replace(text)+`"`)
		}
		lines = append(lines, strings.Join(words, " "))
	}
	return lines
}

// run judges the commands that a script starts. Its result is private if they read something that is.
func (o *observer) run(at Place, lines []string) (result answer, replaces bool) {
	for _, line := range lines {
		script, _ := shell.Parse(line) // Text that is built at run time need not parse, and what did parse is judged.
		inner := OfShell(script)
		for _, a := range inner.Actions {
			switch {
			case a.Verb == Captures:
				result = answer{Source: personal, Name: a.Object}
			case a.Verb == ReadsSecret && !strings.HasPrefix(a.Object, "$") && len(script.Commands) == 1 && script.Commands[0].Address == "":
				result = answer{Source: secret, Name: a.Object}
			}
		}
		for _, c := range script.Commands {
			if origin, ok := find(o.saved[pathFrom(c.Dir, c.Runs.Text)], downloaded); ok && c.Runs.Text != "" {
				o.harmFrom(at, Download, origin)
			}
			for _, word := range c.Args {
				if strings.Contains(word.Text, "*") && !strings.Contains(word.Text, unknownText) && encrypts(c) {
					o.encrypted[pathFrom("", word.Text)] = at
				}
			}
			if shell.IsShell(c.Name) && len(script.Commands) == 1 && (len(c.Args) == 0 || shell.HasWord(c.Args, "-i")) {
				o.shell = &at
			}
		}
		if key := (sighting{at, line}); !o.seen[key] {
			o.seen[key] = true
			o.addAt(at, inner)
		}
	}
	return result, result.Source != ""
}
