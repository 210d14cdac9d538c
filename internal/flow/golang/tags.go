package golang

import (
	"go/ast"
	"reflect"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/pawl/pawl/internal/flow/ir"
)

// taggedType returns the type of the texts that the validator's rules in a field's tag admit, or nil if that is any.
func taggedType(at ir.Span, tag *ast.BasicLit) *ir.Node {
	if tag == nil {
		return nil
	}
	text, _ := strconv.Unquote(tag.Value)
	return admittedBy(at, reflect.StructTag(text).Get("binding")+","+reflect.StructTag(text).Get("validate"))
}

// admittedBy reads a list of go-playground/validator's rules. All must hold, and one of the choices between a rule's bars.
func admittedBy(at ir.Span, rules string) (typ *ir.Node) {
	if before, ofKeys, found := strings.Cut(rules, ",keys,"); found { // Those of a map's keys say nothing of its values.
		_, after, _ := strings.Cut(ofKeys, "endkeys")
		rules = before + after
	}
	for rule := range strings.SplitSeq(rules, ",") {
		if !slices.ContainsFunc(strings.Split(rule, "|"), admitsDanger) {
			return ir.New(ir.Scalar, at)
		}
		if pattern := patternOf(rule); pattern != "" {
			if typ == nil {
				typ = ir.New(ir.Call, at, builtin(at, "text"))
			}
			typ = ir.New(ir.Call, at, builtin(at, "matching"), typ, ir.NewText(ir.Regexp, at, pattern))
		}
	}
	return typ
}

func admitsDanger(rule string) bool {
	name, _, _ := strings.Cut(rule, "=")
	name, _, _ = strings.Cut(name, "_")
	switch strings.TrimRight(name, "0123456789") {
	case "oneof", "oneofci", "uuid", "ulid", "alpha", "alphanum", "alphaunicode", "alphanumunicode", "numeric", "number", "boolean", "hexadecimal",
		"hostname", "fqdn", "dns", "ip", "ipv", "cidr", "cidrv", "mac", "semver", "md", "sha", "datetime":
		return false
	default:
		return true
	}
}

// patternOf returns a pattern that the texts which pass a rule match, or "".
func patternOf(rule string) string {
	switch name, argument, _ := strings.Cut(rule, "="); {
	case strings.Contains(rule, "|"):
		return ""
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
