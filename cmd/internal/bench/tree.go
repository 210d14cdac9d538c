package main

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
)

const memoryLimit = 150

func (b *bench) scan(dir string, args ...string) command {
	// An empty home keeps the user's advisory database out of the comparison.
	return command{dir: dir, argv: append([]string{b.pawl, "scan"}, args...), env: []string{"PAWL_HOME=" + filepath.Join(b.scratch, "home")}}
}

// betterleaks leaves archives closed, which is its fastest setting.
func betterleaks(dir string, args ...string) command {
	return defaultBetterleaks(dir, append(args, "--max-archive-depth", "0")...)
}

func defaultBetterleaks(dir string, args ...string) command {
	return command{dir: dir, argv: append(append([]string{"betterleaks"}, args...), "--no-banner", "--validation=false")}
}

func goSourceDir() (string, error) {
	root, err := output(".", "go", "env", "GOROOT")
	return filepath.Join(root, "src"), err
}

// againstBetterleaks scans a folder with both tools, and with any others.
func (b *bench) againstBetterleaks(dir string, share float64, others ...command) ([]cost, error) {
	costs, err := compare(b.rounds, append([]command{b.scan(dir), betterleaks(dir, "dir", ".")}, others...)...)
	if err != nil {
		return nil, err
	}
	value, detail := ratio(costs[0].cpu, costs[1].cpu)
	b.atMost("CPU time / betterleaks", value, share, detail)
	b.atMost("memory, MB", costs[0].megabytes, memoryLimit, "")
	return costs, nil
}

func goSource(b *bench) error {
	dir, err := goSourceDir()
	if err != nil {
		return err
	}
	ripgrep := command{dir: dir, argv: []string{"rg", "-uuu", "--count", "--fixed-strings", "no-such-literal", "."}}
	costs, err := b.againstBetterleaks(dir, 1.0/10, defaultBetterleaks(dir, "dir", "."), ripgrep)
	if err == nil {
		value, detail := ratio(costs[0].cpu, costs[2].cpu)
		b.show("CPU time / betterleaks, opening archives as pawl does", value, detail)
		value, detail = ratio(costs[0].cpu, costs[3].cpu)
		b.show("CPU time / ripgrep", value, detail)
	}
	return err
}

func agentRepository(b *bench) error {
	if b.agentRepo == "" {
		return errors.New("give a checkout with -agent-repo")
	}
	_, err := b.againstBetterleaks(b.agentRepo, 1.0/6)
	return err
}

func smallFiles(b *bench) error {
	dir, err := b.smallFileTree(100_000)
	if err == nil {
		_, err = b.againstBetterleaks(dir, 1.0/4)
	}
	return err
}

func cores(b *bench) error {
	dir, err := goSourceDir()
	if err != nil {
		return err
	}
	one, two := b.scan(dir), b.scan(dir)
	one.env, two.env = append(one.env, "GOMAXPROCS=1"), append(two.env, "GOMAXPROCS=2")
	costs, err := compare(8*b.rounds, one, two)
	if err == nil {
		value, detail := ratio(costs[0].wall, costs[1].wall)
		b.atLeast("wall time, one core / two", value, 1.7, detail)
	}
	return err
}

func scaling(b *bench) error {
	for _, shape := range []struct {
		name string
		size int
		make func(int) (string, error)
	}{{"ten times the files", 10_000, b.smallFileTree}, {"one file ten times as long", 20 << 20, b.longFile}} {
		small, smallErr := shape.make(shape.size)
		large, largeErr := shape.make(10 * shape.size)
		if err := errors.Join(smallErr, largeErr); err != nil {
			return err
		}
		costs, err := compare(b.rounds, b.scan(large), b.scan(small))
		if err != nil {
			return err
		}
		value, detail := ratio(costs[0].cpu, costs[1].cpu)
		b.atMost("CPU time, "+shape.name, value, mostGrowth, detail)
		b.atMost("memory, MB", costs[0].megabytes, memoryLimit, "")
	}
	return nil
}

// sampleText returns two megabytes of real source to cut files from.
func sampleText() ([]byte, error) {
	dir, err := goSourceDir()
	if err != nil {
		return nil, err
	}
	var text []byte
	err = filepath.WalkDir(filepath.Join(dir, "go"), func(name string, entry fs.DirEntry, err error) error {
		if err == nil && entry.Type().IsRegular() && len(text) < 2<<20 && strings.HasSuffix(name, ".go") {
			var content []byte
			content, err = os.ReadFile(name)
			text = append(text, content...)
		}
		return err
	})
	return text, err
}

// smallFileTree returns a folder of files of about 1 KB, a hundred to a subfolder.
func (b *bench) smallFileTree(count int) (string, error) {
	dir := filepath.Join(b.scratch, fmt.Sprint("files-", count))
	if _, err := os.Stat(dir); err == nil {
		return dir, nil
	}
	text, err := sampleText()
	if err != nil {
		return "", err
	}
	const size, perFolder = 1000, 100
	extensions := []string{".go", ".ts", ".py", ".md", ".c", ".txt"}
	for i := range count {
		folder := filepath.Join(dir, fmt.Sprint(i/perFolder))
		if i%perFolder == 0 {
			err = os.MkdirAll(folder, 0o755)
		}
		piece := text[i*size%(len(text)-size):][:size]
		piece = piece[bytes.IndexByte(piece, '\n')+1:]
		if err := errors.Join(err, os.WriteFile(filepath.Join(folder, fmt.Sprint(i, extensions[i%len(extensions)])), piece, 0o644)); err != nil {
			return "", err
		}
	}
	return dir, nil
}

// longFile returns a folder with one text file of that size. It is written in pieces,
// since a child's peak memory starts from this process's.
func (b *bench) longFile(size int) (string, error) {
	dir, dirErr := b.folder(fmt.Sprint("long-", size))
	text, err := sampleText()
	if err := errors.Join(dirErr, err); err != nil {
		return "", err
	}
	file, err := os.Create(filepath.Join(dir, "long.txt"))
	if err != nil {
		return "", err
	}
	for ; size > 0 && err == nil; size -= len(text) {
		_, err = file.Write(text[:min(size, len(text))])
	}
	return dir, errors.Join(err, file.Close())
}
