package scanners

import (
	"archive/tar"
	"archive/zip"
	"bytes"
	"compress/gzip"
	"encoding/binary"
	"errors"
	"fmt"
	"hash/crc32"
	"io"
	"slices"
	"strings"
	"testing"

	"github.com/klauspost/compress/zstd"

	"github.com/pawl/pawl/internal/finding"
	"github.com/pawl/pawl/internal/fixture"
)

func must(err error) {
	if err != nil {
		panic(err)
	}
}

// zipOf takes names and contents in turn.
func zipOf(method uint16, members ...string) string {
	var out bytes.Buffer
	archive := zip.NewWriter(&out)
	for member := range slices.Chunk(members, 2) {
		file, err := archive.CreateHeader(&zip.FileHeader{Name: member[0], Method: method})
		must(err)
		_, err = io.WriteString(file, member[1])
		must(err)
	}
	must(archive.Close())
	return out.String()
}

// zipAfter returns a zip in which a member that is only a header precedes a real one.
func zipAfter(header zip.FileHeader, name, content string) string {
	var out bytes.Buffer
	archive := zip.NewWriter(&out)
	_, err := archive.CreateRaw(&header)
	must(err)
	file, err := archive.Create(name)
	must(err)
	_, err = io.WriteString(file, content)
	must(errors.Join(err, archive.Close()))
	return out.String()
}

func tarOf(name, content string) string {
	var out bytes.Buffer
	archive := tar.NewWriter(&out)
	must(archive.WriteHeader(&tar.Header{Name: name, Size: int64(len(content))}))
	_, err := io.WriteString(archive, content)
	must(errors.Join(err, archive.Close()))
	return out.String()
}

func gzipOf(content string) string {
	var out bytes.Buffer
	writer := gzip.NewWriter(&out)
	_, err := io.WriteString(writer, content)
	must(errors.Join(err, writer.Close()))
	return out.String()
}

func zstdOf(content string) string {
	writer, err := zstd.NewWriter(nil)
	must(err)
	return string(writer.EncodeAll([]byte(content), nil))
}

// xzOf stores up to 64 KiB in one uncompressed chunk, as pawl's library cannot write the format.
func xzOf(content string) string {
	sealed := func(part []byte) []byte {
		part = append(part, make([]byte, -len(part)&3)...)
		return binary.LittleEndian.AppendUint32(part, crc32.ChecksumIEEE(part))
	}
	header := binary.LittleEndian.AppendUint32([]byte("\xfd7zXZ\x00\x00\x00"), crc32.ChecksumIEEE([]byte{0, 0}))
	block := binary.BigEndian.AppendUint16(append(sealed([]byte{2, 0, 0x21, 1, 0}), 1), uint16(len(content)-1))
	block = append(append(block, content...), 0)
	index := sealed(binary.AppendUvarint(binary.AppendUvarint([]byte{0, 1}, uint64(len(block))), uint64(len(content))))
	footer := append(binary.LittleEndian.AppendUint32(nil, uint32(len(index)/4-1)), 0, 0)
	footerSum := binary.LittleEndian.AppendUint32(nil, crc32.ChecksumIEEE(footer))
	return string(slices.Concat(header, block, make([]byte, -len(block)&3), index, footerSum, footer, []byte("YZ")))
}

func TestArchives(t *testing.T) {
	token := fixture.Token(1)
	text := strings.Repeat("padding ", 40) + "\nTOKEN=" + token + "\n"
	deep := text
	for range 9 {
		deep = gzipOf(deep)
	}
	crowd := []string{"a", text}
	for range 100_000 {
		crowd = append(crowd, "empty", "")
	}
	runs := `<w:p><w:r><w:t>Hello</w:t></w:r></w:p><w:p><w:r><w:t>` + token[:9] + `</w:t></w:r><w:proofErr w:type="spellEnd"/><w:r><w:t xml:space="preserve">` +
		token[9:] + `</w:t></w:r></w:p><w:p><w:r><w:t>Bye</w:t></w:r></w:p>`
	for _, c := range []struct{ name, content, member, problem string }{
		{"a.zip", zipOf(zip.Deflate, "b", "nothing", "dir/a.txt", text), "dir/a.txt", ""},
		{"misnamed.txt", zipOf(zip.Deflate, `..\dir\a.txt`, text), "dir/a.txt", ""},
		{"stored.zip", zipOf(zip.Store, "a.txt", text), "a.txt", ""},
		{"run.jar", "#!/bin/sh\nexec java -jar \"$0\"\n" + zipOf(zip.Deflate, "a.txt", text), "a.txt", ""},
		{"a.tar", tarOf("./a.txt", text), "a.txt", ""},
		{"a.tgz", gzipOf(tarOf("lib/b.jar", zipOf(zip.Deflate, "c.sql.gz", gzipOf(text)))), "lib/b.jar/c.sql", ""},
		{"dump.sql.gz", gzipOf(text), "dump.sql", ""},
		{"a.tar.zst", zstdOf(tarOf("a.txt", text)), "a.txt", ""},
		{"dump.sql.xz", xzOf(gzipOf(text)), "dump.sql", ""},
		{"long.gz", gzipOf(strings.Repeat("x", 5<<20) + text), "long", ""},
		{"a.docx", zipOf(zip.Deflate, "word/document.xml", runs), "word/document.xml", ""},
		{"a.xlsx", zipOf(zip.Deflate, "xl/sharedStrings.xml", "<si><t>a</t></si><si><t>"+token+"</t></si><si><t>b</t></si>"), "xl/sharedStrings.xml", ""},
		{"locked.zip", zipAfter(zip.FileHeader{Name: "b", Flags: 1, UncompressedSize64: 1}, "a", text), "a", "encrypted"},
		{"bomb.zip", zipAfter(zip.FileHeader{Name: "b", UncompressedSize64: 1 << 40}, "a", text), "a", "256 MiB"},
		{"crowd.zip", zipOf(zip.Store, crowd...), "a", "100000 entries"},
		{"cut.gz", gzipOf(text)[:len(gzipOf(text))-4], "cut", "damaged"},
		// A few bytes of bzip2 that hold 2 MiB of zeros. The standard library cannot write the format.
		{"zeros.bz2", "\x42\x5a\x68\x39\x31\x41\x59\x26\x53\x59\x7e\xe1\x91\xb1\x00\x10\x10\x60\x00\xc0\x00\x00\x04\x00\x08\x20\x00\x30\xcc\x05\x29\xa6\x04\x03\x62\x08\x07\x8b\xb9\x22\x9c\x28\x48\x3f\x70\xc8\xd8\x80", "", "limit for bzip2"},
		{"deep.gz", deep, "", "more than 8 archives"},
	} {
		result, err := ScanText(t.Context(), c.name, c.content, Options{Enabled: func(r *finding.Rule) bool { return r.ID.Family() == finding.Secret }})
		if err != nil {
			t.Fatal(err)
		}
		var got, want []string
		for _, f := range result.Findings {
			if f.Rule.ID.Family() == finding.Scan && strings.Contains(f.Message, c.problem) {
				got = append(got, fmt.Sprint(f.Path, " ", f.Severity))
			} else {
				got = append(got, fmt.Sprint(f.Path, "!", f.Member, ":", f.Start.Line, " ", f.Rule.ID))
			}
		}
		switch c.name {
		case "bomb.zip", "crowd.zip", "deep.gz":
			want = append(want, c.name+" error")
		case "locked.zip", "cut.gz", "zeros.bz2":
			want = append(want, c.name+" warning")
		}
		if c.member != "" {
			want = append(want, c.name+"!"+c.member+":2 secret/provider-token")
		}
		if !slices.Equal(got, want) {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestWhatIsNotCoveredIsNamed(t *testing.T) {
	result := scanTree(t, map[string]string{
		"a.rb": "puts 1\n", "a.py": "print(1)\n", "a.7z": "7z\xbc\xaf\x27\x1c\x00", "lib": submodule, "out": "-> ../x",
		"big.bin":     "version https://git-lfs.github.com/spec/v1\noid sha256:0\nsize 1\n",
		"mustard.txt": strings.Repeat(" ", 256) + "mustard\n",
	})
	want := []finding.Gap{
		{Kind: finding.LFSPointer, Path: "big.bin"}, {Kind: finding.NoCodeRules, Subject: "Ruby", Path: "a.rb"},
		{Kind: finding.NoReader, Subject: "7z archives", Path: "a.7z"}, {Kind: finding.OutsideLink, Path: "out"}, {Kind: finding.Submodule, Path: "lib"},
	}
	if !slices.Equal(result.Gaps, want) || len(result.Findings) > 0 {
		t.Errorf("got %v and %v", result.Gaps, result.Findings)
	}
}
