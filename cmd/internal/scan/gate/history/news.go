package history

import "bytes"

const (
	// blockSize is the unit in which versions are compared.
	blockSize = 1 << 10
	// reach is how far text can move and still be recognised.
	reach = 32 << 10
	// smallest is the size below which a file is scanned whole.
	smallest = 8 * blockSize
)

// appendNews appends the parts of current that are not in previous, with a block of context
// on each side and the file's head, since a line near a secret can be what makes it one.
// It reports false when only a scan of all of current will do.
func appendNews(news, previous, current []byte) (_ []byte, partial bool) {
	// A NUL may mean UTF-16, which cannot be cut at will.
	if len(current) < smallest || len(previous) == 0 || bytes.IndexByte(current, 0) >= 0 {
		return news, false
	}
	changed := changedBlocks(previous, current)
	kept := 0
	for i := range changed {
		if i > 0 && !changed[i-1] && !changed[i] && (i+1 == len(changed) || !changed[i+1]) {
			continue
		}
		start, end := lineStart(current, i*blockSize, kept), lineEnd(current, min((i+1)*blockSize, len(current)))
		if end > kept {
			news, kept = append(news, current[max(start, kept):end]...), end
		}
	}
	// A key spans any number of blocks, so a part of one calls for the whole file.
	return news, len(news) < len(current)/2 && !bytes.Contains(news, []byte("PRIVATE KEY")) && !holdsArmour(news)
}

// holdsArmour reports whether the text has a line of the width that keys are wrapped at.
func holdsArmour(text []byte) bool {
	const narrowest, widest = 64, 76
	for line := range bytes.Lines(text) {
		// Most long lines are ruled out more quickly than they are trimmed.
		if len(line) < narrowest || bytes.IndexByte(line, '.') >= 0 || bytes.IndexByte(line, '(') >= 0 {
			continue
		}
		line = bytes.Trim(line, " \t\r\n\"'+,\\")
		if len(line) >= narrowest && len(line) <= widest && !bytes.ContainsAny(line, " .,:;-_\"(") {
			return true
		}
	}
	return false
}

func lineStart(text []byte, offset, floor int) int {
	if offset <= floor {
		return floor
	}
	return floor + bytes.LastIndexByte(text[floor:offset], '\n') + 1
}

func lineEnd(text []byte, offset int) int {
	// A bound keeps one long line linear; the file's other blocks then join up with this one.
	limit := min(offset+reach, len(text))
	if n := bytes.IndexByte(text[offset:limit], '\n'); n >= 0 {
		return offset + n + 1
	}
	return limit
}

// changedBlocks marks each block of current that does not go on where the last left off in previous.
func changedBlocks(previous, current []byte) []bool {
	changed := make([]bool, (len(current)+blockSize-1)/blockSize)
	shift, misses := 0, 0
	for i := range changed {
		start := i * blockSize
		block := current[start:min(start+blockSize, len(current))]
		at := min(max(start+shift, 0), len(previous))
		if bytes.HasPrefix(previous[at:], block) && (i+1 < len(changed) || at+len(block) == len(previous)) {
			misses = 0
			continue
		}
		changed[i] = true
		// The first miss is usually the edit itself, which no search finds. In rewritten text, search rarely.
		within := 0
		switch misses++; {
		case misses%8 == 4:
			within = reach
		case misses == 2 || misses == 3:
			within = 2 * blockSize
		}
		if found := findNear(previous, block, at, within, start+len(previous)-len(current)); found >= 0 {
			shift = found - start
		}
	}
	return changed
}

// rarest returns the offset of the first of the bytes that occur least often.
func rarest(text []byte) (offset int) {
	var counts [256]uint8
	for _, c := range text {
		counts[c]++
	}
	for i, c := range text {
		if counts[c] < counts[text[offset]] {
			offset = i
		}
	}
	return offset
}

// findNear returns an offset of block in text, or -1. It tries likely, and then around near.
func findNear(text, block []byte, near, within, likely int) int {
	if likely >= 0 && likely <= len(text) && bytes.HasPrefix(text[likely:], block) {
		return likely
	}
	// A short anchor is far quicker to search for than the block, above all if it starts with a rare byte.
	const anchorSize, mostTries = 32, 16
	skipped := rarest(block[:min(len(block), blockSize/8)])
	anchor := block[skipped:min(skipped+anchorSize, len(block))]
	from, end := max(near-within, 0)+skipped, min(near+within, len(text))
	for try := 0; try < mostTries && from < end; try++ {
		n := bytes.Index(text[from:end], anchor)
		if n < 0 {
			break
		}
		if bytes.HasPrefix(text[from+n-skipped:], block) {
			return from + n - skipped
		}
		from += n + 1
	}
	return -1
}
