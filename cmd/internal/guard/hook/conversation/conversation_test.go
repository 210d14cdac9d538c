package conversation

import (
	"os"
	"testing"
	"time"
)

func taint(t *testing.T, home, id string) *Conversation {
	t.Helper()
	c, _ := Open(home, id)
	c.Change(func(r *Record) { r.Tainted = true })
	if err := c.Save(); err != nil {
		t.Fatal(err)
	}
	return c
}

func TestParallelCallsKeepEachOthersChanges(t *testing.T) {
	home := t.TempDir()
	slow, _ := Open(home, "a")
	taint(t, home, "a")
	slow.Change(func(r *Record) { r.WarnedOfEdit = true })
	if err := slow.Save(); err != nil {
		t.Fatal(err)
	}
	if c, err := Open(home, "a"); err != nil || !c.Tainted || !c.WarnedOfEdit {
		t.Errorf("got %+v, %v", c.Record, err)
	}
}

func TestADamagedRecordCountsAsTainted(t *testing.T) {
	home := t.TempDir()
	if err := os.WriteFile(taint(t, home, "a").file.Path, []byte(`{"taint`), 0o600); err != nil {
		t.Fatal(err)
	}
	if c, err := Open(home, "a"); err == nil || !c.Tainted || c.Save() != nil {
		t.Fatalf("got %+v, %v", c.Record, err)
	}
	if c, err := Open(home, "a"); err != nil || !c.Tainted {
		t.Errorf("after saving: got %+v, %v", c.Record, err)
	}
}

func TestANewConversationRemovesExpiredOnes(t *testing.T) {
	home, long := t.TempDir(), time.Now().Add(-keptFor-time.Hour)
	taint(t, home, "recent")
	if err := os.Chtimes(taint(t, home, "old").file.Path, long, long); err != nil {
		t.Fatal(err)
	}
	taint(t, home, "new")
	for id, want := range map[string]bool{"old": false, "recent": true} {
		if c, _ := Open(home, id); c.Tainted != want {
			t.Errorf("%s: tainted is %v", id, c.Tainted)
		}
	}
}
