package resolve_test

import (
	"encoding/json"
	"flag"
	"maps"
	"os"
	"slices"
	"strconv"
	"testing"

	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/placement/placement/cmd/placement/internal/format"
	"github.com/placement/placement/cmd/placement/internal/object"
	"github.com/placement/placement/cmd/placement/internal/resolve"
	"github.com/placement/placement/cmd/placement/internal/snapshot"
	"github.com/placement/placement/cmd/placement/internal/source/plan"
	"github.com/placement/placement/impact"
)

func TestMain(m *testing.M) {
	for name, value := range map[string]string{"rapid.seed": "1", "rapid.checks": "60", "rapid.nofailfile": "true"} {
		if err := flag.Set(name, value); err != nil {
			panic(err)
		}
	}
	m.Run()
}

// forPools keeps the objects that declare pools.
type forPools []object.Object

func (s *forPools) Unread(object.Unread) {}
func (s *forPools) Note(string)          {}
func (s *forPools) Object(o object.Object) error {
	r, err := format.Read(o)
	if r.ForPools {
		*s = append(*s, o)
	}
	return err
}

// replacePart puts a value at a drawn place in data, and returns the result and the path.
func replacePart(t *rapid.T, data, value any, top bool) (any, []string) {
	var path []string
	switch parts := data.(type) {
	case map[string]any:
		if len(parts) > 0 && (top || rapid.IntRange(0, 9).Draw(t, "deeper") > 0) {
			keys := slices.Sorted(maps.Keys(parts))
			key := keys[rapid.Uint64().Draw(t, "field")%uint64(len(keys))]
			parts[key], path = replacePart(t, parts[key], value, false)
			return data, append([]string{key}, path...)
		}
	case []any:
		if len(parts) > 0 && rapid.IntRange(0, 9).Draw(t, "deeper") > 0 {
			i := rapid.IntRange(0, len(parts)-1).Draw(t, "entry")
			parts[i], path = replacePart(t, parts[i], value, false)
			return data, append([]string{strconv.Itoa(i)}, path...)
		}
	}
	return value, nil
}

func TestAnyPartOfAPlanMayBeUnknownSecretOrWrong(t *testing.T) {
	var plans []forPools
	for _, name := range []string{"eks-upgrade", "eks-unknown", "gke-pools", "gke-emptied", "aks-pools", "karpenter"} {
		f, err := os.Open("../../testdata/plans/" + name + ".json")
		require.NoError(t, err)
		var objects forPools
		require.NoError(t, plan.Read(name, f, &objects))
		require.NoError(t, f.Close())
		plans = append(plans, objects)
	}
	rapid.Check(t, func(t *rapid.T) {
		objects := slices.Clone(rapid.SampledFrom(plans).Draw(t, "plan"))
		for range rapid.IntRange(1, 6).Draw(t, "edits") {
			o := &objects[rapid.IntRange(0, len(objects)-1).Draw(t, "object")]
			var data any
			require.NoError(t, json.Unmarshal(o.JSON, &data))
			value := rapid.SampledFrom([]any{nil, nil, "hush", "hush", "hush !", 0, -1, true}).Draw(t, "value")
			data, path := replacePart(t, data, value, true)
			o.JSON, _ = json.Marshal(data)
			marks := &o.Secret
			if value == nil && o.Sides == object.After {
				marks = &o.Unknown
			}
			var more object.Marks
			more.Set(*marks)
			more.Set(object.Marks{Whole: true}, path...)
			*marks = more
		}
		set, err := snapshot.Pools(objects, "")
		if err != nil {
			require.NotContains(t, err.Error(), "hush")
			return
		}
		r := resolve.Pools(set, resolve.Cluster{})
		_, err = impact.Review(nil, r.Sides.Before, r.Sides.After)
		require.NoError(t, err)
		printed, err := json.Marshal([]any{r.Shown, r.Changes, r.Problems, r.NotChecked})
		require.NoError(t, err)
		require.NotContains(t, string(printed), "hush")
	})
}
