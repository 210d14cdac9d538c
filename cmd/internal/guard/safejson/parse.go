// Package safejson reads untrusted JSON, and accepts only text that every parser reads the same way: valid
// UTF-8, no duplicate key, and bounded size and nesting. It imports nothing else of pawl.
//
// A parsed [Value] is a view of the original bytes, so what pawl does not understand
// passes through unchanged. Errors never quote the input.
package safejson

import (
	"bytes"
	"errors"
	"fmt"
	"unicode/utf8"
)

// MaxDepth is the deepest nesting of arrays and objects that Parse accepts.
const MaxDepth = 256

// The causes that an error from Parse wraps.
var (
	ErrEmpty        = errors.New("empty, where JSON was expected")
	ErrTooLarge     = errors.New("too large")
	ErrMalformed    = errors.New("not valid JSON")
	ErrTooDeep      = errors.New("nested too deeply")
	ErrDuplicateKey = errors.New("duplicate key")
)

// A Document is one JSON text that Parse accepted.
type Document struct {
	Value
	// PrototypeKey is "__proto__" or "constructor.prototype" if the text has such a
	// key at any depth. A JavaScript program that merges it changes every object.
	PrototypeKey string
}

// Parse checks data, which may be up to limit bytes long. The label says what
// the data is, and starts every error. The result shares data's memory.
func Parse(label string, data []byte, limit int) (Document, error) {
	if len(data) > limit {
		return Document{}, fmt.Errorf("%s: %w: the limit is %d bytes", label, ErrTooLarge, limit)
	}
	start := skipSpace(data, 0)
	if start == len(data) {
		return Document{}, fmt.Errorf("%s: %w", label, ErrEmpty)
	}
	if !utf8.Valid(data) {
		return Document{}, fmt.Errorf("%s: %w: not UTF-8", label, ErrMalformed)
	}
	p := parser{data: data, pos: start, keys: make([][]byte, 0, fewKeys)}
	err := p.value(0, false)
	end := p.pos
	if err == nil && p.peek() != endOfInput {
		err = ErrMalformed
	}
	if err != nil {
		return Document{}, fmt.Errorf("%s: %w at byte %d", label, err, p.pos)
	}
	return Document{Value: data[start:end:end], PrototypeKey: p.prototypeKey}, nil
}

const (
	endOfInput = -1
	// fewKeys is how many keys of one object are compared in pairs before a map takes over.
	fewKeys = 16
)

type parser struct {
	data         []byte
	pos          int
	keys         [][]byte // the first keys of each open object
	prototypeKey string
}

// peek skips white space and returns the next byte.
func (p *parser) peek() int {
	p.pos = skipSpace(p.data, p.pos)
	if p.pos == len(p.data) {
		return endOfInput
	}
	return int(p.data[p.pos])
}

// take consumes c if it comes next, white space aside.
func (p *parser) take(c byte) bool {
	if p.peek() != int(c) {
		return false
	}
	p.pos++
	return true
}

func (p *parser) value(depth int, inConstructor bool) error {
	switch c := p.peek(); c {
	case '{', '[':
		if depth == MaxDepth {
			return ErrTooDeep
		}
		p.pos++
		if c == '[' {
			return p.array(depth + 1)
		}
		return p.object(depth+1, inConstructor)
	case '"':
		return p.text()
	case 't':
		return p.word("true")
	case 'f':
		return p.word("false")
	case 'n':
		return p.word("null")
	}
	return p.number()
}

func (p *parser) array(depth int) error {
	if p.take(']') {
		return nil
	}
	for {
		if err := p.value(depth, false); err != nil {
			return err
		}
		if p.take(']') {
			return nil
		}
		if !p.take(',') {
			return ErrMalformed
		}
	}
}

func (p *parser) object(depth int, isConstructor bool) error {
	if p.take('}') {
		return nil
	}
	seen := keySet{first: len(p.keys)}
	for {
		key, err := p.key(&seen)
		if err != nil {
			return err
		}
		switch {
		case string(key) == "__proto__":
			p.prototypeKey = "__proto__"
		case isConstructor && string(key) == "prototype":
			p.prototypeKey = "constructor.prototype"
		}
		if err := p.value(depth, string(key) == "constructor"); err != nil {
			return err
		}
		if p.take('}') {
			p.keys = p.keys[:seen.first]
			return nil
		}
		if !p.take(',') {
			return ErrMalformed
		}
	}
}

// A keySet holds one object's keys: the first few in parser.keys, the rest in a map.
type keySet struct {
	first int
	rest  map[string]bool
}

// key reads a key and its colon, and returns the key unescaped.
func (p *parser) key(seen *keySet) ([]byte, error) {
	if p.peek() != '"' {
		return nil, ErrMalformed
	}
	start := p.pos
	if err := p.text(); err != nil {
		return nil, err
	}
	key := unquote(p.data[start:p.pos])
	if !p.remember(seen, key) {
		p.pos = start
		return nil, ErrDuplicateKey
	}
	if !p.take(':') {
		return nil, ErrMalformed
	}
	return key, nil
}

// remember adds key to seen and reports whether it is new.
func (p *parser) remember(seen *keySet, key []byte) bool {
	for _, earlier := range p.keys[seen.first:] {
		if bytes.Equal(earlier, key) {
			return false
		}
	}
	switch {
	case len(p.keys)-seen.first < fewKeys:
		p.keys = append(p.keys, key)
	case seen.rest[string(key)]:
		return false
	case seen.rest == nil:
		seen.rest = map[string]bool{string(key): true}
	default:
		seen.rest[string(key)] = true
	}
	return true
}
