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
		`echo "$REF" | grep -qvE '^[a-z]+$' || exit 1; «eval "make $REF"»`,
		`echo "$REF" | grep -qE '^[a-z]+$' names.txt || exit 1; «eval "make $REF"»`,
		`echo -e "$REF" | grep -qE '^[a-z]+$' || exit 1; «eval "make $REF"»`,
		`echo "$REF" | grep -qE '^[a-z]+$' || echo odd; «eval "make $REF"»`,
		`echo "$REF" | grep -qE '^[a-z]+$' && exit 1; «eval "make $REF"»`,
		`echo "$REF" | grep -qE '^[a-z]+$' || (exit 1); «eval "make $REF"»`,
		`echo "$REF" | grep -qE '^[a-z]+$' || { «eval "echo $REF"»; exit 1; }`,
		`if test -f strict; then echo "$REF" | grep -qE '^[a-z]+$' || exit 1; fi; «eval "make $REF"»`,
		`[[ "$REF" =~ ^fix|docs$ ]] || exit 1; «eval "make $REF"»`,
	} {
		examples = append(examples, example{
			name: script, on: "pull_request_target", steps: "- run: |\n    " + script,
			job: "env: {REF: '${{ github.head_ref }}', BODY: '${{ github.event.pull_request.body }}'}",
		})
	}
	expect(t, scriptInjection, finding.Error, examples)
}
