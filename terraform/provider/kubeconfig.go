package main

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	_ "k8s.io/client-go/plugin/pkg/client/auth" // a kubeconfig's auth-provider, such as oidc
	"k8s.io/client-go/rest"
	"k8s.io/client-go/tools/clientcmd"
)

// fromKubeconfig falls back on the pod's cluster only if nothing names a file or a context.
func (l login) fromKubeconfig(rules clientcmd.ClientConfigLoadingRules, inPod func() (*rest.Config, error)) (_ *rest.Config, err error) {
	if rules.ExplicitPath, err = expandHome(l.Path.ValueString()); err != nil {
		return nil, fmt.Errorf("config_path: %w", err)
	}
	source := "~/.kube/config"
	named := os.Getenv(clientcmd.RecommendedConfigPathEnvVar)
	if given(l.Path) {
		source = "config_path " + l.Path.String()
	} else if named != "" {
		source = fmt.Sprintf("KUBECONFIG %q", named)
	}
	file, err := rules.Load()
	if err != nil {
		return nil, fmt.Errorf("%s: %w", source, err)
	}
	// client-go's deferred loader would turn any empty file into the pod's own cluster.
	config, err := clientcmd.NewNonInteractiveClientConfig(*file, l.Context.ValueString(), &clientcmd.ConfigOverrides{}, &rules).ClientConfig()
	switch {
	case err == nil:
		return config, l.checkVariables(rules.Precedence, file.CurrentContext, config.Host)
	case !clientcmd.IsEmptyConfig(err):
		return nil, fmt.Errorf("%s: %w", source, err)
	case l.namesKubeconfig() || named != "":
		return nil, fmt.Errorf("%s names no cluster: it is empty, or lacks the context or its server", source)
	}
	if config, err = inPod(); err != nil {
		return nil, fmt.Errorf("set host or config_path, since %s names no cluster and there is no pod's service account: %w", source, err)
	}
	return config, l.checkVariables(nil, "", config.Host)
}

// checkVariables refuses the default files, their current context or its server,
// if the block leaves that choice open and the Kubernetes provider's variables
// make another. The user then most likely means that provider's cluster.
func (l login) checkVariables(files []string, context, server string) error {
	pathVariable := "KUBE_CONFIG_PATH"
	if os.Getenv(pathVariable) == "" {
		pathVariable = "KUBE_CONFIG_PATHS"
	}
	paths, named, host := os.Getenv(pathVariable), os.Getenv("KUBE_CTX"), os.Getenv("KUBE_HOST")
	var variable, setting string
	switch {
	case paths != "" && !given(l.Path) && !slices.EqualFunc(filepath.SplitList(paths), files, sameFile):
		variable, setting = pathVariable, "config_path"
	case named != "" && !given(l.Context) && named != context:
		variable, setting = "KUBE_CTX", "config_context"
	case host != "" && !l.namesKubeconfig() && address(host) != address(server):
		variable, setting = "KUBE_HOST", "host"
	default:
		return nil
	}
	return fmt.Errorf("%s may name another cluster than this provider's default, and only the Kubernetes provider reads that variable; set %s to say which you mean", variable, setting)
}

// address returns a server's URL without the parts that may be left out.
func address(server string) string {
	return strings.TrimSuffix(strings.TrimSuffix(strings.TrimPrefix(server, "https://"), "/"), ":443")
}

func sameFile(a, b string) bool {
	a, _ = expandHome(a) // with no home, Stat fails
	infoA, errA := os.Stat(a)
	infoB, errB := os.Stat(b)
	return errA == nil && errB == nil && os.SameFile(infoA, infoB)
}

func expandHome(path string) (string, error) {
	below, found := strings.CutPrefix(path, "~/")
	if !found {
		return path, nil
	}
	home, err := os.UserHomeDir()
	if err != nil {
		return "", err
	}
	return filepath.Join(home, below), nil
}
