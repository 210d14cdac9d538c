package engine

import (
	"context"
	"io"

	"github.com/pawl/pawl/internal/finding"
	"github.com/pawl/pawl/internal/text/charset"
	"github.com/pawl/pawl/scanners/internal/archive"
	"github.com/pawl/pawl/scanners/internal/scan"
)

const chunkSize = 1 << 20

// scanLarge streams a file through the streaming scanners. It then reads the file whole,
// if a parsing scanner turned out to need it.
func (w *worker) scanLarge(ctx context.Context, s subject, size int64) (charset.Encoding, archive.Format) {
	file, err := w.Tree.FS().Open(s.path)
	if err != nil {
		w.cannotRead(s.path, err)
		return charset.Bytes, archive.None
	}
	chunks := w.newChunker(s, file)
	needed, err := w.stream(ctx, chunks)
	file.Close()
	if err != nil {
		w.cannotRead(s.path, err)
		return chunks.encoding, archive.None
	}
	for i := range needed.each {
		if scanner := w.Scanners[i]; size > int64(scanner.MaxSize) {
			needed &^= 1 << i
			if problem, matters := w.failed(scanner, tooLarge(size, scanner)); matters {
				w.giveUp(s, problem)
			}
		}
	}
	if needed != 0 {
		raw, err := w.read(s.path, make([]byte, size))
		if err != nil {
			w.cannotRead(s.path, err)
		} else {
			s.scanners = needed
			w.scanWhole(s, raw)
		}
	}
	return chunks.encoding, chunks.format
}

// stream returns the parsing scanners that need the file.
func (w *worker) stream(ctx context.Context, chunks *chunker) (needed set, err error) {
	scanners := chunks.subject.scanners
	var awaited set
	room := maxFindings
	for first := true; !chunks.done && room >= 0 && ctx.Err() == nil; first = false {
		v, err := chunks.next()
		if err != nil {
			return 0, err
		}
		if first {
			w.noteCoverage(chunks.subject, v.file)
			awaited, needed = w.interest(v.file, scanners&^w.streaming)
		}
		v.room, v.watched = room, awaited
		w.check(v, scanners&w.streaming)
		room = v.room
		needed |= v.sighted
		awaited &^= v.sighted
	}
	return needed, nil
}

// chunker cuts a file into overlapping views, each of which owns its middle.
type chunker struct {
	from     io.Reader
	subject  subject
	encoding charset.Encoding
	format   archive.Format
	// buffer starts with pending bytes that were read but not decoded.
	buffer  []byte
	pending int
	// window is the last view's text, origin its position, and owned where its share ended.
	window []byte
	origin finding.Position
	owned  int
	legacy bool
	// ascii says whether the window is known to be.
	ascii, started, done bool
}

func (w *worker) newChunker(s subject, from io.Reader) *chunker {
	w.raw = grow(w.raw, chunkSize)
	return &chunker{from: from, buffer: w.raw, subject: s, origin: finding.Position{Line: 1, Column: 1}}
}

func (c *chunker) next() (*view, error) {
	read, err := fill(c.from, c.buffer[c.pending:])
	if err != nil {
		return nil, err
	}
	raw := c.buffer[:c.pending+len(read)]
	c.done = len(raw) < len(c.buffer)
	decode := c.encoding.DecodePart
	if !c.started {
		c.encoding, c.format = charset.Detect(c.subject.name, raw), archive.Detect(raw)
		decode, c.started = c.encoding.Decode, true
	}
	cut := len(raw)
	if !c.done {
		cut = c.encoding.Boundary(raw)
	}
	text := decode(raw[:cut])
	c.slide()
	c.ascii = text.ASCII && (c.ascii || charset.IsASCII(c.window))
	c.window = append(c.window, text.Bytes...)
	c.pending = copy(c.buffer, raw[cut:])
	c.legacy = c.legacy || text.Legacy

	file := &scan.File{Path: c.subject.name, Chunk: true}
	file.SetText(charset.Text{Bytes: c.window, Binary: text.Binary, ASCII: c.ascii, Legacy: c.legacy})
	v := &view{file: file, subject: c.subject, origin: c.origin, own: scan.Span{Start: c.owned, End: len(c.window) + 1}}
	if !c.done {
		v.own.End = max(c.owned, runeStart(file.Text, len(c.window)-scan.Margin))
	}
	c.owned = v.own.End
	return v, nil
}

// slide drops all but a margin of the text that earlier views owned.
func (c *chunker) slide() {
	text := charset.Text{Bytes: c.window}.String()
	dropped := runeStart(text, c.owned-scan.Margin)
	c.origin = advance(c.origin, text[:dropped], c.ascii)
	c.window = c.window[:copy(c.window, c.window[dropped:])]
	c.owned -= dropped
}
