// Package purpose tells from a path whether a file is a test, a sample or a document, which rules weigh
// when they choose a level. It imports nothing of pawl's.
package purpose

import (
	"path"
	"slices"
	"strings"
)

// Set is all that the words of a path say about a file.
type Set uint16

// The purposes.
const (
	// Test is a test's code, helper or data.
	Test Set = 1 << iota
	// Fixture is data that tests read. It comes with Test.
	Fixture
	// Recording is traffic that was captured from a real service.
	Recording
	// Example is sample code.
	Example
	// Demo is data or configuration with which to try or exercise a product.
	Demo
	// Document is text for people.
	Document
	// Template is a file to copy and fill in.
	Template
	// Production belongs to a live deployment.
	Production
)

// Has reports whether the set holds any of the purposes.
func (s Set) Has(purposes Set) bool { return s&purposes != 0 }

// Of returns the purposes that a slash-separated path names.
func Of(file string) Set {
	var set Set
	for word := range strings.FieldsFuncSeq(file, func(r rune) bool { return strings.ContainsRune("/._- ", r) }) {
		if strings.HasSuffix(word, "Test") || strings.HasSuffix(word, "Tests") {
			set |= Test
		}
		set |= ofWord(strings.ToLower(word))
	}
	folder, name := path.Dir(file), path.Base(file)
	if slices.ContainsFunc(strings.Split(folder, "/"), isTestPackage) || isChartTest(folder, name) || isSampleKey(name) {
		set |= Demo
	}
	if strings.HasPrefix(file, "regress/") || isPerlTest(file) { // as the BSDs name their tests
		set |= Test
	}
	if isManual(name) {
		set |= Document
	}
	// These say too little as a word of a file's name, or deep in the source.
	rooted := "/" + file
	if strings.HasPrefix(file, "integration/") || strings.HasPrefix(file, "playwright/") || slices.ContainsFunc([]string{"/example/", "/sample/", "/quick-start", "/getting-started", "sample_data", "sample-data",
		"/conformance/", "/local-environment/", "/local-dev/", "/localdev/", "/local-development/"},
		func(part string) bool { return strings.Contains(rooted, part) }) {
		set |= Demo
	}
	return set
}

func ofWord(word string) Set {
	switch word {
	case "test", "tests", "testing", "spec", "e2e", "cypress", "unittest", "unittests", "conftest", "testsuite", "testutil", "testutils",
		"testhelper", "testhelpers", "testsupport", "testserver", "testlib", "testkit", "integrationtests", "e2etest", "e2etests":
		return Test
	case "testdata", "fixture", "fixtures", "mocks", "snapshots", "testfixtures", "testcert", "testcerts", "testkey", "testkeys", "testfiles",
		"testassets", "testresources", "testcases", "testvectors":
		return Test | Fixture
	case "cassettes":
		return Test | Recording
	case "har", "vcr", "recordings":
		return Recording
	case "examples", "samples":
		return Example
	case "demo", "demos", "seed", "seeds", "seeder", "seeders", "quickstart", "tutorial", "tutorials", "playground", "snakeoil", "dummy",
		"bench", "benches", "benchmark", "benchmarks", "fuzz":
		return Demo
	case "md", "mdx", "markdown", "rst", "adoc", "asciidoc", "rdoc", "ronn", "texi", "html", "doc", "docs", "readme":
		return Document
	case "example", "sample", "template", "dist":
		return Template
	case "prod", "production", "staging":
		return Production
	}
	return 0
}

// isChartTest recognises the inputs of Helm's chart-testing tool, charts/NAME/ci/*-values.yaml.
func isChartTest(folder, name string) bool {
	folders := strings.Split(folder, "/")
	n := len(folders)
	return strings.HasSuffix(name, "-values.yaml") && n >= 3 && folders[n-1] == "ci" && (folders[n-3] == "charts" || folders[n-3] == "helm")
}

// isSampleKey recognises a key that is named as a sample. Other files with such names are templates to fill in.
func isSampleKey(name string) bool {
	words := strings.FieldsFunc(name, func(r rune) bool { return r == '_' || r == '-' || r == '.' })
	return (strings.HasSuffix(name, ".key") || strings.HasSuffix(name, ".pem")) && slices.Contains(words, "sample")
}

// isManual recognises a manual page, a manual in plain text, and the description of an API.
func isManual(name string) bool {
	stem, extension, _ := strings.Cut(strings.ToLower(name), ".")
	switch extension {
	case "1", "5", "7", "8":
		return true
	case "", "txt":
		return stem == "manual" || stem == "changelog" || isStandard(stem)
	case "json", "yaml", "yml":
		return stem == "openapi" || stem == "swagger"
	}
	return false
}

// isStandard recognises the name of an RFC or an Internet-Draft.
func isStandard(stem string) bool {
	number, isRFC := strings.CutPrefix(stem, "rfc")
	return isRFC && number != "" && strings.Trim(number, "-0123456789") == "" || strings.HasPrefix(stem, "draft-ietf-")
}

// isPerlTest goes by the kind of file too, since a site can have a folder of that name.
func isPerlTest(file string) bool {
	return strings.HasPrefix(file, "t/") && slices.Contains([]string{".t", ".pl", ".pm", ".pem", ".key"}, path.Ext(file))
}

// IsVendored reports whether a path is within the copy of someone else's package.
// A file that lies directly in a folder named vendor may be about a shop's vendors.
func IsVendored(file string) bool {
	return slices.ContainsFunc(strings.Split(path.Dir(path.Dir(file)), "/"), func(folder string) bool {
		return slices.Contains([]string{"vendor", "vendored", "node_modules", "bower_components", "site-packages", "third_party", "third-party"}, folder)
	})
}

// isTestPackage recognises Go's names for packages of test helpers, such as httptest.
func isTestPackage(folder string) bool {
	stem, ok := strings.CutSuffix(folder, "test")
	return ok && !slices.Contains([]string{"", "la", "con", "at", "pro", "fas", "grea", "shor", "smar", "hot", "ligh", "speed", "pen", "back"}, stem)
}
