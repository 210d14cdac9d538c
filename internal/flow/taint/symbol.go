package taint

import (
	"cmp"
	"slices"
	"strings"

	"github.com/pawl/pawl/internal/flow/model"
)

// symbol is a name in the library tables.
type symbol struct {
	name    string
	members map[string]*symbol
	// Entry is the sum of the name's entries, and listed says whether there is any.
	model.Entry
	listed   bool
	returns  *symbol
	handlers []*model.Handler
	// notable is set when a source, a handler or a process is found at or below the name.
	notable bool
	// isInput is set for a request or the like, which has a member that is outside input.
	isInput bool
}

// anyValue is the name whose members are the methods of all values.
const anyValue = "?"

// newSymbols returns the root of the tree of names.
func newSymbols(libraries []model.Library) *symbol {
	root := &symbol{}
	entries := slices.Concat(libraries...)
	// Aliases come first, so that entries under either name land in one place.
	for _, entry := range entries {
		if entry.Is != "" {
			for _, name := range expand(entry.Names) {
				owner, last := root, name
				if dot := strings.LastIndexByte(name, '.'); dot >= 0 {
					owner, last = root.make(name[:dot]), name[dot+1:]
				}
				target := root.make(entry.Is)
				owner.make(last)
				owner.members[last] = target
			}
		}
	}
	for _, entry := range entries {
		if entry.Is == "" {
			for _, name := range expand(entry.Names) {
				root.make(name).add(entry, root)
			}
		}
	}
	for changed := true; changed; {
		changed = root.markNotable(map[*symbol]bool{})
	}
	root.make(anyValue)
	return root
}

func (s *symbol) make(name string) *symbol {
	for part := range strings.SplitSeq(name, ".") {
		if s.members == nil {
			s.members = map[string]*symbol{}
		}
		if s.members[part] == nil {
			s.members[part] = &symbol{name: strings.TrimPrefix(s.name+"."+part, ".")}
		}
		s = s.members[part]
	}
	return s
}

func (s *symbol) add(e model.Entry, root *symbol) {
	s.listed = true
	s.Source, s.Fills, s.Does = cmp.Or(e.Source, s.Source), cmp.Or(e.Fills, s.Fills), cmp.Or(e.Does, s.Does)
	s.Text, s.Process, s.Handler = cmp.Or(e.Text, s.Text), cmp.Or(e.Process, s.Process), cmp.Or(e.Handler, s.Handler)
	s.Test, s.Unless, s.Limit = cmp.Or(e.Test, s.Test), cmp.Or(e.Unless, s.Unless), cmp.Or(e.Limit, s.Limit)
	s.Sanitizes |= e.Sanitizes
	s.Checks |= e.Checks
	s.Asserts |= e.Asserts
	s.Path |= e.Path
	s.Segment = s.Segment || e.Segment
	s.Starred = s.Starred || e.Starred
	s.Content = s.Content || e.Content
	s.Keeps = s.Keeps || e.Keeps
	s.Sinks = append(s.Sinks, e.Sinks...)
	if e.Of != nil {
		s.Of = e.Of
	}
	if e.Handler != nil {
		s.handlers = append(s.handlers, e.Handler)
	}
	if e.Returns != "" {
		s.returns = root.make(e.Returns)
	}
}

func (s *symbol) markNotable(seen map[*symbol]bool) (changed bool) {
	if seen[s] {
		return false
	}
	seen[s] = true
	notable := s.Source != "" && s.Source != model.Own && s.Source != model.Listing || s.Handler != nil || s.Process != nil || s.returns != nil && s.returns.notable
	for _, m := range s.members {
		changed = m.markNotable(seen) || changed
		notable, s.isInput = notable || m.notable, s.isInput || isOutside(m.Source)
	}
	changed, s.notable = changed || notable != s.notable, notable
	return changed
}

// find returns the symbol with a dotted name, or nil.
func (s *symbol) find(name string) *symbol {
	for part := range strings.SplitSeq(name, ".") {
		if s = s.members[part]; s == nil {
			break
		}
	}
	return s
}

// member returns the entry for a member of a value that s names, or nil.
func (s *symbol) member(name string) *symbol {
	const longestChain = 4
	for _, key := range [...]string{name, "*"} {
		for owner, n := s, 0; owner != nil && n < longestChain; owner, n = owner.returns, n+1 {
			if m := owner.members[key]; m != nil {
				return m
			}
		}
	}
	return nil
}

// source returns the kind of source that a value of this name is, or "".
func (s *symbol) source() model.Source {
	if s.Source == "" && s.returns != nil {
		return s.returns.Source
	}
	return s.Source
}

// expand returns the names that a list with braces stands for.
func expand(names string) []string {
	var all []string
	for name := range strings.FieldsSeq(names) {
		closing := strings.IndexByte(name, '}')
		if closing < 0 {
			all = append(all, name)
			continue
		}
		opening := strings.LastIndexByte(name[:closing], '{')
		for alternative := range strings.SplitSeq(name[opening+1:closing], ",") {
			all = append(all, expand(name[:opening]+alternative+name[closing+1:])...)
		}
	}
	slices.Sort(all)
	return slices.Compact(all)
}
