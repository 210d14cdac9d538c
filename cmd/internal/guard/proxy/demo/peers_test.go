//go:build peers

package main

import (
	"os"
	"os/exec"
	"strings"
	"testing"
)

func TestMain(m *testing.M) {
	if len(os.Args) > 1 && os.Args[1] == "proxy" {
		main()
	}
	m.Run()
}

func TestDemo(t *testing.T) {
	if _, err := exec.LookPath("mcp-server-filesystem"); err != nil {
		t.Fatal(err)
	}
	var out strings.Builder
	if err := run(t.Context(), &out, t.Output()); err != nil || !strings.Contains(out.String(), "(external_send) BLOCKED after fs:") {
		t.Fatalf("%v\n%s", err, &out)
	}
}
