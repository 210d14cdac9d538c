package charset

import (
	"bytes"
	"unicode/utf8"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// A plain decoder turns what is not in its encoding into noise, which every rule would pass as clean.
// The functions here keep such text readable.

// appendUnits decodes raw, whose code units have that size. It keeps the bytes of a last, partial unit.
func appendUnits(out, raw []byte, codec encoding.Encoding, size int) []byte {
	whole := len(raw) - len(raw)%size
	// These decoders write U+FFFD for what is invalid, and never fail.
	out, _, _ = transform.Append(codec.NewDecoder(), out, raw[:whole])
	return appendLatin1(out, raw[whole:])
}

// decodeUTF16 copies the 8-bit text that another program appended, or that stands behind a false BOM.
func decodeUTF16(raw []byte, order unicode.Endianness) []byte {
	// No real UTF-16 has this many printable bytes in a row.
	const narrowRun = 32
	codec, out, done := unicode.UTF16(order, unicode.IgnoreBOM), make([]byte, 0, len(raw)), 0
	for i := 0; i < len(raw); {
		end := i
		for end < len(raw) && isPrintable(raw[end]) {
			end++
		}
		if end-i < narrowRun {
			i += 2
			continue
		}
		if end < len(raw) {
			end &^= 1
		}
		out = append(appendUnits(out, raw[done:i], codec, 2), raw[i:end]...)
		i, done = end, end
	}
	return appendUnits(out, raw[done:], codec, 2)
}

// appendLatin1 keeps valid sequences, so that one stray byte hides no character.
func appendLatin1(out, raw []byte) []byte {
	for len(raw) > 0 {
		r, size := utf8.DecodeRune(raw)
		if size == 1 {
			r = rune(raw[0])
		}
		out, raw = utf8.AppendRune(out, r), raw[size:]
	}
	return out
}

// narrowWideRuns reads, in place, the UTF-16 that PowerShell's >> appends to a UTF-8 file.
func narrowWideRuns(raw []byte) []byte {
	const shortestRun = 4
	first := bytes.IndexByte(raw, 0)
	if first < 0 {
		return raw
	}
	kept := max(first-1, 0)
	for i := kept; i < len(raw); {
		end := i
		for end+1 < len(raw) && isPrintable(raw[end]) && raw[end+1] == 0 {
			end += 2
		}
		step := 2
		if end-i < 2*shortestRun {
			step, end = 1, i+1
		}
		for ; i < end; i += step {
			raw[kept] = raw[i]
			kept++
		}
	}
	return raw[:kept]
}
