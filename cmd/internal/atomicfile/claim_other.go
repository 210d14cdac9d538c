//go:build !unix

package atomicfile

// claim needs no lock on Windows, where a file that another run has open cannot be deleted.
func claim(string) (release func(), free bool) { return func() {}, true }
