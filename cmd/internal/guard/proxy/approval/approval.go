// Package approval stores the operator's one-use permissions for refused calls.
// It imports the state files, and package effect for the classes.
package approval

import (
	"bytes"
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/pawl/pawl/cmd/internal/guard/effect"
	"github.com/pawl/pawl/cmd/internal/guard/safejson"
	"github.com/pawl/pawl/cmd/internal/guard/state"
	"github.com/pawl/pawl/internal/text/display"
)

const (
	// Lifetime is how long a grant can be spent.
	Lifetime = 10 * time.Minute

	// A refused call can be approved by its id while it is this recent, and among this many.
	requestLifetime = time.Hour
	maxRequests     = 32
	maxPreview      = 4096
)

// A Request is a call that needs approval.
type Request struct {
	Call  uint64       `json:"call"`
	Tool  string       `json:"tool"`
	Class effect.Class `json:"class"`
	// Digest identifies the tool with its arguments, whatever their spacing and key order.
	Digest string `json:"digest"`
	// Preview is the start of the arguments, shortest first, and Omitted the number of bytes after it.
	Preview string `json:"preview"`
	Omitted int    `json:"omitted,omitempty"`
	// Grounds says why the call needs approval.
	Grounds string `json:"grounds,omitempty"`
	// At is when the call was refused, in milliseconds since the epoch.
	At int64 `json:"at"`
}

// NewRequest describes a call.
func NewRequest(call uint64, tool effect.Tool, class effect.Class, arguments safejson.Value) Request {
	canonical := arguments.Canonical()
	digest := sha256.Sum256(slices.Concat(safejson.Quote(tool.String()), canonical))
	shown := shortestFirst(canonical)
	preview := strings.ToValidUTF8(string(shown[:min(len(shown), maxPreview)]), "")
	return Request{
		Call: call, Tool: tool.String(), Class: class,
		Digest: hex.EncodeToString(digest[:]), Preview: preview, Omitted: len(shown) - len(preview),
	}
}

// Question asks whether to allow the call, with hidden characters escaped.
func (r Request) Question() string {
	text := fmt.Sprintf("Call %d: %s (%s)\n  %s\n", r.Call, display.Line(r.Tool), r.Class, display.Line(r.Preview))
	if r.Omitted > 0 {
		text += fmt.Sprintf("  ... and %d more bytes, which are NOT shown\n", r.Omitted)
	}
	if r.Grounds != "" {
		text += "pawl asks because " + display.Line(r.Grounds) + "\n"
	}
	return text + "Allow this call once?"
}

// shortestFirst reorders a canonical object, so that a long body cannot push the recipient out of the preview.
func shortestFirst(arguments safejson.Value) []byte {
	if arguments.Kind() != safejson.Object {
		return arguments
	}
	var members [][]byte
	for key, value := range arguments.Members() {
		members = append(members, slices.Concat(safejson.Quote(key), []byte(":"), value))
	}
	slices.SortStableFunc(members, func(a, b []byte) int { return cmp.Compare(len(a), len(b)) })
	return fmt.Appendf(nil, "{%s}", bytes.Join(members, []byte(",")))
}

// contents is approvals.json. Grants map to when they were given, in milliseconds since the epoch.
type contents struct {
	Classes  map[effect.Class]int64 `json:"granted,omitempty"`
	Digests  map[string]int64       `json:"granted_calls,omitempty"`
	Requests []Request              `json:"requests,omitempty"`
}

// A Store is the approvals of one state folder. It is read afresh for every operation.
type Store struct {
	file state.File[contents]
	now  func() time.Time
}

// Open returns the store in a state folder. It does not touch the disk.
func Open(folder string) Store {
	return Store{file: state.File[contents]{Path: filepath.Join(folder, "approvals.json"), Version: 1}, now: time.Now}
}

// GrantClass allows the next escalated call of a class.
func (s Store) GrantClass(class effect.Class) error {
	return s.update(func(c *contents, now int64) { c.Classes[class] = now })
}

// GrantCall allows one repeat of exactly the requested call.
func (s Store) GrantCall(request Request) error {
	return s.update(func(c *contents, now int64) { c.Digests[request.Digest] = now })
}

// Spend uses up a grant that covers the call. If there is none, it remembers the call
// for [Store.Request]. It returns true only once the spending is on disk.
func (s Store) Spend(request Request) (granted bool, err error) {
	err = s.update(func(c *contents, now int64) {
		granted = take(c.Digests, request.Digest) || take(c.Classes, request.Class)
		c.Requests = slices.DeleteFunc(c.Requests, func(old Request) bool {
			return old.Call == request.Call || granted && old.Digest == request.Digest
		})
		if !granted {
			request.At = now
			c.Requests = append(c.Requests[max(0, len(c.Requests)+1-maxRequests):], request)
		}
	})
	return granted && err == nil, err
}

func take[K comparable](grants map[K]int64, key K) bool {
	_, ok := grants[key]
	delete(grants, key)
	return ok
}

// Request returns the refused call with this id.
func (s Store) Request(call uint64) (Request, error) {
	c, err := s.file.Load()
	if err != nil {
		return Request{}, err
	}
	c.expire(s.now().UnixMilli())
	i := slices.IndexFunc(c.Requests, func(r Request) bool { return r.Call == call })
	if i < 0 {
		return Request{}, fmt.Errorf("call %d is not waiting for approval; have the agent try again, and use the new id", call)
	}
	return c.Requests[i], nil
}

func (s Store) update(change func(c *contents, now int64)) error {
	return s.file.Update(func(c *contents) bool {
		now := s.now().UnixMilli()
		c.expire(now)
		change(c, now)
		return true
	})
}

// expire drops what is too old, and what is dated in the future and would never grow old.
func (c *contents) expire(now int64) {
	outside := func(at int64, lifetime time.Duration) bool { return at > now || at < now-lifetime.Milliseconds() }
	if c.Classes == nil {
		c.Classes = map[effect.Class]int64{}
	}
	if c.Digests == nil {
		c.Digests = map[string]int64{}
	}
	maps.DeleteFunc(c.Classes, func(_ effect.Class, at int64) bool { return outside(at, Lifetime) })
	maps.DeleteFunc(c.Digests, func(_ string, at int64) bool { return outside(at, Lifetime) })
	c.Requests = slices.DeleteFunc(c.Requests, func(r Request) bool { return outside(r.At, requestLifetime) })
}
