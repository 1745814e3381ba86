package sdkv2_test

import (
	"testing"

	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/placement/placement"
	"github.com/placement/placement/internal/testkit"
	"github.com/placement/placement/placementtest"
	"github.com/placement/placement/platform"
	"github.com/placement/placement/terraform/sdkv2"
)

type adapter[T any] interface {
	Schema() *schema.Schema
	Expand(any) (T, error)
	Flatten(T, any) []any
}

// survivesTheState checks that whatever is flattened into a real state, over
// whatever was there, expands to the same and is then left alone.
func survivesTheState[T interface{ Keeper() string }](a adapter[T], values *rapid.Generator[T]) func(*testing.T) {
	return rapid.MakeCheck(func(t *rapid.T) {
		r := &schema.Resource{Schema: map[string]*schema.Schema{"x": a.Schema()}}
		d := r.Data(nil)
		d.SetId("1")
		second := values.Draw(t, "second")
		for _, live := range []T{values.Draw(t, "first"), second, second} {
			require.NoError(t, d.Set("x", a.Flatten(live, d.Get("x"))))
			d = r.Data(d.State())
			got, err := a.Expand(d.Get("x"))
			require.NoError(t, err)
			require.Equal(t, live.Keeper(), got.Keeper())
		}
	})
}

// withValueSets has each "values" as a set, as the Kubernetes provider does.
type withValueSets struct{ sdkv2.Affinity }

func (a withValueSets) Schema() *schema.Schema {
	var convert func(*schema.Schema) *schema.Schema
	convert = func(s *schema.Schema) *schema.Schema {
		if block, ok := s.Elem.(*schema.Resource); ok {
			for name, attribute := range block.Schema {
				if convert(attribute); name == "values" {
					attribute.Type = schema.TypeSet
				}
			}
		}
		return s
	}
	return convert(a.Affinity.Schema())
}

func TestFlattenedValuesSurviveTheState(t *testing.T) {
	dedicated := rapid.Map(placementtest.Requirements(), func(rs placement.Requirements) platform.DedicatedNodeAffinities {
		return platform.DedicatedNodeAffinities{{Name: "n", AZName: "z", InstanceTypes: []string{"t"}, Affinity: rs, MaxCPU: int32(len(rs))}}
	})
	t.Run("taints", survivesTheState(sdkv2.Taints{Spelling: placement.UpperSnake}, placementtest.Taints()))
	t.Run("other names", survivesTheState(sdkv2.Taints{KeyName: "value", ValueName: "v", EffectName: "e", ValueNeverNull: true}, placementtest.Taints()))
	t.Run("strings", survivesTheState(sdkv2.Taints{AsText: true}, placementtest.Taints()))
	t.Run("requirements", survivesTheState(sdkv2.Requirements{}, placementtest.Requirements()))
	t.Run("tolerations", survivesTheState(sdkv2.Tolerations{}, placementtest.Tolerations()))
	t.Run("affinity", survivesTheState(sdkv2.Affinity{}, placementtest.Affinity()))
	t.Run("affinity with sets", survivesTheState(withValueSets{}, placementtest.Affinity()))
	t.Run("nowhere", survivesTheState(sdkv2.Affinity{}, rapid.SampledFrom([]placement.Affinity{{}, {Node: placement.NodeAffinity{Required: []placement.Term{}}}})))
	t.Run("dedicated", survivesTheState(sdkv2.DedicatedNodeAffinities{}, dedicated))
}

func TestFlattenKeepsAnEqualPrior(t *testing.T) {
	prior := []any{map[string]any{"key": "b", "operator": "", "effect": "NO_SCHEDULE"}, map[string]any{"key": "a", "effect": "NoExecute"}}
	assert.Equal(t, prior, sdkv2.Tolerations{}.Flatten(testkit.Taints("a:NoExecute,b:NoSchedule").Tolerations(), prior))
}

func TestAnAffinityNeedsOnlyTheAttributesThatItUses(t *testing.T) {
	x := sdkv2.Affinity{}.Schema()
	below := func(s *schema.Schema) map[string]*schema.Schema { return s.Elem.(*schema.Resource).Schema }
	delete(below(x), "node_affinity")
	delete(below(below(below(x)["pod_affinity"])["required_during_scheduling_ignored_during_execution"]), "match_label_keys")
	set := func(a placement.Affinity) error {
		return (&schema.Resource{Schema: map[string]*schema.Schema{"x": x}}).Data(nil).Set("x", sdkv2.Affinity{}.Flatten(a, nil))
	}
	near := func(keys ...string) placement.Affinity {
		return placement.Affinity{Pod: placement.PodAffinity{Required: []placement.PodTerm{{TopologyKey: "zone", MatchLabelKeys: keys}}}}
	}
	require.NoError(t, set(near()))
	require.ErrorContains(t, set(near("app")), "match_label_keys")
	require.ErrorContains(t, set(placement.Affinity{Node: placement.NodeAffinity{Required: []placement.Term{}}}), "node_affinity")
}
