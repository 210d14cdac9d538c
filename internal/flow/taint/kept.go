package taint

import (
	"slices"

	"github.com/pawl/pawl/internal/flow/ir"
	"github.com/pawl/pawl/internal/flow/model"
)

// keptMember is a member that a program adds to a request, or to another object that lasts as long. Or it is a part
// of the request's input that the program replaces.
type keptMember struct {
	owner *symbol
	input *origin
	name  string
}

// memberKey returns the key under which such a member is left for the handlers of other files in its project.
func (in *interpreter) memberKey(name string) string {
	return ir.KeyOf(memberKind, name, in.projectOf(in.frame.module.Path), "")
}

// keptOn returns the key of such a member, or false for any other.
func keptOn(owner *value, name string) (keptMember, bool) {
	s := owner.symbol
	if s != nil && s.Source == model.Request && len(owner.taints) == 1 {
		return keptMember{owner: s, input: owner.taints[0].origin, name: name}, true
	}
	return keptMember{owner: s, name: name}, s != nil && s.Keeps && s.member(name) == nil
}

// keepForRequest stores a value for the rest of the request. Each function has its own copy of the object, so the run holds it.
func (in *interpreter) keepForRequest(owner *value, name string, v *value, at ir.Span) {
	key, ok := keptOn(owner, name)
	if !ok || len(in.run.kept) >= maxItems && in.run.kept[key] == nil {
		return
	}
	if in.run.kept == nil {
		in.run.kept = map[keptMember]*cell{}
	}
	if in.run.kept[key] == nil {
		in.run.kept[key] = &cell{}
		if key.input != nil {
			in.run.kept[key].value = in.unknownMember(owner, name, at)
		}
	}
	in.set(in.run.kept[key], in.checked(v))
	if isUntrusted(v) && key.input == nil {
		in.inputsKept++
		in.leaveUnder(in.memberKey(name), v, at)
	}
}

// formerInput returns what a member of input holds on the paths that do not replace it. It is nil for any other member.
func (in *interpreter) formerInput(owner *value, name string, at ir.Span) *value {
	holder := owner
	if owner.kind == record {
		holder = owner.object.rest.value
	}
	if holder == nil || !holder.may(isOutsideInput) {
		return nil
	}
	return in.member(owner, name, at)
}

func isOutsideInput(v *value) bool {
	return slices.ContainsFunc(v.taints, taint.outside)
}

// replacedInput returns what the replaced parts of the request hold now.
func (r *run) replacedInput() map[*cell]*value {
	all := map[*cell]*value{}
	for key, at := range r.kept {
		if key.input != nil {
			all[at] = at.value
		}
	}
	return all
}

// keptForRequest returns what was stored, or nil.
func (in *interpreter) keptForRequest(owner *value, name string) *value {
	if in.run.kept == nil && !in.isTaking {
		return nil
	}
	switch key, ok := keptOn(owner, name); {
	case ok && in.run.kept[key] != nil && in.run.kept[key].value != nil:
		return in.run.kept[key].value
	case ok && key.input == nil && in.isTaking:
		return in.take(in.memberKey(name))
	default:
		return nil
	}
}
