package workflow

import (
	"strings"
	"testing"

	"github.com/pawl/pawl/internal/finding"
)

// expectChecked runs one-line scripts that are given a branch's name and a body.
func expectChecked(t *testing.T, scripts []string) {
	t.Helper()
	var examples []example
	for _, script := range scripts {
		examples = append(examples, example{
			name: script, on: "pull_request_target", steps: "- run: |\n    " + script,
			job: "env: {REF: '${{ github.head_ref }}', BODY: '${{ github.event.pull_request.body }}'}",
		})
	}
	expect(t, scriptInjection, finding.Error, examples)
}

func TestChecksWithTests(t *testing.T) {
	expectChecked(t, []string{
		`[[ $BODY =~ ^[a-z]+$ ]] || exit 1; eval "make $BODY"`,
		`OK='^[a-z]+$'; if [[ ! $BODY =~ $OK ]]; then echo refused; exit 1; fi; eval "make $BODY"`,
		`OK='^[a-z]+$'; [[ $BODY =~ "$OK" ]] || exit 1; «eval "make $BODY"»`,
		`[[ $BODY =~ '^[a-z]+$' ]] || exit 1; «eval "make $BODY"»`,
		`[[ $REF =~ ^[a-z]+$ ]] || echo odd; «eval "make $REF"»`,
		`[[ $REF =~ ^[a-z]+$ ]] && exit 1; «eval "make $REF"»`,
		`[[ ! $REF =~ ^[a-z]+$ ]] && echo odd && exit 1; eval "make $REF"`,
		`[[ ! $REF =~ ^[a-z]+$ ]] && test -f strict && exit 1; «eval "make $REF"»`,
		`[[ $REF =~ ^[a-z]+$ ]] && eval "make $REF" || «eval "echo $REF"»; «eval "make $REF"»`,
		`[[ $REF =~ ^[a-z]+$ ]] || exit 1 & «eval "make $REF"»`,
		`[[ $REF =~ ^[a-z]+$ ]] && REF=$BODY && «eval "make $REF"»`,
		`if [[ $REF =~ ^[a-z]+$ ]]; then eval "make $REF"; else «eval "echo $REF"»; fi; «eval "make $REF"»`,
		`if [[ $REF =~ ^[a-z]+$ ]]; then REF=$BODY; else exit 1; fi; «eval "make $REF"»`,
		`if [[ $REF =~ ^[a-z]+$ ]]; then REF=v$REF; else exit 1; fi; eval "make $REF"`,
		`if test -f strict; then [[ $REF =~ ^[a-z]+$ ]] || exit 1; fi; «eval "make $REF"»`,
		`if test -f done; then exit; elif [[ $REF =~ ^[a-z]+$ ]]; then :; else exit 1; fi; eval "make $REF"`,
		`if test -f any; then :; elif [[ $REF =~ ^[a-z]+$ ]]; then :; else exit 1; fi; «eval "make $REF"»`,
		`if [[ $REF =~ ^[0-9]+$ ]]; then :; elif [ "$REF" != main ]; then exit 1; fi; eval "make $REF"`,
		`if [[ ! $REF =~ ^[a-z]+$ ]]; then REF=main; echo replaced; fi; eval "make $REF"`,
		`if [[ ! $REF =~ ^[a-z]+$ ]]; then REF="odd-$REF"; fi; «eval "make $REF"»`,
		`if [[ ! $REF =~ ^[a-z]+$ || ! $BODY =~ ^[a-z]+$ ]]; then exit 1; fi; eval "make $REF $BODY"`,
		`if [[ ! $REF =~ ^[a-z]+$ && -f strict ]]; then exit 1; fi; «eval "make $REF"»`,
		`if [[ -n $REF && ! $REF =~ ^[a-z]+$ ]]; then exit 1; fi; eval "make $REF"`,
		`if [ -z "$REF" ] || ! [[ $REF =~ ^[a-z]+$ ]]; then exit 1; fi; eval "make $REF"`,
		`[[ $REF =~ ^[a-z]+$ || -f any ]] || exit 1; «eval "make $REF"»`,
		`[[ $REF =~ ^[a-z]+$ && -f a || -f b ]] || exit 1; «eval "make $REF"»`,
		`[[ $REF =~ ^[a-z]+$ && ( -f a || -f b ) ]] || exit 1; eval "make $REF"`,
		`[[ $REF == fix || $REF == "docs" ]] || exit 1; eval "make $REF"`,
		`[[ $REF == fix* ]] || exit 1; «eval "make $REF"»`,
		`[[ $REF == "$BODY" ]] || exit 1; «eval "make $REF"»`,
		`[[ $REF == *[!a-z]* ]] && exit 1; eval "make $REF"`,
		`[[ $REF == [!a-z]* ]] && exit 1; «eval "make $REF"»`,
		`[[ $REF == *[!a-z][!a-z]* ]] && exit 1; «eval "make $REF"»`,
		`[ "$REF" = fix ] || test "$REF" = docs || exit 1; eval "make $REF"`,
		`[ ! "$REF" = fix ] || exit 1; «eval "make $REF"»`,
		`[ $BODY = fix ] || exit 1; «eval "make $BODY"»`,
		`[ "$REF" = fix -o -f any ] || exit 1; «eval "make $REF"»`,
		`[ -n "$REF" ] || exit 1; «eval "make $REF"»`,
		`for name in $BODY; do [[ $name =~ ^[a-z]+$ ]] || continue; eval "make $name"; done; «eval "make $name"»`,
		`die() { echo "$1"; exit 1; }; [[ $REF =~ ^[a-z]+$ ]] || die refused; eval "make $REF"`,
		`warn() { echo "$1"; return; }; [[ $REF =~ ^[a-z]+$ ]] || warn odd; «eval "make $REF"»`,
		`build() { [[ $REF =~ ^[a-z]+$ ]] || return 0; eval "make $REF"; }; build; «eval "echo $REF"»`,
		`check() { [[ $REF =~ ^[a-z]+$ ]] || return 1; }; check; eval "make $REF"`,
		`check() { [[ $REF =~ ^[a-z]+$ ]] || return 1; }; check || true; «eval "make $REF"»`,
		`[[ $REF =~ ^[a-z]+$ ]]; eval "make $REF"`,
		`set +e; [[ $REF =~ ^[a-z]+$ ]]; «eval "make $REF"»`,
		`set +o errexit; [[ $REF =~ ^[a-z]+$ ]]; «eval "make $REF"»`,
		`set +e; set -euo pipefail; [[ $REF =~ ^[a-z]+$ ]]; eval "make $REF"`,
		`! [[ ! $REF =~ ^[a-z]+$ ]]; «eval "make $REF"»`,
		`[[ $REF =~ ^[a-z]+$ ]] && echo fine; «eval "make $REF"»`,
		`{ [[ $REF =~ ^[a-z]+$ ]]; «eval "make $REF"»; } || true`,
		`while [[ $REF =~ ^[a-z]+$ ]]; do break; done; «eval "make $REF"»`,
		`[[ $BODY =~ id=([0-9]+) ]] && eval "make ${BASH_REMATCH[1]}"`,
		`[[ $BODY =~ id=(.+) || $BODY =~ n=([0-9]+) ]] && «eval "make ${BASH_REMATCH[1]}"»`,
		`if [[ $BODY =~ id=(.+) ]] || [[ $BODY =~ n=([0-9]+) ]]; then «eval "make ${BASH_REMATCH[1]}"»; fi`,
	})
}

func TestChecksInFunctions(t *testing.T) {
	expectChecked(t, []string{
		`ok() { [[ $REF =~ ^[a-z]+$ ]]; }; ok || exit 1; eval "make $REF"`,
		`ok() { [[ $REF =~ ^[a-z]+$ ]]; echo done; }; ok || exit 1; «eval "make $REF"»`,
		`ok() { if [[ $REF =~ ^[a-z]+$ ]]; then return 0; else return 1; fi; }; if ! ok; then exit 1; fi; eval "make $REF"`,
		`ok() { if [[ $REF =~ ^[a-z]+$ ]]; then return 0; else return $?; fi; }; ok || «eval "make $REF"»`,
		`ok() { if ! [[ $REF =~ ^[a-z]+$ ]]; then echo odd; fi; }; ok || exit 1; «eval "make $REF"»`,
		`ok() { [[ $1 =~ ^[a-z]+$ ]]; }; ok "$REF" || exit 1; eval "make $REF"; «eval "make $BODY"»`,
		`ok() { [[ $1 =~ ^[a-z]+$ ]]; }; ok $BODY || exit 1; «eval "make $BODY"»`,
		`ok() { shift; [[ $1 =~ ^[a-z]+$ ]]; }; ok "$REF" "$BODY" || exit 1; «eval "make $REF"»`,
		`ok() { local REF="$1"; [[ $REF =~ ^[a-z]+$ ]] || exit 1; }; ok "$REF"; eval "make $REF"`,
		`ok() { local REF="$1"; [[ $REF =~ ^[a-z]+$ ]] || exit 1; }; ok main; «eval "make $REF"»`,
		`ok() { local v="$1"; v=${v%/*}; [[ $v =~ ^[a-z]+$ ]] || exit 1; }; ok "$REF"; «eval "make $REF"»`,
		`ok() { [[ $1 == fix ]] || exit 1; }; build() { ok "$1"; eval "make $1"; }; build "$REF"`,
		`ok() { [[ $1 == fix ]] || exit 1; }; build() { ok "$2"; «eval "make $1"»; }; build "$REF" "$BODY"`,
		`ok() { [[ $REF =~ ^[a-z]+$ ]] || exit 1; REF=$BODY; }; ok; «eval "make $REF"»`,
		`local name=$REF; «eval "make $name"»`,
		`keep() { local name=$REF; }; name=main; keep; eval "make $name"`,
		`die() { if [ -f lax ]; then return 0; fi; exit 1; }; [[ $REF =~ ^[a-z]+$ ]] || die; «eval "make $REF"»`,
	})
}

func TestChecksKeptInFlags(t *testing.T) {
	expectChecked(t, []string{
		`ok=false; if [[ $REF =~ ^[a-z]+$ ]]; then ok=true; fi; if [ "$ok" = true ]; then eval "make $REF"; else «eval "make $REF"»; fi`,
		`ok=false; [[ $REF =~ ^[a-z]+$ ]] && ok=true; if $ok; then eval "make $REF"; fi; «eval "make $REF"»`,
		`ok=false; [[ $REF =~ ^[a-z]+$ ]] && ok=true; test -f any && ok=true; if $ok; then «eval "make $REF"»; fi`,
		`ok=false; [[ $REF =~ ^[a-z]+$ ]] && ok=true; ok=$(cat any); if $ok; then «eval "make $REF"»; fi`,
		`ok=false; [[ $REF =~ ^[a-z]+$ ]] && ok=true; REF=$BODY; if $ok; then «eval "make $REF"»; fi`,
		`ok=false; for name in $BODY; do [[ $name == fix ]] && ok=true; done; if $ok; then «eval "make $name"»; fi`,
		`bad=0; [[ $REF =~ ^[a-z]+$ ]] || bad=1; [[ $BODY == fix ]] || bad=1; if [ $bad -ne 0 ]; then exit 1; fi; eval "make $REF $BODY"`,
		`bad=0; [[ $REF =~ ^[a-z]+$ ]] || bad=1; ((bad--)); if [ $bad -ne 0 ]; then exit 1; fi; «eval "make $REF"»`,
		`error=; [[ $REF =~ ^[a-z]+$ ]] || error=odd; [[ -n $error ]] && exit 1; eval "make $REF"`,
		`ok=; [[ $REF =~ ^[a-z]+$ ]] && ok=yes; if [ -n $ok ]; then «eval "make $REF"»; fi`,
		`set +e; [[ $REF =~ ^[a-z]+$ ]]; if [ $? -ne 0 ]; then exit 1; fi; eval "make $REF"`,
		`set +e; [[ $REF =~ ^[a-z]+$ ]]; status=$?; echo checked; [ $status = 0 ] || exit 1; eval "make $REF"`,
		`set +e; [[ $REF =~ ^[a-z]+$ ]]; echo checked; if [ $? -ne 0 ]; then exit 1; fi; «eval "make $REF"»`,
		`set +e; [[ $REF =~ ^[a-z]+$ ]]; if [ $? -eq 2 ]; then exit 1; fi; «eval "make $REF"»`,
	})
}

func TestWaysPastAFailedCheck(t *testing.T) {
	expectChecked(t, []string{
		`if ! [[ $REF =~ ^[a-z]+$ ]]; then if [ -f a ]; then exit 1; else exit 2; fi; fi; eval "make $REF"`,
		`if ! [[ $REF =~ ^[a-z]+$ ]]; then if [ -f a ]; then exit 1; fi; fi; «eval "make $REF"»`,
		`if ! [[ $REF =~ ^[a-z]+$ ]]; then REF=$(echo "$REF" | tr -cd a-z); OTHER=1; fi; eval "make $REF"`,
		`if ! [[ $REF =~ ^[a-z]+$ ]]; then unset REF; fi; eval "make $REF"`,
		`if ! [[ $REF =~ ^[a-z]+$ ]]; then (REF=main); fi; «eval "make $REF"»`,
		`if ! [[ $REF =~ ^[a-z]+$ ]]; then REF=main & fi; «eval "make $REF"»`,
		`if ! [[ $REF =~ ^[a-z]+$ ]]; then REF=main make; fi; «eval "make $REF"»`,
		`[[ $REF =~ ^[a-z]+$ ]] || continue; «eval "make $REF"»`,
		`set +e; [[ $REF =~ ^[a-z]+$ ]] || return; «eval "make $REF"»`,
		`while [[ $REF =~ ^[a-z]+$ ]]; do eval "make $REF"; done; «eval "make $REF"»`,
		`( [[ $REF =~ ^[a-z]+$ ]]; eval "make $REF" )`,
		`echo "$([[ $REF =~ ^[a-z]+$ ]]; «eval "make $REF"»)"`,
		`([[ $REF =~ ^[a-z]+$ ]]) || exit 1; eval "make $REF"`,
		`case $1 in a) [[ $REF =~ ^[a-z]+$ ]] || exit 1;; *) exit 1;; esac; eval "make $REF"`,
		`case $1 in a) [[ $REF =~ ^[a-z]+$ ]] || exit 1;; esac; «eval "make $REF"»`,
		`case $REF in *[!a-z]*) exit 1;; esac; eval "make $REF"`,
		`case $REF in *[!a-z]*) echo odd;; esac; «eval "make $REF"»`,
		`COPY=$REF; [[ $REF =~ ^[a-z]+$ ]] || exit 1; eval "make $COPY"`,
		`COPY=$BODY$REF; [[ $REF =~ ^[a-z]+$ ]] || exit 1; «eval "make $COPY"»`,
		`ALL=($BODY); [[ $ALL == fix ]] || exit 1; «eval "make ${ALL[@]}"»`,
		`[[ $REF =~ ^[a-z]+$ ]] || exit 1; bash -c 'eval "make $REF"'`,
		`[[ $REF =~ ^[a-z]+$ ]] || echo odd; «bash -c 'eval "make $REF"'»`,
	})
}

func TestLongChainOfChecks(t *testing.T) {
	expectChecked(t, []string{strings.Repeat(`[ "$REF" = fix ] || `, 500) + `exit 1; eval "make $REF"`})
}

func TestBareTestNeedsErrexit(t *testing.T) {
	const job, check = "env: {REF: '${{ github.head_ref }}'}", "\n  run: |\n    [[ $REF =~ ^[a-z]+$ ]]\n    "
	expect(t, scriptInjection, finding.Error, []example{
		{name: "named shell", on: "pull_request_target", job: job, steps: "- shell: bash" + check + `eval "make $REF"`},
		{name: "with -e", on: "pull_request_target", job: job, steps: "- shell: bash -leo pipefail {0}" + check + `eval "make $REF"`},
		{name: "without -e", on: "pull_request_target", job: job, steps: "- shell: bash --noprofile {0}" + check + `«eval "make $REF"»`},
	})
}

func TestChecksWithGrep(t *testing.T) {
	expectChecked(t, []string{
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
		`echo "$REF" | grep -qE '^[a-z]+$' || (exit 1); eval "make $REF"`,
		`set +e; echo "$REF" | grep -qE '^[a-z]+$' || (exit 1); «eval "make $REF"»`,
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
	})
}

func TestGrepVouchesForNoList(t *testing.T) {
	const steps = "- {id: files, uses: jitterbit/get-changed-files@0123456789abcdef0123456789abcdef01234567}\n- env: {FILES: '${{ steps.files.outputs.all }}'}\n  run: |\n    "
	expect(t, scriptInjection, finding.Error, []example{
		{name: "any one line", on: "pull_request_target", steps: steps + `echo "$FILES" | grep -qE '^docs/[a-z]+$' || exit 1; «eval "lint $FILES"»`},
		{name: "each name", on: "pull_request_target", steps: steps + `for f in $FILES; do if echo "$f" | grep -qE '^docs/[a-z]+$'; then eval "lint $f"; fi; done`},
	})
}

func TestCheckOfTheWholeCoversItsPieces(t *testing.T) {
	const check = `[[ $REF =~ ^[0-9.]+$ ]] || exit 1; `
	expectChecked(t, []string{
		`A=${REF%%.*}; ` + check + `eval "make $A"`,
		`V=${REF#v}; A="$(echo "$V" | cut -d. -f1)"; echo "$V" | grep -qE '^[0-9.]+$' || exit 1; eval "make $A"; «eval "make $REF"»`,
		`A=${REF#*.}; B=$(awk -F. '{print $1}' <<< "$A"); ` + check + `eval "make $B"`,
		`IFS=. read -r A B <<< "$REF"; ` + check + `eval "make $A $B"`,
		`A=${REF%%.*}; «eval "make $A"»; ` + check,
		`A=${REF%%.*}; [[ $REF =~ ^[0-9.]+$ ]] || echo odd; «eval "make $A"»`,
		`A=${REF%%.*}; REF=${REF#*.}; ` + check + `«eval "make $A"»`,
		`A=${REF%%.*}; if [ -f a ]; then REF=${REF#*.}; fi; ` + check + `«eval "make $A"»`,
		`A=${REF%%.*}; if [ -f a ]; then A=${BODY%%.*}; fi; ` + check + `«eval "make $A"»`,
		`A=${BODY%%.*}${REF%%.*}; ` + check + `«eval "make $A"»`,
		`A=$BODY; A+=${REF%%.*}; ` + check + `«eval "make $A"»`,
		`echo "$BODY" > b; A=$(grep "$REF" b); ` + check + `«eval "make $A"»`,
		`read -r A <<< "$BODY $REF"; ` + check + `«eval "make $A"»`,
		`A=${REF%%.*}; [[ $A =~ ^[0-9]+$ ]] || exit 1; «eval "make $REF"»`,
		`A=$(echo "$BODY" | head -1); echo "$BODY" | grep -qE '^[0-9]+$' || exit 1; «eval "make $A"»`,
		`A=${REF%%.*}; for i in 1 2; do if [[ $REF =~ ^[0-9]+$ ]]; then «eval "make $A"»; fi; REF=1; done`,
	})
}
