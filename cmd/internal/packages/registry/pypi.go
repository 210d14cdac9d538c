package registry

import (
	"context"
	"encoding/json"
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
	// Releases is deprecated, and PyPI may drop it.
	Releases map[string][]pypiFile `json:"releases"`
}

type pypiFile struct {
	Uploaded string `json:"upload_time_iso_8601"`
}

// simpleProject is the reply of the Simple API in JSON, with the fields of PEP 700.
type simpleProject struct {
	Versions []string `json:"versions"`
	Files    []struct {
		Name     string `json:"filename"`
		Uploaded string `json:"upload-time"`
	} `json:"files"`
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
	if project.Info != nil && project.Releases == nil {
		if project.Releases, err = c.simpleReleases(ctx, from, request.Name); err != nil {
			return record{}, blame("the registry", err)
		}
	}
	found, err := project.read(request.Version)
	return found, blame("the registry", err)
}

// simpleReleases asks the Simple API for what the JSON API no longer says.
// It gives nil if the index has no such API in JSON.
func (c *Checker) simpleReleases(ctx context.Context, from source, name string) (map[string][]pypiFile, error) {
	index, path := from, "/"+url.PathEscape(manifest.NormalizePython(name))+"/"
	if from.simple != nil {
		index = *from.simple
	} else {
		path = "/simple" + path
	}
	body, err := c.client.get(ctx, index, path, "application/vnd.pypi.simple.v1+json, text/html;q=0.1")
	if err != nil && !errors.Is(err, errNoPackage) {
		return nil, err
	}
	var project simpleProject
	if isJSON := json.Unmarshal(body, &project) == nil; !isJSON || project.Versions == nil {
		return nil, nil
	}
	releases := map[string][]pypiFile{}
	for _, version := range project.Versions {
		releases[version] = nil
	}
	for _, file := range project.Files {
		// The version is one of the parts of a file's name.
		stem := strings.TrimSuffix(strings.TrimSuffix(file.Name, ".tar.gz"), ".zip")
		for _, part := range strings.Split(stem, "-")[1:] {
			if files, listed := releases[part]; listed {
				releases[part] = append(files, pypiFile{Uploaded: file.Uploaded})
				break
			}
		}
	}
	return releases, nil
}

func (p *pypiProject) read(wanted string) (record, error) {
	if p.Info == nil {
		return record{}, errMalformed
	}
	found := record{repository: p.repository(), uncounted: true}
	releases := slices.Collect(maps.Keys(p.Releases))
	if exact := exactVersion(PyPI, wanted); exact != "" && p.Releases != nil {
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
