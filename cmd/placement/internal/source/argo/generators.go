package argo

import (
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"helm.sh/helm/v4/pkg/chart/v2/loader"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/placement/placement/cmd/placement/internal/source/amend"
	"github.com/placement/placement/cmd/placement/internal/source/deploy"
	"github.com/placement/placement/cmd/placement/internal/source/lack"
)

// maxApplications limits what one generator makes.
const maxApplications = 5_000

var errTooMany = fmt.Errorf("a generator makes more than the limit of %d Applications", maxApplications)

// parameters fill in one Application. Without goTemplate they are texts under dotted keys.
type parameters map[string]any

// A generator holds its settings under its kind, and may have a selector.
type generator map[string]json.RawMessage

type settings struct {
	Template map[string]any `json:"template"`

	Elements     []map[string]any `json:"elements"`
	ElementsYAML string           `json:"elementsYaml"`

	Generators []generator `json:"generators"`
	MergeKeys  []string    `json:"mergeKeys"`

	RepoURL         string            `json:"repoURL"`
	Revision        text              `json:"revision"`
	Directories     []pattern         `json:"directories"`
	Files           []pattern         `json:"files"`
	PathParamPrefix string            `json:"pathParamPrefix"`
	Values          map[string]string `json:"values"`
}

type pattern struct {
	Path    string `json:"path"`
	Exclude bool   `json:"exclude"`
}

func (g generator) kind() string {
	for _, key := range slices.Sorted(maps.Keys(g)) {
		if key != "selector" {
			return key
		}
	}
	return "none"
}

func (g generator) template() map[string]any {
	var s settings
	_ = json.Unmarshal(g[g.kind()], &s) // generating has reported any fault
	return s.Template
}

func (g generating) generate(ctx context.Context, one generator, depth int) (sets []parameters, err error) {
	kind := one.kind()
	if !slices.Contains([]string{"list", "git", "matrix", "merge"}, kind) || depth > 2 {
		return nil, lack.Errorf("its generator %s needs what only Argo CD knows", kind)
	}
	var s settings
	if err := deploy.Decode(one[kind], &s); err != nil {
		return nil, err
	}
	switch kind {
	case "list":
		sets, err = g.list(s)
	case "git":
		sets, err = g.git(ctx, s)
	case "matrix":
		sets, err = g.matrix(ctx, s, depth)
	case "merge":
		sets, err = g.merge(ctx, s, depth)
	}
	if len(sets) > maxApplications {
		return nil, errTooMany
	}
	if err != nil || one["selector"] == nil {
		return sets, err
	}
	var written metav1.LabelSelector
	if err := deploy.Decode(one["selector"], &written); err != nil {
		return nil, err
	}
	return slices.DeleteFunc(sets, func(p parameters) bool { return !selects(written, flatten(p)) }), nil
}

// selects takes any text for a key or a value, as Argo CD does and Kubernetes does not.
func selects(s metav1.LabelSelector, p map[string]string) bool {
	for key, want := range s.MatchLabels {
		if value, has := p[key]; !has || value != want {
			return false
		}
	}
	return !slices.ContainsFunc(s.MatchExpressions, func(r metav1.LabelSelectorRequirement) bool {
		value, found := p[r.Key]
		if r.Operator == metav1.LabelSelectorOpIn || r.Operator == metav1.LabelSelectorOpNotIn {
			found = found && slices.Contains(r.Values, value)
		}
		return found != (r.Operator == metav1.LabelSelectorOpIn || r.Operator == metav1.LabelSelectorOpExists)
	})
}

// flatten returns nested values as texts under keys such as "a.b.0".
func flatten(nested map[string]any) map[string]string {
	flat := map[string]string{}
	var add func(key string, value any)
	add = func(key string, value any) {
		switch value := value.(type) {
		case map[string]any:
			for inner, v := range value {
				add(strings.TrimPrefix(key+"."+inner, "."), v)
			}
		case []any:
			for i, v := range value {
				add(key+"."+strconv.Itoa(i), v)
			}
		default:
			flat[key] = fmt.Sprint(value)
		}
	}
	add("", nested)
	return flat
}

func (g generating) parametersOf(nested map[string]any) parameters {
	p := parameters{}
	if g.GoTemplate {
		maps.Copy(p, nested)
		return p
	}
	for key, value := range flatten(nested) {
		p[key] = value
	}
	return p
}

func (g generating) list(s settings) (sets []parameters, err error) {
	more, err := fromYAML[[]map[string]any](s.ElementsYAML)
	if err != nil {
		return nil, fmt.Errorf("its elementsYaml: %w", err)
	}
	for _, element := range append(s.Elements, more...) {
		sets = append(sets, g.parametersOf(element))
	}
	return sets, nil
}

// matrix combines two generators, of which the second may use the parameters of the first.
func (g generating) matrix(ctx context.Context, s settings, depth int) (sets []parameters, err error) {
	if len(s.Generators) != 2 {
		return nil, fmt.Errorf("its matrix has %d generators, and needs two", len(s.Generators))
	}
	firsts, err := g.generate(ctx, s.Generators[0], depth+1)
	if err != nil {
		return nil, err
	}
	for _, first := range firsts {
		second, err := g.fillGenerator(s.Generators[1], first)
		if err != nil {
			return nil, err
		}
		seconds, err := g.generate(ctx, second, depth+1)
		if err != nil {
			return nil, err
		}
		for _, p := range seconds {
			if sets = append(sets, loader.MergeMaps(p, first)); len(sets) > maxApplications {
				return nil, errTooMany
			}
		}
	}
	return sets, nil
}

// fillGenerator fills in a generator, but for the values that need its own parameters.
func (g generating) fillGenerator(one generator, p parameters) (generator, error) {
	var fields map[string]any
	if err := deploy.Decode(one[one.kind()], &fields); err != nil {
		return nil, err
	}
	values, _ := fields["values"].(map[string]any)
	delete(fields, "values")
	strict := g
	strict.GoTemplateOptions = []string{"missingkey=error"}
	for key, value := range values {
		if filled, err := strict.fill(value, p); err == nil {
			values[key] = filled
		}
	}
	var filled map[string]any
	if err := g.fillJSON(amend.Encode(fields), p, &filled); err != nil || filled == nil {
		return one, err
	}
	filled["values"] = values
	one = maps.Clone(one)
	one[one.kind()] = amend.Encode(filled)
	return one, nil
}

// merge lets later generators override the first one's parameters where their keys agree.
func (g generating) merge(ctx context.Context, s settings, depth int) (sets []parameters, err error) {
	places := map[string]int{}
	for i, one := range s.Generators {
		generated, err := g.generate(ctx, one, depth+1)
		if err != nil {
			return nil, err
		}
		for _, p := range generated {
			flat, key := flatten(p), ""
			for _, name := range s.MergeKeys {
				key += strconv.Quote(flat[name]) + string(amend.Encode(p[name])) // it may be a path of fields, or hold a map
			}
			if at, known := places[key]; i == 0 {
				places[key], sets = len(sets), append(sets, p)
			} else if known {
				sets[at] = loader.MergeMaps(sets[at], p)
			}
		}
	}
	return sets, nil
}
