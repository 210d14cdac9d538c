package scanners

import (
	"archive/zip"
	"cmp"
	"flag"
	"io/fs"
	"os"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/pawl/pawl/internal/finding"
	"github.com/pawl/pawl/internal/fixture"
	"github.com/pawl/pawl/internal/text/treefs"
	"github.com/pawl/pawl/scanners/internal/engine"
	"github.com/pawl/pawl/scanners/internal/scan"
	"github.com/pawl/pawl/scanners/internal/scantest"
)

var realTree = flag.String("tree", "", "a folder on which to compare the scans too")

// compareWithoutPrefilters returns the findings of a tree, which must not depend on any shortcut.
func compareWithoutPrefilters(t *testing.T, fsys fs.FS) []finding.Finding {
	t.Helper()
	var found [2][]finding.Finding
	for i, exhaustive := range []bool{false, true} {
		job := engine.Job{Scanners: all(), Tree: scan.NewTree(fsys), Exhaustive: exhaustive, Enabled: func(*finding.Rule) bool { return true }}
		paths, err := job.Tree.Paths()
		if err != nil {
			t.Fatal(err)
		}
		job.Paths = paths
		result, err := engine.Run(t.Context(), job)
		if err != nil {
			t.Fatal(err)
		}
		found[i] = result.Findings
	}
	for i, only := range []string{"with", "without"} {
		for _, f := range found[i] {
			at, ok := slices.BinarySearchFunc(found[1-i], f, finding.Compare)
			if !ok || !reflect.DeepEqual(found[1-i][at], f) {
				t.Errorf("only %s prefilters: %s:%d %s: %s", only, f.Path, f.Start.Line, f.Rule.ID, f.Message)
			}
		}
	}
	return found[0]
}

// Each family compares its own cases. Here all the scanners share one literal search.
func TestSameFindingsWithoutPrefilters(t *testing.T) {
	seen := map[finding.Family]bool{}
	for _, rule := range Rules() {
		for _, example := range scantest.Examples(t, rule) {
			files := map[string]string{example.Path: fixture.Expand(example.Text)}
			for name, text := range example.Files {
				files[name] = cmp.Or(files[name], fixture.Expand(text))
			}
			for _, f := range compareWithoutPrefilters(t, treefs.Texts(files)) {
				seen[f.Rule.ID.Family()] = true
			}
		}
	}
	for _, rule := range Rules() {
		if family := rule.ID.Family(); !seen[family] {
			seen[family] = true
			t.Errorf("no example has a finding of the %s family, so nothing was compared", family)
		}
	}
	if *realTree != "" {
		t.Logf("%d findings in %s", len(compareWithoutPrefilters(t, os.DirFS(*realTree))), *realTree)
	}
}

// Only the first file of each flow has a source, and so a literal that makes the engine start there.
func TestSameFlowsAndArchivesWithoutPrefilters(t *testing.T) {
	secret := strings.Repeat("padding ", 40) + "\nTOKEN=" + fixture.Token(1) + "\n"
	for name, files := range map[string]map[string]string{
		"Go": {
			"go.mod":         "module example.com/app\n",
			"main.go":        "package main\n\nimport (\n\t\"net/http\"\n\n\t\"example.com/app/store\"\n)\n\nfunc handle(w http.ResponseWriter, r *http.Request) { store.Drop(r.FormValue(\"name\")) }\n",
			"store/store.go": "package store\n\nimport \"os\"\n\nfunc Drop(name string) { os.Remove(\"/srv/\" + name) }\n",
		},
		"JavaScript": {
			"app.js":   "const store = require('./store');\nrequire('express')().get('/', (req, res) => store.drop(req.query.name));\n",
			"store.js": "const fs = require('fs');\nexports.drop = (name) => fs.unlinkSync('/srv/' + name);\n",
		},
		"Python": {
			"app.py":   "from flask import Flask, request\nimport store\napp = Flask(__name__)\n@app.route('/')\ndef handle():\n    store.drop(request.args['name'])\n",
			"store.py": "import os\ndef drop(name):\n    os.remove('/srv/' + name)\n",
		},
		"zip":    {"a.zip": zipOf(zip.Deflate, "plain.txt", "nothing", "a.txt", secret)},
		"nested": {"a.tar.zst": zstdOf(tarOf("b.gz", gzipOf(secret)))},
	} {
		found := compareWithoutPrefilters(t, treefs.Texts(files))
		if !slices.ContainsFunc(found, func(f finding.Finding) bool { return len(f.Flow) > 1 || f.Member != "" }) {
			t.Errorf("%s has no finding with a flow or in a member, so nothing was compared", name)
		}
	}
}
