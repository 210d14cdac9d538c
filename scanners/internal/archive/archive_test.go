package archive

import (
	"archive/tar"
	"archive/zip"
	"bytes"
	"compress/gzip"
	"errors"
	"html"
	"io"
	"io/fs"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/klauspost/compress/zstd"
)

type packer interface {
	AddFS(fs.FS) error
	io.Closer
}

func packed[P packer](t testing.TB, open func(io.Writer) P, name string, content []byte) []byte {
	t.Helper()
	var out bytes.Buffer
	p := open(&out)
	if err := errors.Join(p.AddFS(fstest.MapFS{name: {Data: content}}), p.Close()); err != nil {
		t.Fatal(err)
	}
	return out.Bytes()
}

func gzipped(t testing.TB, content []byte) []byte {
	t.Helper()
	var out bytes.Buffer
	w := gzip.NewWriter(&out)
	_, err := w.Write(content)
	if err := errors.Join(err, w.Close()); err != nil {
		t.Fatal(err)
	}
	return out.Bytes()
}

// FuzzWalk requires that no name leads out of the archive, and that no error quotes it.
func FuzzWalk(f *testing.F) {
	document := packed(f, zip.NewWriter, "word/document.xml", []byte(`<w:p a="b"><w:t>one</w:t></w:p>`))
	tarred := packed(f, tar.NewWriter, "a/b.docx", document)
	for _, seed := range [][]byte{
		document, tarred, gzipped(f, tarred), zstd.EncodeTo(nil, tarred), append([]byte("#!/bin/sh\n"), document...),
		// "one" in bzip2 and in xz, for which there is no writer.
		[]byte("\x42\x5a\x68\x31\x31\x41\x59\x26\x53\x59\xbb\x70\x1b\x10\x00\x00\x01\x01\x00\x02\x01\xa0\x00\x21\x98\x19\x81\x61\x77\x24\x53\x85\x09\x0b\xb7\x01\xb1\x00"),
		[]byte("\xfd\x37\x7a\x58\x5a\x00\x00\x00\xff\x12\xd9\x41\x02\x00\x21\x01\x0c\x00\x00\x00\x8f\x98\x41\x9c\x01\x00\x02\x6f\x6e\x65\x00\x00\x00\x01\x13\x03\x03\xa5\x60\xd8\x06\x72\x9e\x7a\x01\x00\x00\x00\x00\x00\x59\x5a"),
	} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		err := Walk("a.bin", bytes.NewReader(data), int64(len(data)), func(name string, content io.Reader) error {
			if strings.HasPrefix(name, "/") || strings.Contains("/"+name+"/", "/../") {
				t.Errorf("a member is named %q", name)
			}
			_, err := io.Copy(io.Discard, content)
			return err
		})
		if err != nil && !IsOverLimit(err) && !slices.Contains([]error{errSlowSize, errEncrypted, errMethod, errDamaged}, err) {
			t.Errorf("unexpected error: %v", err)
		}
	})
}

// FuzzMembersComeBackWhole nests any content in three formats.
func FuzzMembersComeBackWhole(f *testing.F) {
	f.Add([]byte("one\n"))
	f.Fuzz(func(t *testing.T, content []byte) {
		if len(content) == 0 || Detect(content) != None {
			t.Skip()
		}
		data := gzipped(t, packed(t, tar.NewWriter, "a/b.zip", packed(t, zip.NewWriter, "c.txt", content)))
		found := map[string]string{}
		err := Walk("a.tgz", bytes.NewReader(data), int64(len(data)), func(name string, member io.Reader) error {
			text, err := io.ReadAll(member)
			found[name] = string(text)
			return err
		})
		if err != nil || len(found) != 1 || found["a/b.zip/c.txt"] != string(content) {
			t.Errorf("found %q, %v", found, err)
		}
	})
}

// FuzzTextFirst requires a word to be joined, whatever markup follows it.
func FuzzTextFirst(f *testing.F) {
	f.Add("one", "two", `</w:p><w:br/><a href="b">&amp;`)
	f.Fuzz(func(t *testing.T, first, second, rest string) {
		text := string(textFirst([]byte("<w:t>" + html.EscapeString(first) + "</w:t><w:t>" + html.EscapeString(second) + "</w:t>" + rest)))
		if !strings.HasPrefix(text, first+second) {
			t.Errorf("got %q", text)
		}
	})
}
