// Package kustomize builds kustomizations with Kustomize's own library. That would
// fetch any URL and read any file that it is shown, so it sees only a view of a
// tree, in which each kustomization has been screened.
package kustomize

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path"
	"regexp"
	"slices"
	"strings"
	"sync"

	"go.yaml.in/yaml/v3"
	"sigs.k8s.io/kustomize/api/konfig"
	"sigs.k8s.io/kustomize/api/krusty"
	"sigs.k8s.io/kustomize/api/resmap"
	"sigs.k8s.io/kustomize/api/types"
	"sigs.k8s.io/kustomize/kyaml/openapi"

	"github.com/placement/placement/cmd/placement/internal/object"
	"github.com/placement/placement/cmd/placement/internal/source/amend"
	"github.com/placement/placement/cmd/placement/internal/source/helm"
	"github.com/placement/placement/cmd/placement/internal/source/lack"
	"github.com/placement/placement/cmd/placement/internal/source/limit"
	"github.com/placement/placement/cmd/placement/internal/source/manifest"
	"github.com/placement/placement/cmd/placement/internal/source/pull"
	"github.com/placement/placement/cmd/placement/internal/source/tree"
)

// IsFile reports whether a file has one of the names of a kustomization.
func IsFile(name string) bool {
	return slices.Contains(konfig.RecognizedKustomizationFileNames(), path.Base(name))
}

// FileIn returns the path of a folder's kustomization, or "" if it has none.
func FileIn(t *tree.Tree, dir string) string {
	for _, name := range konfig.RecognizedKustomizationFileNames() {
		if f, err := t.Stat(path.Join(dir, name)); err == nil && !f.IsDir {
			return path.Join(dir, name)
		}
	}
	return ""
}

// IsComponent reports whether a kustomization can only be a part of another.
func IsComponent(t *tree.Tree, file string) bool { return typeOf(t, file).Kind == types.ComponentKind }

// IsObject reports whether a file that has the name of a kustomization holds one of Flux's objects.
func IsObject(t *tree.Tree, file string) bool {
	return strings.Contains(typeOf(t, file).APIVersion, "fluxcd.io/")
}

func typeOf(t *tree.Tree, file string) (meta types.TypeMeta) {
	text, _ := t.ReadFile(file) // building it reports any fault
	_ = yaml.NewDecoder(bytes.NewReader(text)).Decode(&meta)
	return meta
}

// An Overlay is what a deploying tool adds to a folder's kustomization.
type Overlay struct {
	// Resources, if not nil, are those of a kustomization that the folder lacks.
	Resources []string
	IsLax     bool // a field that Kustomize does not know is dropped, as Flux does

	Namespace, NamePrefix, NameSuffix string

	Components []string
	Patches    []Patch
	Labels     []types.Label
	Replicas   []types.Replica
}

// A Patch is one that a deploying tool holds in its own object.
type Patch types.Patch

// UnmarshalJSON decodes a patch as Kustomize does, whose types only encoding/json can read.
func (p *Patch) UnmarshalJSON(data []byte) error { return json.Unmarshal(data, (*types.Patch)(p)) }

// Built is what a kustomization makes. Its callers must not change it.
type Built struct {
	Objects []object.Object // the origin of each is its own file, if the user has one
	Missing []Missing
}

// A Missing is a part of a kustomization that is not at hand.
type Missing struct {
	Name   string
	Origin object.Origin // where it is named
	*lack.Error
}

// A Builder builds each kustomization once.
type Builder struct {
	Pull      *pull.Puller
	Charts    *helm.Loader
	Manifests *manifest.Reader

	builds  tree.Memo[Built]
	patched tree.Memo[[]object.Object]
}

// Build builds the kustomization in a folder.
func (b *Builder) Build(ctx context.Context, t *tree.Tree, dir string, overlay Overlay) (Built, error) {
	return b.builds.Do(t, fmt.Sprintf("%q %s", t.Name(dir), amend.Encode(overlay)), func(t *tree.Tree) (Built, error) {
		if b.Pull != nil {
			_, _, _ = b.attempt(ctx, t, dir, overlay, ahead)
		}
		built, v, err := b.attempt(ctx, t, dir, overlay, asWritten)
		if err == nil || errors.Is(err, limit.ErrRunaway) || len(v.missing)+len(v.aside) == 0 && !v.excludes {
			return built, err
		}
		if built, _, err = b.attempt(ctx, t, dir, overlay, lenient); err != nil {
			built, _, err = b.attempt(ctx, t, dir, overlay, childByChild)
		}
		return built, err
	})
}

// A mode says how much is left out so that a kustomization builds without its missing parts.
type mode int

const (
	asWritten    mode = iota
	lenient           // a patch or a count of replicas need not find its target
	childByChild      // each kustomization only gathers its resources
	ahead             // nothing is built: it downloads, so that no build waits for its turn behind a download
)

func (b *Builder) attempt(ctx context.Context, t *tree.Tree, dir string, overlay Overlay, m mode) (Built, *view, error) {
	v := b.newView(ctx, t, m)
	f, err := t.Stat(dir)
	if err != nil {
		return Built{}, v, err
	}
	v.top, v.overlay = path.Join(home, f.Path), overlay
	if overlay.Resources != nil {
		v.made[path.Join(v.top, konfig.DefaultKustomizationFileName())] = made{}
	}
	if m == ahead {
		v.screenAhead(v.top)
		return Built{}, v, nil
	}
	resources, err := v.run()
	if err != nil {
		return Built{}, v, err
	}
	objects, err := v.objects(resources)
	return Built{Objects: v.doubt.Apply(append(objects, v.aside...)), Missing: v.missing}, v, err
}

// Patch applies patches to objects, as a release's post-renderer does. The objects lose their origins.
func (b *Builder) Patch(ctx context.Context, objects []object.Object, patches []Patch) ([]object.Object, error) {
	var text []byte
	var aside []object.Object
	for _, o := range objects {
		if o.Metadata.Name == "" || o.Unrendered != nil || o.Type == helm.CRD {
			aside = append(aside, o)
		} else {
			text = fmt.Appendf(text, "---\n%s\n", o.JSON)
		}
	}
	if len(patches) == 0 || text == nil {
		return objects, nil
	}
	patched, err := b.patched.Do(tree.Empty, string(text)+string(amend.Encode(patches)), func(t *tree.Tree) ([]object.Object, error) {
		v := b.newView(ctx, t, asWritten)
		v.top, v.overlay = home, Overlay{Resources: []string{"rendered.yaml"}, Patches: patches}
		v.made[path.Join(home, konfig.DefaultKustomizationFileName())] = made{}
		v.made[path.Join(home, "rendered.yaml")] = made{text: text}
		resources, err := v.run()
		if err != nil {
			return nil, err
		}
		return v.objects(resources)
	})
	return slices.Concat(patched, aside), err
}

// Kustomize keeps its schema in globals, so it builds one at a time.
var turn sync.Mutex

func (v *view) run() (resmap.ResMap, error) {
	turn.Lock()
	defer turn.Unlock()
	// It writes its advice on old fields straight to os.Stderr, once for each file.
	quiet, err := os.OpenFile(os.DevNull, os.O_WRONLY, 0)
	if err != nil {
		return nil, err
	}
	defer func(stderr *os.File) { os.Stderr, _ = stderr, quiet.Close() }(os.Stderr)
	os.Stderr = quiet
	return limit.Run(v.ctx, limit.Rendering, func() (resmap.ResMap, error) {
		defer func() {
			if v.hasSchema {
				openapi.ResetOpenAPI()
			}
		}()
		return v.build(v.top)
	})
}

func (v *view) build(dir string) (resmap.ResMap, error) {
	options := krusty.MakeDefaultOptions() // which run no plugin
	options.LoadRestrictions = types.LoadRestrictionsNone
	resources, err := krusty.MakeKustomizer(options).Run(v, dir)
	if v.fault != nil { // Kustomize takes a kustomization that cannot be read for one that is absent
		return nil, v.fault
	}
	if err == nil {
		return resources, nil
	}
	// A file that cannot be parsed is named as the user would, with the true line.
	if m, inside := v.mountOf(v.lastRead); strings.Contains(err.Error(), "yaml: ") && m.files.Has(inside) {
		if _, fault := v.Manifests.Found(m.files, inside); fault != nil && lack.In(fault) == nil {
			return nil, fault
		}
	}
	return nil, v.explain(err)
}

var (
	// What leads up to the cause, with a failed try of each folder as a file.
	preamble = regexp.MustCompile(`(?s)^.*(recursed accumulation of path|couldn't make target for path) '([^']*)': `)
	// Where Kustomize quotes its input, which may be a Secret's.
	quotation = regexp.MustCompile("(?s) with config: `.*`|\\[patch: \".*\"]|(literal sources?|in object|env source files).*|map\\[.*]")
	viewPath  = regexp.MustCompile(`/\.(home|pulled\d+)(/[^\s'":]*)?`)
)

// explain shortens an error of Kustomize to its cause, with the user's names for paths.
func (v *view) explain(err error) error {
	text := quotation.ReplaceAllString(preamble.ReplaceAllString(err.Error(), "$2: "), "$1")
	return errors.New(strings.Join(strings.Fields(viewPath.ReplaceAllStringFunc(text, v.name)), " "))
}

// objects converts what was built, and finds the origin of each object.
func (v *view) objects(resources resmap.ResMap) (objects []object.Object, err error) {
	for _, r := range resources.Resources() {
		from, err := r.GetOrigin()
		if err == nil {
			err = r.SetOrigin(nil)
		}
		if err != nil {
			return nil, err
		}
		var file string
		if from != nil {
			file = path.Join(v.top, from.Path+from.ConfiguredIn) // it has one of them
		}
		origin := v.origin(file, r.GetKind(), r.GetName())
		data, err := r.MarshalJSON()
		if err != nil {
			return nil, fmt.Errorf("%s %s: %w", r.GetKind(), r.GetName(), v.explain(err))
		}
		found, err := object.FromJSON(data, origin)
		if err != nil {
			return nil, err
		}
		for _, o := range found {
			v.markCopies(&o)
			objects = append(objects, o)
		}
	}
	return objects, nil
}

// origin finds an object's line by its name, to which a kustomization may have added.
func (v *view) origin(file, kind, name string) object.Origin {
	if m, ok := v.made[file]; ok {
		return m.origin
	}
	m, inside := v.mountOf(file)
	f, err := m.files.Stat(inside)
	if err != nil || f.Pulled {
		return m.origin
	}
	origin, longest := object.Origin{File: f.Name}, -1
	if kind == helm.CRD.Kind || IsFile(inside) { // no finding names them, and a CRD takes long to read
		return origin
	}
	written, _ := v.Manifests.Found(m.files, inside)
	for _, o := range written {
		if o.Kind == kind && len(o.Metadata.Name) > longest && strings.Contains(name, o.Metadata.Name) {
			origin.Line, longest = o.Origin.Line, len(o.Metadata.Name)
		}
	}
	return origin
}
