package plan

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/placement/placement/cmd/placement/internal/legacy/cluster"
	"github.com/placement/placement/cmd/placement/internal/legacy/document"
	"github.com/placement/placement/cmd/placement/internal/legacy/pool"
	"github.com/placement/placement/cmd/placement/internal/legacy/poolfile"
	"github.com/placement/placement/cmd/placement/internal/legacy/tree"
	"github.com/placement/placement/cmd/placement/internal/words"
)

// readManifests reads the NodePools and node classes that a plan applies to the cluster.
func readManifests(p *plan, set *pool.Set) {
	var unknown, workloads []string
	resources := slices.Concat(p.managed("kubernetes_manifest"), p.managed("kubectl_manifest"))
	set.Changes = append(set.Changes, changesOf(resources, func(r *resource, s side) *pool.Pool {
		manifest := manifestOf(r, s)
		switch kind := manifest.Get("kind").Text(); {
		case poolfile.IsNodePool(manifest):
			return poolfile.NodePool(manifest, r.address)
		case kind == pool.Unknown:
			if old := manifestOf(r, before); poolfile.IsNodePool(old) {
				return poolfile.NodePool(unknownNodePool(old), r.address)
			}
			unknown = append(unknown, r.address)
		case poolfile.IsNodeClass(manifest) && s == before:
			set.ClassesBefore = append(set.ClassesBefore, poolfile.NodeClass(manifest))
		case poolfile.IsNodeClass(manifest):
			set.ClassesAfter = append(set.ClassesAfter, poolfile.NodeClass(manifest))
			if r.changes && !r.values[before].IsNull() {
				set.NotChecked = append(set.NotChecked, "What "+r.address+" does to the image and the zones of its NodePools.")
			}
		case s == after && slices.Contains(cluster.WorkloadKinds, kind):
			workloads = append(workloads, r.address)
		}
		return nil
	})...)
	if unknown != nil {
		set.NotChecked = append(set.NotChecked, fmt.Sprintf("%s, which may hold a NodePool and %s known only after the apply.", words.Some(unknown), words.Pick(len(unknown), "is", "are")))
	}
	noteWorkloads(p, workloads, set)
}

func manifestOf(r *resource, s side) tree.Value {
	v := r.values[s]
	if r.kind == "kubernetes_manifest" {
		if v.Get("manifest").IsNull() { // as it is after an import
			return v.Get("object")
		}
		return v.Get("manifest")
	}

	body := v.Get("yaml_body")
	if body.IsUnknown() {
		return tree.New(tree.Marked{Unknown: true})
	}
	// The body is always marked sensitive, so only sensitive_fields says what is.
	// The parser's error could quote it.
	var m tree.Marked
	documents, err := document.File{Text: []byte(body.Text())}.Documents()
	if err == nil && len(documents) > 0 {
		err = json.Unmarshal(documents[0].JSON, &m.Data)
	}
	if err != nil && strings.Contains(body.Text(), "NodePool") {
		body.Fail("valid YAML, with no key repeated")
	}
	m.Sensitive = mark(m.Data, "", v.Get("sensitive_fields").Texts())
	manifest := tree.New(m)
	r.nested = append(r.nested, manifest)
	return manifest
}

// mark returns the marks for the parts of data that have one of these dotted paths.
func mark(data any, path string, sensitive []string) any {
	if slices.Contains(sensitive, path) {
		return true
	}
	marks := map[string]any{}
	fields, _ := data.(map[string]any)
	for name, field := range fields {
		marks[name] = mark(field, strings.TrimPrefix(path+"."+name, "."), sensitive)
	}
	return marks
}

// unknownNodePool returns a NodePool of which only the name is known.
func unknownNodePool(old tree.Value) tree.Value {
	return tree.New(tree.Marked{
		Data:    map[string]any{"metadata": map[string]any{"name": old.Get("metadata", "name").Text()}},
		Unknown: map[string]any{"spec": true},
	})
}
