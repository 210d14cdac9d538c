package shell

import (
	"path"
	"slices"
	"strings"
)

// summaries spares a walk that seeks only downloads from following every call, which takes time
// that is exponential in the depth of the calls. A call is replayed from an earlier one when its
// arguments, its input, and the variables and files that it reads stand to downloads as they did then.
type summaries struct {
	calls map[callKey][]summary
	// journal lists what the calls under way have read and written.
	journal []access
	depth   int
}

type callKey struct {
	function *function
	// inputs holds the relevance of each argument.
	inputs          string
	piped, captured bool
}

type summary struct {
	// accesses are the reads of what was there before the call, the files run, and the last write to each place.
	accesses []access
	// arguments holds, by position, those that must be the same in a replay. The others are empty.
	arguments []string
	stdout    data
}

// place is a variable or a file.
type place struct {
	name   string
	isFile bool
}

type act uint8

const (
	reads act = iota
	runs
	writes
)

type access struct {
	place
	act act
	// relevance is what a read found.
	relevance string
	// exact is set when a replay needs the variable's very text, and not only its relevance.
	exact bool
	// items are a variable's value, and contents a file's.
	items    []Word
	contents data
}

// isDownload is the relevance of downloaded data.
const isDownload = "\x00"

// relevance returns all that matters about a word to the search for downloads, or "" if nothing does.
func (w *walker) relevance(word Word) string {
	if w.within(word).download != nil {
		return isDownload
	}
	w.steps.Spend(len(word.Text) / bytesPerStep)
	first, _, _ := strings.Cut(word.Text, " ")
	if ToolNamed(first).Role == Client || w.functions[first] != nil || runsCode(first) || names(word.Text, downloaders) ||
		w.files[w.key(word.Text)].download != nil || strings.Contains(word.Text, "://") && !isRemote(word.Text) {
		return withoutNumbers(word.Text)
	}
	return ""
}

func runsCode(program string) bool {
	name := program[strings.LastIndexByte(program, '/')+1:]
	return IsShell(name) || strings.HasPrefix(name, "python") || Among(name, "eval source . node ruby perl php pwsh")
}

// withoutNumbers makes the placeholders of different calls alike.
func withoutNumbers(text string) string {
	parts := strings.Split(text, "${_")
	for i := 1; i < len(parts); i++ {
		parts[i] = strings.TrimLeft(parts[i], "0123456789")
	}
	return strings.Join(parts, "${_")
}

func (w *walker) relevanceOfAll(words []Word) string {
	var all strings.Builder
	for _, word := range words {
		if !w.spend(word.Span, 1) {
			break
		}
		all.WriteString(w.relevance(word) + "\n")
	}
	return strings.TrimRight(all.String(), "\n")
}

func (w *walker) relevanceAt(p place) string {
	switch {
	case !p.isFile:
		return w.relevanceOfAll(w.variables[p.name])
	case w.files[p.name].download != nil:
		return isDownload
	default:
		return ""
	}
}

func (w *walker) isRecording() bool { return w.summaries != nil && w.summaries.depth > 0 }

func (w *walker) note(a access) {
	if w.isRecording() {
		w.summaries.journal = append(w.summaries.journal, a)
	}
}

func (w *walker) noteRead(p place) {
	if w.isRecording() {
		a := access{place: p, relevance: w.relevanceAt(p)}
		if !p.isFile {
			a.items = w.variables[p.name]
		}
		w.note(a)
	}
}

func (w *walker) variable(name string) (items []Word, known bool) {
	w.noteRead(place{name: name})
	items, known = w.variables[name]
	return items, known
}

func (w *walker) setVariable(name string, items ...Word) {
	w.variables[name] = items
	w.note(access{place: place{name: name}, act: writes, items: items})
}

// setFile forgets the file when nothing is known of its contents.
func (w *walker) setFile(key string, contents data) {
	if contents == (data{}) {
		delete(w.files, key)
	} else {
		w.files[key] = contents
	}
	w.note(access{place: place{key, true}, act: writes, contents: contents})
}

// invokeOrReplay is invoke for a walk that keeps summaries.
func (w *walker) invokeOrReplay(f *function, arguments []Word, stdin data) data {
	s := w.summaries
	key := callKey{f, w.relevanceOfAll(arguments), stdin.download != nil, w.captured}
	for _, call := range slices.Backward(s.calls[key]) {
		if w.matches(call, arguments) {
			w.replay(call)
			return call.stdout
		}
	}
	start := len(s.journal)
	s.depth++
	stdout := w.invoke(f, arguments, stdin)
	s.depth--
	call := summary{accesses: w.condensed(s.journal[start:]), stdout: stdout}
	if s.journal = s.journal[:start]; s.depth > 0 {
		s.journal = append(s.journal, call.accesses...)
	}
	if w.relevance(stdout.literal) == "" {
		call.stdout = stdout.filtered() // Other arguments would spell another text.
	}
	w.pinFileNames(&call, arguments)
	s.calls[key] = append(s.calls[key], call)
	return stdout
}

func (w *walker) condensed(journal []access) []access {
	w.steps.Spend(len(journal))
	var kept, written []access
	seen, ran, index := map[place]bool{}, map[place]bool{}, map[place]int{}
	for _, a := range journal {
		switch i, again := index[a.place]; {
		case a.act == runs:
			if !ran[a.place] {
				ran[a.place], kept = true, append(kept, a)
			}
			continue
		case a.act == writes && again:
			written[i] = a
		case a.act == writes:
			index[a.place], written = len(written), append(written, a)
		case !seen[a.place]:
			kept = append(kept, a)
		}
		seen[a.place] = true
	}
	return append(kept, written...)
}

// pinFileNames ties a summary to the inputs that spell the name of a file which it runs or saves a download in.
func (w *walker) pinFileNames(call *summary, arguments []Word) {
	var files strings.Builder
	for _, a := range call.accesses {
		if a.act == runs || a.contents.download != nil {
			files.WriteString(a.name + "\n")
		}
	}
	spells := func(word Word) bool {
		return word.Text != "" && w.spend(word.Span, files.Len()/bytesPerStep) && strings.Contains(files.String(), path.Clean(word.Text))
	}
	call.arguments = make([]string, len(arguments))
	for i, argument := range arguments {
		if spells(argument) {
			call.arguments[i] = argument.Text
		}
	}
	for i, a := range call.accesses {
		call.accesses[i].exact = a.act == reads && slices.ContainsFunc(a.items, spells)
	}
}

// matches reports whether the summary holds for a call that is made now.
func (w *walker) matches(call summary, arguments []Word) bool {
	for i, text := range call.arguments {
		if w.steps.Spend(1); text != "" && (i >= len(arguments) || arguments[i].Text != text) {
			return false
		}
	}
	sameText := func(a, b Word) bool { return a.Text == b.Text }
	return !slices.ContainsFunc(call.accesses, func(a access) bool {
		w.steps.Spend(1)
		return a.act == reads && (w.relevanceAt(a.place) != a.relevance || a.exact && !slices.EqualFunc(a.items, w.variables[a.name], sameText))
	})
}

func (w *walker) replay(call summary) {
	for _, a := range call.accesses {
		switch {
		case a.act == reads:
			w.noteRead(a.place)
		case a.act == runs:
			w.note(a)
		case a.isFile:
			w.setFile(a.name, a.contents)
		default:
			w.setVariable(a.name, a.items...)
		}
	}
}
