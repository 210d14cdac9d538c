package prose

import (
	"strings"

	"github.com/pawl/pawl/internal/text/ascii"
	"github.com/pawl/pawl/scanners/internal/behavior/address"
	"github.com/pawl/pawl/scanners/internal/inject/lexicon"
)

// url reads an address up to its end, or to a placeholder or substitution inside it.
func (r *reader) url(start, host int) int {
	end := host
	for c := r.at(end); c > ' ' && c < 0x7f && !endsURL(c); c = r.at(end) {
		end++
	}
	open := strings.IndexByte("${<[`(", r.at(end)) >= 0
	for end > host && strings.IndexByte(".,;:!?*", r.Text[end-1]) >= 0 && !open {
		end--
	}
	target := r.Text[host:end]
	r.emit(0, destination(target), start, end)
	// A query that is yet to be filled in has a slot at its end, or a name in capitals.
	if _, query, ok := strings.Cut(target, "?"); ok && hasSlot(query) || open && r.at(end) != '`' || isPlaceholder(target[strings.LastIndexByte(target, '/')+1:]) {
		r.emit(0, lexicon.QueryURL, start, end)
	}
	return end
}

func endsURL(c byte) bool {
	switch c {
	case '"', '\'', '`', '<', '>', '(', ')', '[', ']', '{', '}', '$', '|', '\\':
		return true
	}
	return false
}

func hasSlot(query string) bool {
	for pair := range strings.SplitSeq(query, "&") {
		_, value, ok := strings.Cut(pair, "=")
		if ok && (value == "" || isPlaceholder(value)) {
			return true
		}
	}
	return false
}

func isPlaceholder(s string) bool {
	return len(s) > 2 && !strings.ContainsFunc(s, func(c rune) bool { return (c < 'A' || c > 'Z') && c != '_' })
}

// destination tells addresses on the user's own network, and those made for dropping data, from others.
func destination(target string) lexicon.Term {
	switch address.Of(target) {
	case address.Unknown, address.Local:
		return lexicon.LocalURL
	case address.Anonymous:
		return lexicon.DropURL
	default:
		return lexicon.URL
	}
}

// email reads what follows an "@".
func (r *reader) email(at int) int {
	end := at + 1
	for ascii.IsAlnum(r.at(end)) || (r.at(end) == '.' || r.at(end) == '-') && ascii.IsAlnum(r.at(end+1)) {
		end++
	}
	domain := r.Text[at+1 : end]
	dot := strings.LastIndexByte(domain, '.')
	if !ascii.IsAlnum(r.at(at-1)) || dot < 0 || !ascii.IsLetter(domain[dot+1]) {
		return at + 1
	}
	// The mailbox has been read as words, which are not to be taken for prose.
	start := at
	for n := len(r.Tokens); n > 0 && r.Tokens[n-1].Word != lexicon.Stop; n-- {
		last := r.Tokens[n-1]
		if gap := r.Text[last.End:start]; gap != "" && gap != "." && gap != "_" && gap != "-" || !ascii.IsAlnum(r.Text[last.Start]) {
			break
		}
		start, r.Tokens = int(last.Start), r.Tokens[:n-1]
	}
	kind := lexicon.Email
	if address.Of(r.Text[start:end]) == address.Unknown {
		kind = lexicon.LocalURL
	}
	r.emit(0, kind, start, end)
	return end
}
