package charset

import (
	"bytes"
	"encoding/binary"
	"math/rand/v2"
	"strings"
	"testing"
	"unicode/utf16"
	"unicode/utf8"
)

func wide(text string, order binary.AppendByteOrder) string {
	var raw []byte
	for _, unit := range utf16.Encode([]rune(text)) {
		raw = order.AppendUint16(raw, unit)
	}
	return string(raw)
}

func wider(text string, order binary.AppendByteOrder) string {
	var raw []byte
	for _, r := range text {
		raw = order.AppendUint32(raw, uint32(r))
	}
	return string(raw)
}

func noise(n int) string {
	raw := make([]byte, n)
	_, _ = rand.NewChaCha8([32]byte{}).Read(raw)
	return "\x00" + string(raw)
}

func decode(name, raw string) Text { return Detect(name, []byte(raw)).Decode([]byte(raw)) }

func TestEveryEncodingGivesTheSameText(t *testing.T) {
	const text = "first \u00e9\nsecond \U0001F600 line\n"
	const long = "a line of plain text that is long enough\n"
	saved := strings.ReplaceAll(text, "\n", "\r\n")
	for name, c := range map[string]struct{ raw, want string }{
		"UTF-8":                 {text, text},
		"BOM and CRLF":          {"\ufeff" + saved, text},
		"UTF-16LE":              {wide("\ufeff"+saved, binary.LittleEndian), text},
		"UTF-16BE":              {wide("\ufeff"+saved, binary.BigEndian), text},
		"UTF-16LE without BOM":  {wide(saved, binary.LittleEndian), text},
		"UTF-16BE without BOM":  {wide(saved, binary.BigEndian), text},
		"UTF-32LE":              {wider("\ufeff"+saved, binary.LittleEndian), text},
		"UTF-32BE":              {wider("\ufeff"+saved, binary.BigEndian), text},
		"Latin-1":               {"caf\xe9\r\n", "caf\u00e9\n"},
		"stray byte in UTF-8":   {"\xff\u202e", "\u00ff\u202e"},
		"lone CR":               {"a\rb\r\r\n", "a\rb\r\n"},
		"UTF-16 after UTF-8":    {long + wide("added\r\n", binary.LittleEndian), long + "added\n"},
		"UTF-8 after UTF-16":    {wide("\ufeffa\n", binary.LittleEndian) + long, "a\n" + long},
		"text behind false BOM": {"\xff\xfe" + long, long},
		"one NUL":               {"a\x00" + long, "a\x00" + long},
		"empty":                 {"", ""},
	} {
		if got := decode("file", c.raw); got.String() != c.want || got.Binary {
			t.Errorf("%s: got %q (binary: %v), want %q", name, got.Bytes, got.Binary, c.want)
		}
	}
}

func TestWhatIsBinary(t *testing.T) {
	video := []byte(noise(188*9 - 1))
	for i := 0; i < len(video); i += 188 {
		video[i] = 0x47
	}
	video[1] = 0
	for _, c := range []struct {
		name, raw string
		want      bool
	}{
		{"logo.png", noise(2000), true},
		{"zeros", strings.Repeat("\x00", 100), true},
		{"clip.ts", string(video), true},
		{"padded.ts", "/*" + noise(2000) + "*/", false},
		{"padded.JS", noise(2000), false},
		{".cursorrules", noise(2000), false},
		{"installer", "#!/bin/sh\n" + noise(2000), false},
		{"logo.png", "\x89PNG\r\n\x1a\n\x00\x00" + strings.Repeat("plain text\n", 20), false},
	} {
		if got := decode(c.name, c.raw).Binary; got != c.want {
			t.Errorf("%s: binary = %v", c.name, got)
		}
	}
}

func TestBoundarySplitsNothing(t *testing.T) {
	for _, unit := range []string{"\r\n", "\u20ac", "\U0001F600", "a\U0001F600\r\n"} {
		for pad := range 4 {
			text := strings.Repeat("x", pad) + strings.Repeat(unit, 50)
			for encoding, raw := range map[Encoding]string{Bytes: text, UTF16LE: wide(text, binary.LittleEndian), UTF16BE: wide(text, binary.BigEndian)} {
				cut := encoding.Boundary([]byte(raw[:80]))
				got := encoding.DecodePart([]byte(raw[:cut])).String() + encoding.DecodePart([]byte(raw[cut:])).String()
				if want := strings.ReplaceAll(text, "\r\n", "\n"); got != want {
					t.Errorf("encoding %d, %q after %d: cut at %d gives %q", encoding, unit, pad, cut, got)
				}
			}
		}
	}
}

func FuzzDecode(f *testing.F) {
	f.Add([]byte("\xff\xfea\x00\r\x00\n\x00=\xd8"))
	f.Add([]byte("caf\xe9\r\n\x00"))
	f.Fuzz(func(t *testing.T, raw []byte) {
		text := Detect("a.go", raw).Decode(bytes.Clone(raw))
		if text.Binary || !utf8.Valid(text.Bytes) || text.ASCII != (utf8.RuneCount(text.Bytes) == len(text.Bytes)) {
			t.Fatalf("%q became %+v", raw, text)
		}
	})
}
