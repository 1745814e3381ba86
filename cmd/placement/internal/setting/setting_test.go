package setting_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/placement/placement/cmd/placement/internal/object"
	"github.com/placement/placement/cmd/placement/internal/setting"
)

func marked(paths ...string) (m object.Marks) {
	for _, path := range paths {
		m.Set(object.Marks{Whole: true}, strings.Split(path, ".")...)
	}
	return m
}

func TestWhatIsDerivedKeepsTheMarks(t *testing.T) {
	secret := setting.Text{Value: "c3d-standard-4", Mark: setting.Mark{State: setting.Assumed, Secret: true}}
	for name, derived := range map[string]setting.Mark{
		"Map":     setting.Map(secret, strings.ToUpper).Mark,
		"Derived": setting.Derived(4, setting.Is("x").Mark, secret.Mark).Mark,
		"List":    setting.List(setting.Is("x"), secret).Mark,
		"Else":    setting.Text{}.Else(secret).Mark,
		"Or":      setting.Text{Mark: secret.Mark}.Or("e2-medium").Mark,
	} {
		assert.Equal(t, secret.Mark, derived, name)
	}
	assert.Equal(t, "(sensitive)", secret.String())
	assert.Equal(t, setting.Text{Mark: setting.Mark{State: setting.Unknown, Secret: true}}, secret.Certain())
}

func TestAnUnknownSettingHasNoValue(t *testing.T) {
	unknown := setting.NotKnown[string]()
	for _, s := range []setting.Texts{setting.List(setting.Is("a"), unknown), setting.Derived([]string{"a"}, unknown.Mark), setting.List(unknown.Or("a"))} {
		assert.Equal(t, setting.NotKnown[[]string](), s)
	}
	assert.False(t, unknown.Same(setting.Text{}))
	assert.Equal(t, setting.Is(0), setting.Is(0).Or(2), "0 is a value")
}

func TestAReaderPassesOnTheObjectsMarks(t *testing.T) {
	r := setting.Read(object.Object{
		JSON:    []byte(`{"size": 3, "on": true, "name": "${NAME}", "zones": ["a", null], "whole": {"k": "v"}, "part": {"k": "v", "${K}": "v"}}`),
		Unknown: marked("zones.1", "part.late"), Secret: marked("size", "whole", "part.k"),
	})
	assert.Equal(t, setting.Number{Value: 3, Mark: setting.Mark{State: setting.Known, Secret: true}}, r.Get("size").Number())
	assert.Equal(t, setting.Is(true), r.Get("on").Flag())
	assert.Equal(t, setting.Text{}, r.Get("absent", "too").Text())
	assert.True(t, r.Get("zones").Texts().IsUnknown())
	assert.True(t, r.Get("name").Text().IsUnknown())
	assert.Equal(t, setting.Is("${NAME}"), r.Get("name").Verbatim())

	var entries []string
	for _, e := range append(r.Get("whole").Entries(), r.Get("part").Entries()...) {
		entries = append(entries, e.Key.String()+"="+e.Value.Text().String())
	}
	assert.Equal(t, []string{"(sensitive)=(sensitive)", "(known after apply)=(known after apply)", "k=(sensitive)", "late=(known after apply)"}, entries)
	require.NoError(t, r.Err())
}

func TestAFaultNamesItsPlaceAndNoSecret(t *testing.T) {
	for want, read := range map[string]func(setting.Reader){
		"labels.(sensitive): want a text":                func(r setting.Reader) { r.Get("labels").Entries()[0].Value.Text() },
		"block[0].max: want a whole number of 0 or more": func(r setting.Reader) { r.Block("block").Get("max").Number() },
		"block: want a map":                              func(r setting.Reader) { r.Get("block", "max") },
		"labels: want a list":                            func(r setting.Reader) { r.Get("labels").List() },
	} {
		r := setting.Read(object.Object{JSON: []byte(`{"labels": {"hush": [1]}, "block": [{"max": -1}]}`), Secret: marked("labels")})
		read(r)
		assert.EqualError(t, r.Err(), want)
	}
}

func TestAComputedAttribute(t *testing.T) {
	inBlock := func(attributes map[string]bool) *object.Config {
		return &object.Config{Blocks: map[string][]*object.Config{"node": {{Attributes: attributes}}}}
	}
	for name, c := range map[string]struct {
		config       *object.Config
		old, unknown string
		want         setting.State
	}{
		"new, with no configuration":     {nil, "", "node.0.type", setting.Assumed},
		"it had the default":             {nil, "SMALL", "node.0.type", setting.Assumed},
		"it had another value":           {nil, "large", "node.0.type", setting.Unknown},
		"it is omitted":                  {inBlock(nil), "large", "node.0.type", setting.Known},
		"it is a variable":               {inBlock(map[string]bool{"type": false}), "", "node.0.type", setting.Assumed},
		"it is a reference":              {inBlock(map[string]bool{"type": true}), "", "node.0.type", setting.Unknown},
		"its block is omitted":           {&object.Config{}, "", "node", setting.Known},
		"its block may be a dynamic one": {&object.Config{}, "", "node.0.type", setting.Assumed},
	} {
		r := setting.Read(object.Object{
			Type: object.Type{Group: object.Terraform}, JSON: []byte(`{}`), Sides: object.After, Unknown: marked(c.unknown),
			Resource: &object.Resource{Created: true, Config: c.config},
		}).Replacing(setting.Read(object.Object{JSON: []byte(`{"node": [{"type": "` + c.old + `"}]}`)}))
		got := r.Block("node").Get("type").TextOr("small")
		assert.Equal(t, c.want, got.State, name)
		assert.Equal(t, c.want != setting.Unknown, got.Value == "small", name)
	}
	updated := setting.Read(object.Object{Type: object.Type{Group: object.Terraform}, JSON: []byte(`{}`), Sides: object.After, Unknown: marked("type"), Resource: &object.Resource{}})
	assert.True(t, updated.Get("type").TextOr("small").IsUnknown(), "an update shows what is unset")
}

func TestDigests(t *testing.T) {
	of := func(text string) setting.Reader { return setting.Read(object.Object{JSON: []byte(text)}) }
	assert.Equal(t, of(`{"a": 1}`).Digest(), of(`{"b": null, "a": 1, "c": [{"d": ""}]}`).Digest())
	assert.NotEqual(t, of(`{"a": 1}`).Digest(), of(`{"a": 2}`).Digest())
	assert.True(t, of(`[{"a": []}]`).Digest().IsAbsent())

	assert.Equal(t, of(`{"a": "${A}", "b": 1}`).Placeholders(), of(`{"a": "${A}", "b": 2}`).Placeholders())
	assert.NotEqual(t, of(`{"a": ["${A}"]}`).Placeholders(), of(`{"a": ["${B}"]}`).Placeholders())
}
