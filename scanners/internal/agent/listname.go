package agent

import (
	"strings"

	"github.com/pawl/pawl/internal/parse/shell"
	"github.com/pawl/pawl/scanners/internal/behavior"
	"github.com/pawl/pawl/scanners/internal/behavior/address"
	"github.com/pawl/pawl/scanners/internal/scan"
)

// describe keeps pawl's own words for a kind of data whole.
func describe(a behavior.Action) string {
	if behavior.IsDescription(a.Object) {
		return a.Object
	}
	return oneWord(a.Object)
}

// isProgram leaves out what a shell does by itself, and the lists and output that documents mix with commands.
func isProgram(name string) bool {
	return name != "" && !strings.ContainsAny(name, "$?{}") && name[0] != '-' && !strings.ContainsAny(name[len(name)-1:], ".,:") &&
		!shell.Among(name, "[ true false echo printf cd pushd popd pwd set shift exit return read test break continue unset trap wait sleep dirname basename")
}

// hostName leaves out the rest of an address, which can hold a password.
func hostName(url string) string {
	if address.Of(url) == address.Unknown {
		return "an address chosen at run time"
	}
	return oneWord(shell.Host(url))
}

// oneWord cuts a name where it could turn into a sentence, and shows the parts known only at run time as "*".
func oneWord(name string) string {
	var word strings.Builder
	for before, after, found := "", "", true; found; name = after {
		before, after, found = strings.Cut(name, "${")
		if word.WriteString(before); found {
			word.WriteString("*")
			_, after, _ = strings.Cut(after, "}")
		}
	}
	return scan.Word(word.String())
}
