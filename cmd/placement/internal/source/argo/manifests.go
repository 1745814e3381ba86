package argo

import (
	"io/fs"
	"path"
	"regexp"
	"strconv"
	"strings"

	"sigs.k8s.io/kustomize/api/types"

	"github.com/placement/placement/cmd/placement/internal/object"
	"github.com/placement/placement/cmd/placement/internal/source/kustomize"
	"github.com/placement/placement/cmd/placement/internal/source/lack"
	"github.com/placement/placement/cmd/placement/internal/source/manifest"
	"github.com/placement/placement/cmd/placement/internal/source/tree"
)

type kustomizeOptions struct {
	NamePrefix              string            `json:"namePrefix"`
	NameSuffix              string            `json:"nameSuffix"`
	Namespace               string            `json:"namespace"`
	CommonLabels            map[string]string `json:"commonLabels"`
	LabelWithoutSelector    bool              `json:"labelWithoutSelector"`
	LabelIncludeTemplates   bool              `json:"labelIncludeTemplates"`
	Patches                 []kustomize.Patch `json:"patches"`
	Components              []string          `json:"components"`
	IgnoreMissingComponents bool              `json:"ignoreMissingComponents"`
	Replicas                []struct {
		Name  string `json:"name"`
		Count text   `json:"count"`
	} `json:"replicas"`
}

func (k *kustomizeOptions) overlay(files *tree.Tree, dir string) (o kustomize.Overlay) {
	if k == nil {
		return o
	}
	o = kustomize.Overlay{Namespace: k.Namespace, NamePrefix: k.NamePrefix, NameSuffix: k.NameSuffix, Patches: k.Patches}
	if len(k.CommonLabels) > 0 {
		o.Labels = []types.Label{{Pairs: k.CommonLabels, IncludeSelectors: !k.LabelWithoutSelector, IncludeTemplates: k.LabelIncludeTemplates}}
	}
	for _, component := range k.Components {
		if !k.IgnoreMissingComponents || files.Has(path.Join(dir, component)) {
			o.Components = append(o.Components, component)
		}
	}
	for _, r := range k.Replicas {
		if count, err := strconv.ParseInt(string(r.Count), 10, 32); err == nil {
			o.Replicas = append(o.Replicas, types.Replica{Name: r.Name, Count: count})
		}
	}
	return o
}

type directoryOptions struct {
	Recurse bool   `json:"recurse"`
	Include string `json:"include"`
	Exclude string `json:"exclude"`
}

func (f following) readDirectory(files *tree.Tree, dir string, d *directoryOptions) (objects []object.Object, err error) {
	if d == nil {
		d = &directoryOptions{}
	}
	include, exclude := glob(d.Include, true), glob(d.Exclude, true)
	err = files.Walk(dir, func(name string, file tree.File, err error) error {
		relative := strings.TrimPrefix(name, dir+"/")
		var found []object.Object
		switch {
		case file.IsDir && !d.Recurse:
			return fs.SkipDir
		case file.IsDir || tree.IsSkipped(err):
			return nil
		case err != nil:
		case d.Include != "" && !include(relative) || d.Exclude != "" && exclude(relative):
			if d.Include == "" { // what is not included may be for another tool, but this is meant to be left out
				files.Claim(name)
			}
		case path.Ext(name) == ".jsonnet":
			files.Claim(name)
			err = &lack.Error{Reason: "it has Jsonnet, which is not run", Remedy: "--render"}
		case manifest.HasExtension(name):
			found, err = f.Manifests.Found(files, name)
		}
		if len(found) > 0 && skipsRendering(files, name) {
			return nil
		}
		objects = append(objects, found...)
		return f.Try(err)
	})
	return objects, err
}

func skipsRendering(files *tree.Tree, name string) bool {
	text, _ := files.ReadFile(name)
	return strings.Contains(string(text), "+argocd:skip-file-rendering")
}

// glob returns the test of a pattern in which * also matches a slash, and braces may hold alternatives.
func glob(pattern string, alternatives bool) func(name string) bool {
	var expression strings.Builder
	depth, inClass := 0, false
	for _, r := range pattern {
		switch {
		case r == '[' || inClass:
			inClass = r != ']'
			expression.WriteString(strings.ReplaceAll(string(r), "!", "^"))
		case r == '*':
			expression.WriteString(".*")
		case r == '?':
			expression.WriteString(".")
		case r == '{' && alternatives:
			depth++
			expression.WriteString("(?:")
		case r == '}' && depth > 0:
			depth--
			expression.WriteString(")")
		case r == ',' && depth > 0:
			expression.WriteString("|")
		default:
			expression.WriteString(regexp.QuoteMeta(string(r)))
		}
	}
	compiled, err := regexp.Compile("^(?:" + expression.String() + ")$")
	return func(name string) bool { return err == nil && compiled.MatchString(name) }
}
