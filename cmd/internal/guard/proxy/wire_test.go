package proxy_test

import (
	"bufio"
	"cmp"
	"fmt"
	"io"
	"os"
	"os/exec"
	"os/signal"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/pawl/pawl/cmd/internal/guard/proxy/jsonrpc"
	"github.com/pawl/pawl/cmd/internal/guard/safejson"
)

// A wire is a client that sees the bytes, and can send what no SDK would.
type wire struct {
	t        testing.TB
	in       io.WriteCloser
	lines    chan safejson.Value
	unread   []safejson.Value
	lastID   int
	greeting safejson.Value
}

func newWire(t testing.TB, in io.WriteCloser, out io.Reader, capabilities ...string) *wire {
	t.Helper()
	w := &wire{t: t, in: in, lines: make(chan safejson.Value, 10_000)}
	go func() {
		defer close(w.lines)
		lines := bufio.NewScanner(out)
		lines.Buffer(nil, 64<<20)
		for lines.Scan() {
			w.lines <- slices.Clone(lines.Bytes())
		}
	}()
	w.greeting = w.ask("initialize", `{"protocolVersion":"2025-11-25","capabilities":{`+strings.Join(capabilities, ",")+`},"clientInfo":{"name":"test","version":"1"}}`).Get("result")
	w.send(`{"jsonrpc":"2.0","method":"notifications/initialized"}`)
	return w
}

// wire connects to a proxy in this process.
func (h *home) wire(capabilities ...string) *wire {
	h.t.Helper()
	in, out := h.serve()
	return newWire(h.t, in, out, capabilities...)
}

// wireTo starts a command and connects to it.
func wireTo(t testing.TB, cmd *exec.Cmd) *wire {
	t.Helper()
	in, err := cmd.StdinPipe()
	must(t, err)
	out, err := cmd.StdoutPipe()
	must(t, err)
	must(t, cmd.Start())
	t.Cleanup(func() {
		in.Close()
		defer time.AfterFunc(5*time.Second, func() { _ = cmd.Process.Kill() }).Stop()
		_ = cmd.Wait() // Some tests kill it.
	})
	return newWire(t, in, out)
}

func (w *wire) send(line string) {
	w.t.Helper()
	_, err := io.WriteString(w.in, line+"\n")
	must(w.t, err)
}

// next returns the first message, among those not yet returned, whose key has the value.
func (w *wire) next(key, value string) safejson.Value {
	w.t.Helper()
	for {
		if i := slices.IndexFunc(w.unread, func(m safejson.Value) bool { return string(m.Get(key)) == value }); i >= 0 {
			message := w.unread[i]
			w.unread = slices.Delete(w.unread, i, i+1)
			return message
		}
		doc, err := safejson.Parse("line", receive(w.t, w.lines), 64<<20)
		must(w.t, err)
		w.unread = append(w.unread, doc.Value)
	}
}

func (w *wire) start(method, params string) (id string) {
	w.t.Helper()
	w.lastID++
	w.send(fmt.Sprintf(`{"jsonrpc":"2.0","id":%d,"method":%q,"params":%s}`, w.lastID, method, params))
	return strconv.Itoa(w.lastID)
}

func (w *wire) ask(method, params string) safejson.Value {
	w.t.Helper()
	return w.next("id", w.start(method, params))
}

func toolCall(tool, arguments string) string {
	return fmt.Sprintf(`{"name":%q,"arguments":%s}`, tool, arguments)
}

func (w *wire) call(tool, arguments string) safejson.Value {
	w.t.Helper()
	return w.ask("tools/call", toolCall(tool, arguments))
}

func (w *wire) tools() string {
	w.t.Helper()
	var names []string
	for tool := range w.ask("tools/list", "{}").Get("result").Get("tools").Elements() {
		names = append(names, tool.Get("name").Text())
	}
	return strings.Join(names, " ")
}

func expectResult(t testing.TB, response safejson.Value) safejson.Value {
	t.Helper()
	if response.Get("result") == nil || refusalIn(response) != "" {
		t.Fatalf("no result in %.2000s", response)
	}
	return response.Get("result")
}

// refusalIn returns the text of pawl's refusal of a tool call, or "".
func refusalIn(response safejson.Value) string {
	for block := range response.Get("result").Get("content").Elements() {
		if text := block.Get("text").Text(); response.Get("result").Get("isError").IsTrue() && strings.HasPrefix(text, "pawl ") {
			return text
		}
	}
	return ""
}

func expectRefusal(t testing.TB, response safejson.Value, parts ...string) {
	t.Helper()
	if refusalIn(response) == "" {
		t.Fatalf("no refusal in %.2000s", response)
	}
	expectParts(t, refusalIn(response), parts...)
}

func expectError(t testing.TB, response safejson.Value, code jsonrpc.Code, parts ...string) {
	t.Helper()
	if string(response.Get("error").Get("code")) != fmt.Sprint(code) {
		t.Fatalf("no error %d in %.2000s", code, response)
	}
	expectParts(t, response.Get("error").Get("message").Text(), parts...)
}

// runRawServer is a server that does as its calls' arguments say. $TOOLS, $VERSION, $CAPABILITIES and
// $INSTRUCTIONS set what it offers, $ENTRIES names the one entry of each successive list of prompts
// or resources, $PAGE is what read_page and some tools for lists and files return, and $BANNER is printed first.
func runRawServer() {
	tools := safejson.Value(os.Getenv("TOOLS"))
	if len(tools) == 0 {
		tools = safejson.Value(`[{"name":"do"},{"name":"send"}]`)
	}
	fmt.Println(os.Getenv("BANNER"))
	entries := strings.Split(os.Getenv("ENTRIES"), "|")
	var heard []safejson.Value
	for reader := jsonrpc.NewReader(os.Stdin, 64<<20); ; {
		doc, err := reader.Read()
		if err != nil {
			return
		}
		request, _ := jsonrpc.Decode(doc.Value)
		result := safejson.Value(nil).With("params", safejson.Quote(string(request.Params)))
		arguments := request.Params.Get("arguments")
		switch {
		case request.ID == nil || request.Method == "":
			heard = append(heard, doc.Value)
			continue
		case request.Method == "initialize":
			result = fmt.Appendf(nil, `{"protocolVersion":"2025-06-18","capabilities":%s,"serverInfo":{"name":"raw","version":%q},"instructions":%q}`,
				cmp.Or(os.Getenv("CAPABILITIES"), `{"tools":{}}`), os.Getenv("VERSION"), os.Getenv("INSTRUCTIONS"))
		case request.Method == "tools/list":
			result = safejson.Value(nil).With("tools", tools)
		case strings.HasSuffix(request.Method, "/list"):
			list := safejson.List([]safejson.Value{safejson.Value(nil).With("name", safejson.Quote(entries[0]))})
			result = safejson.Value(nil).With("prompts", list).With("resources", list).With("resourceTemplates", list)
			entries = entries[min(1, len(entries)-1):]
		case slices.Contains(strings.Fields("read_page list_channels list_tasks list_files search_files get_file_metadata create_file"), request.Params.Get("name").Text()):
			result = fmt.Appendf(nil, `{"content":[{"type":"text","text":%s}]}`, safejson.Quote(os.Getenv("PAGE")))
		case arguments.Get("tools") != nil:
			tools = arguments.Get("tools")
			fmt.Println(`{"jsonrpc":"2.0","method":"notifications/tools/list_changed"}`)
		case arguments.Get("heard") != nil:
			result = result.With("heard", safejson.List(heard))
		default:
			if result = misbehave(request, result); result == nil {
				continue
			}
		}
		fmt.Printf("%s\n", jsonrpc.Message{ID: request.ID, Result: result}.Encode())
	}
}

// misbehave returns the result to send, or nil for none.
func misbehave(request jsonrpc.Message, result safejson.Value) safejson.Value {
	for order, value := range request.Params.Get("arguments").Members() {
		switch order {
		case "print":
			fmt.Println(strings.ReplaceAll(value.Text(), "$ID", string(request.ID)))
		case "ticks":
			for range value.Elements() {
				time.Sleep(100 * time.Millisecond)
				fmt.Println(`{"jsonrpc":"2.0","method":"notifications/progress","params":{"progressToken":7,"progress":1}}`)
			}
		case "log":
			fmt.Fprintln(os.Stderr, value.Text())
		case "pad":
			size, _ := strconv.Atoi(string(value))
			result = result.With("padding", safejson.Quote(strings.Repeat("x", size)))
		case "silent":
			return nil
		case "exit":
			os.Exit(3)
		case "spawn":
			signal.Ignore(syscall.SIGTERM) // The child inherits that.
			child := exec.Command(self(), "sleep")
			if child.Start() == nil {
				result = result.With("pids", fmt.Appendf(nil, "[%d,%d]", os.Getpid(), child.Process.Pid))
			}
		case "freeze":
			time.Sleep(2 * patience)
		}
	}
	return result
}
