// Package sourcetest writes small repositories for the tests of the sources, and
// sums up the objects that are read from them.
package sourcetest

import (
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/placement/placement/cmd/placement/internal/object"
	"github.com/placement/placement/cmd/placement/internal/source/tree"
)

// Files are the texts of files, by path.
type Files map[string]string

// With returns these files and others.
func (f Files) With(others Files) Files {
	all := maps.Clone(f)
	maps.Copy(all, others)
	return all
}

// Write writes the files below a folder.
func (f Files) Write(t testing.TB, dir string) {
	t.Helper()
	for name, text := range f {
		require.NoError(t, os.MkdirAll(filepath.Dir(filepath.Join(dir, name)), 0o700))
		require.NoError(t, os.WriteFile(filepath.Join(dir, name), []byte(text), 0o600))
	}
}

// Dir writes the files into a new folder.
func (f Files) Dir(t testing.TB) string {
	t.Helper()
	dir, err := filepath.EvalSymlinks(t.TempDir())
	require.NoError(t, err)
	f.Write(t, dir)
	return dir
}

// Tree returns the tree of a folder, whose files are named by their paths.
func Tree(dir string) *tree.Tree {
	return tree.New(tree.Folder{Top: dir, Name: func(name string) string { return name }, Excluded: func(string) bool { return false }})
}

// Remote is the URL of the remote of the repositories that Enter makes.
const Remote = "https://example.com/shop/infra.git"

// Enter commits the files to a new repository, and makes that the current directory.
func (f Files) Enter(t testing.TB) {
	t.Helper()
	Isolate(t)
	t.Chdir(f.Dir(t))
	Commit(t, ".")
	Git(t, ".", "remote", "add", "origin", Remote)
}

// Isolate keeps a test from the user's settings of git and Helm.
func Isolate(t testing.TB) {
	home := t.TempDir()
	t.Setenv("GIT_CONFIG_GLOBAL", os.DevNull)
	t.Setenv("GIT_CONFIG_NOSYSTEM", "1")
	for _, name := range []string{"HELM_CONFIG_HOME", "HELM_CACHE_HOME", "HELM_DATA_HOME", "DOCKER_CONFIG"} {
		t.Setenv(name, home)
	}
	for _, name := range []string{"HELM_REPOSITORY_CONFIG", "HELM_REPOSITORY_CACHE", "HELM_CONTENT_CACHE", "HELM_REGISTRY_CONFIG"} {
		t.Setenv(name, "") // so that it is restored
		require.NoError(t, os.Unsetenv(name))
	}
}

// Commit commits all in a folder, which becomes a repository if it is none.
func Commit(t testing.TB, dir string) {
	t.Helper()
	Git(t, dir, "init", "--quiet", "--initial-branch=main")
	Git(t, dir, "add", "--all")
	Git(t, dir, "-c", "user.name=test", "-c", "user.email=test@example.test", "commit", "--quiet", "--allow-empty", "--message=test")
}

// Git runs git in a folder.
func Git(t testing.TB, dir string, args ...string) {
	t.Helper()
	out, err := exec.Command("git", append([]string{"-C", dir}, args...)...).CombinedOutput()
	require.NoError(t, err, "%s", out)
}

// Program returns the path of the real helm or kustomize, and skips the test without it.
func Program(t testing.TB, name string) string {
	t.Helper()
	dir := os.Getenv("PLACEMENT_LIVE")
	if dir == "" {
		t.Skip("it needs the real " + name + "; run make test-live")
	}
	return filepath.Join(dir, "bin", name)
}

// Deployment returns a Deployment that selects a tier.
func Deployment(name, tier string) string {
	return fmt.Sprintf(`apiVersion: apps/v1
kind: Deployment
metadata:
  name: %s
spec:
  template:
    spec:
      containers: [{name: main, image: app}]
      nodeSelector:
        tier: %s
`, name, tier)
}

// Chart returns a chart with one Deployment, which has the release's name and the tier of its values.
func Chart(dir string) Files {
	return Files{
		dir + "/Chart.yaml":         "apiVersion: v2\nname: " + filepath.Base(dir) + "\nversion: 1.0.0\n",
		dir + "/values.yaml":        "tier: default\n",
		dir + "/templates/app.yaml": Deployment("{{ .Release.Name }}", "{{ .Values.tier | quote }}"),
	}
}

// A Sink keeps all that it is given.
type Sink struct {
	Objects []object.Object
	Unreads []object.Unread
	Notes   []string
}

// Object implements object.Sink.
func (s *Sink) Object(o object.Object) error {
	s.Objects = append(s.Objects, o)
	return nil
}

// Unread implements object.Sink.
func (s *Sink) Unread(u object.Unread) { s.Unreads = append(s.Unreads, u) }

// Note implements object.Sink.
func (s *Sink) Note(sentence string) { s.Notes = append(s.Notes, sentence) }

// Lines sums up the objects and then what is unread.
func (s *Sink) Lines() []string {
	lines := Lines(s.Objects)
	for _, u := range s.Unreads {
		lines = append(lines, strings.TrimSpace(fmt.Sprintf("%sunread %s %s: %s %s", sign(u.Sides), u.Kind, u.Name, u.Reason, u.Remedy)))
	}
	return lines
}

func sign(s object.Sides) string {
	return map[object.Sides]string{object.Before: "-", object.After: "+"}[s]
}

var tier = regexp.MustCompile(`"tier":("(?:[^"\\]|\\.)*"|[^,}]*)`)

// Lines sums up each object but for ConfigMaps and CRDs, as in "+Deployment shop/web
// tier=web web.yaml:1". The sign is of an object that is on one side only.
func Lines(objects []object.Object) (lines []string) {
	for _, o := range objects {
		if o.Kind == "ConfigMap" || o.Kind == "CustomResourceDefinition" {
			continue
		}
		words := []string{sign(o.Sides) + o.String()}
		for _, found := range tier.FindAllSubmatch(o.JSON, -1) {
			text := string(found[1])
			_ = json.Unmarshal(found[1], &text) // if it is a string
			words = append(words, "tier="+text)
		}
		words = append(words, o.Origin.String())
		if o.Unrendered != nil {
			words = append(words, strings.TrimSpace("values: "+o.Unrendered.Reason+" "+o.Unrendered.Remedy))
		}
		if o.Unknown.Any() {
			words = append(words, "unknown("+strings.Join(leaves(o.Unknown, "all"), ",")+")")
		}
		if o.Secret.Any() {
			words = append(words, "secret("+strings.Join(leaves(o.Secret, "all"), ",")+")")
		}
		lines = append(lines, strings.Join(strings.Fields(strings.Join(words, " ")), " "))
	}
	return lines
}

func leaves(m object.Marks, name string) (names []string) {
	if m.Whole {
		return []string{name}
	}
	for _, step := range slices.Sorted(maps.Keys(m.Parts)) {
		names = append(names, leaves(m.Parts[step], step)...)
	}
	return names
}
