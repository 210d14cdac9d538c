package main

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"time"
)

// applications scans real applications, and compares the time for them all.
func applications(b *bench) error {
	if len(b.apps) == 0 {
		return errors.New("give checkouts with -app")
	}
	var ours, theirs time.Duration
	var megabytes float64
	for _, dir := range b.apps {
		costs, err := compare(b.fewRounds(), b.scan(dir), betterleaks(dir, "dir", "."))
		if err != nil {
			return err
		}
		value, detail := ratio(costs[0].cpu, costs[1].cpu)
		b.show(filepath.Base(dir), value, fmt.Sprintf("%s, %.0f MB", detail, costs[0].megabytes))
		ours, theirs, megabytes = ours+costs[0].cpu, theirs+costs[1].cpu, max(megabytes, costs[0].megabytes)
	}
	value, detail := ratio(ours, theirs)
	b.atMost("CPU time in all / betterleaks", value, 1.0/10, detail)
	b.atMost("memory, MB", megabytes, memoryLimit, "the highest")
	return nil
}

// gosec compares the code rules with gosec's rules for processes, paths and archives.
// gosec builds what it scans, so it gets only a part of Go's own library.
func gosec(b *bench) error {
	dir, err := goSourceDir()
	if err != nil {
		return err
	}
	folders := []string{"archive", "net/http", "os"}
	peer := command{dir: dir, argv: []string{"gosec", "-quiet", "-include", "G204,G304,G305,G702,G703"}}
	for _, folder := range folders {
		peer.argv = append(peer.argv, "./"+folder+"/...")
	}
	costs, err := compare(b.fewRounds(), b.scan(dir, append([]string{"--only", "code"}, folders...)...), peer)
	if err == nil {
		value, detail := ratio(costs[0].cpu, costs[1].cpu)
		b.show("CPU time of the code rules / gosec", value, detail+", on "+strings.Join(folders, ", "))
	}
	return err
}

// zizmor compares the workflow rules with zizmor's audits, on copies of the applications' .github folders.
func zizmor(b *bench) error {
	var ours, theirs time.Duration
	for i, app := range b.apps {
		if _, err := os.Stat(filepath.Join(app, ".github", "workflows")); err != nil {
			continue
		}
		dir, err := b.folder(fmt.Sprint("workflows-", i))
		if err = errors.Join(err, os.CopyFS(filepath.Join(dir, ".github"), os.DirFS(filepath.Join(app, ".github")))); err != nil {
			return err
		}
		peer := command{dir: dir, argv: []string{"zizmor", "--offline", "--no-config", "--no-exit-codes", "--quiet", "."}}
		costs, err := compare(b.fewRounds(), b.scan(dir, "--only", "workflow"), peer)
		if err != nil {
			return err
		}
		ours, theirs = ours+costs[0].cpu, theirs+costs[1].cpu
	}
	if theirs == 0 {
		return errors.New("give checkouts that have workflows with -app")
	}
	value, detail := ratio(ours, theirs)
	b.show("CPU time of the workflow rules / zizmor", value, detail)
	return nil
}
