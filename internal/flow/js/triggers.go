package js

import (
	"slices"
	"strings"
	"sync"

	"github.com/pawl/pawl/internal/flow/ir"
	"github.com/pawl/pawl/internal/flow/js/lower"
	"github.com/pawl/pawl/internal/flow/js/workspace"
	"github.com/pawl/pawl/internal/text/ascii"
)

// trigger is text that shows that a file may hold a source, a process or a containment test.
type trigger struct {
	// literals are separated by "|".
	literals string
	// near, if set, must accept the text before and after a hit. It looks at a bounded stretch.
	near func(before, after string) bool
	// also, if set, must find something in the whole text, which then matters too.
	also func(text string) []ir.Span
	// local is set when only the functions around the hits matter, and not the whole file. That is so in any test.
	local bool
	// inTests, if set, must also accept a hit in a test.
	inTests func(before, after string) bool
	// ofPaths is set for a comparison that matters only if it is of file paths.
	ofPaths bool
	// ofTools is set for text that matters only among the tools of an MCP server.
	ofTools bool
	// ofPages is set for text that matters only in a page of Next.js.
	ofPages bool
}

var triggers = []trigger{
	{literals: "startsWith", near: mayTestPrefix, local: true, inTests: mayGuardInTest, ofPaths: true},
	{literals: "startsWith", near: testsRemainder, local: true, inTests: never, ofPaths: true},
	{literals: "indexOf", near: mayCompareWithZero, local: true, inTests: mayGuardInTest, ofPaths: true},
	{literals: "relative(", also: parentTests, local: true},

	{literals: "child_process|child-process|shelljs", near: mayImportExec, also: execCalls},
	{literals: "child_process|child-process|-spawn|/spawn-|execa|foreground-child|node-pty|tinyexec|actions/exec", near: inModuleName, also: shellRequests},
	{literals: "Bun.spawn|Deno.Command|Deno.run", also: shellRequests},
	{literals: "node-cmd|sudo-prompt|exec-sh", near: inModuleName},
	// These are often imported from a module of the project's own.
	{literals: "execAsync(|execPromise(|asyncExec(", local: true},
	{literals: `"git"|'git'|"ssh"|'ssh'|"rsync"|'rsync'|"tar"|'tar'|"curl"|'curl'|"hg"|'hg'|"svn"|'svn'|"scp"|'scp'|"wget"|'wget'`, local: true, inTests: never},
	{literals: "`git |'git |\"git |`hg |'hg |`ssh |'ssh ", near: startsArgument, local: true, inTests: never},
	{literals: "spawn(|spawnSync(|execFile(|execFileSync(|execFileAsync(|execa(|execaSync(|execa.sync(|spawn.sync(", near: choosesProgram, local: true, inTests: never},
	{literals: "simple-git|dugite", near: inModuleName, inTests: never},

	{literals: "req.|req?.|request.|request?.|ctx.", near: readsRequest, local: true},
	{literals: `.get('/|.get("/|.post('/|.post("/|.put('/|.put("/|.delete('/|.delete("/|.all('/|.all("/`, local: true, inTests: never},
	{literals: "} = req|} = ctx", local: true, near: func(_, after string) bool { return !strings.HasPrefix(after, "uire") }},
	{literals: "express|fastify|koa|hono|next/server|@nestjs/common|@nestjs/graphql|routing-controllers|tsoa|multer|busboy|formidable|multiparty|@hapi/|aws-lambda|socket.io|polka|elysia|restify|'ws'|\"ws\"", near: inModuleName},
	{literals: `"use server"|'use server'`, near: standsAlone, inTests: never},
	{literals: ".input(", near: takesSchema, also: namesProcedures, local: true, inTests: never},
	{literals: "createServer", also: importsHTTP, local: true},
	{literals: "IncomingMessage|NextApiRequest|Bun.serve|Deno.serve|: Request|getQuery(|getRouterParam|readBody(|readMultipartFormData(", local: true},
	{literals: "export const|export function|export async function", near: namesRoute, inTests: never},
	{literals: "searchParams", ofPages: true, local: true, inTests: never},
	{literals: "io.on(", near: awaitsConnection, local: true, inTests: never},
	{literals: "Mutation: {|Query: {", near: startsResolvers, inTests: never},
	{literals: "@modelcontextprotocol/|fastmcp|litemcp|mcp-nest|mcp-framework|claude-agent-sdk", near: inModuleName},
	{literals: ".tool|registerTool|registerResource|addTool|setRequestHandler", near: isCall, local: true},
	{literals: "export const", near: namesSchema, ofTools: true, inTests: never},
	{literals: "tools/call", inTests: never},
	{literals: "inputSchema", also: fileOrProcessImports, inTests: never},
	{literals: `getEntries(|entryName|'entry'|"entry"`, near: namesEntry, local: true},
	{literals: `adm-zip|yauzl|unzipper|jszip|fflate|tar-stream|node-stream-zip|'tar'|"tar"`, near: inModuleName},
	{literals: `fetch(|axios|'got'|"got"|'ky'|"ky"|superagent|https.get(|http.get(`, also: fileWrites, local: true, inTests: never},
}

// triggersByLiteral has its keys in lower case, since the search ignores case.
var triggersByLiteral = sync.OnceValue(func() map[string][]int {
	index := map[string][]int{}
	for i, t := range triggers {
		for literal := range strings.SplitSeq(strings.ToLower(t.literals), "|") {
			index[literal] = append(index[literal], i)
		}
	}
	return index
})

func triggerLiterals() []string {
	// This runs at start-up, where a list that grows costs twice the memory.
	most := len(triggers)
	for _, t := range triggers {
		most += strings.Count(t.literals, "|")
	}
	literals := make([]string, 0, most)
	for _, t := range triggers {
		for literal := range strings.SplitSeq(t.literals, "|") {
			if !slices.Contains(literals, literal) {
				literals = append(literals, literal)
			}
		}
	}
	return literals
}

func focus(file, text string, hits []ir.Span) []ir.Span {
	var spans []ir.Span
	accepted, inTest := map[int]bool{}, workspace.IsTest(file)
	usesPaths := sync.OnceValue(func() bool { return importsPaths(text) })
	hasTools := sync.OnceValue(func() bool { return lower.IsToolModule(file, text) })
	for _, hit := range hits {
		before, after := text[:hit.Start], text[hit.End:]
		if inComment(before) {
			continue
		}
		for _, i := range triggersByLiteral()[strings.ToLower(text[hit.Start:hit.End])] {
			t := &triggers[i]
			ok, known := accepted[i]
			if known && !ok || inTest && t.inTests != nil && !t.inTests(before, after) || t.near != nil && !t.near(before, after) {
				continue
			}
			if t.ofPages && !lower.IsPage(file) || t.ofTools && !hasTools() || t.ofPaths && isNameless(before, after) && !usesPaths() {
				continue
			}
			if accepted[i] = true; !known && t.also != nil {
				more := t.also(text)
				accepted[i], spans = len(more) > 0, append(spans, more...)
			}
			if accepted[i] && !t.local && !inTest {
				return []ir.Span{ir.At(0, len(text))}
			} else if accepted[i] {
				spans = append(spans, hit)
			}
		}
	}
	return spans
}

// find returns the places of the literals that near, if it is not nil, accepts.
func find(text string, near func(before, after string) bool, literals ...string) (spans []ir.Span) {
	for _, literal := range literals {
		for _, after, found := strings.Cut(text, literal); found; _, after, found = strings.Cut(after, literal) {
			if end := len(text) - len(after); (near == nil || near(text[:end-len(literal)], after)) && !inComment(text[:end]) {
				spans = append(spans, ir.At(end-len(literal), end))
			}
		}
	}
	return spans
}

func never(_, _ string) bool { return false }

func isCall(_, after string) bool { return ascii.HasAnyPrefix(after, "(", "<") }

func hasAny(text string, literals ...string) bool {
	return slices.ContainsFunc(literals, func(literal string) bool { return strings.Contains(text, literal) })
}

func hasAnySuffix(text string, suffixes ...string) bool {
	return slices.ContainsFunc(suffixes, func(suffix string) bool { return strings.HasSuffix(text, suffix) })
}

func isWholeWord(before, after string) bool {
	return (before == "" || !ascii.IsWord(before[len(before)-1])) && (after == "" || !ascii.IsWord(after[0]))
}

func tail(text string, length int) string { return text[max(len(text)-length, 0):] }

func isQuote(c byte) bool { return c == '"' || c == '\'' || c == '`' }

// inModuleName accepts a hit in the string after from, import or require.
func inModuleName(before, _ string) bool {
	const longest = 60
	before = tail(before, longest)
	if quote := strings.LastIndexAny(before, "\"'` \n("); quote >= 0 {
		before = before[:quote+1]
	}
	before = strings.TrimRight(before, "\"'` \n\t")
	return hasAnySuffix(before, "from", "import", "import(", "equire(", "Module(")
}

func namesRoute(_, after string) bool {
	return ascii.HasAnyPrefix(after, " GET", " POST", " PUT", " PATCH", " DELETE", " ALL", " loader", " action(", " action ", " action:", " load(", " load ", " load:", " getServerSideProps")
}

// takesSchema turns down a database's input('name', value).
func takesSchema(_, after string) bool { return after != "" && after[0] != ')' && !isQuote(after[0]) }

func namesProcedures(text string) []ir.Span {
	return append(find(text, nil, "Procedure", ".procedure"), find(text, inModuleName, "trpc", "orpc")...)
}

// standsAlone accepts a text that starts a statement, as a directive does.
func standsAlone(before, _ string) bool {
	before = strings.TrimRight(before, " \t")
	return before == "" || hasAnySuffix(before, "\n", "{", ";", "*/", "\uFEFF")
}

func awaitsConnection(_, after string) bool {
	return after != "" && strings.HasPrefix(after[1:], "connection")
}

// startsResolvers accepts an object whose first member is a function of two parameters or more.
func startsResolvers(before, after string) bool {
	const reach = 200
	first, _, _ := strings.Cut(strings.TrimSpace(after[:min(len(after), reach)]), "\n")
	_, params, _ := strings.Cut(first, "(")
	params, _, _ = strings.Cut(params, ")")
	return isWholeWord(before, "") && strings.Contains(params, ",") && (strings.Contains(first, "=>") || hasAnySuffix(strings.TrimSpace(first), ") {"))
}

func namesSchema(_, after string) bool { return ascii.HasAnyPrefix(after, " schema ", " schema:") }

func namesEntry(before, after string) bool {
	return hasAnySuffix(before, ".", "on(", "once(") || strings.HasPrefix(after, " }")
}

func readsRequest(before, after string) bool {
	return isWholeWord(before, "") &&
		ascii.HasAnyPrefix(after, "params", "query", "body", "headers", "cookies", "url", "originalUrl", "path", "file", "nextUrl", "param(", "json(", "payload", "request.")
}

func fileOrProcessImports(text string) []ir.Span {
	return find(text, inModuleName, "fs", "child_process", "./", "@/")
}

func importsHTTP(text string) []ir.Span { return find(text, inModuleName, "http") }

// inComment accepts a hit on a line that is a comment.
func inComment(before string) bool {
	const reach = 160
	before = tail(before, reach)
	start := strings.LastIndexByte(before, '\n')
	return start >= 0 && ascii.HasAnyPrefix(strings.TrimLeft(before[start+1:], " \t"), "// ", "* ") && !strings.Contains(before[start:], "*/")
}

func fileWrites(text string) []ir.Span {
	return find(text, nil, "writeFile", "createWriteStream", "outputFile", "Bun.write", "writeTextFile")
}
