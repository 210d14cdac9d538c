package main

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
)

// staged scans a one-file change in a small repository and in one twenty times as large.
func staged(b *bench) error {
	var commands []command
	for _, files := range []int{1_000, 20_000} {
		dir, err := b.repositoryWithStagedFile(files)
		if err != nil {
			return err
		}
		commands = append(commands, b.scan(dir, "--staged"), betterleaks(dir, "git", "--pre-commit", "--staged"))
	}
	costs, err := compare(8*b.rounds, commands...)
	if err != nil {
		return err
	}
	value, detail := ratio(costs[0].wall, costs[1].wall)
	b.atMost("wall time / betterleaks, 1,000 files", value, 1.0/4, detail)
	value, detail = ratio(costs[2].wall, costs[3].wall)
	b.atMost("wall time / betterleaks, 20,000 files", value, 0.5, detail)
	value, detail = ratio(costs[2].wall, costs[0].wall)
	b.show("wall time, 20,000 files / 1,000", value, detail)
	return nil
}

func (b *bench) repositoryWithStagedFile(files int) (string, error) {
	dir, err := b.smallFileTree(files)
	git := func(args ...string) {
		if err == nil {
			_, err = output(dir, append([]string{"git", "-c", "user.name=bench", "-c", "user.email=bench@example.com", "-c", "gc.auto=0"}, args...)...)
		}
	}
	git("init", "--quiet")
	git("add", ".")
	git("commit", "--quiet", "--no-verify", "--no-gpg-sign", "--message", fmt.Sprint(files, " files"))
	if err == nil {
		err = os.WriteFile(filepath.Join(dir, "0", "0.go"), []byte("package app\n\nfunc Greeting() string { return \"hello\" }\n"), 0o644)
	}
	git("add", "0/0.go")
	return dir, err
}

func history(b *bench) error {
	if b.historyRepo == "" {
		return errors.New("give a clone with -history-repo")
	}
	commits, err := output(b.historyRepo, "git", "rev-list", "--count", "--all")
	if err != nil {
		return err
	}
	costs, err := compare(b.fewRounds(), b.scan(b.historyRepo, "--history"), betterleaks(b.historyRepo, "git", "."))
	if err == nil {
		value, detail := ratio(costs[0].cpu, costs[1].cpu)
		b.atMost("CPU time / betterleaks", value, 1.0/3, detail+", "+commits+" commits")
		b.show("memory, MB", costs[0].megabytes, "git's included")
	}
	return err
}
