package plan_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/text/encoding/unicode"

	"github.com/placement/placement/cmd/placement/internal/object"
	"github.com/placement/placement/cmd/placement/internal/source/plan"
)

type sink struct {
	objects []object.Object
	unread  []object.Unread
	notes   []string
}

func (s *sink) Object(o object.Object) error { s.objects = append(s.objects, o); return nil }
func (s *sink) Unread(u object.Unread)       { s.unread = append(s.unread, u) }
func (s *sink) Note(sentence string)         { s.notes = append(s.notes, sentence) }

// sides lists the objects, as in "a.b before, a.b after".
func (s *sink) sides() string {
	var texts []string
	for _, o := range s.objects {
		texts = append(texts, o.Origin.File+" "+map[object.Sides]string{object.Before: "before", object.After: "after", object.Both: "both"}[o.Sides])
	}
	return strings.Join(texts, ", ")
}

func read(t *testing.T, text string) *sink {
	t.Helper()
	s := &sink{}
	require.NoError(t, plan.Read("plan.json", strings.NewReader(text), s))
	return s
}

func planOf(address, actions, change, rest string) string {
	kind, _, _ := strings.Cut(address[strings.LastIndex(address, "].")+1:], ".b")
	return fmt.Sprintf(`{"format_version":"1.2","resource_changes":[{"address":%q,"type":%q,"name":"b","change":{"actions":["%s"],%s}}]%s}`,
		address, strings.TrimPrefix(kind, "."), strings.ReplaceAll(actions, ",", `","`), change, rest)
}

func TestEachResourceIsOnItsSides(t *testing.T) {
	const same, edited = `"before":{"n":1},"after":{"n":1}`, `"before":{"n":1},"after":{"n":2}`
	for text, want := range map[string]string{
		planOf("a.b", "no-op", same, ""):                                             "a.b both",
		planOf("a.b", "update", edited, ""):                                          "a.b before, a.b after",
		planOf("a.b", "update", same+`,"after_unknown":{"m":true}`, ""):              "a.b before, a.b after",
		planOf("a.b", "delete,create", same, ""):                                     "a.b before, a.b after",
		planOf("a.b", "delete", `"before":{},"after":null`, ""):                      "a.b before",
		planOf("a.b", "forget", `"before":{}`, ""):                                   "a.b both",
		planOf("a.b", "forget,create", edited, ""):                                   "a.b both, a.b after",
		planOf("a.b", "delete", `"before":{"deletion_policy":"ABANDON"}`, ""):        "a.b before",
		planOf("google_a.b", "delete", `"before":{"deletion_policy":"ABANDON"}`, ""): "google_a.b both",
		planOf("a.b", "create", `"after":{}`, `,"prior_state":{"values":{"root_module":{"resources":[{"address":"a.b","values":{}}],
			"child_modules":[{"resources":[{"address":"module.m.data.c.d","mode":"data","values":{}}]}]}}}`): "a.b after, module.m.data.c.d both",
	} {
		assert.Equal(t, want, read(t, text).sides(), text)
	}
}

func TestAValueThatEitherSideMarksIsSecret(t *testing.T) {
	o := read(t, planOf("a.b", "update", `"before":{"k":[1]},"after":{"k":[1]},"before_sensitive":{"k":[true]},"after_sensitive":{"k":[false]}`, "")).objects[0]
	assert.True(t, o.Secret.At("k", "0").Whole)
}

func TestWhatWrappersPrintIsSkipped(t *testing.T) {
	text := planOf("a.b", "create", `"after":{}`, "")
	wide, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(text + "\r\n")
	require.NoError(t, err)
	for name, wrapped := range map[string]string{
		"setup-terraform": "[command]/tmp/terraform-bin show -json tfplan\n" + text + "\n::debug::stdout: " + text + "%0A\n::debug::exitcode: 0\n",
		"a prefix":        "12:00:00 INFO {unit}\n12:00:01 STDOUT tofu: " + text + "\n",
		"a log in JSON":   `{"level":"info"}` + "\n{ broken\n" + text + "\n" + `{"level":"info"}`,
		"indented":        strings.ReplaceAll(strings.ReplaceAll(text, "{", "{\n  "), `,"`, ",\n  \""),
		"UTF-16":          wide,
	} {
		assert.Equal(t, "a.b after", read(t, wrapped).sides(), name)
	}
}

func TestWhatIsNoPlanIsRefused(t *testing.T) {
	text := planOf("a.b", "create", `"after":{"hush":"hush"}`, "")
	for want, bad := range map[string]string{
		"it is empty":                " \n",
		"several plans":              text + "\n" + text,
		"it is cut short":            text[:len(text)-6],
		"it is broken":               strings.Replace(text, `:"hush"`, ":hush", 1),
		"has the wrong type":         `{"format_version":"1.2","resource_changes":{}}`,
		"it is a state":              `{"format_version":"1.0","values":{}}`,
		"a.b: manifest: want a map":  strings.ReplaceAll(planOf("kubernetes_manifest.b", "create", `"after":{"manifest":"hush"}`, ""), `"kubernetes_manifest.b"`, `"a.b"`),
		"yaml_body: want valid YAML": planOf("kubectl_manifest.b", "create", `"after":{"yaml_body":"kind: NodePool\nhush: ["}`, ""),
	} {
		err := plan.Read("plan.json", strings.NewReader(bad), &sink{})
		require.ErrorContains(t, err, want)
		assert.NotContains(t, err.Error(), "hush")
	}
}

func TestTheConfigurationShowsWhatIsSet(t *testing.T) {
	const configuration = `,"configuration":{"root_module":{"module_calls":{"m":{
		"expressions":{"fixed":{"references":["var.root"]},"late":{"references":["c.d.id"]}},
		"module":{"resources":[{"address":"a.b","expressions":{
			"constant":{"constant_value":null},"fixed":{"references":["var.fixed"]},"unset":{"references":["var.unset"]},
			"late":{"references":["var.late.x","var.late"]},"each":{"references":["each.value"]},
			"block":[{"refers":{"references":["data.c.d.id"]}}]}}]}}}}}`
	config := read(t, planOf(`module.m["x\"[0].y"].a.b`, "create", `"after":{}`, configuration)).objects[0].Resource.Config
	require.NotNil(t, config)
	assert.Equal(t, map[string]bool{"late": true, "each": false}, config.Attributes)
	assert.Equal(t, map[string]bool{"refers": true}, config.Blocks["block"][0].Attributes)
}

func TestManifestsAreUnwrapped(t *testing.T) {
	o := read(t, planOf("kubernetes_manifest.b", "create", `"after":{"manifest":{"apiVersion":"apps/v1","kind":"Deployment","spec":{"x":1}}},
		"after_unknown":{"object":true,"manifest":{"metadata":{"name":true}}},"after_sensitive":{"manifest":{"spec":true}}`, "")).objects[0]
	assert.Equal(t, object.Type{Group: "apps", Kind: "Deployment"}, o.Type)
	assert.Equal(t, object.Placeholder, o.Metadata.Name)
	assert.Equal(t, "kubernetes_manifest.b", o.Resource.Address)
	assert.True(t, o.Secret.At("spec", "x").Whole)

	o = read(t, planOf("kubectl_manifest.b", "create", `"after":{"override_namespace":"shop","sensitive_fields":["data.a.b"],
		"yaml_body":"{apiVersion: v1, kind: ConfigMap, metadata: {name: c}, data: {a.b: x, c: z}}"},"after_sensitive":{"yaml_body":true}`, "")).objects[0]
	assert.Equal(t, "ConfigMap shop/c", o.String())
	assert.True(t, o.Secret.At("data", "a.b").Whole)
	assert.False(t, o.Secret.At("data", "c").Any())
}

func TestAnUnknownManifest(t *testing.T) {
	was := func(kind string) string {
		return planOf("kubectl_manifest.b", "update", `"before":{"yaml_body":"{apiVersion: karpenter.sh/v1, kind: `+kind+`, metadata: {name: p}}"},"after":{},"after_unknown":{"yaml_body":true}`, "")
	}
	s := read(t, was("NodePool"))
	require.Len(t, s.objects, 2)
	assert.Equal(t, "NodePool p", s.objects[1].String())
	assert.True(t, s.objects[1].Unknown.At("spec").Whole)

	s = read(t, was("Other"))
	require.Len(t, s.unread, 1)
	assert.Equal(t, object.After, s.unread[0].Sides)
	assert.Equal(t, "kubectl_manifest.b before", s.sides())
}

func TestDeferredChangesAreNamed(t *testing.T) {
	s := read(t, `{"format_version":"1.2","planned_values":{},"deferred_changes":[{"resource_change":{"address":"a.b"}}]}`)
	assert.Equal(t, []string{"The changes that the plan defers: a.b."}, s.notes)
}

func FuzzRead(f *testing.F) {
	f.Add("log\n" + planOf("kubectl_manifest.b", "update", `"before":{"yaml_body":"kind: NodePool"},"after_unknown":true`, ""))
	f.Add(planOf("kubernetes_manifest.b", "forget,create", `"before":{"object":{"kind":"List","items":[]}},"after":{"manifest":{}}`, `,"prior_state":{}`))
	f.Fuzz(func(t *testing.T, text string) {
		s := &sink{}
		if plan.Read("plan.json", strings.NewReader(text), s) != nil {
			return
		}
		for _, o := range s.objects {
			require.NotNil(t, o.Resource)
			require.NotZero(t, o.Sides)
		}
	})
}
