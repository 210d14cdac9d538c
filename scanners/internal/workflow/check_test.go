package workflow

import (
	"testing"

	"github.com/pawl/pawl/internal/finding"
)

func TestChecksWithGrep(t *testing.T) {
	var examples []example
	for _, script := range []string{
		`echo "$REF" | grep -qE '^[a-z0-9/_-]+$' || exit 1; eval "make $REF"`,
		`printf '%s\n' "$REF" | grep -Eq '^(fix|docs)/[a-z]+$|^main$' || { echo refused; exit 1; }; eval "make $REF"`,
		`if ! grep -qx '[a-z]*' <<< "$REF"; then echo refused; exit 1; fi; eval "make $REF"`,
		`if echo "$REF" | grep -q '^[a-z]*$'; then eval "make $REF"; else «eval "echo $REF"»; fi; «eval "make $REF"»`,
		`if echo "$REF" | grep -q '^[a-z]*$'; then echo fine; else exit 1; fi; eval "make $REF"`,
		`echo "$BODY" | grep -qE '^[a-z]+$' || exit 1; «eval "make $BODY"»`,
		`echo "$REF" | grep -qE '^[a-z]+' || exit 1; «eval "make $REF"»`,
		`echo "$REF" | grep -qE '^fix|docs$' || exit 1; «eval "make $REF"»`,
		`echo "$REF" | grep -qE '^fix/.+$' || exit 1; «eval "make $REF"»`,
		`echo "$REF" | grep -qE '^[ -~]+$' || exit 1; «eval "make $REF"»`,
		`echo "$REF" | grep -qE '^[a-z0-9.-_]+$' || exit 1; «eval "make $REF"»`,
		`echo "$REF" | grep -qE '^[A-z]+$' || exit 1; «eval "make $REF"»`,
		`echo "$REF" | grep -qE '^[a-z|0-9]+$' || exit 1; «eval "make $REF"»`,
		`echo "$REF" | grep -qE '^[[:alnum:]$(]+$' || exit 1; «eval "make $REF"»`,
		`echo "$REF" | grep -qE '^[[:ascii:]]+$' || exit 1; «eval "make $REF"»`,
		`echo "$REF" | grep -qE '^[[:alnum:]._-]+$' || exit 1; eval "make $REF"`,
		`echo "$REF" | grep -qE '^[:a-z0-9-_./]+$' || exit 1; eval "make $REF"`,
		`X=$(echo "$BODY" | tr -cd 'a-z0-9+-_'); «eval "make $X"»`,
		`X=$(echo "$BODY" | tr -cd '[:alnum:]._-'); eval "make $X"`,
		`echo "$REF" | grep -qvE '^[a-z]+$' || exit 1; «eval "make $REF"»`,
		`echo "$REF" | grep -qE '^[a-z]+$' names.txt || exit 1; «eval "make $REF"»`,
		`echo -e "$REF" | grep -qE '^[a-z]+$' || exit 1; «eval "make $REF"»`,
		`echo "$REF" | grep -qE '^[a-z]+$' || echo odd; «eval "make $REF"»`,
		`echo "$REF" | grep -qE '^[a-z]+$' && exit 1; «eval "make $REF"»`,
		`echo "$REF" | grep -qE '^[a-z]+$' || (exit 1); «eval "make $REF"»`,
		`echo "$REF" | grep -qE '^[a-z]+$' || { «eval "echo $REF"»; exit 1; }`,
		`if test -f strict; then echo "$REF" | grep -qE '^[a-z]+$' || exit 1; fi; «eval "make $REF"»`,
		`if test -f strict; then echo "$REF" | grep -qE '^[a-z]+$' || exit 1; eval "make $REF"; else «eval "echo $REF"»; fi`,
		`if test -f strict; then if echo "$REF" | grep -q '^[a-z]*$'; then :; else exit 1; fi; eval "make $REF"; fi; «eval "echo $REF"»`,
		`for name in $REF; do echo "$name" | grep -qE '^[a-z]+$' || exit 1; eval "make $name"; done`,
		`(echo "$REF" | grep -qE '^[a-z]+$' || exit 1; eval "make $REF") || true; «eval "make $REF"»`,
		`{ echo "$REF" | grep -qE '^[a-z]+$' || exit 1; } | tee log; «eval "make $REF"»`,
		`check() { echo "$REF" | grep -qE '^[a-z]+$' || exit 1; }; check; eval "make $REF"`,
		`check() { echo "$REF" | grep -qE '^[a-z]+$' || exit 1; }; echo "$(check)"; «eval "make $REF"»`,
		`if test -f strict; then case "$REF" in fix|docs) ;; *) exit 1;; esac; eval "make $REF"; fi; «eval "make $REF"»`,
		`[[ "$REF" =~ ^fix|docs$ ]] || exit 1; «eval "make $REF"»`,
	} {
		examples = append(examples, example{
			name: script, on: "pull_request_target", steps: "- run: |\n    " + script,
			job: "env: {REF: '${{ github.head_ref }}', BODY: '${{ github.event.pull_request.body }}'}",
		})
	}
	expect(t, scriptInjection, finding.Error, examples)
}

func TestGrepVouchesForNoList(t *testing.T) {
	const steps = "- {id: files, uses: jitterbit/get-changed-files@0123456789abcdef0123456789abcdef01234567}\n- env: {FILES: '${{ steps.files.outputs.all }}'}\n  run: |\n    "
	expect(t, scriptInjection, finding.Error, []example{
		{name: "any one line", on: "pull_request_target", steps: steps + `echo "$FILES" | grep -qE '^docs/[a-z]+$' || exit 1; «eval "lint $FILES"»`},
		{name: "each name", on: "pull_request_target", steps: steps + `for f in $FILES; do if echo "$f" | grep -qE '^docs/[a-z]+$'; then eval "lint $f"; fi; done`},
	})
}
