package taint

// cause is one value on its way to the file system, which one check would stop.
type cause struct {
	root         *funcInfo
	read, joined Place
	origin       string
	// via is the first function that it was passed to.
	via Place
}

// firstUses returns the place at which each cause fails the scan.
func (a *analysis) firstUses() map[cause]hit {
	first := map[cause]hit{}
	for _, h := range a.hits {
		if c, ok := h.cause(); ok && !h.excused {
			if f, stands := a.judged(h); stands && f.Fails {
				if known, ok := first[c]; !ok || len(h.steps) < len(known.steps) {
					first[c] = h
				}
			}
		}
	}
	return first
}

func (h *hit) cause() (cause, bool) {
	if h.kind != UntrustedPath || len(h.steps) == 0 {
		return cause{}, false
	}
	return cause{root: h.root, read: h.steps[0].Place, joined: h.joined, origin: h.origin, via: h.via}, true
}

// repeats reports whether a hit is a further use, in another function, of a value that already fails the scan.
func (h *hit) repeats(first map[cause]hit) bool {
	c, _ := h.cause()
	known, ok := first[cause{root: c.root, read: c.read, joined: c.joined, origin: c.origin}]
	if !ok {
		known, ok = first[c]
	}
	return ok && known.at != h.at && h.at != h.joined && h.via != Place{}
}

// calls counts the functions that the value was passed through.
func (h *hit) calls() (count int) {
	for _, step := range h.steps {
		if step.Kind == Passed {
			count++
		}
	}
	return count
}
