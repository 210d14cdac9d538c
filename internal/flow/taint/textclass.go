package taint

import (
	"fmt"
	"strings"
)

// TextClass is the same for two layouts of one function if the engine treats them alike. It goes by length
// to tell a wrapper, whose calls are reported, and a helper, which is always followed.
func TextClass(function string) string {
	lines := strings.Count(function, "\n")
	return fmt.Sprint(lines <= shortWrapper, lines <= thinWrapper, lines <= 4*thinWrapper, len(function) < shortFunction, strings.Contains(function, "allow"))
}
