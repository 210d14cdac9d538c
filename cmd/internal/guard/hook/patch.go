package hook

import "strings"

// ParsePatch reads the patches in a text, in the format of Codex's apply_patch tool.
// Like that tool, it allows white space around a header.
func ParsePatch(text string) []Write {
	_, text, _ = strings.Cut(text, "*** Begin Patch")
	var p patchReader
	for line := range strings.Lines(text) {
		p.read(strings.TrimRight(line, "\r\n"))
	}
	p.endHunk()
	return p.writes
}

type patchReader struct {
	writes []Write
	// adding and updating say what the lines do to the last of the writes.
	adding, updating bool
	before, after    strings.Builder
}

func (p *patchReader) read(line string) {
	header, path, _ := strings.Cut(strings.TrimSpace(line), ": ")
	// In an update, a line that starts with a space is context, whatever it says.
	if p.updating && strings.HasPrefix(line, " ") && p.before.Len()+p.after.Len() > 0 {
		header = ""
	}
	switch header {
	case "*** Add File", "*** Update File", "*** Delete File":
		p.endHunk()
		p.writes = append(p.writes, Write{Path: strings.TrimSpace(path)})
		p.adding, p.updating = header == "*** Add File", header == "*** Update File"
	case "*** Move to":
		p.writes = append(p.writes, Write{Path: strings.TrimSpace(path)})
	case "*** End Patch":
		p.endHunk()
		p.adding, p.updating = false, false
	default:
		if p.adding || p.updating {
			p.readBody(line)
		}
	}
}

func (p *patchReader) readBody(line string) {
	if line == "" {
		line = " "
	}
	switch text := line[1:] + "\n"; line[0] {
	case '@':
		p.endHunk()
	case '+':
		p.after.WriteString(text)
	case '-':
		p.before.WriteString(text)
	case ' ':
		p.before.WriteString(text)
		p.after.WriteString(text)
	}
}

func (p *patchReader) endHunk() {
	if p.before.Len()+p.after.Len() == 0 {
		return
	}
	if write := &p.writes[len(p.writes)-1]; p.adding {
		write.Text += p.after.String()
	} else {
		write.Edits = append(write.Edits, Edit{Old: p.before.String(), New: p.after.String()})
	}
	p.before.Reset()
	p.after.Reset()
}
