package ledger

import (
	"cmp"
	"crypto/ed25519"
	"encoding/hex"
	"fmt"
	"os"
	"path/filepath"

	"github.com/pawl/pawl/cmd/internal/guard/state"
)

const (
	// HeadSuffix makes the name of a ledger's signed head from the ledger's own.
	HeadSuffix = ".head"
	keyName    = "ledger.key"
)

// A Head names a ledger's latest checkpoint. It is kept apart and signed differently, so
// that an earlier checkpoint cannot pass for the end of a ledger that was cut short.
type Head struct {
	Hash      string `json:"hash"`
	Key       string `json:"key"`
	Signature string `json:"signature"`
}

func headFile(ledger string) state.File[Head] {
	return state.File[Head]{Path: ledger + HeadSuffix, Version: 1}
}

// LoadHead returns the signed head beside a ledger, or the zero Head.
func LoadHead(ledger string) (Head, error) { return headFile(ledger).Load() }

// SignedBy reports whether the head has a valid signature by a public key, in hex.
func (h Head) SignedBy(key string) bool { return isSignature(h.Signature, h.message(), key) }

func (h Head) message() []byte { return []byte("pawl ledger head\n" + h.Hash) }

func (e Entry) message() []byte {
	return fmt.Appendf(nil, "pawl ledger checkpoint\n%d\n%d\n%s\n%s", e.ID, e.Time, e.PrevHash, e.Follows)
}

func isSignature(signature string, message []byte, key string) bool {
	public, errKey := hex.DecodeString(key)
	raw, err := hex.DecodeString(signature)
	return errKey == nil && err == nil && len(public) == ed25519.PublicKeySize && ed25519.Verify(public, message, raw)
}

// A signer holds the private key.
type signer struct{ key ed25519.PrivateKey }

func loadSigner(folder string) (signer, error) {
	seed, err := state.Key(filepath.Join(folder, keyName))
	if err != nil {
		return signer{}, err
	}
	return signer{ed25519.NewKeyFromSeed(seed)}, nil
}

func (s signer) sign(message []byte) (key, signature string) {
	return hex.EncodeToString(s.key[ed25519.SeedSize:]), hex.EncodeToString(ed25519.Sign(s.key, message))
}

// PublicKey returns the key that verifies a state folder's ledgers, in hex. It makes the pair if there is none.
func PublicKey(folder string) (string, error) {
	s, err := loadSigner(folder)
	if err != nil {
		return "", err
	}
	key, _ := s.sign(nil)
	return key, nil
}

// Checkpoint signs the chain as it stands, if this Writer has added to it since it last did.
func (w *Writer) Checkpoint() error {
	if !w.unsigned.Swap(false) {
		return nil
	}
	s, err := loadSigner(filepath.Dir(w.path))
	if err != nil {
		return err
	}
	errHead := headFile(w.path).Update(func(head *Head) bool {
		w.mu.Lock()
		_, err = w.append(Entry{Kind: Checkpoint, Follows: head.Hash})
		head.Hash = w.head
		w.mu.Unlock()
		// A head that outlived its line in a power cut would read as tampering.
		if err == nil {
			err = flush(w.path)
		}
		head.Key, head.Signature = s.sign(head.message())
		return err == nil
	})
	return cmp.Or(errHead, err)
}

func flush(path string) error {
	file, err := os.OpenFile(path, os.O_RDWR, 0)
	if err != nil {
		return err
	}
	defer file.Close()
	return file.Sync()
}

// continueEarlier starts an empty ledger with the head of the one that was moved away, if there was one.
func (w *Writer) continueEarlier() error {
	head, err := LoadHead(w.path)
	if err != nil || head.Hash == "" {
		return err
	}
	return w.write("", Entry{Kind: Checkpoint, Follows: head.Hash})
}
