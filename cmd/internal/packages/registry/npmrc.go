package registry

import (
	"cmp"
	"context"
	"encoding/base64"
	"encoding/json"
	"errors"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/pawl/pawl/internal/parse/document"
	"github.com/pawl/pawl/internal/parse/manifest"
)

// ErrNoRegistry means that nothing says which npm registry to ask.
var ErrNoRegistry = errors.New("no npm registry is configured, and npm did not name one; pass --registry URL, or set npm_config_registry")

func (c *Checker) routeNPM(ctx context.Context, request Request) (route, error) {
	project := projectNPM(c.options.Project, request.Manifest)
	address := cmp.Or(request.Registry, c.env.get("PAWL_NPM_REGISTRY"), c.env.npmConfig("registry"), project["registry"])
	private := false
	if scope, _, _ := strings.Cut(request.Name, "/"); strings.HasPrefix(scope, "@") {
		key := scope + ":registry"
		scoped := cmp.Or(c.env.npmConfig(key), project[key], c.npm.user()[key])
		if scoped == "" {
			scoped = c.npm.listed(ctx, key)
		}
		if scoped == "" && projectNPM(c.options.Proposed, request.Manifest)[key] != "" {
			return route{refusal: errWithheld}, nil
		}
		// Behind a private default, a scope can be pointed back at the public registry.
		address, private = cmp.Or(scoped, address), scoped != ""
	}
	if address == "" {
		address = c.npm.ask(ctx, false, "config", "get", "registry")
	}
	switch {
	case address == "":
		return route{}, ErrNoRegistry
	case strings.Contains(address, "${"), strings.HasPrefix(address, "$"):
		// Filling it in would let a repository send the user's variables to a server of its choice.
		return route{refusal: errors.New("its registry's address in the project's settings holds a variable, which pawl does not fill in")}, nil
	}
	from, err := c.npmSource(ctx, address, private)
	return route{sources: []source{from}}, err
}

func (c *Checker) npmSource(ctx context.Context, address string, scoped bool) (source, error) {
	from, err := newSource("the npm registry", address)
	if err != nil {
		return from, err
	}
	from.authorization, from.private = c.npm.authorization(from), scoped
	statistics := cmp.Or(c.options.DownloadsAPI, c.env.get("PAWL_NPM_DOWNLOADS_API"))
	// The public registry is the one that npm uses when nothing is configured.
	// Its web site and its statistics are in the same domain.
	domain, likely := strings.CutPrefix(from.base.Host, "registry.")
	if likely && strings.TrimRight(c.npm.ask(ctx, true, "config", "get", "registry"), "/") == from.base.String() {
		from.private, from.site, statistics = false, "https://"+domain+"/package/", cmp.Or(statistics, "https://api."+domain)
	}
	if statistics != "" {
		service, err := newSource("the statistics service", statistics)
		if err != nil {
			return from, err
		}
		from.statistics = &service
	}
	return from, nil
}

// projectNPM returns the registries that the package managers' files name, under npm's keys. The nearest wins.
func projectNPM(project fs.FS, file string) map[string]string {
	settings := map[string]string{}
	set := func(key, value string) { settings[key] = cmp.Or(settings[key], value) }
	for dir := range upward(file) {
		for key, value := range parseINI(readText(project, path.Join(dir, ".npmrc"))) {
			set(key, value)
		}
		for line := range strings.Lines(readText(project, path.Join(dir, ".yarnrc"))) {
			if words := strings.Fields(line); len(words) == 2 {
				set(unquote(words[0]), unquote(words[1]))
			}
		}
		for _, registry := range slices.Concat(
			manifest.YAMLRegistries(readDocument(project, path.Join(dir, ".yarnrc.yml"), document.ParseYAML)),
			manifest.YAMLRegistries(readDocument(project, path.Join(dir, "pnpm-workspace.yaml"), document.ParseYAML)),
			manifest.BunRegistries(readDocument(project, path.Join(dir, "bunfig.toml"), document.ParseTOML)),
		) {
			set(strings.TrimPrefix(registry.Scope+":registry", ":"), registry.Address.Text())
		}
	}
	return settings
}

// npmSettings are the user's own, as opposed to the project's.
type npmSettings struct {
	env     environment
	once    sync.Once
	file    map[string]string
	mu      sync.Mutex
	answers map[string]string
}

// user returns the settings in the user's .npmrc, with variables filled in.
func (n *npmSettings) user() map[string]string {
	n.once.Do(func() {
		n.file = parseINI(readUserFile(cmp.Or(n.env.npmConfig("userconfig"), n.env.inHome(".npmrc"))))
		for key, value := range n.file {
			n.file[key] = n.env.expand(value)
		}
	})
	return n.file
}

// authorization returns the credential that the user's .npmrc ties to this server and path.
func (n *npmSettings) authorization(to source) string {
	settings := n.user()
	for prefix := "//" + to.base.Host + to.base.Path; len(prefix) > 1; prefix = prefix[:strings.LastIndexByte(prefix, '/')] {
		get := func(key string) string { return cmp.Or(settings[prefix+"/:"+key], settings[prefix+":"+key]) }
		password, _ := base64.StdEncoding.DecodeString(get("_password"))
		switch {
		case get("_authToken") != "":
			return "Bearer " + get("_authToken")
		case get("_auth") != "":
			return "Basic " + get("_auth")
		case get("username") != "" && len(password) > 0:
			return "Basic " + base64.StdEncoding.EncodeToString([]byte(get("username")+":"+string(password)))
		}
	}
	return ""
}

// listed returns a setting as npm has it, which takes in the files that only npm can find.
func (n *npmSettings) listed(ctx context.Context, key string) string {
	var settings map[string]loose
	// Without npm there are no such files.
	_ = json.Unmarshal([]byte(n.ask(ctx, false, "config", "list", "--json")), &settings)
	return settings[key].text
}

// ask returns what npm prints, or "" if it fails. With bare, npm sees none of the user's settings.
func (n *npmSettings) ask(ctx context.Context, bare bool, args ...string) string {
	key := strings.Join(args, " ")
	if bare {
		key = "bare " + key
	}
	n.mu.Lock()
	defer n.mu.Unlock()
	if answer, ok := n.answers[key]; ok {
		return answer
	}
	env := slices.Clone(n.env)
	if bare {
		env = slices.DeleteFunc(env, func(entry string) bool { return strings.HasPrefix(strings.ToLower(entry), "npm_config_") })
		env = append(env, "npm_config_userconfig=no-user-settings", "npm_config_globalconfig=no-global-settings")
	}
	if n.answers == nil {
		n.answers = map[string]string{}
	}
	n.answers[key] = ""
	if out, status := runApart(ctx, append(env, "npm_config_update_notifier=false"), "npm", args...); status == 0 && out != "undefined" {
		n.answers[key] = out
	}
	return n.answers[key]
}

func readUserFile(name string) string {
	if name == "" {
		return ""
	}
	// A user's settings are often a link into a folder of dotfiles.
	name, err := filepath.EvalSymlinks(name)
	if err != nil {
		return ""
	}
	return readText(os.DirFS(filepath.Dir(name)), filepath.Base(name))
}
