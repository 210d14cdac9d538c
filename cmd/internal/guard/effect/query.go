package effect

import (
	"regexp"
	"strings"
	"sync"
)

var queries = sync.OnceValue(func() (q struct{ computes, code, deletion, update, account, egress, change *regexp.Regexp }) {
	const statement = `(?is)(?:^|;|\*/|\n|\()\s*`
	q.computes = regexp.MustCompile(statement + `(?:select|values|insert\s+into)\b`)
	// A statement that writes a file can write one that will be run.
	q.code = regexp.MustCompile(`(?i)\b(?:(?:to|from)\s+program\s+'|xp_cmdshell|load_extension\s*\(|dblink\w*\s*\(|into\s+(?:out|dump)file\b)|` +
		statement + `(?:attach\s+(?:database\s+)?'|vacuum\s+into\s|copy\s.*\sto\s+')`)
	q.deletion = regexp.MustCompile(statement + `(?:delete\s+from\s|drop\s+(?:table|database|schema|view|index)\s|truncate\s+(?:table\s|\S+\s*(?:;|$))|` +
		`alter\s+table\s|match\s*\(.*\sdelete\s)`)
	q.update = regexp.MustCompile(statement + `update\s+\S+\s+(?:(?:as\s+)?\w+\s+)?set\s`)
	q.account = regexp.MustCompile(statement + `(?:(?:create|alter|drop)\s+(?:user|role)\s|grant\s.*\sto\s|revoke\s.*\sfrom\s)`)
	q.egress = regexp.MustCompile(statement + `(?:mutation\b[^{]*\{|load\s+csv\s|` +
		`select\s.*(?:\b(?:http(?:_\w+)?|url|s3|openrowset)\s*\(|\bread_\w+\s*\([^)]*://|\b(?:from|join)\s+'\w+://))`)
	q.change = regexp.MustCompile(statement + `(?:(?:insert|replace|merge)\s+(?:\w+\s+){0,2}into\s+\S+\s*(?:\(|values|select|set|using|default|as\s)|` +
		`create\s+(?:or\s+replace\s+)?(?:table|view|function|procedure|trigger|extension)\s+(?:if\s+not\s+exists\s+)?\S+\s*(?:\(|as\s|before\s|after\s|;|$)|` +
		`(?:match\s*\(.*\s)?(?:create|merge)\s*\(|match\s*\(.*\sset\s)`)
	return q
})

// queryClass recognises the SQL, Cypher and GraphQL that does more than read.
func (t *Traits) queryClass(a Argument) Class {
	const hints wordList = "program xp_ load dblink file attach vacuum copy delete drop truncate update alter create grant revoke mutation http url s3 openrowset :// into merge set"
	if !sqlKeys.hasForm(last(a.name)) || !hints.occursIn(strings.ToLower(a.Text)) {
		return None
	}
	switch q := queries(); {
	case q.code.MatchString(a.Text):
		return CodeExecution
	case q.deletion.MatchString(a.Text), !t.embedded && q.update.MatchString(a.Text):
		return RemoteDelete
	case q.account.MatchString(a.Text):
		return AccountChange
	case q.egress.MatchString(a.Text):
		return DataEgress
	case !t.embedded && !t.namesFile && q.change.MatchString(a.Text):
		return RemoteChange
	}
	return None
}
