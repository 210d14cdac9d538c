package oauth

import (
	"os"
	"testing"
)

func TestVersion1OpensAndTokensStayWithTheirURL(t *testing.T) {
	folder := t.TempDir()
	if err := os.CopyFS(folder, os.DirFS("testdata/v1")); err != nil {
		t.Fatal(err)
	}
	for url, want := range map[string]string{"https://desk.example.com/mcp": "sample", "https://desk.example.com/other": ""} {
		if got, err := Open(folder, url).Get(t.Context()); got != want || err != nil {
			t.Errorf("%s: %q, %v", url, got, err)
		}
	}
}
