// Package typed keeps keyed digests of the destinations that the user typed, which the prompt hook
// records and the proxy checks. It imports package destination, the state files and the shell's word lists, and nothing of either guard.
package typed

import (
	"crypto/hmac"
	"crypto/sha256"
	"encoding/hex"
	"path/filepath"
	"slices"
	"time"

	"github.com/pawl/pawl/cmd/internal/guard/destination"
	"github.com/pawl/pawl/cmd/internal/guard/state"
)

const (
	// lifetime is how long a prompt counts. The proxy cannot tell which conversation it serves.
	lifetime   = 2 * time.Hour
	maxPrompts = 32
	digestSize = 12
)

// contents is typed.json.
type contents struct {
	Key     []byte   `json:"key"`
	Prompts []prompt `json:"prompts"`
}

type prompt struct {
	// At is in milliseconds since the epoch.
	At      int64    `json:"at"`
	Digests []string `json:"digests,omitempty"`
	// Pays is whether the prompt asks for a payment or a booking.
	Pays bool `json:"pays,omitempty"`
}

func file(folder string) state.File[contents] {
	return state.File[contents]{Path: filepath.Join(folder, "typed.json"), Version: 1}
}

// Record notes the destinations in one of the user's prompts, in the state folder.
func Record(folder, text string) error {
	text = ownWords(text)
	return file(folder).Update(func(c *contents) bool {
		now := time.Now()
		if c.expire(now); len(c.Prompts) == 0 {
			c.Key = state.NewKey()
		}
		p := prompt{At: now.UnixMilli(), Pays: asksToPay(text)}
		for _, key := range destinations(text) {
			p.Digests = append(p.Digests, c.digest(key))
		}
		slices.Sort(p.Digests)
		c.Prompts = append(c.Prompts[max(0, len(c.Prompts)+1-maxPrompts):], p)
		return true
	})
}

func (c *contents) expire(now time.Time) {
	c.Prompts = slices.DeleteFunc(c.Prompts, func(p prompt) bool {
		age := now.Sub(time.UnixMilli(p.At))
		return age < 0 || age > lifetime
	})
}

func (c *contents) digest(key string) string {
	mac := hmac.New(sha256.New, c.Key)
	mac.Write([]byte(key))
	return hex.EncodeToString(mac.Sum(nil)[:digestSize])
}

// Prompts are the user's recent prompts. The zero value has none.
type Prompts struct{ contents contents }

// Load returns the recent prompts in a state folder.
func Load(folder string) (Prompts, error) { return NewReader(folder).Load(time.Now()) }

// A Reader loads a state folder's prompts many times, and reads the file only when it has changed.
type Reader struct {
	file     state.File[contents]
	read     state.Stamp
	contents contents
}

// NewReader returns a Reader, which must not be used concurrently.
func NewReader(folder string) *Reader { return &Reader{file: file(folder)} }

// Load returns the prompts that count at a time.
func (r *Reader) Load(now time.Time) (Prompts, error) {
	if stamp := r.file.Stamp(); !stamp.Equal(r.read) {
		loaded, err := r.file.Load()
		if err != nil {
			return Prompts{}, err
		}
		r.read, r.contents = stamp, loaded
	}
	c := contents{r.contents.Key, slices.Clone(r.contents.Prompts)}
	c.expire(now)
	return Prompts{c}, nil
}

// Has reports whether the user typed a destination.
func (p Prompts) Has(value string) bool { return p.hasKey(destination.Key(value)) }

func (p Prompts) hasKey(key string) bool {
	digest := p.contents.digest(key)
	return slices.ContainsFunc(p.contents.Prompts, func(recent prompt) bool { return slices.Contains(recent.Digests, digest) })
}

// HasPayee reports whether the latest prompt that names any destination names this one, and asks for a payment.
func (p Prompts) HasPayee(value string) bool {
	for _, recent := range slices.Backward(p.contents.Prompts) {
		if len(recent.Digests) > 0 {
			return recent.Pays && slices.Contains(recent.Digests, p.contents.digest(destination.Key(value)))
		}
	}
	return false
}

// Latest returns when the user last sent a prompt, or the zero time.
func (p Prompts) Latest() time.Time {
	if n := len(p.contents.Prompts); n > 0 {
		return time.UnixMilli(p.contents.Prompts[n-1].At)
	}
	return time.Time{}
}
