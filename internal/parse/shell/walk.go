package shell

import (
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/pawl/pawl/internal/parse/budget"
)

// maxSteps bounds the statements and words visited, which calls of functions can multiply.
const maxSteps = 4 << 20

// A statement, and an item of a list, count as several steps for the memory that they keep.
const statementSteps, itemSteps = 12, 4

// walker is the Analysis that lists commands and tracks where data goes.
type walker struct {
	source
	control   Walker[data]
	variables map[string][]Word
	// arguments are the positional parameters, when they are known.
	arguments []Word
	functions map[string]*function
	declared  []*function
	files     map[string]data
	values    []data
	// choices holds the list behind the placeholder of each loop's variable.
	choices map[string][]string
	dir     string
	// captured is set while the output goes to a pipe or a substitution.
	captured bool
	// branches counts the conditions around the current statement.
	branches int
	// pipelines are those around the current statement, outermost first.
	pipelines []Span
	// connection is the command that opened a socket for the rest of the script.
	connection *Command
	// summaries is set when calls may be replayed.
	summaries *summaries

	depth    int
	steps    budget.Steps
	commands []*Command
	hazards  []Hazard
	outputs  []Output
	exports  []Word
	uploads  []Upload
	err      *Error
}

// source places the text being walked in the outermost text.
type source struct {
	text string
	// bounds is the text's place. When exact is unset, nothing finer is known.
	bounds Span
	exact  bool
}

func (s source) span(node syntax.Node) Span {
	return s.place(Span{Start: int(node.Pos().Offset()), End: int(node.End().Offset())})
}

func (s source) place(span Span) Span {
	if !s.exact {
		return s.bounds
	}
	start := min(s.bounds.Start+span.Start, s.bounds.End)
	return Span{Start: start, End: max(start, min(s.bounds.Start+span.End, s.bounds.End))}
}

type function struct {
	source
	body            *syntax.Stmt
	called, running bool
}

func newWalker(text string) *walker {
	w := &walker{
		steps:     budget.Of(maxSteps),
		source:    source{text: text, bounds: Span{Start: 0, End: len(text)}, exact: true},
		variables: map[string][]Word{},
		functions: map[string]*function{},
		files:     map[string]data{},
		choices:   map[string][]string{},
	}
	w.control = Walker[data]{Analysis: w, Branches: &w.branches, RunsWholeLists: true}
	return w
}

// spend counts work against the limits, and reports whether the walk may go on.
func (w *walker) spend(at Span, steps int) bool {
	w.steps.Spend(steps)
	switch {
	case w.err != nil:
	case w.depth > MaxNesting:
		w.err = tooDeep(at.Start)
	case w.steps.Exceeded():
		w.err = overLimit(at.Start, maxSteps, "steps of shell expansion")
	}
	return w.err == nil
}

func (w *walker) report(kind Kind, sink, origin *Command) {
	span := sink.Span
	for _, p := range slices.Backward(w.pipelines) {
		if p.Join(origin.Span).Join(sink.Span) == p {
			span = p
			break
		}
	}
	w.hazards = append(w.hazards, Hazard{Kind: kind, Span: span, Source: origin.Span, URL: origin.Address})
}

func (w *walker) Join(first, second data) data { return first.with(second) }

func (w *walker) Decide(*syntax.Stmt) (holds, known bool) { return false, false }

func (w *walker) Statement(stmt *syntax.Stmt, stdin data) data {
	w.depth++
	defer func() { w.depth-- }()
	start := int(stmt.Pos().Offset())
	c := &Command{Span: w.place(Span{Start: start, End: start})}
	if !w.spend(c.Span, statementSteps) {
		return data{}
	}
	call, simple := stmt.Cmd.(*syntax.CallExpr)
	if simple {
		c.Span = w.span(call)
	}
	streams := w.redirect(c, stmt.Redirs, stdin)
	var stdout data
	if simple {
		stdout = w.call(c, call, streams.stdin)
	} else {
		stdout = w.control.Command(stmt.Cmd, streams.stdin)
	}
	return w.deliver(c, streams, stdout)
}

func (w *walker) Subshell(stmts []*syntax.Stmt, stdin data) data {
	defer func(dir string) { w.dir = dir }(w.dir)
	return w.control.List(stmts, stdin)
}

func (w *walker) Evaluate(node syntax.Node, stdin data) data {
	switch node := node.(type) {
	case *syntax.FuncDecl:
		if node.Name == nil {
			return w.Statement(node.Body, stdin)
		}
		f := &function{source: w.source, body: node.Body}
		w.functions[node.Name.Value], w.declared = f, append(w.declared, f)
	case *syntax.DeclClause:
		return w.declare(node)
	case *syntax.WordIter:
		w.loopOver(node.Name.Value, w.words(node.Items, stdin))
	default:
		w.branches++
		defer func() { w.branches-- }()
		return w.descend(node, stdin)
	}
	return data{}
}

// loopOver gives a loop's variable one unknown value, so that the body is walked once.
func (w *walker) loopOver(name string, items []Word) {
	value := w.unknown(w.within(items...))
	w.setVariable(name, Word{Text: value})
	for _, item := range items {
		w.choices[value] = append(w.choices[value], item.Text)
	}
}

// descend walks the statements anywhere below a node that has no meaning of its own here.
func (w *walker) descend(root syntax.Node, stdin data) (stdout data) {
	syntax.Walk(root, func(node syntax.Node) bool {
		switch node := node.(type) {
		case nil:
			w.depth--
			return true
		case *syntax.Stmt:
			stdout = stdout.with(w.Statement(node, stdin))
			return false
		case *syntax.CmdSubst:
			w.capture(node.Stmts, stdin)
			return false
		}
		if !w.spend(w.bounds, 1) {
			return false
		}
		w.depth++
		return true
	})
	return stdout
}

func (w *walker) Pipeline(stmts []*syntax.Stmt, stdin data) data {
	captured := w.captured
	w.pipelines = append(w.pipelines, w.extent(stmts[0]).Join(w.extent(stmts[len(stmts)-1])))
	for i, stmt := range stmts {
		w.captured = captured || i < len(stmts)-1
		stdin = w.Statement(stmt, stdin)
	}
	w.pipelines = w.pipelines[:len(w.pipelines)-1]
	return stdin
}

// extent returns a statement's span without its terminator or the body of a here-document.
func (w *walker) extent(stmt *syntax.Stmt) Span {
	start := int(stmt.Pos().Offset())
	end := start
	if stmt.Cmd != nil {
		end = int(stmt.Cmd.End().Offset())
	}
	for _, r := range stmt.Redirs {
		end = max(end, int(r.Word.End().Offset()))
	}
	return w.place(Span{Start: start, End: end})
}

func (w *walker) capture(stmts []*syntax.Stmt, stdin data) data {
	defer func(captured bool) { w.captured = captured }(w.captured)
	w.captured = true
	return w.Subshell(stmts, stdin)
}

func (w *walker) call(c *Command, call *syntax.CallExpr, stdin data) data {
	argv := w.words(call.Args, stdin)
	for _, assign := range call.Assigns {
		if len(call.Args) == 0 {
			w.assign(assign, stdin)
		} else if assign.Name != nil {
			value := w.word(assign.Value, stdin)
			c.Env = append(c.Env, Word{w.span(assign), assign.Name.Value + "=" + value.Text, value.Static})
		}
	}
	return w.run(c, argv, stdin)
}

func (w *walker) invoke(f *function, arguments []Word, stdin data) data {
	if f.running {
		return data{}
	}
	outer, outerArguments := w.source, w.arguments
	f.called, f.running, w.source, w.arguments = true, true, f.source, arguments
	stdout := w.Statement(f.body, stdin)
	f.running, w.source, w.arguments = false, outer, outerArguments
	return stdout
}

// uncalledFunctions walks what a library offers to the scripts that source it.
func (w *walker) uncalledFunctions() {
	for i := 0; i < len(w.declared); i++ { //nolint:intrange // the list grows
		if f := w.declared[i]; !f.called {
			clear(w.files)
			w.invoke(f, nil, data{})
		}
	}
}

// locate returns the source for code that a word holds.
func (w *walker) locate(code Word) source {
	inner := source{text: code.Text, bounds: code.Span}
	start, end := code.Start-w.bounds.Start, code.End-w.bounds.Start
	if w.exact && start >= 0 && start <= end && end <= len(w.text) {
		if i := strings.Index(w.text[start:end], code.Text); i >= 0 {
			inner.bounds, inner.exact = Span{Start: code.Start + i, End: code.Start + i + len(code.Text)}, true
		}
	}
	return inner
}

// nested walks shell code that the command holds in a word.
func (w *walker) nested(code Word, arguments []Word, stdin data) data {
	if !w.spend(code.Span, len(code.Text)) {
		return data{}
	}
	// Text that is built at run time need not parse here, so only limits count as errors.
	file, err := parse(code.Text)
	if err != nil && err.Limit {
		err.Offset, w.err = code.Start, err
	}
	outer, outerArguments := w.source, w.arguments
	w.source, w.arguments = w.locate(code), arguments
	stdout := w.control.List(file.Stmts, stdin)
	w.source, w.arguments = outer, outerArguments
	return stdout
}
