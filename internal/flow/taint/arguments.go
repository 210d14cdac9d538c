package taint

import (
	"strconv"
	"strings"

	"github.com/pawl/pawl/internal/flow/ir"
	"github.com/pawl/pawl/internal/flow/model"
)

// pick returns the arguments that a table names.
func (in *interpreter) pick(k *call, arg model.Arg) []*item {
	for alternative := range strings.SplitSeq(string(arg), "|") {
		if whole, spreads := strings.CutSuffix(alternative, "*"); spreads {
			if v := in.one(k, model.Arg(whole)); v != nil {
				return in.spread(v)
			}
			continue
		}
		selector, field, _ := strings.Cut(alternative, ".")
		var picked []*item
		for _, it := range k.selected(selector) {
			if field != "" {
				it = &item{value: in.option(it.value, field, k.at)}
			}
			if it.value != nil {
				picked = append(picked, it)
			}
		}
		if len(picked) > 0 {
			return picked
		}
	}
	return nil
}

// option returns a member of an object of options, or nil if it is not seen to have it.
func (in *interpreter) option(options *value, path string, at ir.Span) *value {
	for name := range strings.SplitSeq(path, ".") {
		options = in.forced(options).each(func(alt *value) *value {
			switch {
			case in.overlays[alt] != nil:
				return in.overlays[alt].get(name)
			case alt.kind == record && alt.object.get(name) != nil:
				return alt.object.get(name)
			case alt.kind == record && name != "shell" && name != "root" && alt.object.rest.value != nil && isUntrusted(alt.object.rest.value):
				return in.member(alt, name, at)
			default:
				return nil
			}
		})
		if options == nil {
			return nil
		}
	}
	return options
}

func (k *call) selected(selector string) []*item {
	switch {
	case selector == "this" && k.receiver != nil:
		return []*item{{value: k.receiver}}
	case selector == "last" && len(k.args) > 0:
		return k.args[len(k.args)-1:]
	case strings.HasSuffix(selector, "="):
		if k.named == nil || k.named.object.get(selector[:len(selector)-1]) == nil {
			return nil
		}
		return []*item{{value: k.named.object.get(selector[:len(selector)-1])}}
	}
	place, err := strconv.Atoi(strings.TrimSuffix(selector, "+"))
	if err != nil {
		return nil
	}
	if last := len(k.args) - 1; place > last && last >= 0 && k.args[last].many && !strings.HasSuffix(selector, "+") {
		place = last
	}
	switch {
	case place >= len(k.args):
		return nil
	case strings.HasSuffix(selector, "+"):
		return k.args[place:]
	default:
		return k.args[place : place+1]
	}
}

// one returns any of the arguments that a table names, or nil.
func (in *interpreter) one(k *call, arg model.Arg) (v *value) {
	if arg != "" {
		for _, it := range in.pick(k, arg) {
			v = join(v, it.value)
		}
	}
	return v
}

// nodeOf returns the expression of an argument, if it is plain to see.
func (k *call) nodeOf(arg model.Arg) *ir.Node {
	if k.node == nil || k.node.Op != ir.Call {
		return nil
	}
	first, _, _ := strings.Cut(string(arg), "|")
	place, err := strconv.Atoi(strings.TrimSuffix(first, "+"))
	switch {
	case first == "this":
		return k.node.Arg(0).Arg(0)
	case first == "last":
		return k.node.Arg(len(k.node.Args) - 1)
	case err == nil:
		return k.node.Arg(1 + place)
	default:
		return nil
	}
}
