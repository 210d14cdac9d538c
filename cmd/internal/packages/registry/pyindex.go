package registry

import (
	"cmp"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/pawl/pawl/cmd/internal/packages/registry/popular"
	"github.com/pawl/pawl/internal/parse/document"
	"github.com/pawl/pawl/internal/parse/manifest"
)

const publicPyPI = "https://pypi.org"

// pythonIndex is an index that some setting names.
type pythonIndex struct {
	name, address string
	role          indexRole
}

type indexRole uint8

const (
	// besidePyPI is asked before the main index, so that its names go no further.
	besidePyPI indexRole = iota
	inPlaceOfPyPI
	// onRequest serves only the packages that are pinned to it.
	onRequest
)

func (c *Checker) routePyPI(request Request) (route, error) {
	indexes := slices.Concat(
		[]pythonIndex{{address: request.Registry, role: inPlaceOfPyPI}},
		c.env.pythonIndexes(), projectIndexes(c.options.Project, request.Manifest), c.env.pipIndexes(),
		[]pythonIndex{{name: "pypi", address: publicPyPI, role: inPlaceOfPyPI}},
	)
	indexes = slices.DeleteFunc(indexes, func(index pythonIndex) bool { return index.address == "" })
	main := indexes[slices.IndexFunc(indexes, func(index pythonIndex) bool { return index.role == inPlaceOfPyPI })]
	if request.Index != "" && !strings.EqualFold(request.Index, "pypi") {
		i := slices.IndexFunc(indexes, func(index pythonIndex) bool {
			return strings.EqualFold(index.name, request.Index) || strings.TrimRight(index.address, "/") == strings.TrimRight(request.Index, "/")
		})
		if i < 0 {
			return route{refusal: errWithheld}, nil
		}
		if main = indexes[i]; main.role != inPlaceOfPyPI {
			indexes = nil
		}
	} else if popular.Has(PyPI, request.Name) {
		// It is nobody's secret, and the main index knows the most about it.
		indexes = nil
	}
	var r route
	for _, index := range append(slices.DeleteFunc(indexes, func(index pythonIndex) bool { return index.role != besidePyPI }), main) {
		from, err := index.source()
		if err != nil {
			return route{}, err
		}
		r.sources = append(r.sources, from)
	}
	return r, nil
}

// source takes the root of the JSON API, or an address as pip has it.
func (p pythonIndex) source() (source, error) {
	given, err := newSource("a Python index", p.address)
	if err != nil {
		return given, err
	}
	from, root := given, *given.base
	root.Path, root.RawPath = strings.TrimSuffix(strings.TrimSuffix(root.Path, "/simple"), "/+simple"), ""
	switch from.base = &root; {
	case root.String() == publicPyPI, manifest.IsPyPI(p.address):
		from.site = publicPyPI + "/project/"
	case p.role != inPlaceOfPyPI:
		from.private, from.simple = true, &given
	case root.Path != given.base.Path:
		from.simple = &given
	}
	return from, nil
}

func (e environment) pythonIndexes() (indexes []pythonIndex) {
	for _, name := range [...]string{"PAWL_PYPI_REGISTRY", "PIP_INDEX_URL", "UV_DEFAULT_INDEX", "UV_INDEX_URL"} {
		indexes = append(indexes, listedIndexes(e.get(name), inPlaceOfPyPI)...)
	}
	for _, name := range [...]string{"PIP_EXTRA_INDEX_URL", "UV_INDEX", "UV_EXTRA_INDEX_URL"} {
		indexes = append(indexes, listedIndexes(e.get(name), besidePyPI)...)
	}
	return indexes
}

// listedIndexes reads addresses between spaces, each of which uv lets begin with "name=".
func listedIndexes(list string, role indexRole) (indexes []pythonIndex) {
	for word := range strings.FieldsSeq(list) {
		index := pythonIndex{address: word, role: role}
		if name, address, ok := strings.Cut(word, "="); ok && !strings.Contains(name, "/") {
			index.name, index.address = name, address
		}
		indexes = append(indexes, index)
	}
	return indexes
}

// pipIndexes reads the user's own settings for pip and uv.
func (e environment) pipIndexes() (indexes []pythonIndex) {
	if e.get("PIP_CONFIG_FILE") == os.DevNull {
		// That is pip's way to turn off every file.
		return nil
	}
	folder := cmp.Or(e.get("XDG_CONFIG_HOME"), e.get("APPDATA"), e.inHome(".config"))
	names := []string{e.get("PIP_CONFIG_FILE")}
	if folder != "" {
		uv, _ := document.ParseTOML(readUserFile(filepath.Join(folder, "uv", "uv.toml")))
		indexes = uvIndexes(uv)
		names = append(names, filepath.Join(folder, "pip", "pip.conf"), filepath.Join(folder, "pip", "pip.ini"))
	}
	for _, name := range append(names, e.inHome("Library/Application Support/pip/pip.conf"), e.inHome(".pip/pip.conf"), "/etc/pip.conf") {
		indexes = append(indexes, pipOptions(readUserFile(name))...)
	}
	return indexes
}

// pipOptions reads the index options of a requirements file, or the same keys in a pip.conf.
func pipOptions(text string) (indexes []pythonIndex) {
	role, open := besidePyPI, false
	for line := range strings.Lines(text) {
		words := strings.Fields(strings.Replace(line, "=", " ", 1))
		if len(words) == 0 {
			continue
		}
		switch strings.ReplaceAll(strings.Trim(words[0], "-:"), "_", "-") {
		case "i", "index-url":
			role, open, words = inPlaceOfPyPI, true, words[1:]
		case "extra-index-url":
			role, open, words = besidePyPI, true, words[1:]
		default:
			// In a pip.conf, indented lines continue a value.
			open = open && (line[0] == ' ' || line[0] == '\t')
		}
		for _, word := range words {
			if !open || !strings.HasPrefix(word, "http") {
				break
			}
			indexes = append(indexes, pythonIndex{address: word, role: role})
		}
	}
	return indexes
}

func projectIndexes(project fs.FS, file string) (indexes []pythonIndex) {
	if manifest.IsRequirements(file) {
		indexes = pipOptions(readText(project, file))
	}
	for dir := range upward(file) {
		tools := readDocument(project, path.Join(dir, "pyproject.toml"), document.ParseTOML).Get("tool")
		indexes = slices.Concat(indexes, uvIndexes(readDocument(project, path.Join(dir, "uv.toml"), document.ParseTOML)), uvIndexes(tools.Get("uv")))
		for _, entry := range slices.Concat(tools.Get("poetry", "source").Items(), tools.Get("pdm", "source").Items()) {
			index := pythonIndex{name: entry.Get("name").Text(), address: entry.Get("url").Text()}
			if entry.Get("priority").Text() == "explicit" {
				index.role = onRequest
			} else if strings.EqualFold(index.name, "pypi") {
				index.role = inPlaceOfPyPI
			}
			indexes = append(indexes, index)
		}
	}
	// An index can also be a folder, which has nobody to ask.
	return slices.DeleteFunc(indexes, func(index pythonIndex) bool { return !strings.HasPrefix(index.address, "http") })
}

func uvIndexes(settings *document.Node) (indexes []pythonIndex) {
	for _, entry := range settings.Get("index").Items() {
		index := pythonIndex{name: entry.Get("name").Text(), address: entry.Get("url").Text()}
		if entry.Get("explicit").IsTrue() {
			index.role = onRequest
		} else if entry.Get("default").IsTrue() {
			index.role = inPlaceOfPyPI
		}
		indexes = append(indexes, index)
	}
	return slices.Concat(indexes, listedIndexes(settings.Get("index-url").Text(), inPlaceOfPyPI),
		listedIndexes(strings.Join(settings.Get("extra-index-url").Strings(), " "), besidePyPI))
}
