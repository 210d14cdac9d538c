package purpose

import (
	"sort"
	"strings"
)

// TestModules are the parts of a source file that hold its tests, as pairs of a start and an end.
type TestModules [][2]int

// TestModulesOf finds the modules of a Rust file that are compiled only for tests. It relies on rustfmt's layout.
func TestModulesOf(path, text string) (modules TestModules) {
	if !strings.HasSuffix(path, ".rs") {
		return nil
	}
	start, marked, at := -1, false, 0
	for line := range strings.Lines(text) {
		at += len(line)
		switch line = strings.TrimRight(line, "\n"); {
		case start >= 0:
			// A brace at the margin may also end a string's last line.
			if line == "}" && !strings.HasPrefix(strings.TrimLeft(text[at:], " "), `"`) {
				modules, start = append(modules, [2]int{start, at}), -1
			}
		case marked && (strings.HasPrefix(line, "mod ") || strings.HasPrefix(line, "pub") && strings.Contains(line, " mod ")) && strings.HasSuffix(line, "{"):
			start, marked = at, false
		default:
			marked = needsTest(line) || marked && strings.HasPrefix(line, "#[")
		}
	}
	return modules
}

// needsTest reports whether a line is an attribute that holds only under test, alone or as one of all(…).
func needsTest(line string) bool {
	terms, isAll := strings.CutPrefix(line, "#[cfg(all(")
	return strings.HasPrefix(line, "#[cfg(test)]") || isAll && (strings.HasPrefix(terms, "test,") || strings.HasSuffix(terms, ", test))]") && !strings.Contains(terms, "("))
}

// Hold reports whether the offset is in one of the modules.
func (m TestModules) Hold(offset int) bool {
	i := sort.Search(len(m), func(i int) bool { return m[i][1] > offset })
	return i < len(m) && m[i][0] <= offset
}
