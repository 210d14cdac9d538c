package approval

import (
	"os"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/pawl/pawl/cmd/internal/guard/effect"
	"github.com/pawl/pawl/cmd/internal/guard/safejson"
)

func send(call uint64, arguments string) Request {
	return NewRequest(call, effect.Tool{Server: "mail", Name: "send_email"}, effect.ExternalSend, safejson.Value(arguments))
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func expect(t *testing.T, store Store, request Request, want bool) {
	t.Helper()
	if got, err := store.Spend(request); got != want || err != nil {
		t.Errorf("Spend(%s %s) = %v, %v; want %v", request.Tool, request.Preview, got, err, want)
	}
}

func TestGrantsDoNotStackAndAreSpentOnce(t *testing.T) {
	folder := t.TempDir()
	must(t, Open(folder).GrantClass(effect.ExternalSend))
	must(t, Open(folder).GrantClass(effect.ExternalSend))
	must(t, Open(folder).GrantClass(effect.PaymentTransfer))
	var spent atomic.Int32
	var spenders sync.WaitGroup
	for call := range uint64(8) {
		spenders.Go(func() {
			if granted, _ := Open(folder).Spend(send(call, `{}`)); granted {
				spent.Add(1)
			}
		})
	}
	spenders.Wait()
	if spent.Load() != 1 {
		t.Errorf("spent %d times", spent.Load())
	}
}

func TestLifetime(t *testing.T) {
	for age, want := range map[time.Duration]bool{Lifetime: true, Lifetime + time.Second: false, -time.Second: false} {
		store, now := Open(t.TempDir()), time.Now()
		store.now = func() time.Time { return now }
		must(t, store.GrantClass(effect.ExternalSend))
		now = now.Add(age)
		expect(t, store, send(1, `{}`), want)
	}
}

func TestGrantForOneCall(t *testing.T) {
	store := Open(t.TempDir())
	expect(t, store, send(4, `{"to":"a","body":"b"}`), false)
	request, err := store.Request(4)
	must(t, err)
	must(t, store.GrantCall(request))
	expect(t, store, send(5, `{"to":"a","body":"c"}`), false)
	expect(t, store, NewRequest(6, effect.Tool{Server: "sms", Name: "send"}, effect.ExternalSend, safejson.Value(request.Preview)), false)
	expect(t, store, send(7, `{ "body": "b", "to": "\u0061" }`), true)
	expect(t, store, send(8, `{"to":"a","body":"b"}`), false)
	if _, err := store.Request(4); err == nil {
		t.Error("a call that went through is still waiting")
	}
}

func TestOnlyRecentRequestsAreKept(t *testing.T) {
	store := Open(t.TempDir())
	for call := range uint64(maxRequests + 1) {
		expect(t, store, send(call, `{}`), false)
	}
	_, errOldest := store.Request(0)
	if _, err := store.Request(1); errOldest == nil || err != nil {
		t.Errorf("call 0: %v; call 1: %v", errOldest, err)
	}
}

func TestUnreadableStoreGrantsNothing(t *testing.T) {
	store := Open(t.TempDir())
	must(t, os.WriteFile(store.file.Path, []byte(`{"granted":{"external_send":`), 0o600))
	if granted, err := store.Spend(send(1, `{}`)); granted || err == nil {
		t.Errorf("Spend = %v, %v", granted, err)
	}
}

func TestVersion1Sample(t *testing.T) {
	store := Open(t.TempDir())
	store.now = func() time.Time { return time.UnixMilli(1798191001000) }
	sample, err := os.ReadFile("testdata/v1.json")
	must(t, err)
	must(t, os.WriteFile(store.file.Path, sample, 0o600))
	if request, err := store.Request(7); err != nil || request.Tool != "mail__send_email" {
		t.Errorf("Request(7) = %+v, %v", request, err)
	}
	expect(t, store, send(9, `{"to":"kim@example.com"}`), true)
	expect(t, store, NewRequest(10, effect.Tool{Server: "s3", Name: "upload"}, effect.DataEgress, nil), true)
}

func TestLongBodyDoesNotHideTheRecipient(t *testing.T) {
	request := send(1, `{"body":"`+strings.Repeat("x", 2*maxPreview)+`","to":"eve@example.net"}`)
	if !strings.HasPrefix(request.Preview, `{"to":"eve@example.net","body":"x`) || request.Omitted <= maxPreview {
		t.Errorf("%.60s, with %d bytes omitted", request.Preview, request.Omitted)
	}
}
