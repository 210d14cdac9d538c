// Package digest makes the short hashes that identify findings. It imports nothing else of pawl.
package digest

import (
	"crypto/sha256"
	"encoding/hex"
	"strings"
)

// Of returns 16 hex digits for the parts. Baselines store the result, so it can never change.
func Of(parts ...string) string {
	sum := sha256.Sum256([]byte(strings.Join(parts, "\x00")))
	return hex.EncodeToString(sum[:8])
}
