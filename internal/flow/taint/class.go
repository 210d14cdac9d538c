package taint

import (
	"slices"
	"strings"

	"github.com/pawl/pawl/internal/flow/ir"
)

// maxAncestry is how many base classes deep a member is looked for.
const maxAncestry = 8

func (in *interpreter) newClass(c *ir.Class) *value {
	v := &value{kind: class, text: c.Name, truth: truthy, object: &object{declaration: c, home: in.frame}}
	in.frame.captured = true
	v.object.bases = in.evalAll(c.Bases)
	before := len(in.run.closures)
	for _, n := range c.Members {
		if n != nil {
			v.object.slot(n.Text).value = in.eval(n)
		}
	}
	for _, method := range in.run.closures[before:] {
		if method.class == nil && method.home == in.frame {
			method.class = v
		}
	}
	return v
}

// classMember returns a method or a static member of a class or of its bases, or nil.
func (in *interpreter) classMember(c *value, name string, depth int) *value {
	if c.kind != class || depth > maxAncestry {
		return nil
	}
	if v := c.object.get(name); v != nil {
		return v
	}
	if in.language.DetachedMethods {
		if v := in.declared(c.object.home.module, c.text+"."+name); v != nil {
			return v
		}
	}
	return in.baseMember(c, name, depth)
}

func (in *interpreter) baseMember(c *value, name string, depth int) *value {
	for _, base := range c.object.bases {
		if v := in.classMember(in.forced(base), name, depth+1); v != nil {
			return v
		}
	}
	return nil
}

// ancestry returns a class and its bases, nearest first. Those from libraries are among them.
func (in *interpreter) ancestry(c *value) []*value {
	all := []*value{c}
	for i := 0; i < len(all) && len(all) < 2*maxAncestry; i++ {
		if all[i].kind == class {
			for _, base := range all[i].object.bases {
				all = append(all, in.forced(base))
			}
		}
	}
	return all
}

// inherited returns a member that a class has from a library's, or an unknown value.
func (in *interpreter) inherited(c, owner *value, name string, at ir.Span) *value {
	for _, base := range in.ancestry(c) {
		if base.symbol != nil && base.symbol.member(name) != nil {
			return in.unknownMember(&value{symbol: base.symbol, taints: owner.taints}, name, at)
		}
	}
	return opaque(name)
}

// declaredMember returns what a type says of a member, of which v is what is known otherwise.
func (in *interpreter) declaredMember(typ, owner, v *value, name string, at ir.Span) *value {
	if typ.later != nil && !isUntrusted(v) && typ.later.result == nil {
		v = v.clone()
		known := v.clone()
		v.later = typ.later.then(func(forced *value) *value { return in.declaredMember(forced, owner, known, name, at) })
		return v
	}
	switch typ = in.forced(typ); typ.kind {
	case record:
		if field := typ.object.get(name); field != nil {
			return in.typedMember(owner, v, field, at)
		}
		if spread := typ.object.rest.value; spread != nil && spread.later != nil && isUntrusted(v) { // A schema takes fields from another file's.
			if field := in.option(spread, name, at); field != nil {
				return in.typed(v, field, at)
			}
		}
		return v
	case class:
	default:
		if typ.symbol != nil && typ.symbol.member(name) != nil {
			return in.unknownMember(&value{symbol: typ.symbol, taints: taintsOf(owner)}, name, at)
		}
		return v
	}
	for _, c := range in.ancestry(typ) {
		if field, ok := fieldOf(c, name); ok {
			if initial := c.object.get(name); initial != nil && !isUntrusted(v) && initial.kind != null {
				return initial
			}
			return in.typedMember(owner, in.constructed(typ, owner, v, name), in.evalIn(c.object.home, field.Type), at)
		}
	}
	if method := in.classMember(typ, name, 0); method != nil {
		return bound(method, owner)
	}
	if fromLibrary := in.inherited(typ, owner, name, at); fromLibrary.symbol != nil {
		return fromLibrary
	}
	return in.constructed(typ, owner, v, name)
}

func fieldOf(c *value, name string) (ir.Param, bool) {
	if c.kind == class {
		fields := c.object.declaration.Fields
		if i := slices.IndexFunc(fields, func(f ir.Param) bool { return f.Name == name }); i >= 0 {
			return fields[i], true
		}
	}
	return ir.Param{}, false
}

// constructed returns what the constructor puts in a member of an instance that was made elsewhere, or else v.
func (in *interpreter) constructed(c, owner, v *value, name string) *value {
	if owner.kind == unknown && !isUntrusted(v) && in.constructor(c) != nil {
		if initial := in.specimen(c).object.get(name); initial != nil && (initial.kind == record || initial.symbol != nil || initial.later != nil) {
			return initial
		}
	}
	return v
}

func (in *interpreter) constructor(c *value) *value {
	for _, ancestor := range in.ancestry(c) {
		if ancestor.kind == class && ancestor.object.declaration.Constructor != "" {
			if v := ancestor.object.get(ancestor.object.declaration.Constructor); v != nil && v.kind == function {
				return v
			}
		}
	}
	return nil
}

func (in *interpreter) entered(manager *value, op *operation) *value {
	if isInstance(manager) && isUntrusted(manager) {
		for _, name := range [...]string{"__enter__", "__aenter__"} {
			if method := in.classMember(manager.object.class, name, 0); method != nil {
				if given := in.invoke(bound(method, manager), op.with()); given.kind != unknown || given.symbol != nil || isUntrusted(given) {
					return given
				}
			}
		}
	}
	return manager
}

// methodsNamedAs returns the methods of an instance that a computed name may pick.
func methodsNamedAs(name, instance *value) (all *value) {
	start, _ := name.prefix()
	declared := instance.object.class.object
	for _, m := range declared.members[:min(len(declared.members), maxAlternatives)] {
		if m.value != nil && m.value.kind == function && strings.HasPrefix(m.name, start) && strings.HasSuffix(m.name, name.suffix()) && m.name != declared.declaration.Constructor {
			all = join(all, bound(m.value, instance))
		}
	}
	return all
}

func newInstance(c *value) *value {
	v := newRecord()
	v.text, v.object.class = c.text, c
	return v
}

// specimen returns an instance whose constructor was given unknown arguments.
func (in *interpreter) specimen(c *value) *value {
	o := c.object
	if o.specimen == nil {
		o.specimen = newInstance(c)
		if constructor := in.constructor(c); constructor != nil {
			in.initialise(constructor.closure, o.specimen)
		} else {
			in.giveFields(o, o.specimen)
		}
		in.applySetters(o, o.specimen)
		for _, m := range o.specimen.object.members {
			// Another method may have set what the constructor left empty.
			if v := m.value; v != nil && (v.kind == null || v.isText("") || v.kind == boolean) {
				m.value = opaque(m.name)
			}
		}
	}
	return o.specimen
}

func (in *interpreter) instantiate(c *value, k *call) *value {
	instance := newInstance(c)
	if constructor := in.constructor(c); constructor != nil {
		in.callClosure(bound(constructor, instance).closure, k)
		return instance
	}
	var fields []ir.Param
	for _, ancestor := range slices.Backward(in.ancestry(c)) {
		if ancestor.kind == class {
			fields = append(fields, ancestor.object.declaration.Fields...)
		}
	}
	if len(fields) == 0 && len(k.args) == 1 && in.language.DetachedMethods {
		return in.typed(k.args[0].value, c, k.at) // A conversion.
	}
	for i, arg := range k.args {
		if i < len(fields) && !arg.many {
			instance.object.slot(fields[i].Name).value = in.checked(arg.value)
		}
	}
	if k.named != nil {
		in.copyMembers(instance, k.named, func(at *cell, v *value) { at.value = v })
	}
	for _, field := range fields {
		if at := instance.object.slot(field.Name); at.value != nil && isUntrusted(at.value) {
			at.value = in.typed(at.value, in.evalIn(c.object.home, field.Type), k.at)
		}
	}
	if finish := in.classMember(c, "__post_init__", 0); finish != nil && finish.kind == function && finish.closure.fn != nil &&
		len(finish.closure.fn.Ready().Params) == 0 && isUntrusted(instance) {
		in.invoke(bound(finish, instance), k.with())
	}
	return instance
}
