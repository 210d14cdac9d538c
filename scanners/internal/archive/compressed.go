package archive

import (
	"compress/bzip2"
	"compress/gzip"
	"io"

	"github.com/klauspost/compress/zstd"
	"github.com/mikelolasagasti/xz"
)

// maxWindow is the most memory that a header may ask a decoder for. It is what `zstd --ultra -22` needs.
const maxWindow = 128 << 20

func (w *walker) openCompressed(e entry, format Format, content io.Reader) (err error) {
	var inner io.Reader
	switch format {
	case Gzip:
		inner, err = gzip.NewReader(content)
	case Bzip2:
		inner = bzip2.NewReader(content)
	case XZ:
		inner, err = xz.NewReader(content, maxWindow)
	default:
		// With a concurrency of one the decoder starts no goroutine, and needs no closing.
		inner, err = zstd.NewReader(content, zstd.WithDecoderConcurrency(1), zstd.WithDecoderMaxWindow(maxWindow))
	}
	if err != nil {
		return err
	}
	inner = w.inflated.limit(inner)
	if format == Bzip2 || format == XZ {
		inner = &limited{from: inner, left: &w.slow, over: errSlowSize}
	}
	w.open(e.decompressed(), inner)
	return nil
}
