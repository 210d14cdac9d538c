package ratchet

import (
	"cmp"
	"fmt"
	"io/fs"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"github.com/pawl/pawl/internal/finding"
	"github.com/pawl/pawl/internal/finding/digest"
	"github.com/pawl/pawl/internal/flow/places"
	"github.com/pawl/pawl/internal/text/display"
	"github.com/pawl/pawl/scanners"
)

// end is a source or a sink, with the function that it is in.
type end struct {
	what string
	function
	// namesakes is how many functions of its file had that name, so that one can be seen to have gone.
	namesakes int
}

// function is known by its file and a digest of its name.
type function struct{ path, name string }

// ends are the sources and sinks of a finding or of a baseline entry, sorted.
type ends struct{ sources, sinks []end }

// String is the form that a baseline has: "what name namesakes path".
func (e end) String() string {
	return fmt.Sprint(e.what, " ", e.name, " ", e.namesakes, " ", display.URI(e.path))
}

func parseEnd(text string) (e end, ok bool) {
	fields := strings.Fields(text)
	if len(fields) != 4 || strings.Trim(fields[0]+fields[1], "0123456789abcdef") != "" {
		return e, false
	}
	namesakes, countErr := strconv.Atoi(fields[2])
	path, pathErr := url.PathUnescape(fields[3])
	return end{fields[0], function{path, fields[1]}, namesakes}, countErr == nil && pathErr == nil && namesakes >= 0
}

// json returns the members that the ends add to an entry of the baseline, each after a comma.
func (e ends) json() string {
	member := func(key string, list []end) string {
		if len(list) == 0 {
			return ""
		}
		items := make([]string, len(list))
		for i, item := range list {
			items[i] = strconv.QuoteToASCII(item.String())
		}
		return fmt.Sprintf(", %q: [%s]", key, strings.Join(items, ", "))
	}
	return member("sinks", e.sinks) + member("sources", e.sources)
}

func sortEnds(list []end) []end {
	slices.SortFunc(list, func(a, b end) int {
		return cmp.Or(strings.Compare(a.path, b.path), strings.Compare(a.name, b.name), strings.Compare(a.what, b.what))
	})
	return list
}

// signature is the same for findings with the same sources in the same functions.
func (e ends) signature() string {
	var all strings.Builder
	for _, source := range e.sources {
		all.WriteString(source.what + source.name + source.path + "\x00")
	}
	return all.String()
}

// functions knows the functions of a tree. It parses a file on first need.
type functions struct {
	tree   fs.FS
	files  map[string]*fileFunctions
	placed map[*finding.Ends]ends
}

type fileFunctions struct {
	places.Index
	byName map[string][]*places.Place
}

func newFunctions(tree fs.FS) *functions {
	return &functions{tree: tree, files: map[string]*fileFunctions{}, placed: map[*finding.Ends]ends{}}
}

// nameDigest keeps a route's text, which may be a secret, out of the baseline.
func nameDigest(name string) string { return digest.Of(name)[:8] }

func (all *functions) in(path string) *fileFunctions {
	file := all.files[path]
	if file == nil {
		file = &fileFunctions{Index: scanners.Places(all.tree, path), byName: map[string][]*places.Place{}}
		for place := range file.Declared {
			name := nameDigest(place.Name)
			file.byName[name] = append(file.byName[name], place)
		}
		all.files[path] = file
	}
	return file
}

func (all *functions) count(fn function) int { return len(all.in(fn.path).byName[fn.name]) }

// uses reports whether one function names another.
func (all *functions) uses(user, used function) bool {
	targets := all.in(used.path).byName[used.name]
	return len(targets) > 0 && slices.ContainsFunc(all.in(user.path).byName[user.name], func(p *places.Place) bool { return p.Uses[targets[0].Name] })
}

// endsOf places a finding's ends. Two reads of one thing in one function are one source.
func (all *functions) endsOf(f finding.Finding) ends {
	if f.Known.Ends == nil {
		return ends{}
	}
	place := func(found []finding.End) (list []end) {
		seen := map[finding.End]bool{}
		for _, e := range found {
			in := all.in(e.Path).At(e.Offset)
			if e.Offset = int(in.Start); !seen[e] {
				fn := function{e.Path, nameDigest(in.Name)}
				list, seen[e] = append(list, end{e.What, fn, all.count(fn)}), true
			}
		}
		return sortEnds(list)
	}
	if _, ok := all.placed[f.Known.Ends]; !ok {
		all.placed[f.Known.Ends] = ends{place(f.Known.Ends.Sources), place(f.Known.Ends.Sinks)}
	}
	return all.placed[f.Known.Ends]
}
