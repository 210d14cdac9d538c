package gocode

import (
	"slices"
	"strings"

	"github.com/pawl/pawl/internal/flow/coderule"
	"github.com/pawl/pawl/internal/flow/govalue"
	"github.com/pawl/pawl/scanners/internal/scan"
)

// call returns the arguments after a name, and the lexer after them. A call that cannot be
// read is made a suspect. So is every call once the file has been read several times over,
// which only calls nested in calls bring about.
func (s *sifter) call(start, end int) ([]phrase, lexer) {
	const timesOver = 8
	l := lexer{text: s.text[end:min(end+maxCallBytes, len(s.text))]}
	if s.read <= timesOver*len(s.text) {
		args, sure := l.arguments()
		if s.read += l.at; sure {
			return args, l
		}
	}
	s.add(start, nil)
	return nil, l
}

func (s *sifter) prefixTest(start, end int, inFilepathToo bool) {
	if !strings.HasSuffix(s.text[:start], "strings.") && inFilepathToo && s.isFrom(start, "path/filepath") {
		s.add(start, nil)
		return
	}
	args, _ := s.call(start, end)
	if len(args) != 2 {
		return
	}
	subject, prefix := args[0], args[1]
	if text, ok := prefix[0].unquoted(); ok && len(prefix) == 1 && !strings.HasPrefix(text, "..") && (!endsInSlash(text) || !subject.has("len")) {
		return
	}
	if s.isFrom(start, "strings") {
		s.add(start, func(in *sketch) bool { return s.comparesPaths(in.reach(subject), in.reach(prefix)) })
	}
}

func endsInSlash(text string) bool {
	return strings.HasSuffix(text, "/") || strings.HasSuffix(text, `\`)
}

func (s *sifter) comparesPaths(subject, prefix reach) bool {
	both := slices.Concat(subject.phrase, prefix.phrase)
	if subject.partial || prefix.partial || prefix.has("Separator", "PathSeparator") {
		return true
	}
	if s.imports().usedIn(both, "path/filepath") && both.has("Clean", "Abs", "Join", "EvalSymlinks", "Rel") {
		return true
	}
	builds := prefix.joins() || subject.has("len")
	visible := s.imports().usedIn(both, "path/filepath") || s.imports().usedIn(both, "os") || both.namesFile()
	if !builds && (!visible || len(prefix.outer) == 0) {
		return false
	}
	if visible && prefix.anyText(endsInSlash) {
		return true
	}
	all := s.withConstants(prefix)
	return all.has("Separator", "PathSeparator", unread) || visible && all.anyText(endsInSlash)
}

// predicate passes over a call that is plainly part of a condition or a result.
func (s *sifter) predicate(start int) {
	before, at := s.wordBefore(start)
	if before == "." {
		_, at = s.wordBefore(at)
		before, at = s.wordBefore(at)
	}
	if strings.Contains(s.text[at:start], "\n") || before != "!" && before != "&" && before != "|" && before != "return" {
		s.add(start, nil)
	}
}

// indexTest looks for the comparison with 0 on either side of the call.
func (s *sifter) indexTest(hit scan.Hit) {
	start, end := hit.Start+len("."), hit.End-len("(")
	args, l := s.call(start, end)
	if len(args) != 2 {
		return
	}
	for l.last == ")" {
		l.next()
	}
	_, qualifier := s.wordBefore(hit.Start)
	if before, _ := s.wordBefore(qualifier); before == "=" && !strings.HasSuffix(s.text[:qualifier], ":= ") ||
		l.last == "" || (l.last == "==" || l.last == "!=") && l.next() == "0" {
		s.prefixTest(start, end, false)
	}
}

// relCall covers `rel[:2] == ".."`, which has no call of its own.
func (s *sifter) relCall(hit scan.Hit) {
	if s.isFrom(hit.Start+len("."), "path/filepath") {
		s.add(hit.Start, func(in *sketch) bool { return in.comparesSlice })
	}
}

func (s *sifter) execCall(hit scan.Hit) {
	start := hit.Start
	if strings.HasSuffix(s.text[:start], "Fork") {
		start -= len("Fork")
	}
	if s.isFrom(start, "syscall", "golang.org/x/sys/unix") {
		s.starter(start, hit.End-len("("), -1)
	}
}

func (s *sifter) starters() {
	isExec := func(start int) bool { return s.isFrom(start, "os/exec", "golang.org/x/sys/execabs") }
	s.each("Command", func(start, end int) {
		if !isExec(start) {
			return
		}
		if strings.HasPrefix(s.text[end:], "Context") {
			s.starter(start, end+len("Context"), 1)
		} else {
			s.starter(start, end, 0)
		}
	})
	s.each("Cmd", func(start, end int) {
		if s.opensLiteral(end) && isExec(start) {
			s.starter(start, end, -1)
		}
	})
	s.each("Program", func(start, end int) {
		if s.opensLiteral(end) && s.isFrom(start, "github.com/pawl/pawl/safeexec") {
			s.starter(start, end, -1)
		}
	})
}

// opensLiteral tells "Cmd{Path: p}" from "*exec.Cmd {", which opens a function's body.
func (s *sifter) opensLiteral(offset int) bool {
	l := lexer{text: s.text[offset:min(offset+maxCallBytes, len(s.text))]}
	return l.next() == "{" && l.next().isName() && l.next() == ":"
}

// starter tests the argument that names the program, or all of them for an index of -1.
func (s *sifter) starter(start, end, program int) {
	args, _ := s.call(start, end)
	if len(args) < program+2 {
		return
	}
	if program < 0 {
		args = namingProgram(args)
	}
	if program >= 0 {
		if args = args[program : program+1]; len(args[0]) == 1 && args[0][0].isQuoted() && !mayLaunch(args[0]) {
			return
		}
	}
	s.add(start, func(in *sketch) bool {
		r := in.reach(args...)
		return r.partial || mayLaunch(r.phrase) || mayLaunch(s.withConstants(r))
	})
}

// namingProgram drops a starter's attributes, and a literal's fields for the environment and streams.
func namingProgram(args []phrase) []phrase {
	if args[0].at(1) != ":" {
		return args[:min(len(args), 2)]
	}
	return slices.DeleteFunc(args, func(field phrase) bool { return !field[:1].has("Path", "Name", "Args") })
}

func mayLaunch(p phrase) bool {
	return p.anyText(func(text string) bool {
		return coderule.LauncherOf(text) != coderule.Plain || strings.HasSuffix(text, "SHELL") || strings.EqualFold(text, "ComSpec")
	}) || slices.ContainsFunc(p, func(word lexeme) bool { return word == unread || word.isName() && govalue.NamesShell(string(word)) })
}

// sinks finds the uses of the file system in a file that may handle requests or archives.
func (s *sifter) sinks(framework, archive bool) {
	sink := func(start, end int) {
		if args, _ := s.call(start, end); len(args) > 0 {
			s.add(start, func(in *sketch) bool {
				r := in.reach(args...)
				return r.partial || (r.joins() || r.has("Join")) && (in.handlesRequest || archive && r.has("Name", "Linkname"))
			})
		}
	}
	member := func(start int) {
		l := lexer{text: s.text, at: start}
		if l.next() == "." && coderule.PathArguments(string(l.next())) > 0 {
			sink(start, l.at)
		}
	}
	for _, imported := range s.imports() {
		if imported.path != "os" && imported.path != "io/ioutil" {
			continue
		}
		if imported.name != "." {
			s.each(string(imported.name)+".", func(_, end int) { member(end - len(".")) })
			continue
		}
		for l := (lexer{text: s.text}); l.next() != ""; {
			if coderule.PathArguments(string(l.last)) > 0 {
				sink(l.at-len(l.last), l.at)
			}
		}
	}
	others := []string{"ServeFile", "Walk", "WalkDir"}
	if framework {
		others = append(others, "File", "Attachment", "Download")
	}
	for _, name := range others {
		s.each(name, sink)
	}
}
