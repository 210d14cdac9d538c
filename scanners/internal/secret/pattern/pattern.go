// Package pattern runs a regular expression only where it can match. Of pawl it imports only scan.
//
// From the expression's syntax it derives what must surround each of its literals, and it compiles the
// expression when some text first passes that test.
package pattern

import (
	"cmp"
	"regexp"
	"regexp/syntax"
	"slices"
	"sync"

	"github.com/pawl/pawl/scanners/internal/scan"
)

// Pattern is a regular expression and the literals, called anchors, that lead to its matches.
type Pattern struct {
	// sites lists, for each anchor, where it can stand in a match.
	sites [][]site
	// runs are the shapes, each split where its longest step starts.
	runs   []site
	whole  step
	regexp func() *regexp.Regexp
}

// site is a shape, split at a step. The steps before that one are reversed.
type site struct {
	before, after shape
}

func split(sh shape, at int) site {
	before := slices.Clone(sh[:at])
	slices.Reverse(before)
	return site{before, sh[at:]}
}

// New prepares an expression that cannot match empty text. Anchors are in lower case. One that
// is no part of the expression is a keyword: it lets the expression match anywhere in the text.
func New(re *syntax.Regexp, anchors []string) *Pattern {
	p := &Pattern{
		sites:  make([][]site, len(anchors)),
		whole:  blur(re),
		regexp: sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(re.String()) }),
	}
	shapes := shapesOf(re)
	for i, anchor := range anchors {
		for _, sh := range shapes {
			for at := range sh {
				if sh[at:].spells(anchor) {
					p.sites[i] = append(p.sites[i], split(sh, at))
				}
			}
		}
		if p.IsKeyword(i) && p.runs == nil {
			for _, sh := range shapes {
				longest := slices.MaxFunc(sh, func(a, b step) int { return cmp.Compare(a.min, b.min) })
				p.runs = append(p.runs, split(sh, slices.Index(sh, longest)))
			}
		}
	}
	return p
}

// Regexp returns the compiled expression.
func (p *Pattern) Regexp() *regexp.Regexp { return p.regexp() }

// IsKeyword reports whether the anchor is no part of the expression.
func (p *Pattern) IsKeyword(anchor int) bool { return len(p.sites[anchor]) == 0 }

// Fits reports whether the anchor that starts at text[at] could lead to a match.
func (p *Pattern) Fits(text string, anchor, at int) bool {
	_, ok := surround(p.sites[anchor], text, at)
	return ok || p.IsKeyword(anchor)
}

// surround returns how far a match could reach on each side of text[at], if one of the sites is there.
func surround(sites []site, text string, at int) (reach [2]int, ok bool) {
	for i := range sites {
		after := sites[i].after.follow(text, at, 1)
		if after < 0 {
			continue
		}
		if before := sites[i].before.follow(text, at-1, -1); before >= 0 {
			reach, ok = [2]int{max(reach[0], before), max(reach[1], after)}, true
		}
	}
	return reach, ok
}

// Search gathers the stretches of one text in which a pattern could match.
type Search struct {
	pattern  *Pattern
	text     string
	windows  []scan.Span
	anywhere bool
}

// Search starts a search of the text.
func (p *Pattern) Search(text string) *Search { return &Search{pattern: p, text: text} }

// Add notes an anchor that starts at text[at]. Calls must come in order of position.
func (s *Search) Add(anchor, at int) {
	if s.pattern.IsKeyword(anchor) {
		s.anywhere = true
	} else if reach, ok := surround(s.pattern.sites[anchor], s.text, at); ok {
		s.open(at, reach)
	}
}

// open adds the window around text[at]. Past the horizon it takes in whatever a match could hold,
// reading no byte of the last window again.
func (s *Search) open(at int, reach [2]int) {
	window, whole := scan.Span{Start: at - reach[0], End: at + reach[1]}, &s.pattern.whole
	var last scan.Span
	if len(s.windows) > 0 {
		last = s.windows[len(s.windows)-1]
	}
	if reach[0] >= horizon {
		for window.Start > last.End && at-window.Start < whole.max && whole.set.has(s.text[window.Start-1]) {
			window.Start--
		}
		if window.Start <= last.End {
			window.Start = max(0, min(window.Start, at-whole.max))
		}
	}
	if reach[1] >= horizon {
		window.End = min(len(s.text), max(window.End, last.End))
		for window.End < len(s.text) && window.End-at < whole.max && whole.set.has(s.text[window.End]) {
			window.End++
		}
	}
	for len(s.windows) > 0 && window.Start <= s.windows[len(s.windows)-1].End {
		last, s.windows = s.windows[len(s.windows)-1], s.windows[:len(s.windows)-1]
		window = scan.Span{Start: min(window.Start, last.Start), End: max(window.End, last.End)}
	}
	s.windows = append(s.windows, window)
}

// openRuns takes for an anchor every run of bytes that could be the longest step of a shape.
func (s *Search) openRuns() {
	longest := step{min: unbounded}
	for _, run := range s.pattern.runs {
		longest.set.union(run.after[0].set)
		longest.min = min(longest.min, run.after[0].min)
	}
	s.windows = s.windows[:0]
	for end, length := 1, 0; end <= len(s.text); end++ {
		if length++; !longest.set.has(s.text[end-1]) {
			length = 0
		}
		if length < longest.min {
			continue
		}
		if reach, ok := surround(s.pattern.runs, s.text, end-longest.min); ok {
			s.open(end-longest.min, reach)
		}
	}
}

// Matches returns what FindAllStringSubmatchIndex finds around the anchors, as offsets in the text.
func (s *Search) Matches() [][]int {
	if s.anywhere {
		s.openRuns()
	}
	var all [][]int
	for _, window := range s.windows {
		// A byte of context on each side gives \b and $ their true meaning within the window.
		start, end := max(0, window.Start-1), min(len(s.text), window.End+1)
		for _, match := range s.pattern.regexp().FindAllStringSubmatchIndex(s.text[start:end], -1) {
			if start+match[0] < window.Start || start+match[1] > window.End {
				continue
			}
			for i := range match {
				if match[i] >= 0 {
					match[i] += start
				}
			}
			all = append(all, match)
		}
	}
	return all
}
