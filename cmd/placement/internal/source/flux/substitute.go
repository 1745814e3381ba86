package flux

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/fluxcd/pkg/envsubst"
	"sigs.k8s.io/yaml"

	"github.com/placement/placement/cmd/placement/internal/object"
	"github.com/placement/placement/cmd/placement/internal/source/amend"
	"github.com/placement/placement/cmd/placement/internal/source/deploy"
	"github.com/placement/placement/cmd/placement/internal/source/helm"
)

type postBuild struct {
	Substitute     map[string]any `json:"substitute"`
	SubstituteFrom []struct {
		Kind     string `json:"kind"`
		Name     string `json:"name"`
		Optional bool   `json:"optional"`
	} `json:"substituteFrom"`
}

// variables are those of a Kustomization.
type variables struct {
	values     map[string]string
	incomplete bool // a ConfigMap or Secret is not at hand, so a default may not apply
}

func (p postBuild) apply(j *deploy.Job, objects []object.Object) ([]object.Object, error) {
	v := variables{values: map[string]string{}}
	for _, from := range p.SubstituteFrom {
		entries, found := j.Data(from.Kind, from.Name)
		maps.Copy(v.values, entries)
		v.incomplete = v.incomplete || !found
	}
	for name, value := range p.Substitute {
		text, isText := value.(string)
		if !isText && value != nil { // as it is once an outer Kustomization has filled it in
			text = string(amend.Encode(value))
		}
		v.values[name] = text
	}
	if len(v.values) == 0 {
		return objects, nil
	}
	objects = slices.Clone(objects)
	for i, o := range objects {
		if !bytes.Contains(o.JSON, []byte("$")) || o.Type == helm.CRD || o.Unrendered != nil || optsOut(o) {
			continue
		}
		filled, err := v.substitute(o)
		if err != nil {
			return nil, fmt.Errorf("%s in %s, with its variables filled in: %w", o, o.Origin, err)
		}
		objects[i] = filled
	}
	return objects, nil
}

func optsOut(o object.Object) bool {
	const key = "kustomize.toolkit.fluxcd.io/substitute"
	var whole struct {
		Metadata struct {
			Labels      map[string]any `json:"labels"`
			Annotations map[string]any `json:"annotations"`
		} `json:"metadata"`
	}
	return bytes.Contains(o.JSON, []byte(key)) && object.Decode(o.JSON, &whole) == nil &&
		(whole.Metadata.Labels[key] == "disabled" || whole.Metadata.Annotations[key] == "disabled")
}

// substitute works on YAML, as Flux does, so that "replicas: ${N}" becomes a number.
func (v variables) substitute(o object.Object) (object.Object, error) {
	text, err := yaml.JSONToYAML(o.JSON)
	if err != nil {
		return o, err
	}
	filled, err := v.expand(string(text))
	if err != nil || filled == string(text) {
		return o, err
	}
	data, err := object.ToJSON([]byte(filled))
	if err != nil {
		return o, err
	}
	found, err := object.FromJSON(data, o.Origin)
	if err != nil || len(found) != 1 {
		return o, cmp.Or(err, errors.New("it is no longer one object"))
	}
	found[0].Unknown = o.Unknown
	return found[0], nil
}

// maxGrowth limits what variables add to an object.
const maxGrowth = 16 << 20

var (
	expression = regexp.MustCompile(`\$\$|\$\{(?:[^{}]|\{[^{}]*})*}`)
	hasDefault = regexp.MustCompile(`\$\{(\w+):?[-=]`)
)

// expand fills in the variables that are at hand. Where Flux would write nothing for one, it stays as it is.
func (v variables) expand(text string) (string, error) {
	growth := 0
	text = expression.ReplaceAllStringFunc(text, func(written string) string {
		known := growth < maxGrowth
		filled, err := evaluate(written, func(name string) (string, bool) {
			value, isSet := v.values[name]
			defaults := !v.incomplete && slices.ContainsFunc(hasDefault.FindAllStringSubmatch(written, -1), func(m []string) bool { return m[1] == name })
			known = known && value != object.Placeholder && (isSet || defaults)
			return strings.ReplaceAll(value, "\n", ""), true
		})
		if err != nil || !known {
			return written
		}
		growth += len(filled)
		return filled
	})
	if growth >= maxGrowth {
		return "", fmt.Errorf("its variables add more than the limit of %d MiB", maxGrowth>>20)
	}
	return text, nil
}

// evaluate is envsubst.Eval, which panics on some substrings.
func evaluate(expression string, lookup func(name string) (string, bool)) (text string, err error) {
	defer func() {
		if recover() != nil {
			err = errors.New("it cannot be evaluated")
		}
	}()
	return envsubst.Eval(expression, lookup)
}
