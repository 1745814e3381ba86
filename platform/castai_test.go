package platform_test

import (
	"encoding/json"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/placement/placement"
	"github.com/placement/placement/internal/testkit"
	"github.com/placement/placement/platform"
)

func dedicated(t *testing.T, text string) (ds platform.DedicatedNodeAffinities) {
	t.Helper()
	require.NoError(t, json.Unmarshal([]byte(text), &ds))
	return ds
}

func TestOneObjectWithTwoAffinitiesGivesWholeBlocks(t *testing.T) {
	ds := dedicated(t, `{"name":"n","azName":"z","instance_types":["t"],"cpus_per_gpu":0,"max_cpu":8,
		"affinity":[{"key":"a","operator":"IN","values":["x"]},{"key":"b","operator":"exists"}]}`)
	require.NoError(t, ds.Validate())
	data, err := json.Marshal(ds)
	require.NoError(t, err)
	assert.JSONEq(t, `[{"name":"n","az_name":"z","instance_types":["t"],"max_cpu":8,
		"affinity":[{"key":"a","operator":"In","values":["x"]},{"key":"b","operator":"Exists","values":[]}]}]`, string(data))

	back, err := platform.DecodeDedicatedNodeAffinities(ds.Blocks())
	require.NoError(t, err)
	assert.True(t, ds.Equal(back))
	assert.Equal(t, "n in z types () affinity {a}", dedicated(t, `[{"name":"n","az_name":"z","affinity":{"key":"a","operator":"Exists"}}]`).String())
}

func TestDedicatedShapeProblemsHaveTheirPaths(t *testing.T) {
	var ds platform.DedicatedNodeAffinities
	err := json.Unmarshal([]byte(`[{},{"affinity":[{},{"values":[1.5]}],"max_cpu":"x","nam":"n"}]`), &ds)
	assert.Equal(t, []string{"[1].affinity[1].values[0] invalid", "[1].max_cpu invalid", "[1] unsupported"}, testkit.Places(err))
	_, err = platform.DecodeDedicatedNodeAffinities(make([]any, 10_001))
	require.ErrorIs(t, err, placement.ErrTooLarge)
}

func TestDedicatedValidate(t *testing.T) {
	const ok = `"name":"n","az_name":"z","instance_types":["t"]`
	for fields, want := range map[string][]string{
		`"affinity":{"key":"a","operator":"In"}`:                               {"[0].name required", "[0].az_name required", "[0].affinity[0].values required"},
		`"name":"n","az_name":"z","instance_types":[]`:                         nil,
		ok + `,"cpus_per_gpu":4`:                                               nil,
		ok + `,"min_gpus_per_node":3,"max_cpu":7`:                              nil,
		ok + `,"cpus_per_gpu":4,"min_gpus_per_node":2,"max_cpu":16`:            nil,
		ok + `,"cpus_per_gpu":4,"max_cpu":6`:                                   {"[0].max_cpu invalid"},
		ok + `,"cpus_per_gpu":4,"min_gpus_per_node":2,"max_cpu":12`:            {"[0].max_cpu invalid"},
		ok + `,"cpus_per_gpu":65536,"min_gpus_per_node":65536,"max_cpu":65536`: {"[0].max_cpu invalid"},
		`"name":"n","az_name":"z","instance_types":[null]`:                     {"[0].instance_types required"},
		ok + `,"cpus_per_gpu":-1`:                                              {"[0].cpus_per_gpu invalid"},
	} {
		assert.Equal(t, want, testkit.Places(dedicated(t, "{"+fields+"}").Validate()), fields)
	}
}

// A failure here means that users' node templates would be replaced.
func TestFrozenDedicatedText(t *testing.T) {
	ds := dedicated(t, `[{"name":"z z"},{"name":"z z"},{"name":"n","az_name":"z","instance_types":["b","a","b"],"cpus_per_gpu":2,"min_gpus_per_node":3,"max_cpu":6,
		"affinity":[{"key":"k","operator":"In","values":["y","x"]},{"key":"g","operator":"Exists"}]}]`)
	assert.Equal(t, `"z z" in "" types (); "z z" in "" types (); n in z types (b,a,b) affinity {k in (y,x),g} cpus_per_gpu 2 min_gpus_per_node 3 max_cpu 6`, ds.String())
	assert.Equal(t, `"z z" in "" types (); n in z types (a,b) affinity {g,k in (x,y)} cpus_per_gpu 2 min_gpus_per_node 3 max_cpu 6`, ds.Keeper())
	assert.Equal(t, "dacacb26c44dacaf30b70f9c252200895d51363a510cf592c89fff3223f40e4e", ds.Hash())
	assert.Equal(t, []string{"b", "a", "b"}, ds[2].InstanceTypes)
	assert.Empty(t, platform.DedicatedNodeAffinities{}.Keeper())
}
