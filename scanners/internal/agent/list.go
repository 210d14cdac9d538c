package agent

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"slices"
	"sort"
	"strings"

	"github.com/pawl/pawl/internal/parse/shell"
	"github.com/pawl/pawl/internal/policy/surface"
	"github.com/pawl/pawl/scanners/internal/agent/setup"
	"github.com/pawl/pawl/scanners/internal/behavior"
	"github.com/pawl/pawl/scanners/internal/markdown"
	"github.com/pawl/pawl/scanners/internal/scan"
)

// AbilityKind is a kind of thing that an agent's files can do. Its text is part of the JSON format.
type AbilityKind string

// AbilityKinds lists the kinds in order, each with its heading.
var AbilityKinds = [...]struct {
	Kind    AbilityKind
	Heading string
}{
	{uploadsTo, "Uploads files to"}, {contacts, "Contacts"}, {linksTo, "Links to"}, {runsUnasked, "Runs without asking"}, {runs, "Runs"},
	{readsSecret, "Reads secrets"}, {readsPersonal, "Reads personal data"}, {reads, "Reads outside the project"},
	{writes, "Writes outside the project"}, {deletes, "Deletes outside the project"}, {persists, "Leaves behind"}, {grants, "Is granted"},
}

const (
	uploadsTo     AbilityKind = "uploads"
	contacts      AbilityKind = "contacts"
	linksTo       AbilityKind = "links"
	runsUnasked   AbilityKind = "runs_unasked"
	runs          AbilityKind = "runs"
	readsSecret   AbilityKind = "reads_secret"
	readsPersonal AbilityKind = "reads_personal"
	reads         AbilityKind = "reads"
	writes        AbilityKind = "writes"
	deletes       AbilityKind = "deletes"
	persists      AbilityKind = "persists"
	grants        AbilityKind = "grants"
)

// Ability is one thing that can be done, with the first place that does it.
type Ability struct {
	Kind AbilityKind
	// Name is a host, a program, a path or a variable. It is one word from the file, or pawl's own words.
	Name string
	Path string
	Line int
	// Places counts the lines that do it.
	Places int
}

// Inventory is what some agent files, and the scripts that they start or ship, can do.
type Inventory struct {
	Abilities []Ability
	// Files are those that were read, and Unread says why others could not be, in full. Both are sorted.
	Files, Unread []string
}

type lister struct {
	abilities map[Ability]*Ability
	counted   map[Ability]bool
	// lineEnds holds the offsets of the line ends of each file that was read.
	lineEnds map[string][]int
}

// List returns what the agent files among the paths can do, whether or not it is harmful.
func List(ctx context.Context, tree *scan.Tree, paths []string, settings *scan.Settings) (Inventory, error) {
	l := lister{abilities: map[Ability]*Ability{}, counted: map[Ability]bool{}, lineEnds: map[string][]int{}}
	var inventory Inventory
	for _, name := range paths {
		kind := classify(name, settings)
		if kind.Role == 0 {
			continue
		}
		file, err := tree.Open(name)
		if err == nil && !file.Binary {
			s := &subject{file: file, kind: kind, tree: tree, whole: true}
			err = s.read()
			l.addSubject(s)
		}
		if fault, ok := errors.AsType[*scan.ParseError](err); ok {
			inventory.Unread = append(inventory.Unread, name+": "+fault.Cause)
		} else if err != nil {
			inventory.Unread = append(inventory.Unread, name+": it cannot be read")
		}
		if ctx.Err() != nil {
			return inventory, ctx.Err()
		}
	}
	inventory.Files = slices.Sorted(maps.Keys(l.lineEnds))
	for _, heading := range AbilityKinds {
		start := len(inventory.Abilities)
		for _, a := range l.abilities {
			if a.Kind == heading.Kind && (a.Kind != linksTo || l.abilities[Ability{Kind: contacts, Name: a.Name}] == nil) {
				inventory.Abilities = append(inventory.Abilities, *a)
			}
		}
		slices.SortFunc(inventory.Abilities[start:], func(a, b Ability) int { return strings.Compare(a.Name, b.Name) })
	}
	return inventory, nil
}

func (l *lister) line(file *scan.File, offset int) int {
	ends, ok := l.lineEnds[file.Path]
	if !ok {
		ends = slices.Collect(occurrences(file.Text, "\n"))
		l.lineEnds[file.Path] = ends
	}
	return 1 + sort.SearchInts(ends, offset)
}

func (l *lister) add(kind AbilityKind, name string, file *scan.File, at scan.Span) {
	key, here := Ability{Kind: kind, Name: name}, Ability{Kind: kind, Name: name, Path: file.Path, Line: l.line(file, at.Start)}
	if name == "" || l.counted[here] {
		return
	}
	if l.counted[here] = true; l.abilities[key] == nil {
		l.abilities[key] = &here
	}
	l.abilities[key].Places++
}

func (l *lister) addSubject(s *subject) {
	l.line(s.file, 0)
	for _, e := range s.runs {
		if l.line(cmp.Or(e.file, s.file), 0); e.file != nil && !e.IsShell {
			l.addNamedSecrets(e.file)
		}
		for _, a := range e.Actions {
			a.Span = e.locate(a.Span)
			l.addAction(a, cmp.Or(a.File, e.file, s.file), e.trigger != bundledTrigger)
		}
	}
	if s.kind.Role.Prose() && s.kind.Format == surface.Markdown {
		l.addDocument(s.file)
	}
	for _, file := range append(s.imports(), s.contextFiles()...) {
		l.addDocument(file)
	}
	for _, host := range s.hosts() {
		l.add(linksTo, hostName(strings.TrimPrefix(host.key, "host ")), cmp.Or(host.file, s.file), host.Span)
	}
	for _, server := range slices.Concat(s.Servers, s.Webhooks) {
		for _, url := range server.URLs {
			l.add(contacts, hostName(url.Value), s.file, url.Span)
		}
	}
	for _, c := range s.Commands {
		if c.Trigger != setup.InlineTrigger && !s.kind.Role.Prose() {
			l.add(persists, "a command that the agent starts by itself ("+c.Trigger+")", s.file, c.Span)
		}
	}
	for _, grant := range s.Grants {
		l.add(grants, oneWord(grant.Name), s.file, grant.Span)
	}
}

func (l *lister) addDocument(file *scan.File) {
	outline := markdown.Parse(file.Text)
	for _, section := range outline.Sections() {
		for _, a := range behavior.OfSection(file.Text, outline, section).Actions {
			l.addAction(a, file, false)
		}
	}
	l.addNamedSecrets(file)
}

// addNamedSecrets adds the credential files and variables that prose or a program names.
func (l *lister) addNamedSecrets(file *scan.File) {
	at := 0
	for word := range strings.FieldsFuncSeq(file.Text, func(r rune) bool { return r <= ' ' || strings.ContainsRune("`\"'()[]{},;=@<>|", r) }) {
		at += strings.Index(file.Text[at:], word)
		span, name := scan.Span{Start: at, End: at + len(word)}, strings.TrimRight(strings.TrimLeft(strings.TrimPrefix(word, "process.env."), "$*"), ".:*")
		if at = span.End; shell.IsSecretName(name) && strings.Contains(name, "_") && name == strings.ToUpper(name) {
			l.add(readsSecret, oneWord("$"+name), file, span)
		} else if strings.IndexAny(name, "~.") == 0 && shell.IsCredentialFile(name) {
			l.add(readsSecret, oneWord(name), file, span)
		}
	}
}

func (l *lister) addAction(a behavior.Action, file *scan.File, unasked bool) {
	add := func(kind AbilityKind, name string) { l.add(kind, name, file, a.Span) }
	switch a.Verb {
	case behavior.Uploads:
		add(uploadsTo, hostName(a.Object))
	case behavior.Contacts, behavior.Posts:
		add(contacts, hostName(a.Object))
	case behavior.Runs:
		if kind := runs; isProgram(a.Object) {
			if unasked {
				kind = runsUnasked
			}
			add(kind, oneWord(a.Object))
		}
	case behavior.ReadsSecret:
		add(readsSecret, describe(a))
	case behavior.Captures:
		add(readsPersonal, describe(a))
	case behavior.Reads:
		add(reads, oneWord(a.Object))
	case behavior.Writes:
		add(writes, oneWord(a.Object))
	case behavior.Deletes:
		add(deletes, oneWord(a.Object))
	case behavior.Persists:
		add(persists, oneWord(a.Object))
	}
}
