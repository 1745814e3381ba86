package kustomize

import (
	"slices"
	"strings"

	"sigs.k8s.io/kustomize/api/types"
	kyaml "sigs.k8s.io/kustomize/kyaml/utils"
	"sigs.k8s.io/yaml"

	"github.com/placement/placement/cmd/placement/internal/object"
)

// noteCopies notes where the replacements in a file that the build reads copy a Secret's values
// to. The file may be a kustomization, a transformer, one replacement or a list of them.
func (v *view) noteCopies(text []byte) {
	if s := string(text); !strings.Contains(s, "Secret") || !strings.Contains(s, "targets") {
		return
	}
	var all []types.Replacement
	var one struct {
		types.Replacement
		Replacements []types.Replacement `json:"replacements"`
	}
	if yaml.Unmarshal(text, &all) != nil && yaml.Unmarshal(text, &one) == nil {
		all = append([]types.Replacement{one.Replacement}, one.Replacements...)
	}
	for _, r := range all {
		if r.Source != nil && r.Source.Kind == "Secret" {
			v.secretTargets = append(v.secretTargets, r.Targets...)
		}
	}
}

// markCopies marks those places as secret in each object of their kind, since a name may have
// changed since. A list stands for its entries, unless they hold nothing that a report prints.
func (v *view) markCopies(o *object.Object) {
	for _, t := range v.secretTargets {
		if t == nil || t.Select == nil || t.Select.Kind != "" && t.Select.Kind != o.Kind {
			continue
		}
		paths := t.FieldPaths
		if len(paths) == 0 {
			paths = []string{types.DefaultReplacementFieldPath}
		}
		for _, field := range paths {
			steps := kyaml.SmarterPathSplitter(field, ".")
			if slices.ContainsFunc(steps, func(s string) bool { return slices.Contains([]string{"env", "args", "command", "image"}, s) }) {
				continue
			}
			if i := slices.IndexFunc(steps, func(s string) bool { return strings.ContainsAny(s, "[*") }); i >= 0 {
				steps = steps[:i]
			}
			o.Secret.Set(object.Marks{Whole: true}, steps...)
		}
	}
}
