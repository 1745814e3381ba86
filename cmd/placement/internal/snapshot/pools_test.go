package snapshot_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/placement/placement/cmd/placement/internal/declared"
	"github.com/placement/placement/cmd/placement/internal/object"
	"github.com/placement/placement/cmd/placement/internal/snapshot"
)

// poolIn returns a NodePool named p, whose label v tells its versions apart.
func poolIn(file string, input object.Input, sides object.Sides, version string) object.Object {
	o := object.Object{
		Type: object.Type{Group: "karpenter.sh", Kind: "NodePool"}, Metadata: object.Metadata{Name: "p"}, Origin: object.Origin{File: file}, Input: input, Sides: sides,
		JSON: fmt.Appendf(nil, `{"metadata": {"name": "p"}, "spec": {"template": {"metadata": {"labels": {"v": %q}}, "spec": {"nodeClassRef": {"name": "c"}}}}}`, version),
	}
	if input == object.FromLive || file == "dump.json" {
		o.Metadata.UID = "1"
	}
	return o
}

// groupsAt returns an EKS group whose name is also its label v. An empty name is a side where it does not exist.
func groupsAt(address, cluster, before, after string) (objects []object.Object) {
	r := &object.Resource{Address: address, Created: after != "" && before != after, Replaced: before != "" && after != "" && before != after}
	for i, name := range []string{before, after} {
		if name != "" {
			objects = append(objects, object.Object{
				Type: object.Type{Group: object.Terraform, Kind: "aws_eks_node_group"}, Origin: object.Origin{File: address}, Input: object.FromPlan, Sides: object.Sides(i + 1), Resource: r,
				JSON: fmt.Appendf(nil, `{"cluster_name": %q, "node_group_name": %q, "labels": {"v": %[2]q}}`, cluster, name),
			})
		}
	}
	return objects
}

// pairsOf words each pair by its label v, as in "a>b". An exclamation mark says that it is replaced.
func pairsOf(t *testing.T, cluster string, objects ...object.Object) string {
	t.Helper()
	set, err := snapshot.Pools(objects, cluster)
	require.NoError(t, err)
	version := func(p *declared.Pool) string {
		if p == nil {
			return ""
		}
		return p.Labels[0].Value.Value
	}
	var texts []string
	for _, p := range set.Pairs {
		texts = append(texts, version(p.Before)+">"+version(p.After)+map[bool]string{true: "!"}[p.Replaced])
	}
	return strings.Join(texts, " ")
}

func TestPoolsAreLaidOverEachOther(t *testing.T) {
	live := poolIn(object.Cluster, object.FromLive, object.Both, "live")
	argument := func(sides object.Sides, version string) object.Object {
		return poolIn("pool.yaml", object.FromArgument, sides, version)
	}
	change := func(sides object.Sides, version string) object.Object {
		return poolIn(version+".yaml", object.FromChange, sides, version)
	}
	for name, c := range map[string]struct {
		objects []object.Object
		want    string
	}{
		"a file takes the live pool's place": {[]object.Object{live, argument(object.Both, "a")}, "a>a"},
		"and that of a dump":                 {[]object.Object{argument(object.Both, "a"), poolIn("dump.json", object.FromArgument, object.Both, "live")}, "a>a"},
		"a deletion reaches the live pool":   {[]object.Object{live, argument(object.Before, "a")}, "a>"},
		"a new file replaces it":             {[]object.Object{live, argument(object.After, "b")}, "live>b"},
		"--before alone deletes it":          {[]object.Object{live, change(object.Before, "a")}, "a>"},
		"--after replaces an argument's":     {[]object.Object{argument(object.Before, "a"), argument(object.After, "b"), change(object.After, "c")}, "a>c"},
		"identical copies count once":        {[]object.Object{argument(object.Both, "a"), poolIn("copy.yaml", object.FromArgument, object.Both, "a")}, "a>a"},
		"an argument is the change itself":   {[]object.Object{live, argument(object.Both, "b"), change(object.After, "b")}, "live>b"},
		"unless it came from a server":       {[]object.Object{poolIn("dump.json", object.FromArgument, object.Both, "b"), change(object.After, "b")}, "b>b"},
	} {
		assert.Equal(t, c.want, pairsOf(t, "", c.objects...), name)
	}
}

func TestPoolsThatCollideNameTheirFolders(t *testing.T) {
	_, err := snapshot.Pools([]object.Object{
		poolIn("clusters/prod/infra/pool.yaml", object.FromArgument, object.Both, "a"), poolIn("clusters/dev/pool.yaml", object.FromArgument, object.Both, "b"),
	}, "")
	assert.EqualError(t, err, "clusters/prod/infra/pool.yaml and clusters/dev/pool.yaml declare different pools named p\n"+
		"a review is of one cluster, so give one of the folders clusters/dev and clusters/prod, or leave the others out with --exclude")
}

func TestANamePairsPoolsBeforeAnAddress(t *testing.T) {
	shifted := append(append(groupsAt("g.x[0]", "c", "a", "b"), groupsAt("g.x[1]", "c", "b", "c")...), groupsAt("g.x[2]", "c", "c", "")...)
	assert.Equal(t, "a> b>b! c>c!", pairsOf(t, "", shifted...))
	assert.Equal(t, "a>b! c>c", pairsOf(t, "", append(groupsAt("g.x", "c", "a", "b"), groupsAt("g.y", "c", "c", "c")...)...))
}

func TestOneClusterIsPicked(t *testing.T) {
	objects := append(groupsAt("g.x", "hush", "a", "a"), groupsAt("g.y", "lab", "b", "b")...)
	objects[0].Secret.Set(object.Marks{Whole: true}, "cluster_name")
	_, err := snapshot.Pools(objects, "")
	require.EqualError(t, err, "the inputs have pools of the clusters g.x and lab; pick one with --cluster")
	assert.Equal(t, "a>a", pairsOf(t, "g.x", objects...))
	assert.Equal(t, "a>a", pairsOf(t, "hush", objects...))
	assert.Equal(t, "b>b", pairsOf(t, "lab", objects...))

	objects[3].Unknown.Set(object.Marks{Whole: true}, "cluster_name")
	assert.Equal(t, "a>a", pairsOf(t, "hush", objects...), "a pool stays in the cluster that it was in")
}
