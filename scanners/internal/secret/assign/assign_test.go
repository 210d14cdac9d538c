package assign

import (
	"strings"
	"testing"
)

func TestMeaningOf(t *testing.T) {
	for want, names := range map[Meaning]string{
		Plain:    "monkey tokenizer bypass passenger author secretary keyboard",
		Public:   "key_id publicKey PASSWORD_FILE tokenURL existingSecret nextPageToken hashed_password PublicKeyToken",
		Hint:     "key mapsKey token_for_ci salt",
		Token:    "token GITHUB_TOKEN auth credentials",
		Secret:   "apikey APIKey x-api-key client_secret secret_key_base authToken API_KEY_2 SECRET_KEY_B64",
		Password: "password PGPASSWORD db.pass dbpass user_pwd sshPassphrase bind_pw",
	} {
		for name := range strings.FieldsSeq(names) {
			if got := MeaningOf(name); got != want {
				t.Errorf("MeaningOf(%q) = %d, want %d", name, got, want)
			}
		}
	}
}

func TestForms(t *testing.T) {
	for text, want := range map[string]struct {
		value string
		form  Form
	}{
		`key = "a\"b"`:      {`a\"b`, Quoted},
		"  - key=a;b&c, d":  {"a;b&c", Setting},
		"key=a;Server=b":    {"a", Inline},
		"/?key=a&b=c":       {"a", Inline},
		"run --key 'a b' c": {"a b", Spaced},
	} {
		at := strings.Index(text, "key")
		got, ok := ValueOf(text, NameAround(text, at, at+len("key")))
		if !ok || text[got.Start:got.End] != want.value || got.Form != want.form {
			t.Errorf("%s: got %+v, %v", text, got, ok)
		}
	}
	for _, text := range []string{"key", "key:\n  \"a\": 1", "key: |\n  a\n  b", "the key opens", `key = "open`, "key: # none", "${key:?a}", `f("key", "a", "b")`} {
		at := strings.Index(text, "key")
		if got, ok := ValueOf(text, NameAround(text, at, at+len("key"))); ok {
			t.Errorf("%s: got %q", text, text[got.Start:got.End])
		}
	}
}

func FuzzValueOf(f *testing.F) {
	for _, seed := range []string{`a: &b str = b"c"`, "<a b><![CDATA[c]]>", `"a" { default = "b" }`, "a: >-\n b\n", `"a", "value": b`, "a</key><string>b</", `a("b")`} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		for at := range min(len(text), 100) {
			if !isNameByte(text[at]) {
				continue
			}
			Arguments(text, at)
			name := NameAround(text, at, at+1)
			MeaningOf(text[name.Start:name.End])
			if v, ok := ValueOf(text, name); ok && (v.Start <= name.End && v.End >= name.Start || v.End < v.Start || v.End > len(text)) {
				t.Fatalf("value %v of the name %v", v, name)
			}
		}
	})
}
