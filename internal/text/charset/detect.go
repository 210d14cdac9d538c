// Package charset turns files, as people really save them, into UTF-8 with LF line ends, and sees to it
// that no text hides behind a wrong or mixed encoding. It imports nothing else of pawl.
package charset

import (
	"bytes"
	"path"
	"strings"
	"unicode/utf8"
)

// Encoding is how a file stores its text.
type Encoding uint8

// The encodings that pawl reads.
const (
	// Bytes is UTF-8, in which a stray byte is read as Latin-1.
	Bytes Encoding = iota
	UTF16LE
	UTF16BE
	UTF32LE
	UTF32BE
	Binary
)

// Detect judges all of raw, so that no header can pass a text off as something else.
func Detect(name string, raw []byte) Encoding {
	switch {
	case bytes.HasPrefix(raw, []byte("\xff\xfe\x00\x00")) && zeroShare(raw, 3, 4) > 0.9:
		return UTF32LE
	case bytes.HasPrefix(raw, []byte("\x00\x00\xfe\xff")) && zeroShare(raw, 0, 4) > 0.9:
		return UTF32BE
	case bytes.HasPrefix(raw, []byte("\xff\xfe")):
		return UTF16LE
	case bytes.HasPrefix(raw, []byte("\xfe\xff")):
		return UTF16BE
	case bytes.IndexByte(raw, 0) < 0:
		return Bytes
	case isUnmarkedUTF16(raw, 0):
		return UTF16LE
	case isUnmarkedUTF16(raw, 1):
		return UTF16BE
	case isSource(name, raw) || readsAsText(raw):
		return Bytes
	default:
		return Binary
	}
}

// zeroShare is the share of NULs among every stride'th byte from first.
func zeroShare(raw []byte, first, stride int) float64 {
	zeros, all := 0, 0
	for i := first; i < len(raw); i += stride {
		all++
		if raw[i] == 0 {
			zeros++
		}
	}
	return float64(zeros) / float64(max(all, 1))
}

// isUnmarkedUTF16 recognises UTF-16 without a BOM by its ASCII characters,
// whose low byte is at offset low in each unit.
func isUnmarkedUTF16(raw []byte, low int) bool {
	units, others := len(raw)/2, 0
	for i := 0; i+1 < len(raw); i += 2 {
		switch ascii := raw[i+1-low] == 0 && raw[i+low] < utf8.RuneSelf; {
		case ascii && !isPrintable(raw[i+low]):
			return false
		case !ascii:
			if others++; others > units/2 {
				return false
			}
		}
	}
	return units > 1
}

// readsAsText reports whether under a tenth of raw is neither printable nor UTF-8.
// A lone NUL beside a character does not count: it may be UTF-16 appended to the file.
func readsAsText(raw []byte) bool {
	allowed := len(raw)/10 + 1
	for i := 0; i < len(raw) && allowed >= 0; i++ {
		switch b := raw[i]; {
		case isPrintable(b), b == 0 && i > 0 && isPrintable(raw[i-1]):
		case b < utf8.RuneSelf:
			allowed--
		default:
			_, size := utf8.DecodeRune(raw[i:])
			if size == 1 {
				allowed--
			}
			i += size - 1
		}
	}
	return allowed >= 0
}

func isPrintable(b byte) bool {
	return b-' ' <= '~'-' ' || b-'\t' <= '\r'-'\t'
}

// isSource reports whether something will run or obey the file, whatever junk pads it.
func isSource(name string, raw []byte) bool {
	if bytes.HasPrefix(raw, []byte("#!")) {
		return true
	}
	base := strings.ToLower(path.Base(name))
	switch path.Ext(base) {
	case ".ts", ".mts":
		return !isTransportStream(raw)
	case ".go", ".js", ".jsx", ".mjs", ".cjs", ".tsx", ".cts", ".vue", ".svelte", ".py", ".pyi", ".pyw",
		".sh", ".bash", ".zsh", ".ps1", ".bat", ".cmd", ".c", ".h", ".cc", ".cpp", ".hpp", ".cs", ".java",
		".kt", ".rs", ".rb", ".php", ".pl", ".lua", ".swift", ".sql", ".tf", ".html", ".css",
		".md", ".mdc", ".mdx", ".markdown", ".txt", ".json", ".jsonc", ".yml", ".yaml", ".toml", ".ini", ".env":
		return true
	}
	return base == "makefile" || base == "dockerfile" || base == "yarn.lock" ||
		strings.HasPrefix(base, ".") && strings.HasSuffix(base, "rules")
}

// isTransportStream recognises MPEG video, which shares TypeScript's extensions,
// by the sync byte that starts every packet.
func isTransportStream(raw []byte) bool {
	const packet, sync = 188, 0x47
	for i := 0; i < len(raw); i += packet {
		if raw[i] != sync {
			return false
		}
	}
	return len(raw) > 2*packet && !readsAsText(raw)
}
