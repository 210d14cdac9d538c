package taint

import (
	"maps"
	"slices"
	"strconv"
	"strings"
)

// truth is a three-valued boolean, ordered so that min is "and" and max is "or".
type truth uint8

const (
	no truth = iota
	maybe
	yes
)

func certainly(b bool) truth {
	if b {
		return yes
	}
	return no
}

func possibly(b bool) truth { return min(certainly(b), maybe) }

func (t truth) not() truth { return yes - t }

func (t truth) value() value {
	if t == maybe {
		return opaque()
	}
	return value{text: strconv.FormatBool(t == yes), typed: true}
}

func (v value) truth() truth {
	switch {
	case v.role == outsider, v.role == outsideActor, v.role == association:
		return yes
	case !v.known(), v.conditional:
		return maybe
	case v.typed:
		return certainly(v.text != "false" && v.text != "0")
	default:
		return certainly(v.text != "")
	}
}

func (v value) isOutsider() bool { return v.role == outsider || v.role == outsideActor }

// equal compares as GitHub does, without regard to case.
func equal(a, b value) truth {
	if a.conditional || b.conditional {
		return maybe
	}
	if a.known() && b.known() {
		if a.typed != b.typed {
			return maybe // GitHub turns both into numbers.
		}
		return certainly(strings.EqualFold(a.text, b.text))
	}
	return min(canEqual(a, b), canEqual(b, a))
}

func canEqual(v, other value) truth {
	text := strings.ToLower(other.text)
	switch {
	case v.role == outsideActor && IsSummonableBot(text):
		return maybe
	case v.isOutsider():
		return possibly(other.isOutsider() || len(other.taints) > 0)
	case !other.known():
		return maybe
	case v.role == refusal:
		return possibly(!isGrant(text))
	case v.oneOf != nil:
		return possibly(slices.Contains(v.oneOf, text))
	default:
		return maybe
	}
}

// IsSummonableBot reports whether an outsider can make the bot with this lower-case login
// the actor of their own pull request, by having it push to their fork.
func IsSummonableBot(login string) bool {
	return strings.HasPrefix(login, "dependabot") || strings.HasPrefix(login, "renovate")
}

// isGrant reports whether an access check would give this answer only for a maintainer.
func isGrant(answer string) bool {
	switch answer {
	case "true", "yes", "1", "ok", "admin", "maintain", "write", "triage", "active", "member", "allowed", "authorized":
		return true
	}
	return false
}

// search evaluates contains, startsWith or endsWith, whose test on strings is given.
func search(whole, part value, test func(whole, part string) bool) truth {
	matches := func(whole, part string) bool { return test(strings.ToLower(whole), strings.ToLower(part)) }
	switch {
	case whole.conditional, part.conditional:
		return maybe
	case whole.fields != nil && len(whole.taints) == 0:
		return isListed(part, slices.Collect(maps.Values(whole.fields)))
	case whole.known() && part.known():
		return certainly(matches(whole.text, part.text))
	case whole.known() && part.oneOf != nil:
		return possibly(slices.ContainsFunc(part.oneOf, func(s string) bool { return matches(whole.text, s) }))
	case whole.oneOf != nil && part.known():
		return possibly(slices.ContainsFunc(whole.oneOf, func(s string) bool { return matches(s, part.text) }))
	case part.role == refusal && whole.known():
		return possibly(matches(whole.text, "read") || matches(whole.text, "none") || matches(whole.text, "false"))
	case whole.isOutsider() && strings.Contains(part.text, "[bot]"):
		return possibly(whole.role == outsideActor)
	case !whole.known() && len(whole.taints) == 0 && (part.isOutsider() || part.role == association):
		return no // A list of trusted people, kept in a variable.
	default:
		return maybe
	}
}

// isListed says whether v equals one of the items.
func isListed(v value, items []value) truth {
	found := no
	for _, item := range items {
		found = max(found, equal(item, v))
	}
	isMissing := func(choice string) bool {
		return !slices.ContainsFunc(items, func(item value) bool { return strings.EqualFold(item.text, choice) })
	}
	if v.oneOf != nil && !v.conditional && !slices.ContainsFunc(v.oneOf, isMissing) {
		return yes
	}
	return found
}
