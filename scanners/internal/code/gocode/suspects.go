package gocode

import (
	"slices"
	"strconv"
	"strings"

	"github.com/pawl/pawl/internal/flow/coderule"
	"github.com/pawl/pawl/internal/flow/govalue"
	"github.com/pawl/pawl/scanners/internal/code/rules"
	"github.com/pawl/pawl/scanners/internal/scan"
)

// The text test picks the declarations in which a finding is possible. It may pick too
// many, never too few: the tests compare it with a pass that parses everything.

// The literals, in the order of fixedLiterals. The predicates follow them.
const (
	hasPrefix = iota
	cutPrefix
	relCall
	isLocal
	localize
	safepathImport
	stringsIndex
	startProcess
	execCall
	execImport
	execabsImport
	safeexecImport
	httpImport
	archiveImport
	ginImport
	echoImport
	fiberImport
	muxImport
	chiImport
	httprouterImport
	firstPredicate
)

var fixedLiterals = [firstPredicate]string{
	"HasPrefix", "CutPrefix", ".Rel(", "IsLocal", "Localize", "pawl/safepath", ".Index(", "StartProcess", "Exec(",
	"os/exec", "sys/execabs", "pawl/safeexec",
	"net/http", "archive/", "gin-gonic/gin", "labstack/echo", "gofiber/fiber", "gorilla/mux", "go-chi/chi", "/httprouter",
}

func literals(settings *scan.Settings) []string {
	list := slices.Clone(fixedLiterals[:])
	for _, name := range rules.Predicates(settings) {
		if name = coderule.PredicateName(name); len(name) < 2 {
			name += "(" // A literal has two bytes or more.
		}
		list = append(list, name)
	}
	return list
}

// suspect is a place where a finding is possible, if its declaration passes a further test.
type suspect struct {
	offset int
	// test is nil when the place alone is enough.
	test func(*sketch) bool
}

// sifter finds one file's suspects.
type sifter struct {
	*unit
	text     string
	suspects []suspect
	// read counts the bytes of the calls that were read.
	read int
}

func (s *sifter) add(offset int, test func(*sketch) bool) {
	s.suspects = append(s.suspects, suspect{offset: offset, test: test})
}

func (s *sifter) sift() {
	pass := s.pass
	paths, names, shells := pass.Enabled(rules.UnconfinedPathJoin), pass.Enabled(rules.UntrustedPathJoin), pass.Enabled(rules.ShellSpawn)
	var seen [firstPredicate]bool
	for _, hit := range pass.Hits {
		if hit.Literal < firstPredicate {
			if s.text[hit.Start:hit.End] != fixedLiterals[hit.Literal] {
				continue
			}
			seen[hit.Literal] = true
		}
		switch literal := hit.Literal; {
		case paths && (literal == hasPrefix || literal == cutPrefix):
			s.prefixTest(hit.Start, hit.End, literal == hasPrefix)
		case paths && literal == stringsIndex:
			s.indexTest(hit)
		case paths && literal == relCall:
			s.relCall(hit)
		case paths && (literal >= firstPredicate || (literal == isLocal || literal == localize) && s.isFrom(hit.Start, "path/filepath")):
			s.predicate(hit.Start)
		case shells && literal == startProcess:
			s.starter(hit.Start, hit.End, -1)
		case shells && literal == execCall:
			s.execCall(hit)
		}
	}
	if paths && seen[safepathImport] {
		s.each("Resolve", func(start, _ int) { s.add(start, nil) })
		s.each("Lexical", func(start, _ int) { s.add(start, nil) })
	}
	if shells && (seen[execImport] || seen[execabsImport] || seen[safeexecImport]) {
		s.starters()
	}
	if names && slices.Contains(seen[httpImport:], true) && s.imports().any(coderule.BringsOutsideNames) {
		s.sinks(s.imports().any(coderule.IsWebFramework), seen[archiveImport])
	}
}

// each visits the occurrences of a word.
func (s *sifter) each(word string, visit func(start, end int)) {
	for at := 0; ; {
		n := strings.Index(s.text[at:], word)
		if n < 0 {
			return
		}
		at += n + len(word)
		visit(at-len(word), at)
	}
}

// wordBefore returns the word, or the one other character, that precedes an offset, and its start.
func (s *sifter) wordBefore(offset int) (string, int) {
	end := len(strings.TrimRight(s.text[:offset], " \t\n"))
	start := end
	for start > 0 && end-start < maxCallBytes && isWordByte(s.text[start-1]) {
		start--
	}
	if start == end && start > 0 {
		start--
	}
	return s.text[start:end], start
}

// isFrom reports whether the name that starts at the offset may be a member of one of the packages.
func (s *sifter) isFrom(offset int, importPaths ...string) bool {
	if offset > 0 && isWordByte(s.text[offset-1]) {
		return false
	}
	qualifier := "."
	if dot, at := s.wordBefore(offset); dot == "." {
		qualifier, _ = s.wordBefore(at)
	}
	return s.imports().has(lexeme(qualifier), importPaths...)
}

// withConstants returns a value's own phrase, and then that of the names from outside its function.
func (s *sifter) withConstants(r reach) phrase {
	all := slices.Clip(r.phrase)
	for i, name := range r.outer {
		if !slices.Contains(r.outer[:i], name) {
			all = append(all, s.constant(name)...)
		}
	}
	return all
}

func (l lexeme) unquoted() (string, bool) {
	if !l.isQuoted() {
		return "", false
	}
	text, err := strconv.Unquote(string(l))
	return text, err == nil
}

func (p phrase) anyText(match func(string) bool) bool {
	return slices.ContainsFunc(p, func(word lexeme) bool {
		text, ok := word.unquoted()
		return ok && match(text)
	})
}

func (p phrase) namesFile() bool {
	return slices.ContainsFunc(p, func(word lexeme) bool {
		return word.isName() && govalue.MeaningOf(string(word)) >= govalue.LikelyFile
	})
}
