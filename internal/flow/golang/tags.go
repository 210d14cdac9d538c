package golang

import (
	"go/ast"
	"reflect"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/pawl/pawl/internal/flow/golang/library"
	"github.com/pawl/pawl/internal/flow/ir"
)

// taggedType returns a type that vets a field for what the validator's rules in its tag keep out, or nil if that is nothing.
// A tag proves nothing: no validator may run, it may skip the struct, or its error may be ignored.
func (l *lowerer) taggedType(field *ast.Field) *ir.Node {
	if field.Tag == nil || len(field.Names) == 0 {
		return nil
	}
	text, _ := strconv.Unquote(field.Tag.Value)
	rules := strings.Split(reflect.StructTag(text).Get("binding")+","+reflect.StructTag(text).Get("validate"), ",")
	if _, isMap := field.Type.(*ast.MapType); (isMap || slices.Contains(rules, "keys")) && slices.Contains(rules, "dive") {
		return nil // A map's keys and values have rules of their own, and one type cannot tell them apart.
	}
	at := l.at(field.Tag)
	return passing(at, rules, ir.New(ir.Call, at, builtin(at, library.RPCInput))) // As a type, an answer gives what it shows of any input.
}

// passing returns the answer to whether a value passes a validator's rules, or nil if they keep nothing out.
func passing(at ir.Span, rules []string, value *ir.Node) *ir.Node {
	call := func(name string, args ...*ir.Node) *ir.Node {
		return ir.New(ir.Call, at, append([]*ir.Node{builtin(at, name)}, args...)...)
	}
	anyText := call("text")
	schema := anyText
	for _, rule := range rules {
		if pattern := patternOf(rule); pattern != "" {
			schema = call("matching", schema, ir.NewText(ir.Regexp, at, pattern))
		}
	}
	if schema == anyText {
		return nil
	}
	return call("accepts", schema, value)
}

// admitsDanger reports whether one of go-playground/validator's rules admits more than names, numbers or listed values.
func admitsDanger(rule string) bool {
	name, _, _ := strings.Cut(rule, "=")
	name, _, _ = strings.Cut(name, "_rfc")
	switch strings.TrimRight(name, "0123456789") {
	case "eq", "oneof", "oneofci", "uuid", "ulid", "alpha", "alphanum", "alphaunicode", "alphanumunicode", "numeric", "number", "boolean", "hexadecimal",
		"hostname", "hostname_port", "fqdn", "dns", "ip", "ip_addr", "ipv", "cidr", "cidrv", "mac", "semver", "md", "sha", "datetime":
		return false
	default:
		return true
	}
}

// patternOf returns a pattern that keeps out the same dangers as a rule, or "". Bars separate a rule's choices.
func patternOf(rule string) string {
	rule = strings.TrimPrefix(rule, "required|") // Only gookit/validate's rules start so, and its bars mean "and".
	switch name, argument, _ := strings.Cut(rule, "="); {
	case !slices.ContainsFunc(strings.Split(rule, "|"), admitsDanger):
		return `^\w*$`
	case strings.Contains(rule, "|"):
		return ""
	case name == "alphaspace" || name == "alphanumspace":
		return `^[\w ]*$`
	case name == "url" || name == "http_url":
		return `^[a-zA-Z]`
	case name == "excludes" && argument == "..":
		return noParent
	case name == "excludesall" && argument != "", (name == "excludes" || name == "excludesrune") && len(argument) == 1:
		return "^[^" + strings.NewReplacer("0x2C", ",", "0x7C", "|", "-", `\-`).Replace(regexp.QuoteMeta(argument)) + "]*$"
	default:
		return ""
	}
}
