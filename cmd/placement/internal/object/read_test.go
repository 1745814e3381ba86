package object_test

import (
	"errors"
	"fmt"
	"io"
	"strings"
	"testing"
	"testing/iotest"
	"unicode/utf8"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/text/encoding/unicode"

	"github.com/placement/placement/cmd/placement/internal/object"
)

func podYAML(name string) string {
	return "apiVersion: v1\nkind: Pod\nmetadata:\n  name: " + name + "\nspec: {}\n"
}

func podJSON(name string) string {
	return `{"apiVersion": "v1", "kind": "Pod", "metadata": {"name": "` + name + `"}, "spec": {}}`
}

func utf16(order unicode.Endianness, text string) string {
	encoded, _ := unicode.UTF16(order, unicode.UseBOM).NewEncoder().String(text)
	return encoded
}

func read(text string) (objects []object.Object, err error) {
	err = object.Read("f", strings.NewReader(text), func(o object.Object) error {
		objects = append(objects, o)
		return nil
	})
	return objects, err
}

// places lists objects as "Pod a:1".
func places(objects []object.Object) string {
	var list []string
	for _, o := range objects {
		list = append(list, fmt.Sprintf("%s:%d", o, o.Origin.Line))
	}
	return strings.Join(list, ", ")
}

func TestNoObjectIsLostAndEachKnowsItsLine(t *testing.T) {
	a, b, both := podYAML("a"), podYAML("b"), podYAML("a")+"---\n"+podYAML("b")
	for name, c := range map[string]struct {
		text string
		a, b int
	}{
		"documents":             {both, 1, 7},
		"ended with dots":       {a + "...\n---\n" + b + "...\n", 1, 8},
		"only dots between":     {a + "...\n" + b, 1, 7},
		"CR":                    {strings.ReplaceAll(both, "\n", "\r"), 1, 7},
		"BOM and CRLF":          {"\ufeff" + strings.ReplaceAll(both, "\n", "\r\n"), 1, 7},
		"a BOM in each":         {"\ufeff" + a + "---\n\ufeff" + b + "\ufeff---\n", 1, 7},
		"UTF-16":                {utf16(unicode.LittleEndian, both), 1, 7},
		"UTF-16, big-endian":    {utf16(unicode.BigEndian, podJSON("a")+podJSON("b")), 1, 1},
		"comments":              {"---\n# Source: a\n---\n" + both + "--- # end\n", 4, 10},
		"a directive":           {"%YAML 1.2\n---\n" + both, 3, 9},
		"on the dashes' line":   {"--- " + podJSON("a") + "\n--- {kind: Pod, metadata: {name: b}}", 1, 2},
		"dashes in a text":      {a + "x: |\n  ---\n---a: b\n---\n" + b, 1, 10},
		"Helm's registry":       {"Pulled: r/a:1\nDigest: sha256:0\n---\n" + a + "Pulled: r/b:1\nDigest: sha256:1\n---\n" + b, 4, 12},
		"JSON back to back":     {podJSON("a") + "\n\n" + podJSON("b"), 1, 3},
		"JSON between dashes":   {podJSON("a") + "\n---\n" + podJSON("b"), 1, 3},
		"JSON with a comment":   {podJSON("a") + " # a\n---\n# b\n" + podJSON("b"), 1, 4},
		"an array":              {"[\n" + podJSON("a") + ",\n" + podJSON("b") + "]", 2, 3},
		"nested lists":          {`{"kind": "List", "items": [` + podJSON("a") + ",\n" + `{"kind": "PodList", "items": [` + "\n" + `{"metadata": {"name": "b"}}]}]}`, 1, 3},
		"the kind comes last":   {"apiVersion: v1\nitems:\n- metadata: {name: a}\n- metadata:\n    name: b\nkind: PodList\n", 3, 4},
		"only some have a kind": {"apiVersion: v1\nitems:\n- " + podJSON("a") + "\n- metadata: {name: b}\nkind: PodList\n", 3, 4},
		"an empty list too":     {both + "---\n{apiVersion: v1, kind: List, items: []}\n---\n{kind: List, items: null}", 1, 7},
		"harmless repeats":      {a + "kind: Pod\nspec: {x: 1, x: 2}\n---\n" + b + "metadata: {name: b}\n", 1, 9},
		"anchors":               {"kind: List\nitems:\n- &a {kind: Pod, metadata: {name: a}}\n- {<<: *a, metadata: {name: b}}\n", 3, 4},
	} {
		objects, err := read(c.text)
		require.NoError(t, err, name)
		assert.Equal(t, fmt.Sprintf("Pod a:%d, Pod b:%d", c.a, c.b), places(objects), name)

		var slowly []object.Object
		require.NoError(t, object.Read("f", iotest.OneByteReader(strings.NewReader(c.text)), func(o object.Object) error {
			slowly = append(slowly, o)
			return nil
		}), name)
		assert.Equal(t, objects, slowly, name)
	}
}

func TestBadInputNamesTheLineAndTheCause(t *testing.T) {
	a := podYAML("a")
	for text, want := range map[string]string{
		"":                                  "f: it is empty",
		"# a\n---\nPulled: x\nDigest: y\n":  "f: it is empty",
		a + podYAML("b"):                    `f:8: the key "metadata" is repeated, which would lose an object`,
		a + a:                               `f:8: the key "metadata" is repeated`,
		a + "kind: Service\n":               `f:6: the key "kind" is repeated`,
		a + "metadata: {name: b}\n":         `f:6: the key "metadata" is repeated`,
		a + "---\n# x\nmetadata: {name: x}": "f:8: it has no kind",
		a + "items: []\n":                   "f:1: Pod a: it has items",
		a + "---\na: b\n c: d\n":            "f:8: it cannot be parsed as YAML: mapping values",
		a + "x: &x [*x]":                    "f:6: .* an anchor contains itself",
		a + "x: .inf":                       "f:6: .* a number is not one that JSON has",
		a + "x: {<<: 1}":                    "f:6: .* << needs a map",
		a + "x: " + strings.Repeat("[", 2000) + strings.Repeat("]", 2000):                            "nested more than 1000 deep",
		"kind: List\nitems:\n- kind: Pod\n  metadata: {name: a}\n  kind: Pod\n  metadata: {name: b}": `f:6: the key "metadata" is repeated`,
		`{"kind": "List", "items": [` + podJSON("a") + "],\n" + `"items": []}`:                       `f:2: the key "items" is repeated`,
		"kind: List\nitems:\n- kind: Service\n- spec: {}":                                            "f:4: it has no kind",
		"kind: List\nitems: {a: b}":                                                                  "f:1: items: want a list",
		"apiVersion: v1\nitems:\n- " + podJSON("a"):                                                  "cut short",
		"kind: Deployment.":                     `f:1: "Deployment." cannot be the name of a kind`,
		"[{metadata: {name: a}}]":               "f:1: it has no kind",
		podJSON("a") + "\n" + podJSON("b")[:20]: "f:2: it cannot be parsed as JSON: unexpected EOF",
		"{\n\"kind\": \"Pod\"\n\"spec\": {}}":   "f:3: it cannot be parsed as JSON",
		"NAME   READY\nweb    1/1\n":            "kubectl needs -o yaml",
		"kind: Pod\nmetadata: {name: 7}":        "f:1: metadata.name: want text, not a number",
		"kind: ENC[AES256_GCM,data:x]\n":        "sops --decrypt",
		utf16(unicode.LittleEndian, a)[2:]:      "UTF-16 with no byte order mark",
		strings.Repeat(`{"kind": "List", "items": [`, 20) + strings.Repeat("]}", 20): "lists within lists",
	} {
		_, err := read(text)
		assert.Regexp(t, want, err, text)
		assert.NotErrorIs(t, err, object.ErrTemplate, text)
	}
}

func TestATemplateThatFailsSaysSo(t *testing.T) {
	for _, text := range []string{"{{- if .Values.x }}\n" + podYAML("a") + "{{- end }}", podYAML("{{ .Release.Name }}"), podYAML("{{ .x }}-a")} {
		_, err := read(text)
		require.ErrorIs(t, err, object.ErrTemplate, text)
		_, err = object.ReadFound("f", strings.NewReader(text), func(object.Object) error { return nil })
		require.ErrorIs(t, err, object.ErrTemplate, text)
	}
}

func TestAnErrorQuotesNoValue(t *testing.T) {
	const secret = "apiVersion: v1\nkind: Secret\nstringData:\n  password: "
	for _, text := range []string{
		secret + "*hunter2", secret + "!!int hunter2", secret + "!!binary hunter2", secret + "{[hunter2]: x}", secret + `"\hunter2"`, secret + "@hunter2", secret + "!h!unter2",
		`{"kind": "Secret", "data": {"a": hunter2"}}}`, `{"kind": "Secret", "metadata": "hunter2"}`, "hunter2",
	} {
		_, err := read(text)
		require.Error(t, err, text)
		assert.NotContains(t, err.Error(), "unter", text)
	}
}

func TestTheErrorsOfOthersComeBack(t *testing.T) {
	stop := errors.New("stop")
	assert.Equal(t, stop, object.Read("f", strings.NewReader(podYAML("a")), func(object.Object) error { return stop }))
	for _, start := range []string{"", podYAML("a"), `{"items": [`} {
		_, err := object.ReadFound("f", io.MultiReader(strings.NewReader(start), iotest.ErrReader(stop)), func(object.Object) error { return nil })
		require.ErrorIs(t, err, stop, start)
	}
}

func TestAnObjectsJSONIsWholeAndRepeatsNoKey(t *testing.T) {
	for text, want := range map[string]string{
		"kind: A\nspec: {a: {x: 1}, a: {y: 2}}":                                    `{"kind": "A", "spec": {"a": {"y": 2}}}`,
		`[{"kind": "A", "spec": {"x": 1}, "spec": {"y": 9007199254740993}}]`:       `{"kind": "A", "spec": {"y": 9007199254740993}}`,
		`{"apiVersion": "a/v1", "kind": "AList", "items": [{"kind": "", "x": 1}]}`: `{"apiVersion": "a/v1", "kind": "A", "x": 1}`,
		"apiVersion: a.io/v1\nkind: Menu\nitems: [tea, {kind: hot}]":               `{"apiVersion": "a.io/v1", "kind": "Menu", "items": ["tea", {"kind": "hot"}]}`,
		"apiVersion: a.io/v1\nkind: AllowList\nmetadata: {name: n}":                `{"apiVersion": "a.io/v1", "kind": "AllowList", "metadata": {"name": "n"}}`,
		"- name: p\n  taint: []":                                                   `[{"name": "p", "taint": []}]`,
		"[]":                                                                       `[]`,
	} {
		objects, err := read(text)
		require.NoError(t, err, text)
		require.Len(t, objects, 1, text)
		assert.JSONEq(t, want, string(objects[0].JSON), text)
		assert.True(t, jsontext.Value(objects[0].JSON).IsValid(), text)
		assert.Equal(t, want[0] == '[', objects[0].Type == object.PoolList, text)
	}
}

func TestADirectoryHoldsOtherFilesToo(t *testing.T) {
	const skipped, refused = "skipped", "refused"
	for text, want := range map[string]string{
		"":   skipped,
		"[]": skipped,
		"{\n  // format\n  \"a\": {\"apiVersion\": \"v1\"},\n  /* x: y */\n}":    skipped,
		"replicas: {{ .x }}\nextra:\n  - apiVersion: v1\n":                       skipped,
		"kind: Deployment\nreplicas: 2\n":                                        skipped,
		"apiVersion: v2\nname: chart\n":                                          skipped,
		"apiVersion: 1\ndatasources: []\n":                                       skipped,
		"apiVersion: 1\ngroups: {{ .x }}\n":                                      skipped,
		"apiVersion: skaffold/v4beta6\nkind: Config\nmetadata: {name: a}\n":      skipped,
		"apiVersion: kustomize.config.k8s.io/v1beta1\nkind: Kustomization\n":     skipped,
		"apiVersion: kind.x-k8s.io/v1alpha4\nkind: Cluster\nnodes: []\n":         skipped,
		"apiVersion: ENC[x]\nkind: ENC[x]\nmetadata: {name: 'ENC[x]'}\nsops: {}": skipped,
		"- {op: add, path: /a, value: {apiVersion: v1, kind: Pod}}":              skipped,
		"- {name: play, hosts: all, tasks: []}":                                  skipped,
		"- {name: bug, color: red}":                                              skipped,
		`{"items": [{"kind": "book"}, 1]}`:                                       skipped,
		"[1]":                                                                    skipped,
		"\x00\x01binary":                                                         skipped,

		"- {name: p}":                                                                      "PoolList:1",
		"- {name: p, labels: {}, taint: []}":                                               "PoolList:1",
		"[" + podJSON("a") + "]":                                                           "Pod a:1",
		"{apiVersion: v1, kind: List, items: []}":                                          "",
		"{kind: Pod, metadata: {name: a}}\n---\n" + podYAML("b"):                           "Pod a:1, Pod b:3",
		"{kind: Pod, metadata: {name: a}}\n---\n{apiVersion: v1, kind: List}":              "Pod a:1",
		"apiVersion: v1\nkind: Secret\nmetadata: {name: s}\ndata: {a: 'ENC[x]'}\nsops: {}": "Secret s:1",

		podYAML("a") + " x: y":                  refused,
		podYAML("a") + podYAML("b"):             refused,
		"a: [\n---\n" + podYAML("a"):            refused,
		podYAML("a") + "---\nreplicas: 1":       refused,
		podJSON("a")[:30]:                       refused,
		"apiVersion: v1\nmetadata: {name: a}\n": refused,
		"{\n // x\n \"spec\": {\"a\": \"}{{\"}, \"apiVersion\": \"v1\" \"kind\"}": refused,
	} {
		var objects []object.Object
		wasSkipped, err := object.ReadFound("f", strings.NewReader(text), func(o object.Object) error {
			objects = append(objects, o)
			return nil
		})
		got := places(objects)
		if err != nil {
			got = refused
		} else if wasSkipped {
			got += skipped
		}
		assert.Equal(t, want, got, "%s\n%v", text, err)
	}
}

// A counter tells how far a file was read.
type counter struct {
	io.Reader
	n int
}

func (c *counter) Read(p []byte) (int, error) {
	n, err := c.Reader.Read(p)
	c.n += n
	return n, err
}

func TestALongListIsReadItemByItem(t *testing.T) {
	const items = 300
	note := strings.Repeat("x", 4000)
	for name, c := range map[string]struct{ start, item, end string }{
		"kubectl's JSON": {"{\"apiVersion\": \"v1\",\n\"items\": [\n", `{"apiVersion": "v1", "kind": "Pod",` + "\n" + `"metadata": {"name": "%d"},` + "\n" + `"x": "%s"},` + "\n", `null], "kind": "List"}`},
		"the server's":   {"{\"kind\": \"PodList\", \"apiVersion\": \"v1\",\n\"items\": [\n", `{"metadata": {"name": "%d"},` + "\n\n" + `"x": "%s"},` + "\n", "null]}"},
		"kubectl's YAML": {"apiVersion: v1\nitems:\n", "- {apiVersion: v1, kind: Pod, metadata: {name: '%d'},\n  x: %s}\n# -\n", "kind: List\nother:\n- 1\n- 2\n"},
		"indented YAML":  {"kind: PodList\nitems:\n", "  - metadata: {name: '%d'}\n    x:\n    - %s\n", ""},
		"a sequence":     {"# a\n\n", "- kind: Pod\n  metadata: {name: '%d'}\n  x: %s\n", ""},
	} {
		text := []byte(c.start)
		for i := range items {
			text = fmt.Appendf(text, c.item, i, note)
		}
		in, i := &counter{Reader: strings.NewReader(string(text) + c.end)}, 0
		require.NoError(t, object.Read("f", in, func(o object.Object) error {
			require.Equal(t, fmt.Sprintf("Pod %d:%d", i, 3+3*i), places([]object.Object{o}), name)
			require.Less(t, in.n-i*len(note), 400<<10, name)
			i++
			return nil
		}), name)
		assert.Equal(t, items, i, name)
	}
}

func TestALongListMayUseAnchors(t *testing.T) {
	objects, err := read("kind: List\nitems:\n- &a {kind: Pod}\n" + strings.Repeat("- {<<: *a, x: "+strings.Repeat("x", 4000)+"}\n", 100))
	require.NoError(t, err)
	assert.Len(t, objects, 101)
}

func TestWhatIsTooLargeIsRefused(t *testing.T) {
	laughs, merges := "a0: &a0 [x]\n", "a0: &a0 {"+strings.Repeat("k", 1000)+": 1}\n"
	for i := range 40 {
		laughs += fmt.Sprintf("a%d: &a%[1]d [*a%d, *a%[2]d, %s]\n", i+1, i, strings.Repeat("x", 1000))
		merges += fmt.Sprintf("a%d: &a%[1]d {<<: [*a%d, *a%[2]d]}\n", i+1, i)
	}
	long := strings.Repeat("x", 100_000)
	for name, text := range map[string]string{
		"JSON":           `{"kind": "A", "x": "` + strings.Repeat(long, 170) + `"}`,
		"YAML":           "kind: A\nx: " + strings.Repeat(long, 170),
		"aliases":        "a: &a " + long + "\nb: [" + strings.Repeat("*a,", 20_000) + "]",
		"nested aliases": laughs,
		"merges":         merges,
		"merged values":  "a: &a {x: " + long + "}\nb: [" + strings.Repeat("{<<: *a},", 200) + "]",
		"every document": strings.Repeat("kind: A\na: &a "+long+"\nb: ["+strings.Repeat("*a,", 100)+"]\n---\n", 2),
	} {
		_, err := read(text)
		assert.ErrorContains(t, err, "limit of 16 MiB", name)
	}
}

func TestFromJSONGivesEachItemTheOrigin(t *testing.T) {
	origin := object.Origin{File: "a.b", Line: 7}
	objects, err := object.FromJSON([]byte(`{"kind": "List", "items": [`+podJSON("a")+",\n"+podJSON("b")+"]}"), origin)
	require.NoError(t, err)
	assert.Equal(t, "Pod a:7, Pod b:7", places(objects))
	_, err = object.FromJSON([]byte(`{"spec": {}}`), origin)
	assert.ErrorContains(t, err, "a.b:7: it has no kind")
}

func BenchmarkAMapOfManyKeys(b *testing.B) {
	for _, n := range []int{5000, 50_000} {
		text := []byte("kind: ConfigMap\ndata:\n")
		for i := range n {
			text = fmt.Appendf(text, "  key-%d: value\n", i)
		}
		b.Run(fmt.Sprint("n=", n), func(b *testing.B) {
			for b.Loop() {
				_, err := read(string(text))
				require.NoError(b, err)
			}
		})
	}
}

// FuzzRead also holds that how a file arrives, and how its lines end, changes nothing.
func FuzzRead(f *testing.F) {
	for _, text := range []string{
		podYAML("a") + "---\n" + podJSON("b"), "- name: p\n", `{"kind": "PodList", "items": [{}, {"kind": "List", "items": []}]}`,
		"kind: List\nitems:\n- &a {kind: Pod, x: !!binary eA==}\n- <<: [*a]\n...\n",
	} {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		objects, err := read(text)
		for _, o := range objects {
			require.True(t, jsontext.Value(o.JSON).IsValid(), "%s", o.JSON)
			require.NotEmpty(t, o.Kind)
			require.Positive(t, o.Origin.Line)
		}
		_, _ = object.ReadFound("f", strings.NewReader(text), func(object.Object) error { return nil })
		if !utf8.ValidString(text) || strings.Contains(text, "\r") {
			return
		}
		var again []object.Object
		errAgain := object.Read("f", iotest.OneByteReader(strings.NewReader(strings.ReplaceAll(text, "\n", "\r\n"))), func(o object.Object) error {
			again = append(again, o)
			return nil
		})
		require.Equal(t, fmt.Sprint(err), fmt.Sprint(errAgain))
		require.Equal(t, objects, again)
	})
}
