package secret

import (
	"regexp"
	"strings"

	"github.com/pawl/pawl/internal/text/ascii"
)

// format is a kind of token that the pack lacks, or knows only at one length.
type format struct {
	name string
	// prefixes, parted by spaces, are the literals with which a token can start.
	prefixes string
	// rest matches what follows the prefix. Lengths have room, since providers change them unannounced.
	rest string
}

const (
	alnum   = `[0-9A-Za-z]`
	urlSafe = `[0-9A-Za-z_-]`
	hex     = `[0-9a-f]`
	base64s = `[0-9A-Za-z+/]`
	lower   = `[0-9a-z]`
	upper   = `[0-9A-Z]`
	uuid    = hex + `{8}(?:-` + hex + `{4}){3}-` + hex + `{12}`
)

var formats = [...]format{
	{"Anthropic credential", "sk-ant-", `[a-z]{3,8}\d\d-` + urlSafe + `{32,200}`},
	{"OpenAI API key", "sk-proj- sk-svcacct- sk-admin- sk-None-", urlSafe + `{32,240}`},
	{"OpenRouter API key", "sk-or-v1-", hex + `{64}`},
	{"Langfuse secret key", "sk-lf-", `[0-9a-f-]{36}`},
	{"API key of OpenAI, DeepSeek or a compatible service", "sk-", `(?:` + alnum + `{48,51}|` + hex + `{32})`},
	{"Groq API key", "gsk_", alnum + `{48,56}`},
	{"xAI API key", "xai-", urlSafe + `{70,120}`},
	{"Replicate API token", "r8_", alnum + `{37,40}`},
	{"Cerebras API key", "csk-", `[0-9a-z]{48}`},
	{"NVIDIA API key", "nvapi-", urlSafe + `{60,80}`},
	{"Together AI API key", "tgp_v1_", urlSafe + `{43}`},
	{"Fireworks API key", "fw_", alnum + `{22,26}`},
	{"Hugging Face token", "hf_", alnum + `{34,40}`},
	{"Google Gemini API key", "AQ.Ab8", urlSafe + `{40,60}`},
	{"LangSmith API key", "lsv2_pt_ lsv2_sk_", hex + `{32}_` + hex + `{10}`},
	{"Pinecone API key", "pcsk_", alnum + `{4,8}_` + alnum + `{50,80}`},
	{"Tavily API key", "tvly-", `(?:dev-|prod-)?` + alnum + `{32,60}`},
	{"Jina API key", "jina_", hex + `{32}` + urlSafe + `{28}`},
	{"ElevenLabs API key", "sk_", hex + `{48}`},
	{"Weights & Biases API key", "wandb_v1_", `\w{70,90}`},

	{"Docker Hub access token", "dckr_pat_ dckr_oat_", urlSafe + `{27,40}`},
	{"Docker Swarm join token", "SWMTKN-1-", `[0-9a-z]{45,60}-[0-9a-z]{24,30}`},
	{"PyPI upload token", "pypi-AgE", urlSafe + `{50,}`},
	{"NuGet API key", "oy2", `[0-9a-z]{43}`},
	{"crates.io API token", "cio", alnum + `{32}`},
	{"JSR access token", "jsrp_ jsrw_ jsrd_", alnum + `{30,40}`},
	{"Cloudsmith API key", "csa_", hex + `{30}` + alnum + `{6}`},
	{"GitLab token", "glpat- gldt- glrt- glptt- glcbt-", urlSafe + `{21,300}(?:\.[0-9a-z]{2}\.[0-9a-z]{9})?`},
	{"GitHub app token", "ghs_", `\d+_ey[\w-]+\.[\w-]+\.[\w-]{20,}`},
	{"CircleCI token", "CCIPAT_ CCIPRJ_", alnum + `{20,24}_` + hex + `{40}`},
	{"Buildkite token", "bkua_", `[0-9a-z]{40,56}`},
	{"SonarQube token", "squ_ sqp_ sqa_", hex + `{40}`},

	{"Google OAuth client secret", "GOCSPX-", urlSafe + `{28}`},
	{"Google OAuth access token", "ya29.", `(?:[a-z]\.)?` + urlSafe + `{60,}`},
	{"Google OAuth refresh token", "1//0", urlSafe + `{60,140}`},
	{"Supabase access token", "sbp_", `(?:oauth_)?` + hex + `{40}`},
	{"Supabase secret key", "sb_secret_", urlSafe + `{31,40}`},
	{"Vercel token", "vcp_ vck_ vca_ vcr_ vci_", urlSafe + `{50,60}`},
	{"Netlify token", "nfp_", alnum + `{36}`},
	{"Render API key", "rnd_", alnum + `{28}`},
	{"Neon API key", "napi_", alnum + `{64}`},
	{"Tailscale key", "tskey-", `[a-z]{3,8}-` + alnum + `{8,20}-` + alnum + `{20,64}`},
	{"Doppler token", "dp.st. dp.sa. dp.ct.", `(?:[0-9a-z_-]{2,35}\.)?` + alnum + `{40,44}`},
	{"HashiCorp Vault token", "hvs. hvr.", urlSafe + `{24,}`},
	{"Aiven or DigitalOcean database password", "AVNS_", urlSafe + `{17,24}`},
	{"HubSpot access token", "pat-na1- pat-na2- pat-eu1-", uuid},
	{"Mapbox secret token", "sk.eyJ1Ijoi", urlSafe + `{40,200}\.` + urlSafe + `{22}`},
	{"Figma access token", "figd_", urlSafe + `{38,44}`},
	{"PostHog personal API key", "phx_", urlSafe + `{40,52}`},
	{"Webhook signing secret", "whsec_", base64s + `{32,64}={0,2}`},
	{"Discord webhook", "discord.com/api/webhooks/ discordapp.com/api/webhooks/", `\d{17,20}/` + urlSafe + `{60,80}`},
}

func (f *format) anchors() []string { return strings.Fields(strings.ToLower(f.prefixes)) }

// expression has the token as its first group.
func (f *format) expression(lead string) string {
	edge := `\b`
	if f.prefixes[0] == '$' {
		edge = ""
	}
	return edge + `(` + lead + `(?:` + strings.ReplaceAll(regexp.QuoteMeta(f.prefixes), " ", "|") + `)` + f.rest + `)(?:[^\w-]|$)`
}

// body returns the token without its prefix.
func (f *format) body(token string) string {
	if ascii.ContainsAny(f.prefixes, ".com/", ".io/") { // The secret of an address is its last part.
		return token[strings.LastIndexByte(token, '/')+1:]
	}
	for prefix := range strings.FieldsSeq(f.prefixes) {
		if body, ok := strings.CutPrefix(token, prefix); ok {
			return body
		}
	}
	return token
}
