package object

import (
	"bytes"
	"cmp"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"k8s.io/apimachinery/pkg/runtime/schema"
)

// A header is what tells what an object is.
type header struct {
	APIVersion string   `json:"apiVersion"`
	Kind       string   `json:"kind"`
	Metadata   Metadata `json:"metadata"`
	Spec       present  `json:"spec"`
	Items      present  `json:"items"`
}

type present bool

func (p *present) UnmarshalJSONFrom(d *jsontext.Decoder) error {
	value, err := d.ReadValue() // SkipValue goes token by token, which is slower
	*p = value.Kind() != jsontext.KindNull
	return err
}

func (h header) isNamed() bool { return h.Metadata.Name != "" || h.Metadata.GenerateName != "" }

func (h header) isList() bool {
	return strings.HasSuffix(h.Kind, "List") && (bool(h.Items) || !h.isNamed())
}

func (h header) object(data []byte, line int) Object {
	gvk := schema.FromAPIVersionAndKind(h.APIVersion, h.Kind)
	return Object{Type: Type{gvk.Group, h.Kind}, Version: gvk.Version, Metadata: h.Metadata, JSON: data, Origin: Origin{Line: line}}
}

// object passes on what is no list.
func (f *file) object(h header, data []byte, line int, list *document) error {
	f.hasContent = true
	if h.Kind == "" && list != nil { // the API server leaves it off the items of a PodList
		if h.Kind = strings.TrimSuffix(list.kind, "List"); h.Kind != "" {
			h.APIVersion = cmp.Or(h.APIVersion, list.apiVersion)
			var err error
			if data, err = withType(data, h); err != nil {
				return &fault{line, err}
			}
		}
	}
	o := h.object(data, line)
	switch {
	case f.found && list == nil && h.APIVersion != "" && isSettings(h, o.Group):
		return nil
	case h.Kind == "":
		return faultf(line, "it has no kind, so it is not a Kubernetes object")
	case !strings.Contains(o.Group, ".") && strings.Trim(h.Kind, kindLetters) != "": // it would pass for one with no pods
		return faultf(line, "%q cannot be the name of a kind", h.Kind)
	}
	return f.emit(o, h.APIVersion != "")
}

const kindLetters = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789-"

// isSettings tells the files of tools, such as Chart.yaml or a kubeconfig, from objects.
func isSettings(h header, group string) bool {
	return !h.isNamed() && !bool(h.Spec) || group == "skaffold" || group == "kustomize.config.k8s.io"
}

func withType(data []byte, h header) ([]byte, error) {
	typed, err := json.Marshal(map[string]string{"apiVersion": h.APIVersion, "kind": h.Kind}, json.Deterministic(true))
	if err != nil || len(bytes.TrimSpace(data[1:])) == 1 {
		return typed, err
	}
	return keepLast(slices.Concat(data[:len(data)-1], []byte{','}, typed[1:]))
}
