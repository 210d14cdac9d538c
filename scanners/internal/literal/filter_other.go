//go:build (!amd64 && !arm64) || purego

package literal

func (m *Matcher) appendVectorised(hits []Hit, _ string) (_ []Hit, done int) { return hits, 0 }
