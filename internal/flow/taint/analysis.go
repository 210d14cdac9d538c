// Package taint follows untrusted values through lowered code, in any language, to the calls that they must not reach.
// It may import the other folders of internal/flow that are not front ends.
//
// It is an abstract interpreter. Each function of a file that holds a trigger is run by itself, on unknown
// arguments. Calls are followed where they are given something of interest, and what a function did with
// one kind of arguments is remembered. A check adds a fact about a value's origin, which holds on the paths behind it.
package taint

import (
	"fmt"
	"hash/maphash"
	"maps"
	"path"
	"runtime"
	"slices"
	"strings"
	"sync"

	"github.com/pawl/pawl/internal/flow"
	"github.com/pawl/pawl/internal/flow/coderule"
	"github.com/pawl/pawl/internal/flow/ir"
	"github.com/pawl/pawl/internal/flow/model"
)

// Engine analyses one language. It can be used by many goroutines at once.
type Engine struct {
	language *flow.Language
	symbols  func() *symbol
}

// New returns an engine. It does no work until it is used.
func New(language *flow.Language) *Engine {
	return &Engine{language: language, symbols: sync.OnceValue(func() *symbol { return newSymbols(language.Libraries()) })}
}

// Options say what to analyse.
type Options struct {
	Tree flow.Tree
	// Starts are the files to start from, with ordered spans that pick their functions.
	Starts map[string][]ir.Span
	// Focus returns the ordered spans of any file whose functions are worth running, and Hits those of its triggers.
	Focus, Hits func(path string) []ir.Span
	// Importers returns the files that may import some others, also through a third.
	Importers func(paths []string) []string
	// Predicates are the project's own containment functions, and Declared its own sources, sinks and sanitizers.
	Predicates []string
	Declared   model.Library
}

// Result is what an analysis found, in a fixed order.
type Result struct {
	Findings []Finding
	Problems []Problem
	// Dropped are the files with a function into which outside input was not followed, because of a limit.
	Dropped []string
}

// Problem says why a file that a rule needed could not be analysed in full.
type Problem struct {
	Path   string
	Offset int
	Cause  string
}

// SyntaxError is the Cause for a file in which some lines were read only in part.
const SyntaxError = "it has a syntax error, or syntax that pawl does not know"

// analysis is what outlives the loaded files.
type analysis struct {
	language     *flow.Language
	options      Options
	tree         flow.Tree
	workspace    flow.Workspace
	symbols      *symbol
	predicates   []string
	declarations map[string][]declaration
	expressions  map[string]*expression
	seed         maphash.Seed
	// observer is nil unless the analysis is for Observe.
	observer         Observer
	followsEveryCall bool

	hits      []hit
	kept      map[hitKey]int
	problems  map[string]Problem
	functions map[Place]*funcInfo
	// interfaces holds what each library exports.
	interfaces map[string]map[Place]bool
	// bundles says of the files that were looked at whether a bundler made them.
	bundles map[string]bool
	// imported says of the files that were looked at whether the program imports them.
	imported map[string]bool
	// groups holds what routeGroups found for each file.
	groups map[string]map[string][]string
	// methodFiles lists the files that declare a method of each name, once an interface has needed it.
	methodFiles map[string][]string
	// servers holds what the tools of each file do with paths.
	servers map[string]*toolServer
	// passages holds the shells that runs came to through a called function.
	passages map[passage]bool
	dropped  map[string]bool
	// wanted are the names of the functions whose callers are sought.
	wanted map[string]bool
	// producers are the functions that return a source, and whose callers have not been sought.
	producers []*funcInfo
	// mail holds the input that has been left for other code, by its key. IsTaking is set while that code is run.
	mail         map[string]*mailbox
	isTaking     bool
	wordSets     map[string]*wordSet
	archiveSigns map[string]archiveSigns
	// keepsUploadsFolders says whether any file tells multer to, once that has been asked.
	keepsUploadsFolders truth
	// startFile is the one whose functions are being run.
	startFile string
	// steps counts the work done, and allowance is what the loaded files justify.
	steps, allowance int
}

const (
	// maxLoaded is how many bytes of source are kept in lowered form, unless one file needs more.
	maxLoaded = 6 << 20
	// maxOrigins is how many origins are kept from one file to the next.
	maxOrigins = 100_000
	// maxCallerRounds is how many callers up a parameter is traced.
	maxCallerRounds = 4
	// maxHandovers is how often in a row input is followed from where it is left to where it is taken.
	maxHandovers = 2
)

// Analyze follows values from the files to start from.
func (e *Engine) Analyze(options Options) Result {
	if len(options.Starts) == 0 {
		return Result{}
	}
	a := &analysis{
		language: e.language, options: options, tree: options.Tree, symbols: e.symbols(), seed: maphash.MakeSeed(),
		workspace:    &cachedWorkspace{Workspace: e.language.Open(options.Tree), roles: map[string]flow.Role{}, entries: map[string][]string{}},
		declarations: indexDeclared(options.Declared), expressions: map[string]*expression{},
		kept: map[hitKey]int{}, passages: map[passage]bool{}, dropped: map[string]bool{}, problems: map[string]Problem{}, functions: map[Place]*funcInfo{},
		interfaces: map[string]map[Place]bool{}, wanted: map[string]bool{}, bundles: map[string]bool{}, imported: map[string]bool{},
		groups: map[string]map[string][]string{}, servers: map[string]*toolServer{}, mail: map[string]*mailbox{}, allowance: 20 * stepsPerRun,
	}
	for _, name := range coderule.Predicates(options.Predicates) {
		a.predicates = append(a.predicates, coderule.PredicateName(name))
	}
	in := a.newInterpreter()
	runAll := func(work map[string][]ir.Span, run func(path string)) {
		for _, path := range slices.Sorted(maps.Keys(work)) {
			if in.loaded > maxLoaded || len(in.origins) > maxOrigins {
				in = a.newInterpreter()
			}
			a.startFile = path
			if !in.survives(path, func() { run(path) }) {
				in = a.newInterpreter()
			}
		}
	}
	work := options.Starts
	for round := 0; len(work) > 0; round++ {
		runAll(work, func(path string) { in.runFile(path, work[path], round > 0) })
		if work = nil; round < maxCallerRounds {
			work = in.seekCallers(a.hits)
		}
	}
	a.producers = nil
	for range maxHandovers {
		work = a.seekTakers()
		runAll(work, func(path string) { in.runTakers(path, work[path]) })
		work = in.seekCallers(nil) // Those of the functions that only return what they take.
		runAll(work, func(path string) { in.runTakers(path, work[path]) })
	}
	result := Result{Findings: a.findings()}
	for path, isDropped := range a.dropped {
		if isDropped {
			result.Dropped = append(result.Dropped, path)
		}
	}
	slices.Sort(result.Dropped)
	for _, path := range slices.Sorted(maps.Keys(a.problems)) {
		if len(options.Focus(path)) > 0 {
			result.Problems = append(result.Problems, a.problems[path])
		}
	}
	return result
}

func (a *analysis) newInterpreter() *interpreter {
	return &interpreter{
		analysis: a, modules: map[string]*module{}, imports: map[importKey]*importedModule{}, texts: map[string]string{},
		packageNames: map[packageName]*value{}, origins: map[originKey]*origin{}, overlays: map[*value]*object{},
		registered: map[registration]bool{}, fruitless: map[callShape]int{}, mounted: map[*value][]middleware{},
	}
}

// survives turns a crash into a problem with one file, so that the others are still analysed.
func (a *analysis) survives(path string, run func()) (ok bool) {
	defer func() {
		if cause, isBug := recover().(runtime.Error); !ok {
			a.problems[path] = Problem{Path: path, Cause: "it crashed, which is a bug in pawl"}
			if isBug {
				a.problems[path] = Problem{Path: path, Cause: fmt.Sprintf("it crashed, which is a bug in pawl (%v in %s)", cause, crashSite())}
			}
		}
	}()
	run()
	return true
}

// crashSite returns the line of pawl that is panicking.
func crashSite() string {
	var callers [16]uintptr
	for frames := runtime.CallersFrames(callers[:runtime.Callers(3, callers[:])]); ; {
		if frame, more := frames.Next(); !more || !strings.HasPrefix(frame.Function, "runtime.") {
			return fmt.Sprintf("%s:%d", path.Base(frame.File), frame.Line)
		}
	}
}

func (a *analysis) tooDeep(at site) {
	if _, known := a.problems[at.in.Path]; !known {
		a.problems[at.in.Path] = Problem{Path: at.in.Path, Offset: int(at.Start), Cause: flow.TooDeep}
	}
}

type cachedWorkspace struct {
	flow.Workspace
	roles   map[string]flow.Role
	entries map[string][]string
}

func (c *cachedWorkspace) Entries(path string) []string {
	entries, ok := c.entries[path]
	if !ok {
		entries = c.Workspace.Entries(path)
		c.entries[path] = entries
	}
	return entries
}

func (c *cachedWorkspace) Role(path string) flow.Role {
	role, ok := c.roles[path]
	if !ok {
		role = c.Workspace.Role(path)
		c.roles[path] = role
	}
	return role
}
