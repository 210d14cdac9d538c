package upstream

import (
	"errors"
	"io"
	"slices"
	"strings"
	"testing"
	"testing/iotest"
	"time"

	"github.com/pawl/pawl/cmd/internal/guard/safejson"
)

func collect(body io.Reader) (s stream, events []string, err error) {
	for data, failure := range s.events(body, 40) {
		events, err = append(events, string(data)), failure
	}
	return s, events, err
}

func TestEvents(t *testing.T) {
	const text = "\ufeffid: 1\ndata:\n\n: comment\n\nevent: ping\ndata: x\n\nretry: 250\ndata:{\ndata: }\n\n" +
		"event: message\nid: 2\ndata: b\n\nid: 3\ndata: unfinished\n"
	for _, lineEnd := range []string{"\n", "\r\n", "\r"} {
		s, events, err := collect(strings.NewReader(strings.ReplaceAll(text, "\n", lineEnd)))
		if err != nil || !slices.Equal(events, []string{"{\n}", "b"}) || s != (stream{"2", 250 * time.Millisecond}) {
			t.Errorf("with %q: %q, %+v, %v", lineEnd, events, s, err)
		}
	}
	for _, large := range []string{"data: " + strings.Repeat("x", 50), strings.Repeat("data: xxxx\n", 10)} {
		if _, _, err := collect(strings.NewReader(large + "\n\n")); !errors.Is(err, safejson.ErrTooLarge) {
			t.Errorf("%q: %v", large, err)
		}
	}
}

func FuzzEventsDoNotDependOnReads(f *testing.F) {
	f.Add("data: a\r\n\r\nid: 1\rdata: b\r\r")
	f.Fuzz(func(t *testing.T, text string) {
		_, whole, _ := collect(strings.NewReader(text))
		if _, bytewise, _ := collect(iotest.OneByteReader(strings.NewReader(text))); !slices.Equal(whole, bytewise) {
			t.Fatalf("%q, but byte by byte %q", whole, bytewise)
		}
	})
}
