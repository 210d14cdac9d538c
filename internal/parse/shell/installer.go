package shell

// knownInstallers are the hosts from which widely used tools tell everyone to pipe a script.
const knownInstallers = "astral.sh sh.rustup.rs bun.sh bun.com deno.land get.docker.com get.pnpm.io ollama.com ollama.ai claude.ai fly.io " +
	"install.python-poetry.org pyenv.run get.sdkman.io mise.run tailscale.com aka.ms sdk.cloud.google.com deb.nodesource.com get.k3s.io pixi.sh"

// IsInstallerHost reports whether a host is known for its installer.
func IsInstallerHost(host string) bool { return Among(host, knownInstallers) }
