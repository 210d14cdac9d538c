package main

import (
	"archive/zip"
	"bytes"
	"crypto/sha512"
	"encoding/base64"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
)

const (
	lockedPackages = 5_000
	// osv-scanner's time grows with packages times advisories: 20,000 keep it busy for minutes.
	advisoryCount = 1_000
)

// lockfile scans a generated package-lock.json against generated advisories, beside
// osv-scanner, and then one with ten times the packages.
func lockfile(b *bench) error {
	cache, err := b.folder("osv")
	if err != nil {
		return err
	}
	// osv-scanner looks for the archives in a folder of its own name.
	database := filepath.Join(cache, "osv-scanner")
	small, errSmall := b.lockedProject(lockedPackages)
	large, errLarge := b.lockedProject(10 * lockedPackages)
	if err := errors.Join(errSmall, errLarge, writeAdvisories(filepath.Join(database, "npm"))); err != nil {
		return err
	}
	unindexed := b.scan(small, "--osv-db", database)
	// Nothing can be kept below a file, so each of these scans builds the index.
	unindexed.env = []string{"PAWL_HOME=" + filepath.Join(small, "package.json")}
	peer := command{
		dir: small, argv: []string{"osv-scanner", "scan", "source", "--offline", "--lockfile", "package-lock.json"},
		env: []string{"OSV_SCANNER_LOCAL_DB_CACHE_DIRECTORY=" + cache},
	}
	costs, err := compare(b.rounds, b.scan(small, "--osv-db", database), unindexed, peer, b.scan(large, "--osv-db", database))
	if err != nil {
		return err
	}
	value, detail := ratio(costs[0].cpu, costs[2].cpu)
	b.atMost("CPU time / osv-scanner", value, 0.2, detail)
	value, detail = ratio(costs[1].cpu, costs[2].cpu)
	b.show("the same, building the index", value, detail)
	value, detail = ratio(costs[3].cpu, costs[0].cpu)
	b.atMost("CPU time, 50,000 packages / 5,000", value, mostGrowth, detail)
	return nil
}

// lockedProject writes a project in which each package needs up to three others.
func (b *bench) lockedProject(packages int) (string, error) {
	const declared = `"dependencies": {"p0": "^1.0.0"}`
	var text strings.Builder
	text.WriteString(`{"lockfileVersion": 3, "packages": {"": {` + declared + `}`)
	for i := range packages {
		var needs []string
		for child := 3*i + 1; child <= 3*i+3 && child < packages; child++ {
			needs = append(needs, fmt.Sprintf(`"p%d": "^1.%d.0"`, child, child%7))
		}
		digest := sha512.Sum512(fmt.Append(nil, i))
		fmt.Fprintf(&text, `,
    "node_modules/p%d": {
      "version": "1.7.%d",
      "resolved": "https://registry.example.com/p%[1]d/-/p%[1]d-1.7.%[2]d.tgz",
      "integrity": "sha512-%s",
      "license": "MIT",
      "dependencies": {%s}
    }`, i, i%50, base64.StdEncoding.EncodeToString(digest[:]), strings.Join(needs, ", "))
	}
	dir, err := b.folder(fmt.Sprint("lockfile-", packages))
	return dir, errors.Join(err,
		os.WriteFile(filepath.Join(dir, "package.json"), []byte("{"+declared+"}\n"), 0o644),
		os.WriteFile(filepath.Join(dir, "package-lock.json"), []byte(text.String()+"}}\n"), 0o644))
}

// writeAdvisories gives every fifth package an advisory, of which one in ten still applies.
func writeAdvisories(dir string) error {
	var buffer bytes.Buffer
	archive := zip.NewWriter(&buffer)
	details := strings.Repeat("A crafted input makes the parser read past its buffer. ", 20)
	for i := range advisoryCount {
		fixed := "1.2.0"
		if i%10 == 0 {
			fixed = "1.8.0"
		}
		file, err := archive.Create(fmt.Sprintf("TEST-%d.json", i))
		if err != nil {
			return err
		}
		fmt.Fprintf(file, `{"id": "TEST-%d", "modified": "2030-01-01T00:00:00Z", "details": %q, "affected": [{"package": {"ecosystem": "npm", "name": "p%d"},
			"ranges": [{"type": "SEMVER", "events": [{"introduced": "0"}, {"fixed": %q}]}]}]}`, i, details, 5*i, fixed)
	}
	return errors.Join(archive.Close(), os.MkdirAll(dir, 0o755), os.WriteFile(filepath.Join(dir, "all.zip"), buffer.Bytes(), 0o644))
}
