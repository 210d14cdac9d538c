package registry

import (
	"cmp"
	"context"
	"maps"
	"math"
	"net/url"
	"path"
	"strings"

	"deps.dev/util/semver"

	"github.com/pawl/pawl/internal/parse/document"
)

const cratesHost = "crates.io"

// crateReply is the reply of the crates.io API.
type crateReply struct {
	Crate *struct {
		Created    string `json:"created_at"`
		Repository string `json:"repository"`
		// Recent counts the last 90 days.
		Recent *int64 `json:"recent_downloads"`
	} `json:"crate"`
	Versions []struct {
		Number  string `json:"num"`
		Created string `json:"created_at"`
	} `json:"versions"`
}

func cratePath(name string) string { return "/api/v1/crates/" + url.PathEscape(name) }

func (c *Checker) routeCrate(request Request) (route, error) {
	if request.Index != "" {
		if c.knowsCargoRegistry(request) {
			return route{refusal: errNoAPI}, nil
		}
		return route{refusal: errWithheld}, nil
	}
	from, err := newSource("the crates registry", cmp.Or(request.Registry, c.env.get("PAWL_CRATES_REGISTRY"), "https://"+cratesHost))
	if err == nil && from.base.Host == cratesHost {
		from.site = "https://" + cratesHost + "/crates/"
	}
	return route{sources: []source{from}}, err
}

func (c *Checker) knowsCargoRegistry(request Request) bool {
	if c.env.get("CARGO_REGISTRIES_"+strings.ToUpper(strings.ReplaceAll(request.Index, "-", "_"))+"_INDEX") != "" {
		return true
	}
	var texts []string
	for _, name := range [...]string{"config.toml", "config"} {
		if home := cmp.Or(c.env.get("CARGO_HOME"), c.env.inHome(".cargo")); home != "" {
			texts = append(texts, readUserFile(path.Join(home, name)))
		}
		for dir := range upward(request.Manifest) {
			texts = append(texts, readText(c.options.Project, path.Join(dir, ".cargo", name)))
		}
	}
	for _, text := range texts {
		if root, err := document.ParseTOML(text); err == nil && root.Get("registries", request.Index) != nil {
			return true
		}
	}
	return false
}

func (c *Checker) lookUpCrate(ctx context.Context, from source, request Request) (record, error) {
	reply, err := getJSON[crateReply](ctx, c.client, from, cratePath(request.Name))
	if err != nil {
		return record{}, blame("the registry", err)
	}
	found, err := reply.read(request.Version)
	return found, blame("the registry", err)
}

func (r *crateReply) read(wanted string) (record, error) {
	if r.Crate == nil || wanted != "" && len(r.Versions) == 0 {
		return record{}, errMalformed
	}
	found := record{published: r.Crate.Created, repository: strings.TrimSpace(r.Crate.Repository)}
	if recent := r.Crate.Recent; recent != nil && *recent >= 0 {
		found.downloads = new(int64(math.Round(float64(*recent) * 7 / 90)))
	} else {
		found.countFailure = blame("the registry", failure("has no count for it"))
	}
	created := make(map[string]string, len(r.Versions))
	for _, version := range r.Versions {
		created[version.Number] = version.Created
	}
	if exact := exactVersion(Crates, wanted); exact != "" {
		version := findVersion(semver.Cargo, maps.Keys(created), exact)
		if version == "" {
			return record{}, errNoVersion
		}
		found.published = created[version]
	} else if wanted != "" && wanted != "latest" && bestVersion(semver.Cargo, maps.Keys(created), wanted, "") == "" {
		return record{}, errNoVersion
	}
	return found, nil
}
