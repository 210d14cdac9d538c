package taint

import (
	"slices"
	"strings"

	"github.com/pawl/pawl/internal/parse/shell"
)

// A variable's value holds the taints of every branch. What is certain on only some of the ways through
// a script, such as that a check has passed, is kept beside it, in a route for each way.

// Past these, routes are merged and facts are dropped, which can only make less safe.
const maxRoutes, maxFacts = 8, 128

type safety uint8

const (
	unchecked safety = iota
	// safeIfOneLine is what grep proves, since it succeeds if any line matches.
	safeIfOneLine
	safe
)

// fact is what is certain about a variable.
type fact struct {
	key    string
	safety safety
	// text is the variable's, if isConstant is set.
	text       string
	isConstant bool
	// copyOf is the key of a variable that holds the same text.
	copyOf string
	// pieceOf is the key of the variable from which all of its untrusted text was cut.
	pieceOf string
}

// route stands for some of the ways to the current command.
type route struct {
	// status is the last command's.
	status shell.Status
	// facts are sorted by key, and shared between routes.
	facts []fact
}

func (r route) find(key string) (int, bool) {
	return slices.BinarySearchFunc(r.facts, key, func(f fact, key string) int { return strings.Compare(f.key, key) })
}

func (r route) about(key string) fact {
	if i, ok := r.find(key); ok {
		return r.facts[i]
	}
	return fact{key: key}
}

// with replaces what the route knows about one variable.
func (r route) with(f fact) route {
	switch i, ok := r.find(f.key); {
	case ok:
		r.facts = slices.Concat(r.facts[:i], []fact{f}, r.facts[i+1:])
	case len(r.facts) < maxFacts:
		r.facts = slices.Concat(r.facts[:i], []fact{f}, r.facts[i:])
	}
	return r
}

// without drops what the route knows about a variable that has changed.
func (r route) without(key string) route {
	if !slices.ContainsFunc(r.facts, func(f fact) bool { return f.key == key || f.copyOf == key || f.pieceOf == key }) {
		return r
	}
	r.facts = slices.DeleteFunc(slices.Clone(r.facts), func(f fact) bool { return f.key == key })
	for i := range r.facts {
		if r.facts[i].copyOf == key {
			r.facts[i].copyOf = ""
		}
		if r.facts[i].pieceOf == key {
			r.facts[i].pieceOf = ""
		}
	}
	return r
}

// merged keeps what holds on both routes.
func (r route) merged(other route) route {
	if slices.Equal(r.facts, other.facts) {
		return r
	}
	both := route{status: r.status}
	for _, f := range r.facts {
		g := other.about(f.key)
		if f.safety = min(f.safety, g.safety); f.text != g.text || !g.isConstant {
			f.text, f.isConstant = "", false
		}
		if f.copyOf != g.copyOf {
			f.copyOf = ""
		}
		if f.pieceOf != g.pieceOf {
			f.pieceOf = ""
		}
		if f != (fact{key: f.key}) {
			both.facts = append(both.facts, f)
		}
	}
	return both
}

// join merges routes that end in one status, unless a flag tells apart one that has passed a check from one that has not.
func (sh *bash) join(some, more []route) (routes []route) {
	for _, r := range slices.Concat(some, more) {
		sh.spendOn(r)
		i := slices.IndexFunc(routes, func(other route) bool {
			return other.status == r.status && (len(routes) >= maxRoutes || !sh.worthKeepingApart(r, other))
		})
		if i < 0 {
			routes = append(routes, r)
		} else {
			routes[i] = routes[i].merged(r)
		}
	}
	return routes
}

func (sh *bash) worthKeepingApart(a, b route) bool {
	if len(sh.checked) == 0 {
		return false
	}
	var inSafety, inFlag bool
	for _, pair := range [...][2]route{{a, b}, {b, a}} {
		sh.spendOn(pair[0])
		for _, f := range pair[0].facts {
			g := pair[1].about(f.key)
			inSafety = inSafety || f.safety != g.safety && sh.checked[f.key]
			inFlag = inFlag || f.isConstant && (!g.isConstant || f.text != g.text)
		}
	}
	return inSafety && inFlag
}

func (sh *bash) spendOn(r route) {
	const factsPerUnit = 16
	sh.work.Spend(len(r.facts) / factsPerUnit)
}

// update changes every route.
func (sh *bash) update(change func(route) route) {
	routes := make([]route, len(sh.routes))
	for i, r := range sh.routes {
		sh.spendOn(r)
		routes[i] = change(r)
	}
	sh.routes = routes
}

// updateFacts changes every fact of every route.
func (sh *bash) updateFacts(change func(*fact)) {
	sh.update(func(r route) route {
		r.facts = slices.Clone(r.facts)
		for i := range r.facts {
			change(&r.facts[i])
		}
		return r
	})
}

func (sh *bash) setStatus(status shell.Status) {
	if len(sh.routes) != 1 || sh.routes[0].status != status {
		sh.routes = sh.join(withStatus(sh.routes, status), nil)
	}
}

func withStatus(routes []route, status shell.Status) []route {
	routes = slices.Clone(routes)
	for i := range routes {
		routes[i].status = status
	}
	return routes
}

// take removes the routes that end in the status, and returns them. One whose status is not known is split in two.
func (sh *bash) take(status shell.Status) (taken []route) {
	all := sh.routes
	if sh.routes = nil; status == shell.AnyStatus {
		return all
	}
	for _, r := range all {
		if r.status != status.Not() {
			taken = append(taken, route{status, r.facts})
		}
		if r.status != status {
			sh.routes = append(sh.routes, route{status.Not(), r.facts})
		}
	}
	return taken
}

func (sh *bash) setAside(status shell.Status) (rejoin func(as shell.Status)) {
	taken := sh.take(status)
	return func(as shell.Status) {
		if as != shell.AnyStatus {
			taken = withStatus(taken, as)
		}
		sh.routes = sh.join(sh.routes, taken)
	}
}

func (sh *bash) negateIf(negated bool) {
	if negated {
		sh.update(func(r route) route { return route{r.status.Not(), r.facts} })
	}
}
