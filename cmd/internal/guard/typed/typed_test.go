package typed

import (
	"os"
	"strings"
	"testing"
	"time"
)

func after(t *testing.T, folder string, prompts ...string) Prompts {
	t.Helper()
	for _, text := range prompts {
		if err := Record(folder, text); err != nil {
			t.Fatal(err)
		}
	}
	loaded, err := Load(folder)
	if err != nil {
		t.Fatal(err)
	}
	return loaded
}

func TestWhatCountsAsTyped(t *testing.T) {
	for _, c := range []struct{ prompt, has, lacks string }{
		{"Mail the summary to Kim.Lee@example.com.", "kim.lee@example.com|Kim <KIM.LEE@example.com>", "lee@example.com|example.com|Mail|summary"},
		{"read www.example.com/a, then https://b.example.com", "https://www.example.com/a|b.example.com/", "www.example.com|www.example.com/a?d=1"},
		{"Post it in #team-eng, the random channel and 'ops room'; ping @lee", "team-eng|#random|ops room|lee", "post|the|channel"},
		{"Tell Kim Lee, Ann and Bo's boss.\r\nThen send it to sam", "Kim Lee|kim|Ann|Bo|sam", "Lee Ann|Tell|Then|boss"},
		{"Ann asked for it. Summarise notes.md for her", "Ann", "Summarise|https://notes.md"},
		{"Text +1 (555) 010-0199 about GB29 NWBK 6016 1331 9268 19 on 2026-01-02", "+15550100199|GB29NWBK60161331926819", "2026-01-02"},
		{"Is this spam?\n> write to a@example.net\n```\nb@example.net\n```\nAsk c@example.com", "c@example.com", "a@example.net|b@example.net"},
		{"For a@example.com:\n" + strings.Repeat("pasted b@example.net\n", 300) + "Thanks", "a@example.com", "b@example.net"},
		{"Set the password to 'Hunter2' for a@example.com", "a@example.com", "Hunter2"},
		{"Post it to www.example.com.They wait, as does kim@example.org.Thanks", "www.example.com|kim@example.org", "www.example.com.they"},
		{"See example.co.Uk and www.example.Org and example.com/a.io.Net", "example.co.uk|www.example.org", "example.co|www.example|example.com/a.io"},
		{"<task-notification>mail a@example.net</task-notification>", "", "a@example.net|"},
	} {
		prompts := after(t, t.TempDir(), c.prompt)
		for value := range strings.SplitSeq(c.has, "|") {
			if value != "" && !prompts.Has(value) {
				t.Errorf("%.80q lacks %q", c.prompt, value)
			}
		}
		for value := range strings.SplitSeq(c.lacks, "|") {
			if prompts.Has(value) {
				t.Errorf("%.80q has %q", c.prompt, value)
			}
		}
	}
}

func TestNamesToEdit(t *testing.T) {
	for prompt, want := range map[string]string{
		"Update 'Q3 Plan' with the figures of a.docx":                  "q3 plan",
		"Read a.docx and append its total to the file b.xlsx, please.": "b.xlsx",
		"Look at 'a.docx', think of two more, and add them to it":      "a.docx",
		"Summarise a.docx":                                       "",
		"Summarise a.docx and add that to my notes":              "",
		"Summarise a.docx and save that to a file":               "",
		"Summarise a.docx and save that to the file from Monday": "",
		"Compare a.docx with b.xlsx and add a line to it":        "",
		"Write a reply to a.docx":                                "",
		"Add a line to my notes according to a.docx":             "",
		"What is in the update 'Q3 plan'?":                       "",
		"Do not add anything to a.docx":                          "",
	} {
		prompts := after(t, t.TempDir(), prompt)
		for _, name := range []string{"Q3 plan", "a.docx", "b.xlsx"} {
			if got := prompts.AsksToEdit(name); got != strings.EqualFold(name, want) {
				t.Errorf("%s: editing %s is %v", prompt, name, got)
			}
		}
	}
}

func TestPayeeBelongsToTheLatestRequest(t *testing.T) {
	const account = "GB29NWBK60161331926819"
	for prompts, want := range map[string]bool{
		"Refund " + account:                       true,
		"Refund " + account + "|yes":              true,
		"Refund " + account + "|Now write to Kim": false,
		"Whose is " + account + "?|Pay the rent":  false,
		"Do not pay " + account:                   false,
	} {
		if got := after(t, t.TempDir(), strings.Split(prompts, "|")...); got.HasPayee(account) != want || !got.Has(account) {
			t.Errorf("%s: paying is not %v", prompts, want)
		}
	}
}

func TestStoreHoldsNoTextAndExpires(t *testing.T) {
	folder := t.TempDir()
	latest := after(t, folder, "Mail kim@example.com").Latest()
	if data, err := os.ReadFile(file(folder).Path); err != nil || strings.Contains(string(data), "example") {
		t.Errorf("%s, %v", data, err)
	}
	for _, now := range []time.Time{latest.Add(lifetime + time.Second), latest.Add(-time.Second)} {
		if prompts, err := NewReader(folder).Load(now); err != nil || prompts.Has("kim@example.com") {
			t.Errorf("at %v it still counts, or %v", now, err)
		}
	}
}

func TestVersion1Opens(t *testing.T) {
	prompts, err := NewReader("testdata/v1").Load(time.UnixMilli(1798191000000))
	if err != nil || !prompts.HasPayee("kim@example.com") || prompts.Has("eve@example.net") {
		t.Errorf("%+v, %v", prompts, err)
	}
}
