package argo

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"
	"text/template"

	"github.com/Masterminds/sprig/v3"
	jsonpatch "gopkg.in/evanphx/json-patch.v4"
	"sigs.k8s.io/yaml"

	"github.com/placement/placement/cmd/placement/internal/object"
	"github.com/placement/placement/cmd/placement/internal/source/amend"
	"github.com/placement/placement/cmd/placement/internal/source/deploy"
	"github.com/placement/placement/cmd/placement/internal/source/helm"
	"github.com/placement/placement/cmd/placement/internal/source/limit"
)

type applicationSet struct {
	Generators        []generator    `json:"generators"`
	Template          map[string]any `json:"template"`
	TemplatePatch     string         `json:"templatePatch"`
	GoTemplate        bool           `json:"goTemplate"`
	GoTemplateOptions []string       `json:"goTemplateOptions"`
}

// A generating is the work on one ApplicationSet.
type generating struct {
	*deploy.Job
	applicationSet
}

// FollowSet makes an ApplicationSet's Applications.
func FollowSet(ctx context.Context, j *deploy.Job) error {
	var whole struct {
		Spec applicationSet `json:"spec"`
	}
	if err := deploy.Decode(j.Object.JSON, &whole); err != nil {
		return err
	}
	g := generating{j, whole.Spec}
	_, err := limit.Run(ctx, limit.Rendering, func() (struct{}, error) {
		for _, one := range g.Generators {
			sets, err := g.generate(ctx, one, 0)
			if err := j.Try(err); err != nil {
				return struct{}{}, err
			}
			for _, p := range sets {
				if err := j.Try(g.addApplication(one, p)); err != nil {
					return struct{}{}, err
				}
			}
		}
		return struct{}{}, nil
	})
	return err
}

func (g generating) addApplication(from generator, p parameters) error {
	var app map[string]any
	if err := g.fillJSON(amend.Encode(overlaid(g.Template, from.template())), p, &app); err != nil || app == nil {
		return fmt.Errorf("its template: %w", cmp.Or(err, errors.New("it is empty")))
	}
	app["apiVersion"], app["kind"] = Application.Group+"/v1alpha1", Application.Kind
	data := amend.Encode(app)
	if g.TemplatePatch != "" {
		var err error
		if data, err = g.patch(data, p); err != nil {
			return fmt.Errorf("its templatePatch: %w", err)
		}
	}
	objects, err := object.FromJSON(data, object.Origin{})
	g.Objects = append(g.Objects, amend.Namespace(objects, g.Object.Metadata.Namespace)...)
	return err
}

// overlaid lays a generator's template over the set's. An empty field counts as absent,
// and valuesObject is one value.
func overlaid(base, own map[string]any) map[string]any {
	merged := map[string]any{}
	maps.Copy(merged, base)
	for key, value := range own {
		if inner, ok := value.(map[string]any); ok && key != "valuesObject" {
			below, _ := base[key].(map[string]any)
			merged[key] = overlaid(below, inner)
		} else if !slices.Contains([]string{"null", `""`, "[]", "false", "0"}, string(amend.Encode(value))) {
			merged[key] = value
		}
	}
	return merged
}

func (g generating) patch(app []byte, p parameters) ([]byte, error) {
	text, err := g.fillText(g.TemplatePatch, p)
	if err != nil {
		return nil, err
	}
	patch, err := object.ToJSON([]byte(text))
	if err != nil || string(patch) == "null" {
		return app, err
	}
	return jsonpatch.MergePatch(app, patch)
}

// fillJSON fills the parameters into each text of some JSON, and decodes it.
func (g generating) fillJSON(text []byte, p parameters, out *map[string]any) error {
	var data any
	if err := json.Unmarshal(text, &data); err != nil {
		return err
	}
	data, err := g.fill(data, p)
	if err != nil {
		return err
	}
	return deploy.Decode(amend.Encode(data), out)
}

func (g generating) fill(data any, p parameters) (_ any, err error) {
	switch data := data.(type) {
	case string:
		return g.fillText(data, p)
	case []any:
		for i := range data {
			if data[i], err = g.fill(data[i], p); err != nil {
				return nil, err
			}
		}
	case map[string]any:
		filled := map[string]any{}
		for _, key := range slices.Sorted(maps.Keys(data)) {
			if data[key] == nil { // so a null in valuesObject removes no default
				continue
			}
			name, err := g.fillText(key, p)
			if err == nil {
				filled[name], err = g.fill(data[key], p)
			}
			if err != nil {
				return nil, err
			}
		}
		return filled, nil
	}
	return data, nil
}

var tag = regexp.MustCompile(`\{\{.*?}}`)

func (g generating) fillText(text string, p parameters) (string, error) {
	if !strings.Contains(text, "{{") {
		return text, nil
	}
	if !g.GoTemplate {
		return tag.ReplaceAllStringFunc(text, func(written string) string {
			if value, ok := p[strings.TrimSpace(written[2:len(written)-2])].(string); ok {
				return value
			}
			return written
		}), nil
	}
	t := template.New("").Funcs(functions)
	if slices.Contains(g.GoTemplateOptions, "missingkey=error") {
		t.Option("missingkey=error")
	} else if slices.Contains(g.GoTemplateOptions, "missingkey=zero") {
		t.Option("missingkey=zero")
	}
	var filled strings.Builder
	_, err := t.Parse(text)
	if err == nil {
		err = t.Execute(&filled, map[string]any(p))
	}
	return filled.String(), err
}

var notInName = regexp.MustCompile(`[^-a-z0-9.]`)

// normalize makes a text valid as a name.
func normalize(name string) string {
	name = notInName.ReplaceAllString(strings.ToLower(name), "-")
	return strings.Trim(name[:min(len(name), 253)], "-.")
}

// slugify takes a text, after a length if that is not 50 and then false if a word may be cut.
func slugify(args ...any) string {
	length, name := 50, normalize(fmt.Sprint(args[len(args)-1]))
	if n, ok := args[0].(int); ok && len(args) > 1 {
		length = max(n, 0)
	}
	if len(args) > 2 && args[1] == false && length > 0 {
		name = name[:min(len(name), length)]
	}
	name = strings.Join(strings.FieldsFunc(name, func(r rune) bool { return r == '-' || r == '.' }), "-")
	if length == 0 || len(name) <= length {
		return name
	}
	if end := strings.LastIndex(name[:length+1], "-"); end > 0 {
		length = end
	}
	return name[:length]
}

var functions = func() template.FuncMap {
	f := sprig.TxtFuncMap()
	for _, name := range []string{"env", "expandenv", "getHostByName"} {
		delete(f, name)
	}
	maps.Copy(f, helm.SteadyFunctions())
	f["normalize"], f["slugify"] = normalize, slugify
	f["toYaml"] = func(v any) (string, error) {
		text, err := yaml.Marshal(v)
		return strings.TrimSuffix(string(text), "\n"), err
	}
	f["fromYaml"], f["fromYamlArray"] = fromYAML[map[string]any], fromYAML[[]any]
	return f
}()

func fromYAML[T any](text string) (value T, err error) {
	data, err := object.ToJSON([]byte(text))
	if err == nil {
		err = json.Unmarshal(data, &value)
	}
	return value, err
}
