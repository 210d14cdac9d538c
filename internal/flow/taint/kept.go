package taint

// keptMember is a member that a program adds to a request, or to another object that lasts as long.
type keptMember struct {
	owner *symbol
	name  string
}

// keptOn returns the key of such a member, or false for any other.
func keptOn(owner *value, name string) (keptMember, bool) {
	s := owner.symbol
	return keptMember{owner: s, name: name}, s != nil && s.Keeps && s.member(name) == nil
}

// keepForRequest stores a value for the rest of the request. Each function has its own copy of the object, so the run holds it.
func (in *interpreter) keepForRequest(owner *value, name string, v *value) {
	key, ok := keptOn(owner, name)
	if !ok {
		return
	}
	if in.run.kept == nil {
		in.run.kept = map[keptMember]*cell{}
	}
	if in.run.kept[key] == nil {
		in.run.kept[key] = &cell{}
	}
	in.set(in.run.kept[key], in.checked(v))
	if isUntrusted(v) {
		in.inputsKept++
	}
}

// keptForRequest returns what was stored, or nil.
func (in *interpreter) keptForRequest(owner *value, name string) *value {
	if in.run.kept == nil {
		return nil
	}
	if key, ok := keptOn(owner, name); ok && in.run.kept[key] != nil {
		return in.run.kept[key].value
	}
	return nil
}
