package proxyconf

import (
	_ "embed"
	"fmt"
	"maps"
	"slices"
	"strings"
	"unicode"
)

//go:embed template.toml
var template string

// Draft returns the text of a first configuration with these servers. It grants no trust.
func Draft(upstreams []Upstream) string { return template + Tables(upstreams) }

// Unconfirmed returns the tables of servers that must not start yet, commented out.
func Unconfirmed(upstreams []Upstream) string {
	if len(upstreams) == 0 {
		return ""
	}
	return "\n# A project's files name the servers below. Read each before you turn it on." +
		strings.ReplaceAll(strings.TrimSuffix(Tables(upstreams), "\n"), "\n", "\n# ") + "\n"
}

// Tables returns an [[upstream]] table for each server.
func Tables(upstreams []Upstream) string {
	var out strings.Builder
	for _, u := range upstreams {
		out.WriteString("\n[[upstream]]\n")
		for _, setting := range [][2]string{
			{"name", Quote(u.Name)}, {"command", Quote(u.Command)}, {"args", array(u.Args)}, {"env", table(u.Env)},
			{"cwd", Quote(u.Cwd)}, {"url", Quote(u.URL)}, {"headers", table(u.Headers)}, {"trust", Quote(string(Untrusted))},
			{"address_tools", array(u.AddressTools)},
		} {
			if key, value := setting[0], setting[1]; value != `""` && value != "" {
				fmt.Fprintf(&out, "%s = %s\n", key, value)
			}
		}
	}
	return out.String()
}

// Quote writes a TOML basic string in which every character can be seen.
func Quote(text string) string {
	var out strings.Builder
	for _, r := range text {
		switch {
		case r == '"' || r == '\\':
			out.WriteString(`\` + string(r))
		case unicode.IsPrint(r):
			out.WriteRune(r)
		default:
			fmt.Fprintf(&out, `\U%08X`, r)
		}
	}
	return `"` + out.String() + `"`
}

func array[T ~string](values []T) string {
	if len(values) == 0 {
		return ""
	}
	var items []string
	for _, value := range values {
		items = append(items, Quote(string(value)))
	}
	return "[" + strings.Join(items, ", ") + "]"
}

func table(values map[string]string) string {
	if len(values) == 0 {
		return ""
	}
	var items []string
	for _, key := range slices.Sorted(maps.Keys(values)) {
		items = append(items, Quote(key)+" = "+Quote(values[key]))
	}
	return "{ " + strings.Join(items, ", ") + " }"
}
