package secret

import (
	"testing"

	"github.com/pawl/pawl/internal/finding"
)

func TestPublishedKeys(t *testing.T) {
	check(t, providerToken, finding.Warning,
		`app.js start({ apiKey: "«AIza<alnum:35>»", authDomain: "shop.example.com" })`,
		`.env WEB='{"apiKey":"«AIza<alnum:35>»","authDomain":"shop.example.com"}'`,
		`a.html <a href="https://example.com/f?a=1&amp;AWSAccessKeyId=«AKIA<upper32:16>»">`,
		`a.txt https://example.com/f?X-Amz-Credential=«AKIA<upper32:16>»%2F20300101`,
	)
	check(t, providerToken, finding.Error,
		`app.js start({ apiKey: "«AIza<alnum:35>»" })`,
		`app.js start({ authDomain: "shop.example.com", modelKey: "«AIza<alnum:35>»" })`,
		`app.js start({ authDomain: "shop.example.com" }); model({ apiKey: "«AIza<alnum:35>»" })`,
		"a.ini AWSAccessKeyId=«AKIA<upper32:16>»",
	)
	quiet(t,
		`site/.vitepress/config.ts search: { appId: "SHOP", apiKey: "<hex:32>", indexName: "manual" }`,
		`a.html docsearch({ apiKey: "<hex:32>", indexName: "manual" })`,
		`b.html docsearch({ indexName: "manual", options: { a: 1 }, apiKey: "<hex:32>" })`,
		`verify.rs const RELEASE_KEY: &str = "RWT<alnum:53>";`,
		"sign.sh RELEASE_KEY_IDENT=<hex:40>",
		"a.sh SERVICE_TOKEN=da39a3ee5e6b4b0d3255bfef95601890afd80709",
		`login.test.js const wrongSecret = "<alnum:30>"`,
	)
	check(t, generic, finding.Warning,
		`indexer.js connect({ appId: "SHOP", apiKey: "«<hex:32>»", indexName: "orders" })`,
		`docusaurus.config.js crawler: { adminApiKey: "«<hex:32>»", indexName: "manual" }`,
		`docsearch/push.js connect({ apiKey: "«<hex:32>»" }).save({ indexName: "manual" })`,
		`docusaurus.config.js ({ algolia: { indexName: "manual" }, chat: { apiKey: "«<hex:32>»" } })`,
		`cache.js const invalidationSecret = "«<alnum:30>»"`,
		`login.test.js const validSecret = "«<alnum:30>»"`,
	)
}

func TestTokensMadeForTests(t *testing.T) {
	for _, claims := range []string{`{"sub":"ann","exp":1600000000}`, `{"message":"good morning"}`, `{"iss":"https://id.example.com","aud":["some-app"],"iat":5}`} {
		quiet(t, "a.test.js // "+jwt(claims))
	}
	for _, claims := range []string{`{"sub":"ann","exp":4000000000}`, `{"uid":7,"exp":0}`, `{"iss":"Kq83vZ1p"}`, `{"iss":"https://id.shop.dev","exp":4000000000}`, `{"admin":true}`,
		`{"iss":"shop-billing"}`, `{"iss":"ann@examples-shop.dev"}`, `{"iat":5,"exp":4000000000}`} {
		check(t, providerToken, finding.Warning, "a.test.js // «"+jwt(claims)+"»")
	}
	check(t, providerToken, finding.Error, "a.js // «"+jwt(`{"iss":"some-app"}`)+"»")
}

func TestRegistryLoginsInPrograms(t *testing.T) {
	config := func(login string) string { return `{"auths": {"r.example.com": {"auth": "` + login + `"}}}` }
	quiet(t, "login.go parse(`"+config(encode("ann:password"))+"`)")
	check(t, credentialFile, finding.Error,
		"login.go parse(`"+config("«"+encode("ann:<alnum:20>")+"»")+"`)",
		"pull.py c = "+config("«"+encode("ann:Shop-Pass-2031")+"»"),
		"pull.json "+config("«"+encode("ann:password")+"»"),
	)
}
