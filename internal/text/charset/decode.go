package charset

import (
	"bytes"
	"encoding/binary"
	"unicode/utf8"
	"unsafe"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/encoding/unicode/utf32"
)

// Text is decoded content.
type Text struct {
	Bytes []byte
	// Binary content is left as it was.
	Binary bool
	// ASCII is set when no byte is above 0x7f.
	ASCII bool
	// Legacy is set when stray bytes were read as Latin-1.
	Legacy bool
}

// String returns the text without copying it, so Bytes must not change while it is in use.
func (t Text) String() string { return unsafe.String(unsafe.SliceData(t.Bytes), len(t.Bytes)) }

// Read returns the text of a file that must be text, such as a configuration.
func Read(raw []byte) string {
	return Detect(".txt", raw).Decode(bytes.Clone(raw)).String()
}

// Decode decodes a whole file. It may overwrite raw, and the result may lie in it.
func (e Encoding) Decode(raw []byte) Text {
	text := e.DecodePart(raw)
	if !text.Binary && !text.ASCII && bytes.HasPrefix(text.Bytes, []byte("\ufeff")) {
		text.Bytes = text.Bytes[len("\ufeff"):]
		text.ASCII = IsASCII(text.Bytes)
	}
	return text
}

// DecodePart is Decode for a later part of a file, where a BOM is a character like any other.
func (e Encoding) DecodePart(raw []byte) Text {
	text := Text{Bytes: raw}
	switch e {
	case Binary:
		return Text{Bytes: raw, Binary: true}
	case UTF16LE:
		text.Bytes = decodeUTF16(raw, unicode.LittleEndian)
	case UTF16BE:
		text.Bytes = decodeUTF16(raw, unicode.BigEndian)
	case UTF32LE:
		text.Bytes = appendUnits(nil, raw, utf32.UTF32(utf32.LittleEndian, utf32.IgnoreBOM), 4)
	case UTF32BE:
		text.Bytes = appendUnits(nil, raw, utf32.UTF32(utf32.BigEndian, utf32.IgnoreBOM), 4)
	case Bytes:
		text.Bytes = narrowWideRuns(raw)
	}
	text.ASCII = IsASCII(text.Bytes)
	if !text.ASCII && !utf8.Valid(text.Bytes) {
		text.Bytes, text.Legacy = appendLatin1(make([]byte, 0, len(raw)), text.Bytes), true
	}
	text.Bytes = dropCarriageReturns(text.Bytes)
	return text
}

// Boundary returns where to cut raw, near its end, so that no character or CRLF is split.
func (e Encoding) Boundary(raw []byte) int {
	const reach = 8
	end := len(raw) &^ 3
	for cut := end - 4; cut > 0 && cut >= end-reach*4; cut -= 4 {
		if e.canCut(raw, cut) {
			return cut
		}
	}
	// Cuts prefer multiples of four, but a run of three- or four-byte characters may never offer one.
	for cut := end - 1; e == Bytes && cut > 0 && cut >= end-reach; cut-- {
		if e.canCut(raw, cut) {
			return cut
		}
	}
	if (e == UTF16LE || e == UTF16BE) && end > 2 {
		return end - 2
	}
	return end
}

func (e Encoding) canCut(raw []byte, cut int) bool {
	const lowSurrogates = 0xdc
	switch e {
	case UTF16LE:
		return raw[cut] != '\n' && raw[cut+1]&^3 != lowSurrogates
	case UTF16BE:
		return raw[cut+1] != '\n' && raw[cut]&^3 != lowSurrogates
	case UTF32BE:
		return raw[cut+3] != '\n'
	default:
		return raw[cut] != '\n' && (e != Bytes || utf8.RuneStart(raw[cut]))
	}
}

// IsASCII reports whether no byte is above 0x7f.
func IsASCII(b []byte) bool {
	const highBits = 0x8080808080808080
	for ; len(b) >= 32; b = b[32:] {
		le := binary.LittleEndian
		if (le.Uint64(b)|le.Uint64(b[8:])|le.Uint64(b[16:])|le.Uint64(b[24:]))&highBits != 0 {
			return false
		}
	}
	for _, c := range b {
		if c >= utf8.RuneSelf {
			return false
		}
	}
	return true
}

func dropCarriageReturns(text []byte) []byte {
	kept := bytes.Index(text, []byte("\r\n"))
	if kept < 0 {
		return text
	}
	for rest := text[kept+1:]; ; {
		n := bytes.Index(rest, []byte("\r\n"))
		if n < 0 {
			return text[:kept+copy(text[kept:], rest)]
		}
		kept += copy(text[kept:], rest[:n])
		rest = rest[n+1:]
	}
}
