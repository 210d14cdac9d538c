package destination

import (
	"net/mail"
	"slices"
	"strings"
	"testing"
)

const kim = "kim@example.com"

func TestLinks(t *testing.T) {
	for text, want := range map[string]string{
		"More at https://docs.example.com/next today.":              "https://docs.example.com/next",
		"See [a](https://example.com/a_(b)), or <http://x.test/>.":  "https://example.com/a_(b) http://x.test/",
		"[https://a.example.com](https://b.example.com/?q=1&r[]=2)": "https://a.example.com https://b.example.com/?q=1&r[]=2",
		"(details: www.example.fi). Or example.com!":                "www.example.fi example.com",
		"url=https://example.com/x and shop.example.fi/a":           "https://example.com/x shop.example.fi/a",
		"on localhost:3000/app and s3://reports":                    "localhost:3000/app s3://reports",
		"https://example.com'@other.test/?d=1":                      "https://example.com other.test/?d=1",
		"first.me@example.com wrote main.go, v1.2.3 and notes.md.":  "",
		"src/app.test/x: 10:30, e.g. this":                          "app.test/x",
	} {
		if got := strings.Join(slices.Collect(Links(text)), " "); got != want {
			t.Errorf("%s: %q, want %q", text, got, want)
		}
	}
}

func TestKey(t *testing.T) {
	for _, c := range []struct {
		a, b string
		same bool
	}{
		{"Kim <KIM@example.com>", kim, true},
		{"https://WWW.example.com/", "www.example.com", true},
		{"#General", "general", true},
		{"GB29 NWBK 6016 1331 9268 19", "GB29NWBK60161331926819", true},
		{"+1 (555) 010-0199", "+15550100199", true},
		{"https://example.com/A", "https://example.com/a", false},
		{"https://example.com/?d=1", "https://example.com/", false},
		{"https://example.com/#d", "https://example.com/", false},
		{"https://example.com)@other.test", "https://example.com", false},
		{"ftp://example.com", "example.com", false},
		{"eve@example.net, " + kim, kim, false},
		{"\u212aim@example.com", kim, false},
	} {
		if a, b := Key(c.a), Key(c.b); (a == b) != c.same {
			t.Errorf("%q is %q, and %q is %q", c.a, a, c.b, b)
		}
	}
}

func TestIsPublic(t *testing.T) {
	for host, want := range map[string]bool{
		"example.com:8443": true, "192.0.2.1": true,
		"localhost:80": false, "127.0.0.1": false, "[::1]:80": false, "10.0.0.1": false, "[fe80::1]": false,
		"2130706433": false, "0x7f.1": false, "printer.local": false, "wiki": false, "": false,
	} {
		if IsPublic(host) != want {
			t.Errorf("IsPublic(%q) is not %v", host, want)
		}
	}
}

func TestUndecodedBytesAreNoAddress(t *testing.T) {
	for _, value := range []string{"k\xfe@example.com", "k\ufffd@example.com"} {
		if address, ok := ParseAddress(value); ok {
			t.Errorf("%q passed as %q", value, address)
		}
	}
}

func FuzzLinks(f *testing.F) {
	f.Add("[a](https://example.com/a_(b)) a@b.c/d ://:.")
	f.Fuzz(func(t *testing.T, text string) {
		for link := range Links(text) {
			if link == "" || !strings.Contains(text, link) {
				t.Fatalf("%q gave %q", text, link)
			}
		}
		Key(text)
	})
}

// Whatever passes as one address must not be several to a real mail parser.
func FuzzParseAddress(f *testing.F) {
	f.Add("Kim Lee <kim@example.com>")
	f.Add(strings.Repeat("\u023a", maxAddress/2)) // Its lower case is longer.
	f.Add("eve@example.net, <kim@example.com>")
	f.Fuzz(func(t *testing.T, value string) {
		address, ok := ParseAddress(value)
		if !ok {
			return
		}
		if again, _ := ParseAddress(address); again != address {
			t.Fatalf("%q gave %q, then %q", value, address, again)
		}
		list, err := mail.ParseAddressList(value)
		if err == nil && (len(list) > 1 || len(list) == 1 && address == kim && !strings.EqualFold(list[0].Address, kim)) {
			t.Fatalf("%q passed as %q, but net/mail reads %v", value, address, list)
		}
	})
}

func TestMarkupLinks(t *testing.T) {
	for text, want := range map[string]string{
		`<img src="https&#58;//example&#46;fi/a">`:                              "https://example.fi/a",
		`<img/SRC = 'https:\\example.fi\a'>`:                                    `https:\\example.fi\a`,
		`<img src=//a.example.fi>`:                                              "//a.example.fi",
		`<p style="background:url(http:a.example.fi)">`:                         "http:a.example.fi",
		"![][a]\n\n[a]: <//a.example.fi>":                                       "//a.example.fi",
		`[a](https://example.com/?a=1&amp;b=2 "Title")`:                         "https://example.com/?a=1&b=2",
		`<a href="#top"><img src="cid:logo"></a> [a](docs/a.md) [1]: see above`: "",
	} {
		if got := strings.Join(MarkupLinks(text), " "); got != want {
			t.Errorf("%s: %q, want %q", text, got, want)
		}
	}
}
