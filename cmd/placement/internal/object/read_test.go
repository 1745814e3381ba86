package object_test

import (
	"fmt"
	"strings"
	"testing"
	"testing/iotest"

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
