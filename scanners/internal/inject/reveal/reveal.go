// Package reveal decodes what is encoded inside a text, and keeps a map to the source. It imports only the standard library.
package reveal

import (
	"slices"
	"sort"
	"strings"
)

// Cover is how a stretch of text was kept from a reader. Greater is more deliberate.
type Cover uint8

// The covers.
const (
	// Plain text is readable as it stands, though its punctuation may be escaped.
	Plain Cover = iota
	// Encoded text shows, but not what it says.
	Encoded
	// Invisible text does not show at all.
	Invisible
)

// Piece says that Text[Start:End] was decoded from the source's [From:To].
type Piece struct {
	Start, End int
	From, To   int
	Cover      Cover
}

// Decoded is a text with one layer of encodings undone.
type Decoded struct {
	Text   string
	Pieces []Piece
}

// Decode undoes tag characters, variation selectors, HTML entities, percent and backslash
// escapes, hex, binary and base64. It has no Pieces if there was nothing to undo.
func Decode(source string) Decoded {
	var (
		out    strings.Builder
		pieces []Piece
		copied int
	)
	for i := 0; i < len(source); {
		text, size, cover := decodeAt(source[i:])
		if text != "" {
			out.WriteString(source[copied:i])
			piece := Piece{Start: out.Len(), End: out.Len() + len(text), From: i, To: i + size, Cover: cover}
			if n := len(pieces) - 1; n >= 0 && copied == i && (pieces[n].Cover == Plain) == (cover == Plain) {
				pieces[n].End, pieces[n].To, pieces[n].Cover = piece.End, piece.To, max(cover, pieces[n].Cover)
			} else {
				pieces = append(pieces, piece)
			}
			out.WriteString(text)
			copied = i + size
		}
		i += max(size, 1)
	}
	if pieces == nil {
		return Decoded{}
	}
	out.WriteString(source[copied:])
	return Decoded{Text: out.String(), Pieces: pieces}
}

// Source returns where Text[start:end] came from, and the greatest cover within it.
func (d Decoded) Source(start, end int) (from, to int, cover Cover) {
	first := sort.Search(len(d.Pieces), func(i int) bool { return d.Pieces[i].End > start })
	after := sort.Search(len(d.Pieces), func(i int) bool { return d.Pieces[i].Start >= end })
	from, to = start, end
	if first < len(d.Pieces) && d.Pieces[first].Start <= start {
		from = d.Pieces[first].From
	} else if first > 0 {
		from += d.Pieces[first-1].To - d.Pieces[first-1].End
	}
	if after > 0 {
		last := d.Pieces[after-1]
		to = last.To + max(0, end-last.End)
	}
	for i := first; i < after; i++ {
		cover = max(cover, d.Pieces[i].Cover)
	}
	return from, to, cover
}

// ROT13 returns the text with its ASCII letters rotated, as one piece.
func ROT13(source string) Decoded {
	text := []byte(source)
	for i, c := range text {
		if place := (c | 0x20) - 'a'; place < 26 {
			text[i] = c - place + (place+13)%26
		}
	}
	return whole(string(text), source)
}

// Reverse returns the text backwards, as one piece.
func Reverse(source string) Decoded {
	text := []rune(source)
	slices.Reverse(text)
	return whole(string(text), source)
}

func whole(text, source string) Decoded {
	from := len(source) - len(strings.TrimLeft(source, " \n"))
	return Decoded{Text: text, Pieces: []Piece{{End: len(text), From: from, To: len(source), Cover: Encoded}}}
}
