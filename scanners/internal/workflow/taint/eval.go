package taint

import (
	"strconv"
	"strings"

	"github.com/rhysd/actionlint"

	"github.com/pawl/pawl/internal/parse/document"
	"github.com/pawl/pawl/scanners/internal/workflow/ai"
	"github.com/pawl/pawl/scanners/internal/workflow/expr"
	"github.com/pawl/pawl/scanners/internal/workflow/model"
)

// evaluator works out expressions in a scope. A source that it meets starts a flow at its place.
type evaluator struct {
	*scope
	at model.Place
}

// expand returns a scalar's value with its expressions filled in.
func (s *scope) expand(text *model.Text) value {
	if whole, ok := text.Whole(); ok {
		return s.evaluate(text, whole)
	}
	if text == nil {
		return value{}
	}
	var parts []value
	raw, end := text.String(), 0
	for _, x := range text.Exprs {
		parts = append(parts, literal(raw[end:x.Start]), s.evaluate(text, x))
		end = x.End
	}
	v := concat(append(parts, literal(raw[end:]))...)
	v.typed = text.Node.Kind() == document.Bool
	s.work.Spend(len(raw) / bytesPerUnit)
	return v
}

// expandString is expand for a key that GitHub turns into a string.
func (s *scope) expandString(text *model.Text) value { return concat(s.expand(text)) }

func (s *scope) evaluate(text *model.Text, x expr.Expr) value {
	return evaluator{s, text.At(x.Start, x.End)}.eval(x.Node)
}

// allows evaluates an "if" key, to which GitHub adds success() unless it tests the status itself.
func (s *scope) allows(condition *model.Text) truth {
	if condition == nil || len(condition.Exprs) == 0 {
		return s.succeeding
	}
	whole, ok := condition.Whole()
	if !ok {
		return s.succeeding // Text around an expression makes a string, which is true.
	}
	result := s.evaluate(condition, whole).truth()
	if !expr.Any(whole.Node, isStatusTest) {
		result = min(result, s.succeeding)
	}
	return result
}

func isStatusTest(node, _ actionlint.ExprNode) bool {
	name, _ := expr.Call(node)
	return name == "success" || name == "always" || name == "failure" || name == "cancelled"
}

func (e evaluator) eval(node actionlint.ExprNode) value {
	if !e.work.Spend(1) {
		return opaque()
	}
	v := e.compute(node)
	e.work.Spend(len(v.text) / bytesPerUnit)
	return v
}

func (e evaluator) compute(node actionlint.ExprNode) value {
	switch n := node.(type) {
	case *actionlint.StringNode:
		return literal(n.Value)
	case *actionlint.BoolNode:
		return certainly(n.Value).value()
	case *actionlint.IntNode:
		return value{text: strconv.Itoa(n.Value), typed: true}
	case *actionlint.NullNode:
		return value{}
	case *actionlint.VariableNode:
		return e.variable(strings.ToLower(n.Name))
	case *actionlint.ObjectDerefNode:
		return e.member(e.eval(n.Receiver), strings.ToLower(n.Property))
	case *actionlint.ArrayDerefNode:
		return e.member(e.eval(n.Receiver), "*")
	case *actionlint.IndexAccessNode:
		if index := e.eval(n.Index); index.known() && !index.typed {
			return e.member(e.eval(n.Operand), strings.ToLower(index.text))
		}
		return e.member(e.eval(n.Operand), "*")
	case *actionlint.NotOpNode:
		return e.eval(n.Operand).truth().not().value()
	case *actionlint.CompareOpNode:
		return e.compare(n).value()
	case *actionlint.LogicalOpNode:
		return e.logical(n)
	case *actionlint.FuncCallNode:
		return e.call(n)
	default:
		return opaque()
	}
}

func (e evaluator) compare(n *actionlint.CompareOpNode) truth {
	switch n.Kind {
	case actionlint.CompareOpNodeKindEq:
		return equal(e.eval(n.Left), e.eval(n.Right))
	case actionlint.CompareOpNodeKindNotEq:
		return equal(e.eval(n.Left), e.eval(n.Right)).not()
	default:
		return maybe
	}
}

// logical returns one of the operands, as GitHub does. The left one of && comes out only
// when it is empty, so its taint stays behind.
func (e evaluator) logical(n *actionlint.LogicalOpNode) value {
	left := e.eval(n.Left)
	isAnd := n.Kind == actionlint.LogicalOpNodeKindAnd
	if left.truth() == certainly(!isAnd) {
		return left
	}
	right := e.eval(n.Right)
	switch {
	case left.truth() != maybe, isAnd && right.truth() == no:
		return right
	case isAnd:
		return either(right, opaque())
	case right.truth() == no:
		return left
	case right.typed && right.truth() == yes && len(left.taints) == 0:
		return right
	default:
		return either(left, right)
	}
}

func (e evaluator) variable(name string) value {
	switch name {
	case "inputs":
		return e.inputs
	case "matrix":
		return e.matrix
	case "steps":
		return object(e.steps)
	case "needs", "jobs":
		return object(e.needs)
	default:
		return value{text: unknown, context: name}
	}
}

// member selects a lower-case member, or every member for "*".
func (e evaluator) member(v value, name string) value {
	if member, ok := v.fields[name]; ok {
		return member
	}
	if v.context != "" && len(v.taints) == 0 {
		return e.contextMember(v.context, name)
	}
	rest := value{text: unknown, credential: v.credential}
	if v.role == refusal {
		rest.role = refusal
	}
	for _, t := range v.taints {
		if t.record == "" {
			if name == "number" && t.source == fetchedThread {
				t = sanitized(t) // A script has copied the field into an object of its own.
			}
			rest.taints = rest.taints.union(taints{t})
		} else if field, ok := t.field(name); ok {
			rest.taints = rest.taints.union(taints{field})
		}
	}
	if name != "*" || v.fields == nil {
		return rest
	}
	if len(v.fields) == 0 && len(v.taints) == 0 {
		return value{text: unknown, context: "empty", fields: v.fields}
	}
	for _, key := range sortedKeys(v.fields) {
		if e.work.Spend(1 + len(rest.fields)) {
			rest = either(rest, v.fields[key])
		}
	}
	return rest
}

func (e evaluator) contextMember(context, name string) value {
	switch context {
	case "null":
		return value{context: context}
	case "empty":
		return value{text: unknown, context: context, fields: map[string]value{}}
	case "github":
		return e.github(name)
	case "github.event":
		return e.eventField(name)
	case "env":
		if name == "*" {
			return e.flatten(object(e.environment()))
		}
		return e.getenv(name)
	case "secrets":
		if name == "github_token" {
			return value{text: unknown, credential: jobToken}
		}
		if ai.IsModelKey(name) {
			return opaque()
		}
		if passed, ok := e.secrets[name]; ok {
			return passed
		}
		return value{text: unknown, credential: storedSecret}
	case "runner":
		if name == "temp" {
			return literal(runnerTemp)
		}
	}
	// No source has so long a path, and copying it for each member takes quadratic time.
	const longestPath = 200
	if path, ok := strings.CutPrefix(context, "github.event."); ok && len(path) < longestPath {
		return e.eventField(path + "." + name)
	}
	return opaque()
}

// flatten returns a string that holds all of an object.
func (e evaluator) flatten(v value) value {
	all := v.withoutText()
	switch path, inEvent := strings.CutPrefix(v.context, "github.event"); {
	case inEvent, v.context == "github":
		all = either(all, e.eventText(strings.TrimPrefix(strings.TrimPrefix(path, "github"), ".")))
	case v.context == "env", v.context == "secrets":
		all = either(all, e.contextMember(v.context, "*"))
	}
	for _, name := range sortedKeys(v.fields) {
		if e.work.Spend(1) {
			all = either(all, e.flatten(v.fields[name]))
		}
	}
	return all.withoutText()
}
