//go:build unix

package atomicfile

import (
	"io/fs"
	"os"
	"syscall"
)

// copyOwner matters when root, as in a container, edits a user's file. Others can keep only the group.
func copyOwner(name string, from fs.FileInfo) {
	if stat, ok := from.Sys().(*syscall.Stat_t); ok && os.Lchown(name, int(stat.Uid), int(stat.Gid)) != nil {
		_ = os.Lchown(name, -1, int(stat.Gid))
	}
}
