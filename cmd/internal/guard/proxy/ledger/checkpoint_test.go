package ledger

import (
	"crypto/ed25519"
	"encoding/base64"
	"encoding/hex"
	"os"
	"path/filepath"
	"testing"
)

// The sample is built here, so that the repository holds no private key.
func TestVersion1KeyStillSigns(t *testing.T) {
	seed := make([]byte, ed25519.SeedSize)
	for i := range seed {
		seed[i] = byte(i)
	}
	folder := t.TempDir()
	stored := "{\n  \"version\": 1,\n  \"key\": \"" + base64.StdEncoding.EncodeToString(seed) + "\"\n}\n"
	if err := os.WriteFile(filepath.Join(folder, "ledger.key"), []byte(stored), 0o600); err != nil {
		t.Fatal(err)
	}
	want := hex.EncodeToString(ed25519.NewKeyFromSeed(seed)[ed25519.SeedSize:])
	if got, err := PublicKey(folder); err != nil || got != want {
		t.Errorf("the public key is %s (%v), want %s", got, err, want)
	}
	path := filepath.Join(folder, FileName)
	w := NewWriter(path)
	defer w.Close()
	if _, err := w.Append(Entry{Kind: Call, Server: "fs", Tool: "fs__read", Decision: Allow}); err != nil {
		t.Fatal(err)
	}
	if err := w.Checkpoint(); err != nil {
		t.Fatal(err)
	}
	if head, err := LoadHead(path); err != nil || !head.SignedBy(want) {
		t.Errorf("the head is not signed with that key: %+v, %v", head, err)
	}
}
