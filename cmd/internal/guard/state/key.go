package state

import (
	"crypto/rand"
	"errors"
)

// KeySize is the length of a key, in bytes.
const KeySize = 32

type keyFile struct {
	Key []byte `json:"key"`
}

func (k keyFile) Validate() error {
	if len(k.Key) != KeySize {
		return errors.New("it holds no key")
	}
	return nil
}

// Key returns the random key in a file, which it creates if there is none.
func Key(path string) (key []byte, err error) {
	err = File[keyFile]{Path: path, Version: 1}.Update(func(k *keyFile) bool {
		isNew := k.Key == nil
		if isNew {
			k.Key = NewKey()
		}
		key = k.Key
		return isNew
	})
	return key, err
}

// NewKey returns a random key.
func NewKey() []byte {
	key := make([]byte, KeySize)
	rand.Read(key)
	return key
}
