package taint

import (
	"slices"
	"strings"

	"github.com/pawl/pawl/internal/flow/coderule"
	"github.com/pawl/pawl/internal/flow/ir"
	"github.com/pawl/pawl/internal/flow/model"
)

// process is a program that is started, or made ready to start.
type process struct {
	entry *symbol
	words []*item
	at    site
	// readsScript is set for a shell that takes its commands from its standard input.
	readsScript bool
}

// maxVectors is how many ways of putting one command together are judged.
const maxVectors = 16

func (in *interpreter) startProcess(s *symbol, k *call) *process {
	spec := s.Process
	p := &process{entry: s, at: in.site(k.at)}
	if line := in.one(k, spec.Line); line != nil {
		in.checkScript(line, ScriptText, s.name, k)
		return p
	}
	detail := Detail("")
	if option := in.one(k, spec.Shell); option != nil {
		detail = shellOption(in.forced(option), k, in.frame.module.Text)
	}
	for _, words := range in.vectors(spec, k) {
		if p.words = words; detail == "" {
			in.checkCommand(p, k)
		} else if len(words) == 1 {
			in.checkScript(words[0].value, detail, s.name, k)
		} else {
			in.checkScript(spaced(words), detail, s.name, k)
		}
	}
	if input := in.one(k, spec.Input); input != nil {
		in.checkInput(p, input, k)
	}
	return p
}

// shellOption says whether an option starts a shell always, only on Windows, or (with "") never.
func shellOption(option *value, k *call, text string) Detail {
	switch {
	case !option.may(func(alt *value) bool { return alt.truth != falsy }):
		return ""
	case option.truth != truthy && option.may(func(alt *value) bool { return alt.kind == boolean }) &&
		hasAny(words(text[max(0, int(k.at.Start)-600):k.at.End]), "win", "windows", "nt", "mswindows"):
		return WindowsShell
	case option.kind == unknown && option.truth == either:
		return OptionalShell
	default:
		return ScriptText
	}
}

func spaced(words []*item) *value {
	var parts []*value
	for _, word := range words {
		parts = append(parts, word.value, newConstant(" "))
	}
	return newConcat(parts...)
}

// quoted returns arguments as Windows passes them on.
func quoted(words []*item) (all []*item) {
	for _, word := range words {
		if len(word.value.pieces()) == 1 {
			word = &item{value: newConcat(newConstant(`"`), word.value, newConstant(`"`))}
		}
		all = append(all, word)
	}
	return all
}

// vectors returns the ways in which a program and its arguments may be put together.
func (in *interpreter) vectors(spec *model.Process, k *call) [][]*item {
	var prefix []*item
	for _, word := range spec.Prefix {
		prefix = append(prefix, &item{value: newConstant(strings.ReplaceAll(word, "$name", strings.ReplaceAll(k.name, "_", "-")))})
	}
	vectors := [][]*item{prefix}
	for i, arg := range spec.Words {
		for _, it := range in.pick(k, arg) {
			var longer [][]*item
			for _, tail := range in.wordsOf(it, spec) {
				if spec.Argv0 && i == 1 && len(tail) > 0 && !tail[0].many && len(vectors[0]) == 1 {
					if programs(vectors[0][0].value) == nil {
						longer = append(longer, tail)
					}
					tail = tail[1:]
				}
				for _, head := range vectors {
					longer = append(longer, slices.Concat(head, tail))
				}
			}
			vectors = longer[:min(len(longer), maxVectors)]
		}
	}
	return vectors
}

func (in *interpreter) wordsOf(it *item, spec *model.Process) [][]*item {
	v := in.forced(it.value)
	if !v.may(func(alt *value) bool {
		return alt.kind == list || alt.kind == record || alt.kind == function || alt.kind == null
	}) {
		if spec.Splits && !spec.Template {
			return [][]*item{in.splitLoosely(v)}
		} else if spec.Splits || spec.Template && v.kind == concat {
			return [][]*item{splitWords(v)}
		}
		return [][]*item{{{value: v, many: it.many, branch: it.branch}}}
	}
	var ways [][]*item
	for _, alt := range v.alternatives() {
		switch alt.kind {
		case list:
			var flat []*item
			for _, inner := range alt.items() {
				if inner.value.kind == list {
					flat = append(flat, inner.value.items()...)
				} else {
					flat = append(flat, inner)
				}
			}
			ways = append(ways, flat)
		case record, function, null:
			ways = append(ways, nil)
		default:
			ways = append(ways, []*item{{value: alt, many: it.many, branch: it.branch}})
		}
	}
	return ways
}

// programs returns the names, without folder or ".exe", of the programs that a word may start.
func programs(word *value) (names []string) {
	for _, alt := range word.alternatives() {
		_, whole := alt.prefix()
		if suffix := alt.suffix(); whole || strings.ContainsAny(suffix, `/\.`) {
			names = append(names, coderule.ProgramName(suffix))
			continue
		}
		pieces := alt.pieces()
		if last := pieces[len(pieces)-1]; last.kind == choice {
			names = append(names, programs(last)...)
			continue
		} else if last.kind != unknown || isUntrusted(last) {
			continue
		}
		// A program that is chosen at run time is known by its variable: cfg.Shell, gitPath.
		all := words(pieces[len(pieces)-1].text)
		for len(all) > 1 && hasAny(all[len(all)-1:], "path", "bin", "binary", "exe", "executable", "name", "cmd", "command") {
			all = all[:len(all)-1]
		}
		switch name := strings.Join(all[max(len(all)-1, 0):], ""); {
		case name == "shell":
			names = append(names, "sh", "cmd", "pwsh")
		case name == "spec" || name == "comspec":
			names = append(names, "cmd")
		case name == "sh" || name == "bash" || name == "powershell" || name == "pwsh" || name != "find" && optionSyntaxOf(name) != nil:
			names = append(names, name)
		}
	}
	return names
}

// namesProgram reports whether an argument is the name of a shell or of a program with dangerous options, or starts with one.
func namesProgram(v *value) bool {
	if items := v.items(); len(items) > 0 {
		v = items[0].value
	}
	const longest = 20
	if v.kind != constant || len(v.text) > longest || v.text == "find" || v.text == "cmd" {
		return false
	}
	return coderule.LauncherOf(v.text) > coderule.Wrapper || optionSyntaxOf(v.text) != nil
}

func isNotPlain(program string) bool {
	return coderule.LauncherOf(program) != coderule.Plain || HasDangerousOptions(program)
}

// checkCommand judges a program that is started from a list of arguments.
func (in *interpreter) checkCommand(p *process, k *call) {
	const mostWrappers = 4
	words := slices.Clone(p.words)
	// The program, and then the first arguments if they matter, may be constants from other files.
	for i, word := range words[:min(len(words), mostWrappers)] {
		if word.value.later != nil && (i == 0 || slices.ContainsFunc(programs(words[0].value), isNotPlain)) {
			words[i] = &item{value: in.forced(word.value), many: word.many, branch: word.branch}
		}
	}
	for range mostWrappers + 1 {
		if len(words) == 0 {
			return
		}
		in.checkProgram(words[0].value, p.entry.name, k)
		wraps, names := false, programsOf(words)
		if len(names) == 0 {
			in.noteWrapper(words, p.entry.name, k)
			if in.run.thorough && len(in.run.unknownPrograms) < maxItems {
				in.run.unknownPrograms = append(in.run.unknownPrograms, in.site(k.at).place())
			}
		} else if slices.ContainsFunc(names, HasDangerousOptions) {
			in.noteQueue(words, p.entry.name, k)
		}
		for _, name := range names {
			launcher := coderule.LauncherOf(name)
			wraps = wraps || launcher == coderule.Wrapper
			p.readsScript = p.readsScript || readsScript(launcher, words[1:])
			in.checkArguments(name, launcher, words[1:], p, k)
		}
		if !wraps {
			return
		}
		words = unwrap(words[1:])
	}
}

func (in *interpreter) checkArguments(program string, launcher coderule.Launcher, args []*item, p *process, k *call) {
	name := p.entry.name
	switch script := scriptOf(launcher, args); {
	case launcher == coderule.Batch && p.entry.Process.QuotesBatch:
	case launcher == coderule.Batch:
		in.checkScript(spaced(quoted(script)), BatchFile, name, k)
	case len(script) == 1:
		in.checkScript(script[0].value, ScriptText, name, k)
	case launcher == coderule.POSIX && len(script) == 0, launcher == coderule.Plain:
		in.checkOptions(program, args, name, k)
		if program != "git" { // It refuses paths outside its work tree.
			in.checkPaths(args, name, k)
		}
		in.checkRemote(program, args, name, k)
	case len(script) > 0:
		in.checkScript(spaced(quoted(script)), ScriptText, name, k)
	}
}

// checkPaths reports input that was joined to a root, in a path that a program is given.
func (in *interpreter) checkPaths(args []*item, name string, k *call) {
	for _, arg := range args {
		if start, _ := arg.value.prefix(); arg.value.path&model.FilePath == 0 || strings.Contains(start, "://") || !isUntrusted(arg.value) {
			continue
		}
		for _, t := range in.unsafe(in.forcedParts(arg.value), traversal) {
			if isOutside(t.source) && t.joined != nil {
				in.reportUse(model.Sink{Danger: model.Traversal}, name, t, arg.value, k)
			}
		}
	}
}

func (in *interpreter) checkInput(p *process, text *value, k *call) {
	if p.readsScript {
		in.checkScript(text, ScriptText, p.entry.name, k)
	}
}

// setOfProcess assigns to a member of a process that has not started yet.
func (in *interpreter) setOfProcess(owner *value, name string, v *value, at ir.Span) {
	s := owner.symbol.member(name)
	switch k := (&call{at: at, name: name}); {
	case s == nil:
	case s.Does == model.WritesInput:
		in.checkInput(owner.process, v, k)
	case s.Does == model.Arguments:
		if p := owner.process; p.at.in == in.frame.module {
			k.at = p.at.Span
		}
		owner.process.words = in.spread(v)
		in.checkCommand(owner.process, k)
	}
}

// NamesProgram reports whether the name of a variable says that it holds a shell or a program with dangerous options.
func NamesProgram(name string) bool { return programs(opaque(name)) != nil }
