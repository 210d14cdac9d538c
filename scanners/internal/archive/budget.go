package archive

import "io"

// budget is a number of bytes that several readers share.
type budget int64

func (b *budget) limit(from io.Reader) io.Reader {
	return &limited{from: from, left: b, over: errExpanded}
}

// limited repeats its first error, which not every decompressor does.
type limited struct {
	from io.Reader
	left *budget
	// over is the error for a spent budget.
	over error
	err  error
}

func (l *limited) Read(buffer []byte) (n int, _ error) {
	if l.err == nil {
		// One byte more than is left shows that there is too much, however large the buffer.
		n, l.err = l.from.Read(buffer[:min(int64(len(buffer)), max(int64(*l.left), 0)+1)])
		if *l.left -= budget(n); *l.left < 0 {
			l.err = l.over
		}
	}
	return n, l.err
}
