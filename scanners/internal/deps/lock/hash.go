package lock

import (
	"encoding/base64"
	"encoding/hex"
	"strings"
)

// Hash is one recorded digest.
type Hash struct {
	// Algorithm is in lower case, such as "sha512".
	Algorithm string
	// Variant tells apart hashes of one algorithm that are taken over different bytes.
	Variant string
	// Digest is the raw bytes, or "" if the hash is malformed.
	Digest string
	At     Place
}

// Weak reports whether the algorithm has known collisions.
func (h Hash) Weak() bool { return h.Algorithm == "sha1" || h.Algorithm == "md5" }

// KnowsAlgorithm reports whether hashes of that kind can be read.
func KnowsAlgorithm(algorithm string) bool { return digestSize(algorithm) > 0 }

func digestSize(algorithm string) int {
	switch algorithm {
	case "md5":
		return 16
	case "sha1":
		return 20
	case "sha224":
		return 28
	case "sha256", "sha3_256", "blake2b", "h1":
		return 32
	case "sha384", "sha3_384":
		return 48
	case "sha512", "sha3_512":
		return 64
	default:
		return 0
	}
}

func newHash(algorithm string, digest []byte, err error, at Place) Hash {
	// BLAKE2b has 32 bytes on PyPI, and 64 by default.
	if err != nil || len(digest) != digestSize(algorithm) && (algorithm != "blake2b" || len(digest) != 64) {
		digest = nil
	}
	return Hash{Algorithm: algorithm, Digest: string(digest), At: at}
}

// HexHash reads a digest in hexadecimal.
func HexHash(algorithm, text string, at Place) Hash {
	digest, err := hex.DecodeString(text)
	return newHash(algorithm, digest, err, at)
}

// Base64Hash reads a digest in base 64.
func Base64Hash(algorithm, text string, at Place) Hash {
	digest, err := base64.RawStdEncoding.DecodeString(strings.TrimRight(text, "="))
	return newHash(algorithm, digest, err, at)
}

// Integrity reads a Subresource Integrity value: "ALGORITHM-BASE64", once or more.
func Integrity(field Field) []Hash {
	var hashes []Hash
	for word := range strings.FieldsSeq(field.Text) {
		word, _, _ = strings.Cut(word, "?")
		algorithm, digest, _ := strings.Cut(word, "-")
		hashes = append(hashes, Base64Hash(algorithm, digest, field.At))
	}
	return hashes
}

// IsCommit reports whether the text is a whole SHA-1 or SHA-256 object name.
func IsCommit(text string) bool {
	return (len(text) == 40 || len(text) == 64) && IsHex(text)
}

// IsHex reports whether the text has only hexadecimal digits.
func IsHex(text string) bool { return strings.Trim(text, "0123456789abcdefABCDEF") == "" }
