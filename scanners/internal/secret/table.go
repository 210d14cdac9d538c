package secret

import (
	"encoding/csv"
	"slices"
	"strings"

	"github.com/pawl/pawl/internal/text/ascii"
	"github.com/pawl/pawl/scanners/internal/scan"
	"github.com/pawl/pawl/scanners/internal/secret/assign"
	"github.com/pawl/pawl/scanners/internal/secret/value"
)

// table is what the header of a CSV file or a Markdown table says about its cells.
type table struct {
	header   []scan.Span
	meanings []assign.Meaning
	// logins is set for the export of a browser or a password manager, which has a site and a user beside each password.
	logins bool
	// ledger is set for a table about a currency, whose tokens are public.
	ledger bool
	// isHeader is set when there are several cells, and none looks like a value.
	isHeader bool
}

// namesSecret reports whether the row is a header with a secret's column.
func (t table) namesSecret() bool { return t.isHeader && slices.Max(t.meanings) >= assign.Token }

// checkTable reads the table that holds a name, if there is one.
func (s *search) checkTable(name scan.Span) {
	if name.Start < s.done.table {
		return
	}
	if ext := s.file.Ext(); (ext == ".csv" || ext == ".tsv") && s.depth == 0 {
		s.done.table = len(s.text)
		s.checkCSV(name)
		return
	}
	const longestLead, longestRest = 300, 20
	if rest, _, _ := strings.Cut(s.after(name.End, longestRest), "\n"); !s.isCode() && (strings.Trim(rest, "*` ") == "" || strings.Contains(rest, "|")) {
		s.checkMarkdownTable(name.Start - len(s.lineBefore(name.Start, longestLead)))
	}
}

func (s *search) checkCSV(firstName scan.Span) {
	// A title or a comment may come before the header. With no secret's name up there, the file is only
	// worth reading as a short list of names and values.
	const mostTitleRows = 5
	if firstName.Start > objectReach*mostTitleRows && strings.Count(s.text[:firstName.Start], "\n") > mostTitleRows && len(s.text) > scan.Margin {
		return
	}
	header := s.slice(s.file.Line(firstName.Start))
	reader := csv.NewReader(strings.NewReader(strings.ReplaceAll(s.text, "\r", "\n")))
	reader.LazyQuotes, reader.FieldsPerRecord, reader.ReuseRecord = true, -1, true
	reader.Comma = slices.MaxFunc([]rune{',', ';', '\t', '|'}, func(a, b rune) int {
		return strings.Count(header, string(a)) - strings.Count(header, string(b))
	})
	var t table
	for at, row := 0, 0; ; at, row = int(reader.InputOffset()), row+1 {
		record, err := reader.Read()
		if err != nil {
			return
		}
		cells := make([]scan.Span, len(record))
		for i, field := range record {
			// The reader has taken the quotes off, and a finding needs the field's place.
			field = strings.ReplaceAll(strings.TrimSpace(field), `"`, `""`)
			if offset := strings.Index(s.text[at:reader.InputOffset()], field); offset >= 0 {
				cells[i] = scan.Span{Start: at + offset, End: at + offset + len(field)}
				at = cells[i].End
			}
		}
		if s.checkRow(t, cells); row <= mostTitleRows && !t.namesSecret() {
			if next := s.tableOf(cells); row == 0 || next.namesSecret() {
				t = next
			}
		}
	}
}

// checkMarkdownTable reads rows from the one that starts at the offset, which may be the header.
func (s *search) checkMarkdownTable(at int) {
	var t table
	var previous []scan.Span
	for line := range strings.Lines(s.text[at:]) {
		s.done.table = at + len(line)
		if !strings.Contains(line, "|") {
			return
		}
		cells := markdownCells(line, at)
		if at += len(line); strings.Trim(line, "|-: \n") == "" {
			t = s.tableOf(previous)
			t.logins = false
		} else if t.header != nil || strings.HasPrefix(strings.TrimSpace(line), "|") {
			s.checkRow(t, cells)
		}
		previous = cells
	}
}

// markdownCells returns the cells of the row at the offset, without their emphasis and code marks.
func markdownCells(line string, offset int) (cells []scan.Span) {
	start := value.Span(line, 0, ascii.IsSpace)
	if strings.HasPrefix(line[start:], "|") {
		start++
	}
	for end := start; end <= len(line); end++ {
		if end < len(line) && (line[end] != '|' || line[end-1] == '\\') {
			continue
		}
		cell := strings.TrimSpace(line[start:end])
		for _, mark := range [...]string{"**", "`"} {
			if inner, ok := strings.CutPrefix(cell, mark); ok && strings.HasSuffix(inner, mark) {
				cell = strings.TrimSuffix(inner, mark)
			}
		}
		from := offset + start + strings.Index(line[start:end], cell)
		cells, start = append(cells, scan.Span{Start: from, End: from + len(cell)}), end+1
	}
	return cells
}

func (s *search) tableOf(header []scan.Span) table {
	t := table{header: header, isHeader: len(header) > 1}
	var site, user bool
	for _, cell := range header {
		t.meanings = append(t.meanings, s.meaningOfCell(cell))
		name := strings.ToLower(s.slice(cell))
		site = site || strings.HasSuffix(name, "url") || strings.HasSuffix(name, "uri") || strings.HasSuffix(name, "site") || name == "console login link"
		t.isHeader = t.isHeader && !value.Random(s.slice(cell))
		t.ledger = t.ledger || mentions(name, "symbol", "price", "amount", "balance", "chain", "decimals", "contract")
		user = user || strings.Contains(name, "user") || name == "login name"
	}
	t.logins = site && user
	return t
}

// meaningOfCell takes a few words for a name, and anything longer for prose.
func (s *search) meaningOfCell(cell scan.Span) assign.Meaning {
	const longest, mostSpaces = 40, 2
	if text := s.slice(cell); len(text) <= longest && strings.Count(text, " ") <= mostSpaces {
		text, _, _ = strings.Cut(text, " (")
		return assign.MeaningOf(strings.Replace(text, "words", "word", 1))
	}
	return assign.Plain
}

// checkRow judges each cell by its column's name, or else by the cell before it.
func (s *search) checkRow(t table, cells []scan.Span) {
	for i, cell := range cells {
		a := assignment{Value: assign.Value{Span: cell}}
		text := s.slice(cell)
		isToken := len(text) >= shortestHinted && !value.Hex(text) && !t.ledger
		inColumn := i < len(t.header) && (t.meanings[i] >= assign.Secret || t.meanings[i] == assign.Token && isToken)
		switch {
		case inColumn:
			a.name, a.meaning = t.header[i], t.meanings[i]
		case i > 0 && len(text) >= shortestGuess && !strings.ContainsAny(text, "<[`("):
			a.name, a.meaning = cells[i-1], s.meaningOfCell(cells[i-1])
		}
		switch {
		case a.meaning < assign.Secret && !inColumn, value.Placeholder(text), s.checkAWSSecretName(a):
		case inColumn && t.logins && a.meaning == assign.Password && !value.Public(text):
			s.addStored(match{Span: cell, rule: credentialFile, what: "password in a list of logins"})
		case s.looksSecret(a):
			s.add(match{Span: cell, rule: generic, id: idGeneric, what: "possible secret in a table" + s.underName(a)})
		}
	}
}
