//go:build !unix

package atomicfile

import "io/fs"

// copyOwner does nothing on Windows, where a new file takes the access rights of its folder.
func copyOwner(string, fs.FileInfo) {}
