package placement_test

import (
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"reflect"
	"testing"

	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/placement/placement"
	"github.com/placement/placement/placementtest"
)

// verbs is what every list and affinity has. C is its core/v1 type.
type verbs[T, C any] interface {
	Validate() error
	String() string
	Keeper() string
	Hash() string
	Equal(T) bool
	ToCoreV1() C
}

func TestLawsOfEveryType(t *testing.T) {
	nodeAffinity := rapid.Map(placementtest.AnyAffinity(), func(a placement.Affinity) placement.NodeAffinity { return a.Node })
	t.Run("Taints", laws(placementtest.Taints(), placementtest.AnyTaints(), placement.TaintsFromCoreV1))
	t.Run("Tolerations", laws(placementtest.Tolerations(), placementtest.AnyTolerations(), placement.TolerationsFromCoreV1))
	t.Run("Requirements", laws(placementtest.Requirements(), placementtest.AnyRequirements(), placement.RequirementsFromCoreV1))
	t.Run("NodeAffinity", laws(placementtest.NodeAffinity(), nodeAffinity, placement.NodeAffinityFromCoreV1))
	t.Run("Affinity", laws(placementtest.Affinity(), placementtest.AnyAffinity(), placement.AffinityFromCoreV1))
}

func laws[T verbs[T, C], C any](valid, anything *rapid.Generator[T], from func(C) T) func(*testing.T) {
	return func(t *testing.T) {
		t.Run("core/v1 keeps order and meaning", rapid.MakeCheck(func(t *rapid.T) {
			v := anything.Draw(t, "v")
			back := from(v.ToCoreV1())
			require.Equal(t, v.String(), back.String())
			require.Equal(t, v.ToCoreV1(), back.ToCoreV1())
		}))
		t.Run("JSON has the shape of core/v1 and reads back", rapid.MakeCheck(func(t *rapid.T) {
			v := valid.Draw(t, "v")
			data, err := json.Marshal(v)
			require.NoError(t, err)
			var ours T
			var theirs C
			require.NoError(t, json.Unmarshal(data, &ours))
			require.NoError(t, json.Unmarshal(data, &theirs))
			require.Equal(t, v.String(), ours.String())
			require.Equal(t, v.String(), from(theirs).String())

			data, err = json.Marshal(v.ToCoreV1())
			require.NoError(t, err)
			require.NoError(t, json.Unmarshal(data, &ours))
			require.Equal(t, v.String(), ours.String())
		}))
		t.Run("keepers ignore order", rapid.MakeCheck(func(t *rapid.T) {
			v := anything.Draw(t, "v")
			other := from(v.ToCoreV1())
			shuffle(t, reflect.ValueOf(&other))
			require.Equal(t, v.Keeper(), other.Keeper())
			require.True(t, v.Equal(other))
			require.Equal(t, fmt.Sprintf("%x", sha256.Sum256([]byte(v.Keeper()))), other.Hash())
		}))
		t.Run("values are equal exactly when their keepers are, as a model says", func(t *testing.T) {
			var disguised, nearMisses int
			rapid.Check(t, func(t *rapid.T) {
				v := anything.Draw(t, "v")
				others := []T{anything.Draw(t, "other")}
				for i := range 8 {
					other := from(v.ToCoreV1())
					if i%2 == 0 {
						repeat(t, reflect.ValueOf(&other))
						other = from(other.ToCoreV1()) // a repeat shares memory with its original
					}
					if i >= 2 {
						edit(t, reflect.ValueOf(&other))
					}
					shuffle(t, reflect.ValueOf(&other))
					others = append(others, other)
				}
				for i, other := range others {
					same := meaning(v) == meaning(other)
					require.Equal(t, same, v.Keeper() == other.Keeper(), "%s\n%s", v, other)
					require.Equal(t, same, v.Equal(other), "%s\n%s", v, other)
					require.Equal(t, same, other.Equal(v), "%s\n%s", other, v)
					if same && v.String() != other.String() {
						disguised++
					} else if !same && i > 0 {
						nearMisses++
					}
				}
			})
			require.Greater(t, min(disguised, nearMisses), 100, "too few pairs to prove anything")
		})
		t.Run("nothing is changed or shared", rapid.MakeCheck(func(t *rapid.T) {
			v := anything.Draw(t, "v")
			core := v.ToCoreV1()
			requireIsolated(t, &core, func() any { return from(core) })
			requireIsolated(t, &v, func() any {
				yaml, err := any(v).(interface{ MarshalYAML() (any, error) }).MarshalYAML()
				return []any{v.ToCoreV1(), v.Validate(), v.String(), v.Keeper(), v.Hash(), v.Equal(from(core)), yaml, err}
			})
		}))
	}
}

func TestOperationsChangeAndShareNothing(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		in := struct {
			A, B placement.Taints
			Rs   placement.Requirements
			X    placement.NodeAffinity
			Pod  placement.Pod
			Node placement.Node
		}{
			placementtest.AnyTaints().Draw(t, "a"), placementtest.Taints().Draw(t, "b"),
			placementtest.AnyRequirements().Draw(t, "requirements"), placementtest.NodeAffinity().Draw(t, "x"),
			placementtest.Pod().Draw(t, "pod"), placementtest.Node().Draw(t, "node"),
		}
		in.Pod.Affinity = placementtest.AnyAffinity().Draw(t, "affinity")
		requireIsolated(t, &in, func() any {
			diff, _ := placement.Reconcile(in.A, in.A, in.B)
			both, _ := in.X.And(in.Pod.Affinity.Node)
			return []any{
				in.A.With(), in.A.With(in.B...), in.A.Without(), in.A.Only(in.A), in.A.Diff(in.B), diff,
				placement.Diff{Add: in.B}.Apply(nil), placement.GKEModuleKeeper("p", in.A, in.B),
				in.Rs.NodeAffinity(), both, in.Pod.Affinity.Lint(), in.Pod.Explain(in.Node), in.Pod.Tolerations.Untolerated(in.A),
				placement.Stranded([]placement.Pod{in.Pod}, []placement.Node{in.Node}, nil),
			}
		})
	})
}
