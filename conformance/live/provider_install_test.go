package live_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestInstalledProviderInitsBesideAnother(t *testing.T) {
	t.Parallel()
	w, home := newWorkspace(t, "placement"), t.TempDir()
	mirror := filepath.Join(home, ".terraform.d/plugins")
	install := exec.Command("../../scripts/install-provider")
	install.Env = append(os.Environ(), "MIRROR="+mirror)
	out, err := install.CombinedOutput()
	require.NoError(t, err, "%s", out)
	require.DirExists(t, filepath.Join(mirror, "terraform.local/placement/placement"))
	// With both providers in a mirror, init asks no registry.
	require.NoError(t, os.CopyFS(mirror, os.DirFS(filepath.Join(prefix, "plugins"))))

	_, printed, found := strings.Cut(string(out), "provider_installation {")
	require.True(t, found, "%s", out)
	printed, _, _ = strings.Cut(printed, "direct {")
	printed = strings.Replace(printed, `include = [`, `include = ["registry.terraform.io/hashicorp/random", `, 1)
	settings := filepath.Join(home, "settings")
	require.NoError(t, os.WriteFile(settings, []byte("provider_installation {"+printed+"}"), 0o600))

	require.NoError(t, os.WriteFile(filepath.Join(w.dir, "main.tf"), []byte(`terraform {
		required_providers {
			placement = { source = "terraform.local/placement/placement" }
			random = { source = "registry.terraform.io/hashicorp/random" }
		}
	}
	`+randomID(`taints = provider::placement::keeper(["a:NoSchedule"])`)), 0o600))
	for _, env := range [][]string{
		{"TF_CLI_CONFIG_FILE=" + settings},
		{"TF_CLI_CONFIG_FILE=", "HOME=" + home}, // the default folder needs no settings
	} {
		require.NoError(t, os.RemoveAll(filepath.Join(w.dir, ".terraform")))
		w.env = env
		w.must("init", "-input=false")
		o := w.run("apply", "-auto-approve")
		require.Empty(t, o.errors)
		assert.NotEmpty(t, o.outputs["id"])
	}
}
