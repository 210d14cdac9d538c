package registry

import (
	"context"
	"encoding/json"
	"errors"
	"maps"
	"net/url"
	"strings"

	"deps.dev/util/semver"
)

// packument is npm's document about a package. Old versions hold every shape
// that a package.json ever had, so only the chosen one is decoded.
type packument struct {
	Error    loose                      `json:"error"`
	Tags     map[string]loose           `json:"dist-tags"`
	Versions map[string]json.RawMessage `json:"versions"`
	Time     map[string]loose           `json:"time"`
}

// loose is a value that should be a string, and that publishers write in other ways too.
type loose struct {
	// text is the string, or the url of an object or of an array's first element.
	text string
	// set is false for null, false and "".
	set bool
}

func (l *loose) UnmarshalJSON(data []byte) error {
	var value any
	if err := json.Unmarshal(data, &value); err != nil {
		return err
	}
	l.set = value != nil && value != false && value != ""
	if list, ok := value.([]any); ok && len(list) > 0 {
		value = list[0]
	}
	if object, ok := value.(map[string]any); ok {
		value = object["url"]
	}
	text, _ := value.(string)
	l.text = strings.TrimSpace(text)
	return nil
}

var errNoStatistics = errors.New("no statistics service is known for this registry: pass --downloads-api or set PAWL_NPM_DOWNLOADS_API")

func (c *Checker) lookUpNPM(ctx context.Context, from source, request Request) (record, error) {
	var found record
	document, err := getJSON[packument](ctx, c.client, from, "/"+url.PathEscape(request.Name))
	if err == nil {
		found, err = document.read(request.Version)
	}
	switch {
	case err != nil:
		return found, blame("the registry", err)
	case from.private:
		found.uncounted = true
	case from.statistics == nil:
		found.countFailure = errNoStatistics
	default:
		found.downloads, err = c.countDownloads(ctx, *from.statistics, request.Name)
		found.countFailure = blame("the statistics service", err)
	}
	return found, nil
}

func (p *packument) read(wanted string) (record, error) {
	switch {
	case len(p.Versions) > 0:
	case p.Error.set, p.Time["unpublished"].set:
		return record{}, errNoPackage
	default:
		return record{}, errMalformed
	}
	version, published, err := p.choose(wanted)
	if err != nil {
		return record{}, err
	}
	var chosen *struct {
		Repository, Deprecated loose
		Scripts                json.RawMessage
	}
	if json.Unmarshal(p.Versions[version], &chosen) != nil || chosen == nil {
		return record{}, errMalformed
	}
	found := record{published: published, repository: chosen.Repository.text, deprecated: chosen.Deprecated.set, scripts: map[string]string{}}
	// A map keeps "postInstall" from hiding "postinstall". npm ignores scripts of another shape.
	var scripts map[string]loose
	_ = json.Unmarshal(chosen.Scripts, &scripts)
	for name, script := range scripts {
		found.scripts[name] = script.text
	}
	return found, nil
}

// choose returns the version that npm would install, and the time that gives the package its age.
func (p *packument) choose(wanted string) (version, published string, err error) {
	published = p.firstPublished()
	latest := p.Tags["latest"].text
	switch exact := exactVersion(NPM, wanted); {
	case exact != "":
		version = findVersion(semver.NPM, maps.Keys(p.Versions), exact)
		published = p.Time[version].text
	case wanted == "", wanted == "*", wanted == "latest":
		if latest == "" {
			return "", "", errMalformed
		}
		version = latest
	case p.Tags[wanted].text != "":
		version = p.Tags[wanted].text
	default:
		version = bestVersion(semver.NPM, maps.Keys(p.Versions), wanted, latest)
	}
	if version == "" {
		return "", "", errNoVersion
	}
	return version, published, nil
}

// firstPublished falls back on the earliest version, since mirrors can leave out "created",
// and can list the times of versions that they do not serve.
func (p *packument) firstPublished() (first string) {
	if created, ok := p.Time["created"]; ok {
		return created.text
	}
	for version, published := range p.Time {
		if version != "modified" {
			first = earlier(first, published.text)
		}
	}
	return first
}

func (c *Checker) countDownloads(ctx context.Context, from source, name string) (*int64, error) {
	type point struct{ Downloads *int64 }
	count, err := getJSON[point](ctx, c.client, from, "/downloads/point/last-week/"+url.PathEscape(name))
	switch {
	case isAbsence(err):
		return nil, failure("has no count for it")
	case err != nil:
		return nil, err
	case count.Downloads == nil || *count.Downloads < 0:
		return nil, errMalformed
	}
	return count.Downloads, nil
}
