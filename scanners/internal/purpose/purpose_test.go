package purpose

import "testing"

func TestOf(t *testing.T) {
	for path, want := range map[string]Set{
		"src/latest/contest.go":          0,
		"attestation/testimonials.js":    0,
		"net/httptest/key.pem":           Demo,
		"t/server.pem":                   Test,
		"t/index.php":                    0,
		"app/t/server.pem":               0,
		"service/e2etest_keys.go":        Test,
		"rfc/rfc6750.txt":                Document,
		"rfcomm.txt":                     0,
		"pkg/tls_test.go":                Test,
		"src/jvmTest/Url.kt":             Test,
		"Shop.UnitTests/Cart.cs":         Test,
		"src/__tests__/a.js":             Test,
		"pkg/testdata/key.pem":           Test | Fixture,
		"tests/cassettes/a.yaml":         Test | Recording,
		"examples/tls/README.md":         Example | Document,
		"db/seeds/users.sql":             Demo,
		"manifests/quick-start/db.yaml":  Demo,
		"charts/web/ci/tls-values.yaml":  Demo,
		"charts/web/tls-values.yaml":     0,
		"ops/ci/build-values.yaml":       0,
		"aws/conformance-pack/a.pem":     0,
		"ci/deploy-values.yaml":          0,
		"storage/conformance/keys.go":    Demo,
		"tools/local-dev/realm.json":     Demo,
		"etc/local/site.key":             0,
		"server/sample_server.key":       Template | Demo,
		"server/sampler.key":             0,
		"server/sample.conf":             Template,
		".env.example":                   Template,
		"example/key.pem":                Template | Demo,
		"test/certs/production/site.key": Test | Production,
	} {
		if got := Of(path); got != want {
			t.Errorf("%s: got %b, want %b", path, got, want)
		}
	}
}
