package plan

import (
	"cmp"
	"errors"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"

	"github.com/placement/placement/cmd/placement/internal/object"
	"github.com/placement/placement/cmd/placement/internal/setting"
)

// A manifest is what a resource applies to the cluster.
type manifest struct {
	data            map[string]any
	unknown, secret object.Marks
}

var wrappers = map[string]func(object.Object) (manifest, error){
	"kubernetes_manifest": kubernetesManifest,
	"kubectl_manifest":    kubectlManifest,
}

var errNotYAML = errors.New("yaml_body: want valid YAML, with no key repeated") // the parser's error could quote it

// applied returns the objects that a resource applies. earlier are those before the change.
func (s stream) applied(resource object.Object, unwrap func(object.Object) (manifest, error), earlier []object.Object) ([]object.Object, error) {
	m, err := unwrap(resource)
	unread := object.Unread{Kind: resource.Kind, Name: resource.Metadata.Name, Source: resource.Origin.File, Sides: resource.Sides}
	switch isUnknown := m.unknown.At("kind").Whole || m.unknown.At("apiVersion").Whole; {
	case errors.Is(err, errNotYAML) && !strings.Contains(string(resource.JSON), "NodePool"):
		unread.Reason = "its manifest is not valid YAML"
	case err != nil:
		return nil, err
	case isUnknown && len(earlier) == 1 && declaresNodes(earlier[0].Kind):
		m = withUnknownSpec(earlier[0])
	case isUnknown:
		unread.Reason = "its manifest is known only after the apply"
	}
	if unread.Reason != "" {
		s.sink.Unread(unread)
		return nil, nil
	}
	if m.data == nil {
		return nil, nil
	}
	if m.unknown.At("metadata", "name").Whole {
		m.setMetadata("name", object.Placeholder)
	}
	data, err := json.Marshal(m.data, json.Deterministic(true), lenient)
	if err != nil {
		return nil, err
	}
	objects, err := object.FromJSON(data, resource.Origin)
	if err != nil {
		return nil, errors.New("its manifest is not a Kubernetes object") // the cause could quote it
	}
	for i := range objects {
		o := &objects[i]
		o.Origin, o.Input, o.Sides, o.Resource, o.Unknown, o.Secret = resource.Origin, resource.Input, resource.Sides, resource.Resource, m.unknown, m.secret
		o.Metadata.UID = ""           // it is declared here, even if it was imported from a server
		if o.Kind != m.data["kind"] { // the items of a list have other paths
			o.Unknown, o.Secret = object.Marks{}, object.Marks{Whole: m.secret.Any()}
		}
	}
	return objects, nil
}

func declaresNodes(kind string) bool {
	return kind == "NodePool" || kind == "ComputeClass" || strings.HasSuffix(kind, "NodeClass")
}

// withUnknownSpec returns an object of which only the type and the name are known.
func withUnknownSpec(old object.Object) manifest {
	m := manifest{data: map[string]any{"apiVersion": old.Group + "/" + old.Version, "kind": old.Kind}}
	m.setMetadata("name", old.Metadata.Name)
	m.unknown.Set(object.Marks{Whole: true}, "spec")
	m.secret.Set(old.Secret.At("metadata", "name"), "metadata", "name")
	return m
}

func (m manifest) setMetadata(field, value string) {
	metadata, ok := m.data["metadata"].(map[string]any)
	if !ok {
		metadata = map[string]any{}
		m.data["metadata"] = metadata
	}
	metadata[field] = value
}

func kubernetesManifest(resource object.Object) (m manifest, err error) {
	r, field := setting.Read(resource), "manifest"
	if r.Get(field).IsNull() { // as it is after an import
		field = "object"
	}
	m.unknown, m.secret = resource.Unknown.At(field), resource.Secret.At(field)
	if unmarshal(r.Get(field).JSON(), &m.data) != nil {
		r.Get(field).Fail("a map")
	}
	return m, r.Err()
}

// kubectlManifest follows sensitive_fields, since the body is always marked sensitive.
func kubectlManifest(resource object.Object) (m manifest, err error) {
	r := setting.Read(resource)
	body := r.Get("yaml_body").Text()
	if body.IsUnknown() || body.Value == "" {
		m.unknown.Whole = body.IsUnknown()
		return m, r.Err()
	}
	var first []byte // the provider applies no other
	err = object.Read(resource.Origin.File, strings.NewReader(body.Value), func(o object.Object) error {
		if first == nil {
			first = o.JSON
		}
		return nil
	})
	if err != nil || unmarshal(first, &m.data) != nil {
		return manifest{}, errNotYAML
	}
	if namespace := r.Get("override_namespace").Text(); namespace.Has() || namespace.IsUnknown() {
		m.setMetadata("namespace", cmp.Or(namespace.Value, object.Placeholder))
	}
	fields := r.Get("sensitive_fields").Texts()
	m.secret = marksAt(m.data, "", fields.Value)
	m.secret.Set(object.Marks{Whole: fields.IsUnknown()}, "spec")
	return m, r.Err()
}

// marksAt marks the parts of data that have one of these dotted paths. A key may hold dots too.
func marksAt(data any, path string, paths []string) (m object.Marks) {
	if path != "" && slices.Contains(paths, path) {
		return object.Marks{Whole: true}
	}
	if slices.ContainsFunc(paths, func(p string) bool { return strings.HasPrefix(p, path) }) {
		fields, _ := data.(map[string]any)
		for name, field := range fields {
			m.Set(marksAt(field, strings.TrimPrefix(path+"."+name, "."), paths), name)
		}
	}
	return m
}
