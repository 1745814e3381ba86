// Package terraform follows the helm_release resources of a plan, as versions 2
// and 3 of Helm's provider install them.
package terraform

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"path"
	"slices"
	"strconv"
	"strings"

	"sigs.k8s.io/yaml"

	"github.com/placement/placement/cmd/placement/internal/object"
	"github.com/placement/placement/cmd/placement/internal/source/amend"
	"github.com/placement/placement/cmd/placement/internal/source/deploy"
	"github.com/placement/placement/cmd/placement/internal/source/helm"
	"github.com/placement/placement/cmd/placement/internal/source/lack"
	"github.com/placement/placement/cmd/placement/internal/source/limit"
	"github.com/placement/placement/cmd/placement/internal/source/pull"
)

// Release is the type of a helm_release.
var Release = object.Type{Group: object.Terraform, Kind: "helm_release"}

type release struct {
	Name       string `json:"name"`
	Namespace  string `json:"namespace"`
	Chart      string `json:"chart"`
	Repository string `json:"repository"`
	Version    string `json:"version"`

	Values       list[string]    `json:"values"`
	Set          list[setting]   `json:"set"`
	SetList      list[setting]   `json:"set_list"`
	SetSensitive list[setting]   `json:"set_sensitive"`
	PostRender   json.RawMessage `json:"postrender"`

	// These may be a placeholder.
	WriteOnlyRevision json.RawMessage `json:"set_wo_revision"`
	ReuseValues       json.RawMessage `json:"reuse_values"`
	NoHooks           json.RawMessage `json:"disable_webhooks"`
	Devel             json.RawMessage `json:"devel"`
}

type setting struct {
	Name  string `json:"name"`
	Value any    `json:"value"`
	Type  string `json:"type"`
}

// A list may be unknown as a whole or in some of its entries.
type list[T any] struct {
	entries    []T
	incomplete bool
}

func (l *list[T]) UnmarshalJSON(data []byte) error {
	var entries []json.RawMessage
	l.incomplete = json.Unmarshal(data, &entries) != nil
	for _, text := range entries {
		var entry T
		l.incomplete = json.Unmarshal(text, &entry) != nil || l.incomplete
		l.entries = append(l.entries, entry)
	}
	return nil
}

// Prepare names a helm_release as its release, and keeps only the marks that bear on what it renders.
func Prepare(o object.Object) object.Object {
	var r release
	_ = json.Unmarshal(amend.Fill(o).JSON, &r) // following it reports any fault
	o.Metadata = object.Metadata{Name: r.Name, Namespace: cmp.Or(r.Namespace, "default")}
	var secret object.Marks
	for _, field := range []string{"name", "namespace", "chart", "repository", "version"} {
		secret.Set(o.Secret.At(field), field)
	}
	for i := range r.Values.entries {
		secret.Set(o.Secret.At("values", strconv.Itoa(i)), "values", strconv.Itoa(i))
	}
	// A plan marks a whole set for one secret in it. The paths are in the configuration for all to see.
	for field, settings := range map[string][]setting{"set": r.Set.entries, "set_list": r.SetList.entries, "set_sensitive": r.SetSensitive.entries} {
		for i := range settings {
			marks := o.Secret.At(field, strconv.Itoa(i))
			secret.Set(object.Marks{Whole: marks.Any() || field == "set_sensitive"}, field, strconv.Itoa(i), "value")
			secret.Set(marks.Parts["name"], field, strconv.Itoa(i), "name")
		}
	}
	if o.Secret = secret; secret.At("name").Whole {
		o.Metadata.Name = o.Origin.File
	}
	if secret.At("namespace").Whole {
		o.Metadata.Namespace = ""
	}
	return o
}

// Follow renders a helm_release.
func Follow(ctx context.Context, j *deploy.Job) error {
	var spec release
	if err := deploy.Decode(j.Object.JSON, &spec); err != nil {
		return err
	}
	r := helm.Release{Name: spec.Name, Namespace: cmp.Or(spec.Namespace, "default")}
	if err := spec.mergeValues(&r.Values); err != nil {
		return err
	}
	if strings.Contains(string(spec.PostRender), "binary_path") {
		r.Values.Miss(amend.MayOverride)
		j.Note("The post-renderer")
	}
	if isSet(spec.WriteOnlyRevision) { // a plan never holds those values
		r.Values.Miss(amend.MayTolerate)
		j.Note("The values in set_wo")
	}
	if isSet(spec.ReuseValues) {
		r.Values.Miss(amend.MayTolerate)
		j.Note("The values that reuse_values keeps")
	}
	chart, err := spec.load(j)
	objects, err := j.Install(ctx, r, chart, err)
	if string(spec.NoHooks) == "true" {
		objects = slices.DeleteFunc(objects, helm.IsHook)
	}
	j.Add(r, objects)
	return err
}

func isSet(attribute json.RawMessage) bool {
	return !slices.Contains([]string{"", "null", "false", "0"}, string(attribute))
}

// firstDocument returns all of an entry of values that the provider reads.
func firstDocument(text string) []byte {
	if strings.Contains(text, "\n---") && limit.Aliases([]byte(text)) == nil {
		if first, err := yaml.YAMLToJSON([]byte(text)); err == nil {
			return first
		}
	}
	return []byte(text)
}

func (r release) mergeValues(values *helm.Values) error {
	if r.Values.incomplete || r.Set.incomplete || r.SetList.incomplete || r.SetSensitive.incomplete {
		values.Miss(amend.MayOverride)
	}
	for i, text := range r.Values.entries {
		if err := values.Merge(firstDocument(text)); err != nil {
			return fmt.Errorf("values[%d]: %w", i, err)
		}
	}
	for _, settings := range [][]setting{r.Set.entries, r.SetList.entries, r.SetSensitive.entries} {
		for _, s := range settings {
			if err := s.apply(values); err != nil {
				return err
			}
		}
	}
	return nil
}

func (s setting) apply(values *helm.Values) error {
	if s.Name == "" {
		return nil
	}
	var text string
	switch value := s.Value.(type) {
	case string:
		text = value
	case []any:
		var entries []string
		for _, entry := range value {
			if entry, _ := entry.(string); entry != "" {
				entries = append(entries, entry)
			}
		}
		text = "{" + strings.Join(entries, ",") + "}"
	}
	switch {
	case s.Type == "string":
		return values.Set(helm.String, s.Name, text)
	case s.Type == "literal" && !object.IsPlaceholder(s.Name): // not --set-literal: it is YAML, under one key
		delete(values.Tree, s.Name)
		return values.Merge([]byte(s.Name + ": " + text))
	}
	return values.Set(helm.Typed, s.Name, text)
}

func (r release) load(j *deploy.Job) (*helm.Chart, error) {
	at := pull.Chart{Repository: r.Repository, Name: r.Chart, Version: r.Version}
	if r.Version == object.Placeholder { // the provider fills it in when none is set
		at.Version = ""
	}
	if at.Version == "" && string(r.Devel) == "true" {
		at.Version = ">0.0.0-0"
	}
	if strings.Contains(r.Chart, "://") {
		at.Repository, at.Name = r.Chart, ""
		return j.Charts.Remote(at)
	}
	name, isURL := r.Chart, strings.Contains(r.Repository, "://")
	if !isURL && !strings.Contains(r.Chart, "/") && r.Repository != "" {
		name = r.Repository + "/" + r.Chart
	}
	// Helm looks on the disk first, even if it is given a repository.
	for _, dir := range j.Dirs {
		local := path.Join(dir, name)
		if !path.IsAbs(name) && !strings.HasPrefix(r.Repository, "oci://") && (j.Files.Has(path.Join(local, helm.ChartFile)) || path.Ext(name) == ".tgz" && j.Files.Has(local)) {
			if err := deploy.Require(j.Files, local); err != nil {
				return nil, err
			}
			return j.Charts.Local(j.Files, local)
		}
	}
	if !isURL {
		if at.Repository, at.Name, _ = strings.Cut(name, "/"); at.Name == "" || strings.Contains(at.Name, "/") || at.Repository == "" || strings.HasPrefix(name, ".") {
			return nil, lack.Errorf("its chart is neither beside the plan nor in the current directory")
		}
	}
	return j.Charts.Remote(at)
}

// Entries returns a plan's ConfigMap or Secret as the Kubernetes object, for Flux's objects to refer to.
func Entries(o object.Object) (object.Object, bool) {
	kind, field := deploy.ConfigMap, "data"
	switch strings.TrimSuffix(o.Kind, "_v1") {
	case "kubernetes_config_map":
	case "kubernetes_secret":
		kind, field = deploy.Secret, "stringData"
	default:
		return o, false
	}
	var resource struct {
		Metadata []object.Metadata `json:"metadata"`
		Data     map[string]any    `json:"data"`
	}
	if o.Group != object.Terraform || json.Unmarshal(amend.Fill(o).JSON, &resource) != nil || len(resource.Metadata) != 1 {
		return o, false
	}
	entries := object.Object{Type: kind, JSON: amend.Encode(map[string]any{field: resource.Data}), Origin: o.Origin, Input: o.Input, Sides: o.Sides}
	entries.Metadata = object.Metadata{Name: resource.Metadata[0].Name, Namespace: resource.Metadata[0].Namespace}
	entries.Secret.Set(o.Secret.At("data"), field)
	return entries, true
}
