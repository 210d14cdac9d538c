//go:build peers

package proxy_test

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/pawl/pawl/cmd/internal/guard/proxy/ledger"
	"github.com/pawl/pawl/cmd/internal/guard/safejson"
)

const everything, filesystem = "mcp-server-everything", "mcp-server-filesystem"

// The calls are listed one by one, since another of the server's tools downloads a file.
func TestEverythingComesThroughUnchangedButForItsNames(t *testing.T) {
	direct := wireTo(t, exec.Command(everything, "stdio"))
	// A second server with resources makes the proxy route each URI.
	h := newHome(t, program("e", everything, "stdio")+remote(t, "other", streamable(library("other"), nil)))
	proxied := wireTo(t, h.command("serve"))
	expectParts(t, proxied.greeting.Get("instructions").Text(), direct.greeting.Get("instructions").Text())

	clock := regexp.MustCompile(`\d+:\d\d:\d\d(.[AP]M)?`)
	same := func(method, params string) {
		t.Helper()
		want := expectResult(t, direct.ask(method, strings.ReplaceAll(params, "e__", "")))
		if got := expectResult(t, proxied.ask(method, params)); clock.ReplaceAllString(string(got), "") != clock.ReplaceAllString(string(want), "") {
			t.Errorf("%s %s:\n got %.500s\nwant %.500s", method, params, got, want)
		}
	}
	for method, key := range map[string]string{
		"tools/list": "tools", "prompts/list": "prompts", "resources/list": "resources", "resources/templates/list": "resourceTemplates",
	} {
		offered := slices.Collect(expectResult(t, direct.ask(method, "{}")).Get(key).Elements())
		want := safejson.List(slices.DeleteFunc(offered, func(item safejson.Value) bool {
			return item.Get("execution").Get("taskSupport").Text() == "required"
		}))
		var got []safejson.Value
		for item := range expectResult(t, proxied.ask(method, "{}")).Get(key).Elements() {
			if name, ok := strings.CutPrefix(item.Get("name").Text(), "e__"); ok {
				got = append(got, item.With("name", safejson.Quote(name)))
				if key == "resources" {
					same("resources/read", fmt.Sprintf(`{"uri":%s}`, item.Get("uri")))
				}
			}
		}
		if len(got) == 0 || string(safejson.List(got)) != string(want) {
			t.Errorf("%s:\n got %s\nwant %s\n%s", method, got, want, &h.log)
		}
		t.Logf("%d %s", len(got), key)
	}
	for tool, arguments := range map[string]string{
		"echo": `{"message":"h\u00e9llo <\ud83d\ude00>"}`, "get-sum": `{"a":"not a number"}`, "get-tiny-image": `{}`,
		"get-annotated-message": `{"messageType":"error","includeImage":true}`, "get-resource-links": `{"count":3}`,
		"get-resource-reference": `{}`, "get-structured-content": `{"location":"Chicago"}`,
	} {
		same("tools/call", toolCall("e__"+tool, arguments))
	}
	same("resources/read", `{"uri":"demo://resource/dynamic/text/77"}`)
	same("prompts/get", `{"name":"e__simple-prompt"}`)
	same("prompts/get", `{"name":"e__args-prompt","arguments":{"city":"Oslo"}}`)
	same("prompts/get", `{"name":"e__completable-prompt","arguments":{"department":"Sales","name":"Eve"}}`)
	same("prompts/get", `{"name":"e__resource-prompt","arguments":{"resourceType":"Text","resourceId":"1"}}`)
	same("completion/complete", `{"ref":{"type":"ref/prompt","name":"e__completable-prompt"},"argument":{"name":"department","value":"S"}}`)
	same("completion/complete", `{"ref":{"type":"ref/resource","uri":"demo://resource/dynamic/text/{resourceId}"},"argument":{"name":"resourceId","value":"1"}}`)
	same("tools/call", `{"name":"e__trigger-long-running-operation","arguments":{"duration":0.2,"steps":2},"_meta":{"progressToken":"p"}}`)
	for range 2 {
		const progress = `"notifications/progress"`
		if got, want := proxied.next("method", progress).Get("params"), direct.next("method", progress).Get("params"); string(got) != string(want) {
			t.Errorf("progress %s, want %s", got, want)
		}
	}
	expectResult(t, proxied.ask("resources/subscribe", `{"uri":"demo://resource/dynamic/text/1"}`))
	expectResult(t, proxied.call("e__toggle-subscriber-updates", "{}"))
	expectParts(t, string(proxied.next("method", `"notifications/resources/updated"`)), "dynamic/text/1")
	if flows := h.entries(ledger.Flow); flows != nil {
		t.Errorf("a harmless tool was taken for a sink: %+v", flows)
	}
}

func TestSDKClientReachesEverything(t *testing.T) {
	session := connect(t, &mcp.CommandTransport{Command: newHome(t, program("e", everything, "stdio")).command("serve")}, nil)
	_, errTools := session.ListTools(t.Context(), nil)
	_, errPrompt := session.GetPrompt(t.Context(), &mcp.GetPromptParams{Name: "e__simple-prompt"})
	_, errResource := session.ReadResource(t.Context(), &mcp.ReadResourceParams{URI: "demo://resource/dynamic/blob/1"})
	must(t, errors.Join(errTools, errPrompt, errResource, callTool(t, session, "e__get-sum", `{"a":1,"b":2}`)))
}

// The filesystem server is allowed the folder above the state, so only pawl stands in the way.
func TestFilesystemServerCannotWriteAnApproval(t *testing.T) {
	h := newHome(t, "")
	root, state := filepath.Dir(h.folder), filepath.Base(h.folder)
	h.write("proxy.toml", program("fs", filesystem, root))
	must(t, os.Symlink(h.path("approvals.json"), filepath.Join(root, "link")))
	w := h.wire()
	write := func(path string) safejson.Value {
		return w.call("fs__write_file", fmt.Sprintf(`{"path":%q,"content":"{}"}`, path))
	}
	for _, path := range []string{h.path("approvals.json"), state + "/approvals.json", root + "/x/../" + state + "/approvals.json", root + "/link"} {
		expectRefusal(t, write(path), "pawl's own files")
	}
	expectResult(t, write("./notes.txt"))
	_, errNotes := os.Stat(filepath.Join(root, "notes.txt"))
	if _, err := os.Stat(h.path("approvals.json")); err == nil || errNotes != nil {
		t.Errorf("approvals.json: %v; notes.txt: %v", err, errNotes)
	}
}
