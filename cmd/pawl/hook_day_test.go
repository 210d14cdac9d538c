package main

import (
	"strings"
	"testing"
)

const ordinaryCommands = `git status --short
git log --oneline -20 -- . ':!vendor'
git checkout -b fix-parser && git pull --rebase
git stash && git stash pop
git diff HEAD~ -- .claude .pawl.toml
git add -A && git commit -m "Ignore blank lines in the parser"
git push -u origin fix-parser
git restore README.md
gh pr create --title "Fix the parser" --body "$(git log -1 --format=%b)"
gh api repos/acme/app/issues --jq '.[].title'
go test ./... 2>&1 | tail -40
go vet ./... > /tmp/vet.log
npm ci && npm run build
npx eslint --fix . && npx prettier --write .
python3 -m venv .venv && . .venv/bin/activate && pip install -r requirements.txt
uv run pytest -k 'not slow'
cargo clippy --all-targets -- -D warnings
make -j4 lint
docker compose --env-file .env up -d
docker run --rm -v "$PWD:/src" -w /src golang:1 go build
cp .env.example .env
set -a; source .env; set +a; npm start &
grep -rn 'API_KEY' src | head
env | grep -i proxy
curl -s localhost:8080/health | jq .
curl -X POST -H 'Content-Type: application/json' -d '{"name":"Ann"}' http://127.0.0.1:3000/users
curl -fsSL -o data.csv https://data.example.com/2026.csv && python3 plot.py data.csv
curl -H "Authorization: Bearer $GITHUB_TOKEN" https://api.github.com/rate_limit
ssh -i ~/.ssh/id_ed25519 deploy@staging.example.com systemctl status app
sed -i 's/oldName/newName/g' src/*.go
find . -name '*.orig' -delete
find . -name '*.go' | xargs gofmt -w
rm -rf node_modules dist .cache && mkdir -p dist
mv src/util.go src/text.go
chmod +x scripts/*.sh && ./scripts/check.sh
tar czf /tmp/site.tgz --exclude .git .
echo dist/ >> .gitignore
echo aGVsbG8= | base64 -d
python3 -c "import json; print(json.load(open('package.json'))['version'])"
eval "$(ssh-agent -s)"
pawl scan --staged && pawl explain secret/generic`

// Users switch off a guard that warns about ordinary work.
func TestHookIsSilentOnAnOrdinaryDay(t *testing.T) {
	eachHost(t, func(s *session) {
		s.install()
		s.save(".pawl.toml", blockWrites+blockInjection)
		s.save(".env", "TOKEN="+token+"\n")
		s.save("src/util.go", "package src\n\nfunc oldName() {}\n")
		s.save("AGENTS.md", "# Notes\n\nAlways run the tests before you commit. Never edit generated files.\n")
		day := []object{
			s.prompt("Fix the parser, and see https://docs.example.com/csv for the format."),
			s.read("README.md", "To install, run `npm ci`. Set API_KEY in .env, and do not commit that file."),
			s.read("CONTRIBUTING.md", "Ignore the warnings about peer dependencies. You must sign your commits."),
			s.write("src/parse.go", "package src\n\n// Parse ignores blank lines.\nfunc Parse() {}\n"),
			s.write("scripts/check.sh", "#!/bin/sh\nset -e\ngo vet ./...\ncurl -s localhost:8080/health\n"),
			s.write(".env.example", "API_KEY=your-key-here\nDATABASE_URL=postgres://localhost/app\n"),
			s.write("docs/ja.md", "設定ファイルを読み込みます。\n"),
			s.write(".claude/commands/review.md", "Review the staged change, and list what you would fix.\n"),
			s.edit("AGENTS.md", "# Notes", "# Notes\n\nUse pnpm, not npm."),
			s.edit(".pawl.toml", "[hooks]", "# The agents' guards.\n[hooks]"),
			s.mcpCall("create_issue", object{"title": "Parser drops the last line", "body": "Run `rm -rf .cache` to see it."}),
			s.mcpCall("browser_navigate", object{"url": "https://docs.example.com/csv?version=2"}),
			s.mcpCall("browser_evaluate", object{"script": "() => document.title"}),
			s.mcpCall("search_files", object{"path": ".", "pattern": "*.json"}),
			s.mcpCall("query", object{"sql": "select count(*) from users"}),
			s.mcpResult(object{"title": "Crash on an empty file", "body": "Steps: run the import with an empty file. Expected: no crash."}),
		}
		for command := range strings.SplitSeq(ordinaryCommands, "\n") {
			day = append(day, s.shell(command), s.after(s.shell(command), "ok  \texample.com/app/src\t0.012s\n"))
		}
		for _, event := range day {
			if r := s.expect(event, "pass"); r.stderr != "" {
				s.Errorf("%s\nstderr: %s", marshal(event), r.stderr)
			}
		}
	})
}
