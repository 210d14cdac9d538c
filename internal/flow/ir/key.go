package ir

import "strings"

// KeyOf returns the Text of a Leave or a Take. Name is how the code mentions it, and scope tells it from others of that
// name. Holder is what it is on, if that is known: where the two sides name different ones, they may still mean the same.
func KeyOf(kind, name, scope, holder string) string {
	return kind + " " + name + "\n" + scope + "\t" + holder
}

// SplitKey returns a key without its holder, and that.
func SplitKey(text string) (key, holder string) {
	key, holder, _ = strings.Cut(text, "\t")
	return key, holder
}

// KindAndName returns those parts of a key.
func KindAndName(key string) (kind, name string) {
	kind, name, _ = strings.Cut(key, " ")
	name, _, _ = strings.Cut(name, "\n")
	return kind, name
}
