package flowscan

import (
	"strings"
	"sync"

	"github.com/pawl/pawl/internal/flow"
	"github.com/pawl/pawl/internal/flow/ir"
	"github.com/pawl/pawl/internal/flow/places"
	"github.com/pawl/pawl/internal/flow/taint"
)

const (
	// maxOutlined is how many bytes of text the outlines of one language stand for.
	maxOutlined = 8 << 20
	// searchesPerIndex is about how many searches for a name cost as much as indexing all words.
	searchesPerIndex = 150
)

// outlines are kept between scans, since an editor asks about the same unchanged files at each keystroke.
type outlines struct {
	mutex  sync.Mutex
	byPath map[string]*outline
	size   int
}

// outline is what the search for callers needs of one text. Each part is worked out on first need.
type outline struct {
	path, text string
	parts      func() *parts

	mutex    sync.Mutex
	searches int
	words    map[string][]ir.Span
}

// parts are what parsing a file gives. There are none if that fails.
type parts struct {
	functions []function
	byName    map[string][]ir.Span
	imports   map[string]places.Imported
}

type function struct {
	ir.Span
	name string
}

func (all *outlines) of(language *flow.Language, path, text string) *outline {
	all.mutex.Lock()
	defer all.mutex.Unlock()
	if old := all.byPath[path]; old != nil && old.text == text {
		return old
	} else if old != nil {
		all.size -= len(old.text)
	}
	if all.size += len(text); all.byPath == nil || all.size > maxOutlined {
		all.byPath, all.size = map[string]*outline{}, len(text)
	}
	all.byPath[path] = &outline{path: path, text: text, parts: sync.OnceValue(func() *parts {
		file, err := language.Lower(path, text)
		if err != nil {
			return &parts{}
		}
		p := &parts{byName: map[string][]ir.Span{}, imports: places.Imports(file)}
		for _, fn := range places.Functions(file) {
			p.functions, p.byName[fn.Name] = append(p.functions, function{fn.Span, fn.Name}), append(p.byName[fn.Name], fn.Span)
		}
		return p
	})}
	return all.byPath[path]
}

// appendMentions appends the places where the text has one of the names as a whole word.
func (o *outline) appendMentions(spans []ir.Span, names []string) []ir.Span {
	o.mutex.Lock()
	defer o.mutex.Unlock()
	if o.searches += len(names); o.words == nil && o.searches > searchesPerIndex {
		o.words = wordsIn(o.text)
	}
	for _, name := range names {
		found, indexed := o.words[name]
		if !indexed && (o.words == nil || strings.ContainsFunc(name, isNotInWord)) {
			found = taint.Mentions(o.text, name)
		}
		spans = append(spans, found...)
	}
	return spans
}

func isNotInWord(r rune) bool { return r == '-' || isNotInName(r) }

func wordsIn(text string) map[string][]ir.Span {
	words, start := map[string][]ir.Span{}, 0
	for end := range len(text) + 1 {
		if end < len(text) && !isNotInWord(rune(text[end])) {
			continue
		}
		if word := text[start:end]; word != "" {
			words[word] = append(words[word], ir.At(start, end))
		}
		start = end + 1
	}
	return words
}
