// Package scanners runs every rule on a file system or on one text, and applies no exceptions.
// It reads only what it is given, and imports nothing of ratchet or cmd.
package scanners

import (
	"context"
	"fmt"
	"io/fs"
	"slices"
	"strings"

	"github.com/pawl/pawl/internal/finding"
	"github.com/pawl/pawl/internal/flow/places"
	"github.com/pawl/pawl/internal/text/treefs"
	"github.com/pawl/pawl/scanners/internal/engine"
	"github.com/pawl/pawl/scanners/internal/scan"
)

// Settings are the choices that a project makes for its scans.
type Settings = scan.Settings

// Change is what the scans of one change's two sides share.
type Change = scan.Change

// Pin is the commit that an action's tag or branch stands for.
type Pin = scan.Pin

// Result holds a scan's findings and allow comments, in a fixed order, and counts of what it read.
type Result = engine.Result

// Secrets is what a scan learnt about the secrets that must stay out of all output.
type Secrets = engine.Secrets

// Redactor masks secrets in text and findings that are about to be shown.
type Redactor = engine.Redactor

// NewRedactor returns a redactor that also knows a scan's secrets, which may be the zero value.
func NewRedactor(secrets Secrets) *Redactor { return engine.NewRedactor(all(), secrets) }

// Options adjust a scan. The zero value scans everything with the default rules.
type Options struct {
	// Paths are the files to scan. Nil means all, and the others are read only as companions.
	Paths []string
	// Enabled picks the rules. Nil means all but the pedantic ones. scan/incomplete is always on.
	Enabled func(*finding.Rule) bool
	// Level gives a rule's configured severity, which scan/incomplete takes if the rule could not run. Nil means its own.
	Level func(*finding.Rule) finding.Severity
	// Base is the tree before a change, under today's file names, for the rules that judge a change.
	Base     fs.FS
	Settings Settings
	// Jobs is how many files are scanned at once. Zero means one for each CPU.
	Jobs int
	// Progress, if set, is called after each file, from any goroutine.
	Progress func(done, total int)
}

// Rules returns every rule of the scanners, sorted by id. Callers must not change them.
func Rules() []*finding.Rule {
	rules := []*finding.Rule{engine.Incomplete}
	for _, scanner := range all() {
		rules = append(rules, scanner.Rules...)
	}
	slices.SortFunc(rules, func(a, b *finding.Rule) int { return strings.Compare(string(a.ID), string(b.ID)) })
	return slices.Compact(rules)
}

// ScanFS scans a tree. A file that cannot be read or parsed is a scan/incomplete finding;
// the error is for a tree that cannot be listed and for the end of ctx.
// If fsys implements [fs.ReadLinkFS], no symlink is followed out of it and no special file is opened.
func ScanFS(ctx context.Context, fsys fs.FS, options Options) (*Result, error) {
	job := newJob(fsys, options)
	if job.Paths == nil {
		var err error
		if job.Paths, err = job.Tree.Paths(); err != nil {
			return nil, fmt.Errorf("cannot list the files: %w", err)
		}
	}
	return engine.Run(ctx, job)
}

// ScanText scans one text, in any encoding, as a file of that name, which decides the rules that apply.
func ScanText(ctx context.Context, name, text string, options Options) (*Result, error) {
	name = treefs.Relative(name)
	options.Paths = []string{name}
	return ScanFS(ctx, treefs.Texts(map[string]string{name: text}), options)
}

// Series returns a function that scans one file after another, each as if it were alone in a tree.
// That is quicker than many calls of ScanFS. The function is for one goroutine.
func Series(options Options) func(ctx context.Context, name string, file *treefs.File) *Result {
	run := engine.Series(newJob(nil, options))
	return func(ctx context.Context, name string, file *treefs.File) *Result {
		return run(ctx, scan.NewTree(treefs.New(treefs.Overlay(nil, map[string]*treefs.File{name: file}))), name)
	}
}

// Dependents returns the other files whose findings can change when options.Paths are added, edited
// or deleted, such as a manifest's lockfile or the settings that run a script. Scan them too.
// Links, and files that name others in their text, are looked for in the listing.
func Dependents(fsys fs.FS, listing treefs.Listing, options Options) []string {
	return engine.Dependents(newJob(fsys, options), listing)
}

// Places returns the functions of a file, in which the ends of findings lie. It is empty for one that cannot be parsed.
func Places(fsys fs.FS, name string) places.Index {
	file, err := scan.NewTree(fsys).Open(name)
	if err != nil {
		return nil
	}
	for _, scanner := range all() {
		if scanner.Places != nil && len(file.Text) <= scanner.MaxSize && scanner.Wants(file, &Settings{}) != scan.Never {
			return scanner.Places(file)
		}
	}
	return nil
}

func newJob(fsys fs.FS, options Options) engine.Job {
	job := engine.Job{
		Scanners: all(),
		Tree:     scan.NewTree(fsys),
		Paths:    options.Paths,
		Settings: options.Settings,
		Enabled:  options.Enabled,
		Level:    options.Level,
		Workers:  options.Jobs,
		Progress: options.Progress,
	}
	if job.Enabled == nil {
		job.Enabled = func(rule *finding.Rule) bool { return !rule.Pedantic }
	}
	if options.Base != nil {
		job.Base = scan.NewTree(options.Base)
	}
	return job
}
