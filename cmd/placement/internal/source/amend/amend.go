// Package amend makes the changes to rendered objects that every renderer needs:
// their namespace, and the marks for what is unknown or secret. It changes no
// object that it is given.
package amend

import (
	"bytes"
	"encoding/json"
	"regexp"
	"slices"
	"strconv"

	"github.com/placement/placement/cmd/placement/internal/object"
)

var (
	clusterScopedKind = regexp.MustCompile(`^(Namespace|Node|PersistentVolume|CustomResourceDefinition|APIService|CSIDriver|ClusterRole|ClusterRoleBinding|` +
		`(Priority|Runtime|Storage|Device|Ingress|Compute)Class|(Mutating|Validating)(WebhookConfiguration|AdmissionPolicy|AdmissionPolicyBinding))$`)
	clusterScopedGroup = regexp.MustCompile(`^(karpenter\.|eks\.amazonaws\.com$|eksctl\.io$|\()`)
)

// Namespace puts the objects that name no namespace in one, if it is not empty,
// and takes those that cannot have one out of theirs.
func Namespace(objects []object.Object, namespace string) []object.Object {
	objects = slices.Clone(objects)
	for i, o := range objects {
		want := o.Metadata.Namespace
		switch {
		case o.Unrendered != nil:
		case clusterScopedKind.MatchString(o.Kind) || clusterScopedGroup.MatchString(o.Group):
			want = ""
		case want == "":
			want = namespace
		}
		if want != o.Metadata.Namespace {
			objects[i].Metadata.Namespace, objects[i].JSON = want, withNamespace(o.JSON, want)
		}
	}
	return objects
}

func withNamespace(text []byte, namespace string) []byte {
	var top map[string]json.RawMessage
	var metadata map[string]json.RawMessage
	if json.Unmarshal(text, &top) != nil || json.Unmarshal(top["metadata"], &metadata) != nil || metadata == nil {
		return text
	}
	if metadata["namespace"] = Encode(namespace); namespace == "" {
		delete(metadata, "namespace")
	}
	top["metadata"] = Encode(metadata)
	return Encode(top)
}

// Encode returns the JSON of what was decoded from JSON, and null for what has none.
func Encode(data any) []byte {
	var b bytes.Buffer
	e := json.NewEncoder(&b)
	e.SetEscapeHTML(false)
	if e.Encode(data) != nil {
		return []byte("null")
	}
	return bytes.TrimSpace(b.Bytes())
}

func decode(text []byte) (data any) {
	d := json.NewDecoder(bytes.NewReader(text))
	d.UseNumber()
	_ = d.Decode(&data) // an object's JSON is valid
	return data
}

// A Doubt says how much of a pod's placement may come from input that is not at hand.
type Doubt int

// The doubts, from the least.
const (
	NoDoubt     Doubt = iota
	MayTolerate       // a pod that has no tolerations may get some
	MayOverride       // its selector, affinity and tolerations may all be others
)

// Apply marks what is in doubt as unknown, in each pod and each set of values for one.
func (d Doubt) Apply(objects []object.Object) []object.Object {
	if d == NoDoubt {
		return objects
	}
	objects = slices.Clone(objects)
	for i, o := range objects {
		if o.Kind != "CustomResourceDefinition" {
			unknown := d.marks(decode(o.JSON))
			unknown.Set(o.Unknown)
			objects[i].Unknown = unknown
		}
	}
	return objects
}

func (d Doubt) marks(data any) (m object.Marks) {
	switch data := data.(type) {
	case []any:
		for i, entry := range data {
			m.Set(d.marks(entry), strconv.Itoa(i))
		}
	case map[string]any:
		for key, value := range data {
			m.Set(d.marks(value), key)
		}
		if data["containers"] != nil || data["nodeSelector"] != nil || data["affinity"] != nil {
			tolerations, _ := data["tolerations"].([]any)
			m.Set(object.Marks{Whole: d == MayOverride || len(tolerations) == 0}, "tolerations")
			m.Set(object.Marks{Whole: d == MayOverride}, "nodeSelector")
			m.Set(object.Marks{Whole: d == MayOverride}, "affinity")
		}
	}
	return m
}

// Fill writes object.Placeholder in each part that is marked unknown.
func Fill(o object.Object) object.Object {
	if o.Unknown.Any() {
		o.JSON, o.Unknown = Encode(replace(decode(o.JSON), o.Unknown, true, func(any) any { return object.Placeholder })), object.Marks{}
	}
	return o
}

// replace changes the marked parts of data in place. With add, it makes those that are absent.
func replace(data any, m object.Marks, add bool, with func(any) any) any {
	if m.Whole {
		return with(data)
	}
	for step, inner := range m.Parts {
		switch data := data.(type) {
		case map[string]any:
			if data[step] != nil || add && inner.Whole {
				data[step] = replace(data[step], inner, add, with)
			}
		case []any:
			if i, err := strconv.Atoi(step); err == nil && i >= 0 && i < len(data) {
				data[i] = replace(data[i], inner, add, with)
			}
		}
	}
	return data
}
