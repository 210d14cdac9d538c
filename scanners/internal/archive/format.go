package archive

import "bytes"

// Format is a kind of archive, by its usual name.
type Format string

// The formats that Walk reads, and None for what is no archive.
const (
	None      Format = ""
	Zip       Format = "zip"
	Tar       Format = "tar"
	Gzip      Format = "gzip"
	Bzip2     Format = "bzip2"
	XZ        Format = "xz"
	Zstandard Format = "Zstandard"
)

// The formats that are only recognised.
const sevenZip, rar Format = "7z", "RAR"

// headSize is how much of a file Detect looks at. It covers the script before an executable jar.
const headSize = 16 << 10

// Readable reports whether Walk can open the format.
func (f Format) Readable() bool { return f != None && f != sevenZip && f != rar }

// Detect recognises an archive by its first bytes, whatever its name.
func Detect(head []byte) Format {
	at := func(offset int, magic string) bool {
		return len(head) >= offset+len(magic) && string(head[offset:offset+len(magic)]) == magic
	}
	const zipMember = "PK\x03\x04"
	switch {
	case at(257, "ustar\x0000"), at(257, "ustar  \x00"):
		return Tar
	// A Java module has four bytes before its zip, and an executable jar or .pyz has a script.
	case at(0, zipMember), at(0, "JM\x01\x00"+zipMember),
		at(0, "#!") && bytes.Contains(head[:min(len(head), headSize)], []byte(zipMember)):
		return Zip
	case at(0, "\x1f\x8b\x08"):
		return Gzip
	case at(0, "BZh") && at(4, "1AY&SY"):
		return Bzip2
	case at(0, "7z\xbc\xaf\x27\x1c"):
		return sevenZip
	case at(0, "Rar!\x1a\x07"):
		return rar
	case at(0, "\xfd7zXZ\x00"):
		return XZ
	case at(0, "\x28\xb5\x2f\xfd"):
		return Zstandard
	default:
		return None
	}
}
