package secret

import (
	"encoding/binary"
	"fmt"
	"hash/crc32"
	"strings"
)

// proof is what a token's own form says about whether its provider made it.
type proof uint8

const (
	unproven proof = iota
	// genuine tokens pass their checksum.
	genuine
	// forged tokens fail their checksum, or have a part that their format rules out.
	forged
)

func proofIf(passes bool) proof {
	if passes {
		return genuine
	}
	return forged
}

// proofOf checks the formats that end in a CRC-32.
func proofOf(token string) proof {
	const hexSum = 8
	prefix, body, _ := strings.Cut(token, "_")
	switch {
	case prefix == "ghp", prefix == "gho", prefix == "ghu", prefix == "ghr", prefix == "npm", prefix == "ghs" && !strings.Contains(body, "_"):
		const random, sum = 30, 6
		if len(body) != random+sum { // Longer tokens may come, with another checksum.
			return unproven
		}
		return proofIf(body[random:] == base62(crc32.ChecksumIEEE([]byte(body[:random])), sum))
	case prefix == "glsa" && len(body) > hexSum:
		sum := crc32.ChecksumIEEE([]byte(token[:len(token)-hexSum-1]))
		return proofIf(strings.EqualFold(token[len(token)-hexSum:], fmt.Sprintf("%x", binary.LittleEndian.AppendUint32(nil, sum))))
	case strings.HasPrefix(token, "ATATT3"), strings.HasPrefix(token, "ATCTT3"), strings.HasPrefix(token, "ATBB"):
		end := len(token) - hexSum
		return proofIf(token[end:] == fmt.Sprintf("%08X", crc32.ChecksumIEEE([]byte(token[:end]))))
	}
	return unproven
}

func base62(n uint32, width int) string {
	const digits = "0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz"
	text := make([]byte, width)
	for i := width - 1; i >= 0; i-- {
		text[i], n = digits[n%62], n/62
	}
	return string(text)
}
