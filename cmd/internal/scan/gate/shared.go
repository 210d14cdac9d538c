package gate

import (
	"fmt"
	"os"
	"path/filepath"

	"github.com/pawl/pawl/internal/policy/config"
	"github.com/pawl/pawl/internal/text/charset"
)

// sharedPolicyName gives a --policy inside the tree its name there, so that each side of a change has its own.
func (r *run) sharedPolicyName() string {
	if name, inside := r.root.NameOf(r.Policy); inside {
		return name
	}
	absolute, _ := filepath.Abs(r.Policy) // The working directory was known when the root was found.
	return filepath.ToSlash(absolute)
}

// diskReader reads shared policies. Its errors are no fs.PathError, which would stand for
// an unreadable tree, so that a change can repair an extends that leads nowhere.
func diskReader(root string) func(name string) (string, error) {
	return func(name string) (string, error) {
		onDisk := filepath.FromSlash(name)
		if !filepath.IsAbs(onDisk) {
			onDisk = filepath.Join(root, onDisk)
		}
		if info, err := os.Stat(onDisk); err == nil && info.Mode().IsRegular() && info.Size() <= config.MaxSize {
			if raw, err := os.ReadFile(onDisk); err == nil {
				return charset.Read(raw), nil
			}
		}
		return "", fmt.Errorf("%s is not a readable file of at most %d MiB", name, config.MaxSize>>20)
	}
}
