package bootstrap

import (
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"
	"mvdan.cc/sh/v3/syntax"
)

var harmlessModules = []string{
	"packages", "package_update", "package_upgrade", "repo_update", "repo_upgrade", "users", "groups",
	"ssh_authorized_keys", "ssh_pwauth", "disable_root", "timezone", "locale", "ntp", "ca_certs", "output", "final_message",
}

// cloudConfig reads the commands of cloud-init's own format.
func (r *reader) cloudConfig(text string) {
	var config struct {
		Bootcmd, Runcmd []yaml.Node
		Files           []struct{ Path string } `yaml:"write_files"`
		Others          map[string]yaml.Node    `yaml:",inline"`
	}
	if yaml.Unmarshal([]byte(text), &config) != nil {
		r.opaque = true
		return
	}
	for module := range config.Others {
		r.opaque = r.opaque || !slices.Contains(harmlessModules, module)
	}
	for _, file := range config.Files {
		r.opaque = r.opaque || reachesKubelet(file.Path)
	}
	for _, commands := range [][]yaml.Node{config.Bootcmd, config.Runcmd} {
		var script strings.Builder
		for _, command := range commands { // a line of shell, or a list of words
			r.opaque = r.opaque || command.Kind == yaml.AliasNode
			script.WriteString(command.Value)
			for _, word := range command.Content {
				quoted, err := syntax.Quote(word.Value, syntax.LangBash)
				r.opaque = r.opaque || err != nil || word.Kind != yaml.ScalarNode
				script.WriteString(quoted + " ")
			}
			script.WriteString("\n")
		}
		r.shell(script.String())
	}
}
