package state

import (
	"errors"
	"os"
	"path/filepath"
	"testing"
	"time"
)

func TestStampChangesWithinOneTickOfTheClock(t *testing.T) {
	file, tick := File[counter]{Path: filepath.Join(t.TempDir(), "counter.json"), Version: 1}, time.Now()
	for _, n := range []int{1, 10, 100} {
		before := file.Stamp()
		if !before.Equal(file.Stamp()) {
			t.Errorf("the stamp changed before %d was written", n)
		}
		if err := errors.Join(file.store(counter{n}), os.Chtimes(file.Path, tick, tick)); err != nil {
			t.Fatal(err)
		}
		if before.Equal(file.Stamp()) {
			t.Errorf("the stamp stayed when %d was written", n)
		}
	}
}
