package charset

import (
	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/encoding/unicode/utf32"
)

func (e Encoding) codec() encoding.Encoding {
	switch e {
	case UTF16LE:
		return unicode.UTF16(unicode.LittleEndian, unicode.IgnoreBOM)
	case UTF16BE:
		return unicode.UTF16(unicode.BigEndian, unicode.IgnoreBOM)
	case UTF32LE:
		return utf32.UTF32(utf32.LittleEndian, utf32.IgnoreBOM)
	case UTF32BE:
		return utf32.UTF32(utf32.BigEndian, utf32.IgnoreBOM)
	default:
		return encoding.Nop
	}
}

// ToUTF8 is for editing a file: unlike Decode, it keeps the BOM, the line ends and any stray bytes of 8-bit text.
func (e Encoding) ToUTF8(raw string) string {
	text, _ := e.codec().NewDecoder().String(raw) // What is invalid becomes U+FFFD.
	return text
}

// FromUTF8 undoes ToUTF8, if the file was valid in its encoding.
func (e Encoding) FromUTF8(text string) string {
	raw, _ := e.codec().NewEncoder().String(text) // As above.
	return raw
}
