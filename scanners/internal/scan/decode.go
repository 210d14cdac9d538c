package scan

import "github.com/pawl/pawl/internal/text/charset"

// Decode returns the file that raw holds. It takes over raw's memory.
func Decode(path string, raw []byte) *File {
	file := &File{Path: path}
	file.SetText(charset.Detect(path, raw).Decode(raw))
	return file
}

// SetText fills in the file's text and what is known about its encoding.
func (f *File) SetText(text charset.Text) {
	f.Text, f.Binary, f.ASCII, f.Legacy = text.String(), text.Binary, text.ASCII, text.Legacy
}
