// Package suggest finds what a mistyped name was meant to be. It imports nothing else of pawl.
package suggest

// Nearest returns the candidate that takes the fewest edits to reach from name, the first of equals.
func Nearest[S ~string](name S, candidates []S) S {
	const longest = 100
	name = name[:min(len(name), longest)]
	var best S
	fewest := -1
	for _, candidate := range candidates {
		if edits := distance(string(name), string(candidate)); fewest < 0 || edits < fewest {
			best, fewest = candidate, edits
		}
	}
	return best
}

// distance counts insertions and deletions, so that a name with a part left out stays near.
func distance(a, b string) int {
	row := make([]int, len(b)+1)
	for j := range row {
		row[j] = j
	}
	for i := range len(a) {
		diagonal := row[0]
		row[0]++
		for j := range len(b) {
			next := min(row[j], row[j+1]) + 1
			if a[i] == b[j] {
				next = diagonal
			}
			diagonal, row[j+1] = row[j+1], next
		}
	}
	return row[len(b)]
}
