package taint

import (
	"maps"
	"slices"

	"github.com/pawl/pawl/internal/flow/ir"
)

func (in *interpreter) fromWildcards(m *module, name string, at ir.Span, depth int) *value {
	for _, wildcard := range m.Wildcards {
		target := in.resolve(m, wildcard)
		if s := in.symbols.find(target.Library); target.Library != "" && s != nil && s.members[name] != nil {
			return in.unknownMember(&value{symbol: s}, name, at)
		}
		if v := in.export(target, name, at, depth+1); v != nil {
			return v
		}
	}
	return nil
}

func (in *interpreter) deferExport(target *importedModule, name string, at ir.Span) *value {
	work := func() *value {
		if v := in.export(target, name, at, 0); v != nil || name != "default" {
			return v
		}
		return in.wholeExport(target)
	}
	v := in.deferring(name, work)
	v.later.module = target
	if len(target.Files) > 0 {
		v.owner = Stem(target.Files[0])
	}
	return v
}

// wholeExport returns what a module is when it is used as a value: its Exports object.
func (in *interpreter) wholeExport(target *importedModule) *value {
	if len(target.Files) != 1 {
		return nil
	}
	m := in.load(target.Files[0])
	if m == nil {
		return nil
	}
	if v := m.exports.value; v.kind != record || len(v.object.members) > 0 || v.object.class != nil {
		return v
	}
	return in.evalOnce(m, lookup{name: "default", exported: true}, m.Exports["default"])
}

// export returns what importers of a module see under a name, or nil.
func (in *interpreter) export(target *importedModule, name string, at ir.Span, depth int) *value {
	if depth > maxAncestry || !in.hasBudget() {
		return nil
	}
	if in.language.DetachedMethods {
		return in.declaredIn(target.Files, name)
	}
	for _, path := range target.Files {
		if m := in.load(path); m != nil {
			if v := in.exportOf(m, name, at, depth); v != nil {
				return v
			}
		}
	}
	if target.Submodules != "" {
		if v := in.importModule(target.from, target.Submodules+name, at); v.kind == imported {
			return v
		}
	}
	return nil
}

func (in *interpreter) exportOf(m *module, name string, at ir.Span, depth int) *value {
	if v := in.evalOnce(m, lookup{name: name, exported: true}, m.Exports[name]); v != nil {
		return v
	}
	if in.language.ExportsGlobals {
		// A package that imports its own submodule has a name that leads back here.
		if v := in.ownGlobal(m, name); v != nil && (v.later == nil || in.finish(v.later) != nil) {
			return v
		}
	}
	if whole := in.forced(m.exports.value); name != "default" || whole.kind == record && whole.object.get(name) != nil {
		if v := in.member(whole, name, at); !v.has(absent) {
			return v
		}
	}
	if name == "default" {
		return nil
	}
	return in.fromWildcards(m, name, at, depth)
}

// anyExport returns the member of a module that has a computed name.
func (in *interpreter) anyExport(target *importedModule, at ir.Span) *value {
	return in.deferring("", func() (all *value) {
		for _, path := range target.Files {
			if m := in.load(path); m != nil {
				all = in.element(m.exports.value)
				for _, name := range slices.Sorted(maps.Keys(m.Exports)) {
					all = join(all, in.exportOf(m, name, at, 0))
				}
			}
		}
		return all
	})
}
