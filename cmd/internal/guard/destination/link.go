package destination

import (
	"iter"
	"net/netip"
	"net/url"
	"slices"
	"strings"
	"unicode"

	"github.com/pawl/pawl/internal/text/ascii"
)

const (
	maxLink = 8192
	// commonDomains make a link of a bare name, which is otherwise more likely a file's.
	commonDomains = " com net org edu gov io dev ai co me info biz xyz site online top cloud tech uk de fr ch nl eu us ca au jp cn ru br example "
)

// Links yields the links in a text, as they are written: with a scheme, or bare as in "www.example.com".
func Links(text string) iter.Seq[string] {
	return func(yield func(string) bool) {
		for word := range strings.FieldsFuncSeq(text, endsLink) {
			// No link starts after the last dot or colon.
			for end := len(word) - strings.LastIndexAny(word, ".:"); len(word) >= end; {
				var link string
				if link, word = cutLink(word); link != "" && !yield(link) {
					return
				}
			}
		}
	}
}

func endsLink(r rune) bool {
	switch r {
	case '<', '>', '"', '\'', '`', '|', '\\', '\u2018', '\u2019', '\u201c', '\u201d', '\u3002', '\uff0c':
		return true
	}
	return unicode.IsSpace(r)
}

// cutLink returns the link that a word starts with, if any, and what is left to search.
func cutLink(word string) (link, rest string) {
	word = strings.TrimLeftFunc(word, func(r rune) bool { return !ascii.IsLetter(r) && !ascii.IsDigit(r) })
	end := strings.IndexFunc(word, func(r rune) bool { return !isHostRune(r) })
	if end < 0 {
		end = len(word)
	}
	head, tail := strings.TrimRight(word[:end], "."), word[end:]
	switch {
	case strings.HasPrefix(tail, "://"):
		word = word[strings.LastIndexAny(word[:end], "._")+1:]
	case strings.HasPrefix(tail, "@"): // A mail address, unless a path follows.
		if !strings.ContainsAny(tail[:min(len(tail), maxAddress)], "/?") {
			return "", strings.TrimLeftFunc(tail[1:], isHostRune)
		}
		return "", tail
	case !isBareLink(head, tail):
		return "", tail
	}
	end = closingBracket(word)
	return strings.TrimRight(word[:end], ".,;:!?*"), word[end:]
}

func isBareLink(host, tail string) bool {
	if host == "localhost" || isIP(host) {
		return len(tail) > 1 && (tail[0] == ':' && ascii.IsDigit(rune(tail[1])) || tail[0] == '/')
	}
	if !isHostName(host) {
		return false
	}
	hasPath := len(tail) > 1 && (tail[0] == '/' || tail[0] == '?')
	host = strings.ToLower(host)
	return hasPath || strings.HasPrefix(host, "www.") || strings.Contains(commonDomains, " "+host[strings.LastIndexByte(host, '.')+1:]+" ")
}

// closingBracket finds the bracket that closes one opened before the link, as in Markdown.
func closingBracket(word string) int {
	depth := 0
	for i, r := range word {
		switch r {
		case '(', '[', '{':
			depth++
		case ')', ']', '}':
			if depth--; depth < 0 {
				return i
			}
		}
	}
	return len(word)
}

func isHostRune(r rune) bool {
	return ascii.IsLetter(r) || ascii.IsDigit(r) || r == '.' || r == '-' || r == '_'
}

func isHostName(name string) bool {
	dot := strings.LastIndexByte(name, '.')
	return dot > 0 && len(name)-dot > 2 && !strings.ContainsFunc(name, func(r rune) bool { return !isHostRune(r) }) &&
		!strings.ContainsFunc(name[dot+1:], func(r rune) bool { return !ascii.IsLetter(r) })
}

func isIP(host string) bool {
	if host == "" || !ascii.IsDigit(rune(host[0])) {
		return false
	}
	_, err := netip.ParseAddr(host)
	return err == nil
}

// IsLink reports whether a value is one link and nothing else.
func IsLink(value string) bool {
	link, _ := cutLink(value)
	return link != "" && strings.HasPrefix(value, link) && !strings.ContainsFunc(value, unicode.IsSpace)
}

// Scheme returns the scheme that a value starts with, in lower case, or "". Like a browser, it
// ignores leading control characters and any tab or line break.
func Scheme(value string) string {
	scheme, _, found := strings.Cut(strings.TrimLeftFunc(value, func(r rune) bool { return r <= ' ' }), ":")
	if !found || len(scheme) > maxAddress {
		return ""
	}
	scheme = strings.Join(strings.FieldsFunc(scheme, unicode.IsControl), "")
	if len(scheme) < 2 || strings.ContainsFunc(scheme, func(r rune) bool { return !ascii.IsLetter(r) && !ascii.IsDigit(r) && r != '+' && r != '-' }) {
		return "" // One letter is a Windows drive.
	}
	return strings.ToLower(scheme)
}

// linkKey ignores what people leave out when they type a link: the web's scheme and a final slash.
func linkKey(link string) string {
	if scheme, rest, ok := strings.Cut(link, "://"); ok && isWebScheme(scheme) {
		link = rest
	}
	end := strings.IndexAny(link+"/", "/?#")
	return "//" + Lower(link[:end]) + strings.TrimSuffix(link[end:], "/")
}

func isWebScheme(scheme string) bool {
	return strings.EqualFold(scheme, "https") || strings.EqualFold(scheme, "http")
}

// WebHost returns the host and port of an http or https URL that all parsers read alike, or "".
func WebHost(value string) string {
	if strings.ContainsFunc(value, func(r rune) bool { return r == '\\' || unicode.IsSpace(r) }) {
		return ""
	}
	u, err := url.Parse(value)
	if err != nil || u.User != nil || !isWebScheme(u.Scheme) {
		return ""
	}
	return Lower(u.Host)
}

// Host is [WebHost] for a link that may lack its scheme.
func Host(link string) string {
	if host := WebHost(link); host != "" || !IsLink(link) || strings.Contains(link, "://") {
		return host
	}
	return WebHost("https://" + link)
}

// IsPublic reports whether a host, with or without a port, lies outside this machine and its private network.
func IsPublic(host string) bool {
	name := strings.TrimSuffix((&url.URL{Host: host}).Hostname(), ".")
	if ip, err := netip.ParseAddr(name); err == nil {
		return ip.IsGlobalUnicast() && !ip.IsPrivate()
	}
	return isHostName(name) && !slices.Contains([]string{"localhost", "local", "internal", "lan"}, name[strings.LastIndexByte(name, '.')+1:])
}
