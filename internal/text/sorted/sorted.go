// Package sorted treats sorted lists of names as sets. It imports nothing else of pawl.
package sorted

import "slices"

// Set returns a new sorted list of all that the lists hold, without repeats.
func Set(lists ...[]string) []string {
	all := slices.Concat(lists...)
	slices.Sort(all)
	return slices.Compact(all)
}

// Has reports whether a sorted list holds a name.
func Has(list []string, name string) bool {
	_, found := slices.BinarySearch(list, name)
	return found
}
