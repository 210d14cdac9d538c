package proxyconf

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tailscale/hujson"

	"github.com/pawl/pawl/cmd/internal/guard/effect"
	"github.com/pawl/pawl/cmd/internal/guard/safejson"
	"github.com/pawl/pawl/internal/text/charset"
)

const (
	maxClientFile = 16 << 20
	maxBrackets   = 100_000
)

// Places are the folders in which MCP clients keep their configurations.
type Places struct {
	// UserConfig is the folder that os.UserConfigDir names.
	UserConfig, Home, Project string
}

// A Found is one server of a client's configuration, or one file that could not be read.
type Found struct {
	Upstream
	File string
	// InProject is set if the file is the project's, which someone else may have written.
	InProject bool
	// Skipped says why it cannot be used, or is nil.
	Skipped error
}

// Discover reads the servers of Claude Desktop, Cursor and Claude Code. Of two files
// with one name, the first wins.
func Discover(places Places) []Found {
	userFiles := []string{
		filepath.Join(places.UserConfig, "Claude", "claude_desktop_config.json"),
		filepath.Join(places.Home, ".cursor", "mcp.json"),
		filepath.Join(places.Home, ".claude.json"),
	}
	projectFiles := []string{filepath.Join(places.Project, ".cursor", "mcp.json"), filepath.Join(places.Project, ".mcp.json")}
	var all []Found
	for _, file := range slices.Compact(slices.Concat(userFiles, projectFiles)) {
		servers, local, err := readServers(file, places.Project)
		if err != nil && !errors.Is(err, fs.ErrNotExist) {
			all = append(all, Found{File: file, Skipped: err})
		}
		for name, entry := range local.Members() {
			servers = servers.With(name, entry)
		}
		inEffect := lastMembers(servers)
		for name, entry := range servers.Members() {
			found := Found{File: file, InProject: !slices.Contains(userFiles, file)}
			found.Upstream, found.Skipped = convert(name, entry, places)
			if (found.InProject || local.Get(name) != nil) && found.Command != "" && !filepath.IsAbs(found.Cwd) && !strings.HasPrefix(found.Cwd, "$") {
				// Its relative paths start at the project, and the proxy may run elsewhere.
				found.Cwd = filepath.Join(places.Project, found.Cwd)
			}
			if i := slices.IndexFunc(all, func(f Found) bool { return f.Name == name && f.Skipped == nil }); i >= 0 {
				found.Skipped = fmt.Errorf("a duplicate of the server in %s", all[i].File)
			} else if !bytes.Equal(entry, inEffect[name]) {
				found.Skipped = errors.New("a duplicate, which a later entry of the file replaces")
			}
			all = append(all, found)
		}
	}
	return all
}

// readServers returns a file's servers, and those that Claude Code keeps in it for one project alone.
func readServers(file, project string) (servers, local safejson.Value, err error) {
	if info, err := os.Stat(file); err == nil && (!info.Mode().IsRegular() || info.Size() > maxClientFile) {
		return nil, nil, fmt.Errorf("it is not a regular file of up to %d MiB", maxClientFile>>20)
	}
	raw, err := os.ReadFile(file)
	if err != nil {
		return nil, nil, err
	}
	doc, err := parseLeniently([]byte(charset.Read(raw) + "\n"))
	servers = lastMembers(doc)["mcpServers"]
	if servers.Kind() > safejson.Null && servers.Kind() != safejson.Object {
		return nil, nil, errors.New("mcpServers is not an object")
	}
	return servers, doc.Get("projects").Get(filepath.ToSlash(project)).Get("mcpServers"), err
}

// parseLeniently accepts what clients do: comments, trailing commas and repeated keys.
func parseLeniently(text []byte) (safejson.Value, error) {
	doc, err := safejson.Parse("the file", text, maxClientFile)
	mendable := errors.Is(err, safejson.ErrMalformed) || errors.Is(err, safejson.ErrDuplicateKey)
	// hujson has no limit on depth, so the brackets are counted.
	if mendable && bytes.Count(text, []byte("["))+bytes.Count(text, []byte("{")) < maxBrackets {
		if standard, lenientErr := hujson.Standardize(text); lenientErr == nil && json.Valid(standard) {
			return bytes.TrimSpace(standard), nil
		}
	}
	return doc.Value, err
}

// lastMembers reads an object as JavaScript does: of a repeated key, the last counts.
func lastMembers(object safejson.Value) map[string]safejson.Value {
	return maps.Collect(object.Members())
}

// clientEntry is a member of mcpServers. Clients pass numbers and booleans on as text.
type clientEntry struct {
	Type      string                    `json:"type"`
	Transport string                    `json:"transport"`
	Disabled  bool                      `json:"disabled"`
	Command   string                    `json:"command"`
	Args      []safejson.Value          `json:"args"`
	Env       map[string]safejson.Value `json:"env"`
	EnvFile   string                    `json:"envFile"`
	Cwd       string                    `json:"cwd"`
	URL       string                    `json:"url"`
	Headers   map[string]safejson.Value `json:"headers"`
}

func convert(name string, value safejson.Value, places Places) (Upstream, error) {
	u := Upstream{Name: name}
	var entry clientEntry
	if err := value.Decode(&entry); err != nil {
		return u, err
	}
	// These of Cursor's variables mean nothing once the entry has left its file.
	fill := strings.NewReplacer(
		"${workspaceFolder}", places.Project, "${workspaceFolderBasename}", filepath.Base(places.Project),
		"${userHome}", places.Home, "${pathSeparator}", string(filepath.Separator), "${/}", string(filepath.Separator),
	)
	if entry.Command == "" {
		u.URL, u.Headers = entry.URL, texts(entry.Headers, fill)
	} else {
		u.Command, u.Cwd, u.Env = fill.Replace(entry.Command), fill.Replace(entry.Cwd), texts(entry.Env, fill)
		for _, arg := range entry.Args {
			u.Args = append(u.Args, fill.Replace(asText(arg)))
		}
	}
	if err := entry.whyUnusable(u); err != nil {
		return u, err
	}
	return u, u.validate()
}

func (e clientEntry) whyUnusable(u Upstream) error {
	transport := strings.ToLower(cmp.Or(e.Type, e.Transport))
	if address, _, _ := strings.Cut(u.URL, "?"); transport == "" && strings.HasSuffix(strings.TrimSuffix(address, "/"), "/sse") {
		transport = "sse"
	} else if strings.HasPrefix(u.URL, "ws") {
		transport = "ws"
	}
	switch {
	case !isToolName(u.Name):
		return errors.New("unusable name: clients accept only letters, digits and _ . - in a tool's name, and __ is pawl's separator")
	case e.Disabled:
		return errors.New("it is disabled")
	case !slices.Contains([]string{"", "stdio", "http", "streamable-http", "streamable_http", "streamablehttp"}, transport):
		return fmt.Errorf("unsupported transport %q: pawl speaks stdio and streamable HTTP", transport)
	case u.Command == "" && u.URL == "":
		return errors.New("missing command: it has neither a command nor a url")
	case e.EnvFile != "":
		return errors.New("pawl does not read an envFile; add the server by hand, with env")
	case isProxy(u):
		return errors.New("it is pawl's own proxy")
	}
	return nil
}

func isToolName(name string) bool {
	const allowed = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_.-"
	return name != "" && strings.Trim(name, allowed) == "" && !strings.Contains(name, effect.Separator)
}

func isProxy(u Upstream) bool {
	i := slices.Index(u.Args, "proxy")
	if i < 0 || !slices.Contains(u.Args[i:], "serve") {
		return false
	}
	program := append([]string{u.Command}, u.Args...)[i]
	return strings.HasPrefix(path.Base(strings.ReplaceAll(program, `\`, "/")), "pawl")
}

func texts(values map[string]safejson.Value, fill *strings.Replacer) map[string]string {
	out := map[string]string{}
	for key, value := range values {
		if value.Kind() != safejson.Null {
			out[key] = fill.Replace(asText(value))
		}
	}
	return out
}

func asText(value safejson.Value) string {
	if value.Kind() == safejson.String {
		return value.Text()
	}
	return string(value)
}
