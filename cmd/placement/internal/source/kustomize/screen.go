package kustomize

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"path"
	"regexp"
	"slices"
	"strings"

	"sigs.k8s.io/kustomize/api/konfig"
	"sigs.k8s.io/kustomize/api/types"
	"sigs.k8s.io/kustomize/kyaml/resid"
	"sigs.k8s.io/yaml"

	"github.com/placement/placement/cmd/placement/internal/object"
	"github.com/placement/placement/cmd/placement/internal/source/amend"
	"github.com/placement/placement/cmd/placement/internal/source/lack"
	"github.com/placement/placement/cmd/placement/internal/source/limit"
	"github.com/placement/placement/cmd/placement/internal/source/pull"
)

// A screening rewrites one kustomization so that it names only files of the view.
type screening struct {
	*view
	file, dir string
	text      []byte
	err       error
}

//nolint:staticcheck // Kustomize still acts on its deprecated fields, and repositories use them
func (v *view) screen(file string, text []byte) ([]byte, error) {
	s := &screening{view: v, file: file, dir: path.Dir(file), text: text}
	var k types.Kustomization
	if _, generated := v.made[file]; !generated {
		err := k.Unmarshal(text)
		if err != nil && s.dir == v.top && v.overlay.IsLax {
			k = types.Kustomization{}
			err = yaml.Unmarshal(text, &k)
		}
		if err != nil {
			return nil, v.explain(err)
		}
	}
	k.FixKustomization()
	k.Bases, k.Validators = nil, nil // the first are among the resources now, and the second change nothing
	if s.dir == v.top {
		v.overlay.addTo(&k)
	}
	k.BuildMetadata = []string{types.OriginAnnotations}

	k.Resources = s.each(k.Resources, func(entry string) string { return s.resource(entry, amend.NoDoubt) })
	k.Components = s.each(k.Components, func(entry string) string { return s.resource(entry, amend.MayOverride) })
	k.Resources = append(k.Resources, s.inflate(&k)...)
	k.Generators = s.plugins(k.Generators, amend.NoDoubt)
	k.Transformers = s.plugins(k.Transformers, amend.MayOverride)
	s.screenFiles(&k)
	switch v.mode {
	case ahead:
		for _, entry := range slices.Concat(k.Resources, k.Components) {
			s.screenAhead(s.pathOf(entry))
		}
	case lenient:
		s.makeLenient(&k)
	case childByChild:
		if len(k.Patches)+len(k.PatchesJson6902)+len(k.PatchesStrategicMerge)+len(k.Components)+len(k.Transformers)+len(k.Replacements) > 0 {
			v.doubt = amend.MayOverride
		}
		k = types.Kustomization{
			TypeMeta: k.TypeMeta, BuildMetadata: k.BuildMetadata, Resources: k.Resources,
			Namespace: k.Namespace, NamePrefix: k.NamePrefix, NameSuffix: k.NameSuffix,
		}
	}
	if s.err != nil {
		return nil, s.err
	}
	return json.Marshal(k)
}

func (o Overlay) addTo(k *types.Kustomization) {
	k.Namespace, k.NamePrefix, k.NameSuffix = cmp.Or(o.Namespace, k.Namespace), cmp.Or(o.NamePrefix, k.NamePrefix), cmp.Or(o.NameSuffix, k.NameSuffix)
	k.Resources = append(k.Resources, o.Resources...)
	k.Components = append(k.Components, o.Components...)
	for _, p := range o.Patches {
		k.Patches = append(k.Patches, types.Patch(p))
	}
	k.Labels = append(k.Labels, o.Labels...)
	k.Replicas = append(k.Replicas, o.Replicas...)
}

// each replaces every entry, and drops those that become empty.
func (s *screening) each(entries []string, screen func(string) string) (kept []string) {
	for _, entry := range entries {
		if entry = screen(entry); entry != "" {
			kept = append(kept, entry)
		}
	}
	return kept
}

// originOf returns the place where the kustomization names something.
func (s *screening) originOf(entry string) object.Origin {
	origin := s.origin(s.file, "", "")
	m, _ := s.mountOf(s.file)
	if i := bytes.Index(s.text, []byte(entry)); i >= 0 && origin.File != "" && origin != m.origin {
		origin.Line = 1 + bytes.Count(s.text[:i], []byte("\n"))
	}
	return origin
}

// check reports whether a part could be had. One that is not at hand is recorded, with what it puts in doubt.
func (s *screening) check(entry string, doubt amend.Doubt, err error) bool {
	if why := lack.In(err); why != nil {
		s.missing = append(s.missing, Missing{Name: pull.Redact(entry), Origin: s.originOf(entry), Error: why})
		s.doubt = max(s.doubt, doubt)
	} else {
		s.err = cmp.Or(s.err, err)
	}
	return err == nil
}

func (s *screening) pathOf(entry string) string {
	if path.IsAbs(entry) {
		return path.Join("/", "outside", entry)
	}
	return path.Join(s.dir, entry)
}

// local returns an entry for a file or folder of the view, in a form that cannot be taken for a URL.
func (s *screening) local(entry string) string {
	if path.IsAbs(entry) {
		s.err = cmp.Or(s.err, fmt.Errorf("%s: the path is not relative", entry))
		return ""
	}
	f, err := s.stat(s.pathOf(entry))
	switch {
	case f.Excluded:
		s.excludes = true
		return ""
	case err != nil && strings.Contains(entry, "${"):
		err = lack.Errorf("its path is not at hand")
	}
	if !s.check(entry, amend.NoDoubt, err) {
		return ""
	}
	return "./" + entry
}

func (s *screening) resource(entry string, doubt amend.Doubt) string {
	if entry == "" {
		return ""
	}
	if isRemote(entry) && !s.Exists(s.pathOf(entry)) {
		pulled, err := s.pullResource(entry)
		s.check(entry, doubt, err)
		return pulled
	}
	kept := s.local(entry)
	if m, dir := s.mountOf(s.pathOf(entry)); kept != "" && s.IsDir(s.pathOf(entry)) && FileIn(m.files, dir) == "" {
		s.err = cmp.Or(s.err, fmt.Errorf("%s: it has no kustomization.yaml", m.files.Name(dir)))
	}
	return s.asData(kept)
}

// asData returns a copy of a file that has the name of a kustomization, and is none here.
func (s *screening) asData(entry string) string {
	if !IsFile(entry) || s.IsDir(s.pathOf(entry)) {
		return entry
	}
	text, _ := s.read(s.pathOf(entry)) // which records a fault
	return s.make(s.dir, text, s.origin(s.pathOf(entry), "", ""))
}

// screenAhead screens a folder's kustomization and all below it, only for what that downloads.
func (v *view) screenAhead(dir string) {
	if confirmed, file, err := v.CleanedAbs(dir); err == nil && file == "" {
		for _, name := range konfig.RecognizedKustomizationFileNames() {
			_, _ = v.ReadFile(confirmed.Join(name)) // the build reports any fault
		}
	}
}

// oneFile screens an entry that can only be a file.
func (s *screening) oneFile(entry string, doubt amend.Doubt) string {
	if !isHTTP(entry) {
		return s.local(entry)
	}
	text, err := s.Pull.File(s.ctx, "it", entry)
	if !s.check(entry, doubt, err) {
		return ""
	}
	return s.make(s.dir, text, s.originOf(entry))
}

//nolint:staticcheck // Kustomize still acts on its deprecated fields, and repositories use them
func (s *screening) screenFiles(k *types.Kustomization) {
	plain := func(entry string) string { return s.oneFile(entry, amend.NoDoubt) }
	k.Crds, k.Configurations = s.each(k.Crds, plain), s.each(k.Configurations, plain)
	if schema, ok := k.OpenAPI["path"]; ok {
		if k.OpenAPI["path"] = plain(schema); k.OpenAPI["path"] == "" {
			k.OpenAPI = nil
		}
	}
	s.hasSchema = s.hasSchema || k.OpenAPI != nil

	k.Patches, k.PatchesJson6902 = s.patches(k.Patches), s.patches(k.PatchesJson6902)
	var merges []types.PatchStrategicMerge
	for _, p := range k.PatchesStrategicMerge {
		entry := string(p)
		if strings.ContainsAny(entry, "\n{") && !isHTTP(entry) { // written in place
			s.check(entry, amend.NoDoubt, limit.Aliases([]byte(entry)))
		} else if entry = s.oneFile(entry, amend.MayOverride); entry == "" {
			continue
		}
		merges = append(merges, types.PatchStrategicMerge(entry))
	}
	k.PatchesStrategicMerge = merges
	var replacements []types.ReplacementField
	for _, r := range k.Replacements {
		if r.Path != "" {
			if r.Path = s.oneFile(r.Path, amend.MayOverride); r.Path == "" {
				continue
			}
		}
		replacements = append(replacements, r)
	}
	k.Replacements = replacements

	for i := range k.ConfigMapGenerator {
		s.screenSources(&k.ConfigMapGenerator[i].KvPairSources, false)
	}
	for i := range k.SecretGenerator {
		s.screenSources(&k.SecretGenerator[i].KvPairSources, true)
	}
}

func (s *screening) patches(patches []types.Patch) (kept []types.Patch) {
	for _, p := range patches {
		s.check("", amend.NoDoubt, limit.Aliases([]byte(p.Patch)))
		if p.Path != "" {
			if p.Path = s.oneFile(p.Path, amend.MayOverride); p.Path == "" {
				continue
			}
		}
		kept = append(kept, p)
	}
	return kept
}

// screenSources screens a generator's files. Those of a Secret, and files of
// variables, are often kept out of the repository: their keys are then not at hand.
func (s *screening) screenSources(sources *types.KvPairSources, isSecret bool) {
	screen := func(entry string, mayLack bool) string {
		if _, err := s.stat(s.pathOf(entry)); mayLack && errors.Is(err, fs.ErrNotExist) && !isHTTP(entry) {
			return ""
		}
		return s.oneFile(entry, amend.NoDoubt)
	}
	sources.EnvSources = s.each(sources.EnvSources, func(entry string) string { return screen(entry, true) })
	sources.FileSources = s.each(sources.FileSources, func(entry string) string {
		key, file, named := strings.Cut(entry, "=")
		if !named {
			key, file = path.Base(entry), entry
		}
		if file = screen(file, isSecret); file == "" {
			return ""
		}
		return key + "=" + s.asData(file)
	})
}

// makeLenient rewrites what fails when its target is among the missing resources.
//
//nolint:staticcheck // Kustomize still acts on its deprecated fields, and repositories use them
func (s *screening) makeLenient(k *types.Kustomization) {
	var patches []types.Patch
	for _, p := range k.PatchesStrategicMerge {
		if strings.HasPrefix(string(p), ".") {
			patches = append(patches, s.targeted(types.Patch{Path: string(p)})...)
		} else {
			patches = append(patches, s.targeted(types.Patch{Patch: string(p)})...)
		}
	}
	for _, p := range k.Patches {
		patches = append(patches, s.targeted(p)...)
	}
	for _, r := range k.Replicas {
		patches = append(patches, types.Patch{
			Patch:  fmt.Sprintf(`[{"op": "add", "path": "/spec/replicas", "value": %d}]`, r.Count),
			Target: &types.Selector{ResId: resid.ResId{Gvk: resid.Gvk{Kind: "Deployment|StatefulSet|ReplicaSet|ReplicationController"}, Name: regexp.QuoteMeta(r.Name)}},
		})
	}
	k.Patches, k.PatchesStrategicMerge, k.Replicas, k.Vars = patches, nil, nil, nil
	alters := func(g types.GeneratorArgs) bool { return g.Behavior == "merge" || g.Behavior == "replace" }
	k.ConfigMapGenerator = slices.DeleteFunc(k.ConfigMapGenerator, func(g types.ConfigMapArgs) bool { return alters(g.GeneratorArgs) })
	k.SecretGenerator = slices.DeleteFunc(k.SecretGenerator, func(g types.SecretArgs) bool { return alters(g.GeneratorArgs) })
}

// targeted gives each document of a patch its own object as a target, since a target may match nothing.
func (s *screening) targeted(p types.Patch) (patches []types.Patch) {
	text := []byte(p.Patch)
	if p.Path != "" {
		text, _ = s.read(s.pathOf(p.Path))
	}
	documents, err := factory.SliceFromBytes(text)
	if p.Target != nil || err != nil {
		return []types.Patch{p}
	}
	for _, d := range documents {
		id := resid.ResId{Gvk: resid.Gvk{Group: d.GetGvk().Group, Kind: d.GetKind()}, Name: regexp.QuoteMeta(d.GetName()), Namespace: d.GetNamespace()}
		patches = append(patches, types.Patch{Patch: d.MustYaml(), Target: &types.Selector{ResId: id}, Options: p.Options})
	}
	return patches
}
