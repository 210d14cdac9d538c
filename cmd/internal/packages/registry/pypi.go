package registry

import (
	"context"
	"errors"
	"maps"
	"net/url"
	"slices"
	"strings"

	"deps.dev/util/semver"

	"github.com/pawl/pawl/internal/parse/manifest"
)

// pypiProject is the reply of PyPI's JSON API.
type pypiProject struct {
	Info *struct {
		HomePage string            `json:"home_page"`
		URLs     map[string]string `json:"project_urls"`
	} `json:"info"`
	Releases map[string][]struct {
		Uploaded string `json:"upload_time_iso_8601"`
	} `json:"releases"`
}

func pypiPath(name string) string {
	return "/pypi/" + url.PathEscape(manifest.NormalizePython(name)) + "/json"
}

func (c *Checker) lookUpPyPI(ctx context.Context, from source, request Request) (record, error) {
	project, err := getJSON[pypiProject](ctx, c.client, from, pypiPath(request.Name))
	if errors.Is(err, errNoPackage) && from.simple != nil {
		// Many indexes serve only what pip needs.
		if _, err = c.client.get(ctx, *from.simple, "/"+url.PathEscape(manifest.NormalizePython(request.Name))+"/", "text/html"); err == nil {
			err = failure("lists it, but has no JSON API to say more")
		}
	}
	if err != nil {
		return record{}, blame("the registry", err)
	}
	found, err := project.read(request.Version)
	return found, blame("the registry", err)
}

func (p *pypiProject) read(wanted string) (record, error) {
	if p.Info == nil || p.Releases == nil {
		return record{}, errMalformed
	}
	found := record{repository: p.repository(), uncounted: true}
	releases := slices.Collect(maps.Keys(p.Releases))
	if exact := exactVersion(PyPI, wanted); exact != "" {
		if releases = []string{findVersion(semver.PyPI, slices.Values(releases), exact)}; releases[0] == "" {
			return record{}, errNoVersion
		}
	}
	for _, release := range releases {
		for _, file := range p.Releases[release] {
			found.published = earlier(found.published, file.Uploaded)
		}
	}
	return found, nil
}

// repository compares labels as PEP 753 does, and takes its other names for "source".
func (p *pypiProject) repository() string {
	byLabel := map[string]string{}
	for _, label := range slices.Sorted(maps.Keys(p.Info.URLs)) {
		byLabel[strings.NewReplacer(" ", "", "-", "", "_", "").Replace(strings.ToLower(label))] = p.Info.URLs[label]
	}
	for _, address := range [...]string{
		byLabel["source"], byLabel["sourcecode"], byLabel["repository"], byLabel["github"], byLabel["code"], byLabel["homepage"], p.Info.HomePage,
	} {
		// Old versions of setuptools wrote UNKNOWN for a field that was left out.
		if address = strings.TrimSpace(address); address != "" && address != "UNKNOWN" {
			return address
		}
	}
	return ""
}
