package resolve_test

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"

	"github.com/placement/placement"
	"github.com/placement/placement/cmd/placement/internal/cloud"
	"github.com/placement/placement/cmd/placement/internal/declared"
	"github.com/placement/placement/cmd/placement/internal/object"
	"github.com/placement/placement/cmd/placement/internal/resolve"
	"github.com/placement/placement/cmd/placement/internal/setting"
	"github.com/placement/placement/impact"
)

type edit func(*declared.Pool, *cloud.EKSGroup)

// group returns the EKS group web, of up to three m6i.large.
func group(edits ...edit) *declared.Pool {
	p := &declared.Pool{Name: setting.Is("web"), Origin: object.Origin{File: "group.this"}}
	e := cloud.EKSGroup{InstanceTypes: setting.Is([]string{"m6i.large"}), MaxNodes: setting.Is(3)}
	for _, apply := range edits {
		apply(p, &e)
	}
	p.Settings.Texts("instance_types", e.InstanceTypes, declared.Machine|declared.Recreates)
	p.Settings.Text("version", e.Template.Version, declared.Rolls)
	p.Spec = e
	return p
}

func types(names ...string) edit {
	return func(_ *declared.Pool, e *cloud.EKSGroup) { e.InstanceTypes = setting.Is(names) }
}

func upgraded(_ *declared.Pool, e *cloud.EKSGroup) { e.Template.Version = setting.Is("2") }

func hidden[T any](value T) setting.Of[T] { return setting.Derived(value, setting.Mark{Secret: true}) }

// node returns an m6i.large of the group web, unless its labels say otherwise.
func node(name, more, amounts string) *corev1.Node {
	n := &corev1.Node{ObjectMeta: metav1.ObjectMeta{Name: name}, Status: corev1.NodeStatus{Allocatable: corev1.ResourceList{}}}
	own, _ := labels.ConvertSelectorToLabelsMap(more)
	n.Labels = labels.Merge(labels.Set{"eks.amazonaws.com/nodegroup": "web", corev1.LabelInstanceTypeStable: "m6i.large"}, own)
	for _, amount := range strings.Fields(amounts) {
		name, quantity, _ := strings.Cut(amount, "=")
		n.Status.Allocatable[corev1.ResourceName(name)] = resource.MustParse(quantity)
	}
	return n
}

func change(before, after *declared.Pool, nodes ...*corev1.Node) resolve.Resolved {
	return resolve.Pools(declared.Set{Pairs: []declared.Pair{{Before: before, After: after}}}, resolve.Cluster{Nodes: nodes})
}

// span words the least and the most of a resource, or the one amount if that is exact.
func span(g impact.Pool, name corev1.ResourceName) string {
	most, listed := g.Allocatable[name]
	if least, inexact := g.MinAllocatable[name]; inexact {
		return least.String() + ".." + most.String()
	} else if !listed {
		return ""
	}
	return most.String()
}

func TestTheLargestNodeGivesTheAmounts(t *testing.T) {
	nodes := []*corev1.Node{node("a", "", "cpu=1930m memory=6900Mi"), node("b", "", "cpu=1930m memory=7000Mi"), node("c", "", "cpu=1930m memory=6950Mi")}
	r := change(group(), group(upgraded), nodes...)
	assert.Equal(t, "7000Mi", span(r.Sides.Before[0], "memory"))
	assert.Equal(t, "7000Mi", span(r.Sides.After[0], "memory"))
	assert.Equal(t, "3919m..3921m", span(change(group(), group(types("m6i.large", "m6i.xlarge")), nodes...).Sides.After[0], "cpu"))
}

func TestNodesAreExactButForWhatTheChangeBearsOn(t *testing.T) {
	disk := func(_ *declared.Pool, e *cloud.EKSGroup) { e.DiskGiB = setting.Is(100) }
	after := change(group(), group(disk), node("a", "", "cpu=1930m memory=7000Mi ephemeral-storage=17Gi pods=29")).Sides.After[0]
	assert.Equal(t, "7000Mi", span(after, "memory"))
	assert.Regexp(t, `\.\.89Gi$`, span(after, "ephemeral-storage"))
}

func TestAnotherPoolsNodeCountsWithinTheBounds(t *testing.T) {
	memory := func(instanceType, amount string) string {
		other := node("a", "eks.amazonaws.com/nodegroup=other,node.kubernetes.io/instance-type="+instanceType, "cpu=1930m memory="+amount)
		return span(change(nil, group(types(instanceType)), other).Sides.After[0], "memory")
	}
	assert.Equal(t, "7000Mi", memory("m6i.large", "7000Mi"))
	assert.Contains(t, memory("m6i.large", "5Gi"), "..", "it reserves more than this pool does")
	assert.Equal(t, "5Gi", memory("m99.large", "5Gi"))
}

func TestWhatPluginsRaiseIsNotCountedOnAnotherMachine(t *testing.T) {
	after := func(amounts string) impact.Pool {
		return change(group(types("g5.xlarge")), group(types("g6.xlarge")), node("a", "node.kubernetes.io/instance-type=g5.xlarge", amounts)).Sides.After[0]
	}
	plain, raised := after("nvidia.com/gpu=1 pods=58"), after("nvidia.com/gpu=8 pods=110")
	assert.Equal(t, []string{"1", "58", "", ""}, []string{span(plain, "nvidia.com/gpu"), span(plain, "pods"), span(raised, "nvidia.com/gpu"), span(raised, "pods")})
}

func TestATypeThatTheTablesLackIsNamed(t *testing.T) {
	r := change(group(), group(types("m6i.large", "m99.large")))
	assert.Empty(t, r.Sides.After[0].Allocatable)
	assert.Contains(t, r.NotChecked[0], "CPU and memory on pool web: the tables of machines lack m99.large.")
}

func TestWhichLabelsOfNodesLast(t *testing.T) {
	const byHand, ofCluster, ofMachine = "tier", "k8s.io/cloud-provider-aws", "feature.node.kubernetes.io/cpu-cpuid.AVX2"
	running := node("a", byHand+"=x,"+ofCluster+"=x,"+ofMachine+"=x", "")
	grown := func(_ *declared.Pool, e *cloud.EKSGroup) { e.MaxNodes = setting.Is(4) }
	assert.Empty(t, change(group(), group(grown), running).Sides.After[0].UnknownLabels)
	assert.Equal(t, []string{byHand}, change(group(), group(upgraded), running).Sides.After[0].UnknownLabels)

	after := change(group(), group(types("m7i.large")), running).Sides.After[0]
	assert.Equal(t, []string{ofMachine, byHand}, after.UnknownLabels)
	assert.Equal(t, "x", after.Labels[ofCluster])
}

func TestUnknownsThatStayTheSame(t *testing.T) {
	script := func(text string) edit {
		return func(_ *declared.Pool, e *cloud.EKSGroup) { e.Template.UserData = []setting.Text{setting.Is(text)} }
	}
	lateLabels := func(p *declared.Pool, _ *cloud.EKSGroup) {
		p.Labels = []declared.Label{{Key: setting.NotKnown[string]()}}
	}
	placeholder := func(name string) edit {
		return func(p *declared.Pool, e *cloud.EKSGroup) { lateLabels(p, e); p.Placeholders = name }
	}
	same := func(before, after *declared.Pool) bool { return change(before, after).Sides.After[0].SameUnknowns }
	assert.True(t, same(group(script("./a")), group(script("./a"), upgraded)))
	assert.False(t, same(group(script("./a")), group(script("./b"), upgraded)))
	assert.False(t, same(group(script("./a")), group(script("./a"), lateLabels)))
	assert.True(t, same(group(placeholder("A")), group(placeholder("A"), upgraded)))
	assert.False(t, same(group(placeholder("A")), group(placeholder("B"), upgraded)))
}

func TestDrains(t *testing.T) {
	running := []*corev1.Node{node("b", "", ""), node("a", "", ""), node("stray", "eks.amazonaws.com/nodegroup=other", "")}
	r := change(group(), group(upgraded), running...)
	assert.Equal(t, []string{"a", "b"}, r.Sides.Before[0].Nodes)
	assert.Equal(t, []string{"stray"}, r.Sides.Before[1].Nodes)
	assert.Nil(t, r.Sides.Before[0].Drain)
	assert.True(t, r.Sides.After[0].Replaced)
	assert.False(t, r.Sides.After[0].Drain.Forced, "an update fails")
	assert.True(t, change(group(), group(types("m7i.large"))).Sides.After[0].Drain.Forced, "a deletion does not")
	assert.True(t, change(group(), nil).Sides.Before[0].Drain.Forced)
}

func TestAPoolOfAFixedSizeIsBalanced(t *testing.T) {
	balanced := func(least int, zones ...string) bool {
		return change(nil, group(func(_ *declared.Pool, e *cloud.EKSGroup) { e.MinNodes, e.Zones = setting.Is(least), setting.Is(zones) })).Sides.After[0].Balanced
	}
	assert.Equal(t, []bool{true, false, false}, []bool{balanced(3, "a", "b"), balanced(1, "a", "b"), balanced(3, "a")})
}

func TestNoSecretIsShown(t *testing.T) {
	for name, secret := range map[string]func(version string) edit{
		"name": func(v string) edit { return func(p *declared.Pool, _ *cloud.EKSGroup) { p.Name = hidden("hush" + v) } },
		"zones": func(v string) edit {
			return func(_ *declared.Pool, e *cloud.EKSGroup) { e.Zones = hidden([]string{"hush", "hush" + v}) }
		},
		"region": func(v string) edit {
			return func(p *declared.Pool, e *cloud.EKSGroup) {
				p.Location, e.Zones = hidden("hush"), setting.Is([]string{"hush" + v})
			}
		},
		"size": func(v string) edit {
			return func(_ *declared.Pool, e *cloud.EKSGroup) { e.MaxNodes = hidden(7770 + len(v)) }
		},
		"unlisted type": func(v string) edit {
			return func(_ *declared.Pool, e *cloud.EKSGroup) { e.InstanceTypes = hidden([]string{"hush" + v}) }
		},
		"labels and taints": func(v string) edit {
			return func(p *declared.Pool, _ *cloud.EKSGroup) {
				p.Labels = []declared.Label{
					{Key: hidden("hush" + v), Value: hidden("hush")}, {Key: setting.Is("k"), Value: hidden("hush" + v)},
					{Key: hidden("hush!"), Value: hidden("x")}, {Key: hidden("hush.late"), Value: setting.NotKnown[string]()},
				}
				p.Taints = []declared.Taint{declared.SplitTaint(hidden("hush" + v + "=hush:NoSchedule")), declared.SplitTaint(hidden("hush:Never"))}
			}
		},
		"user data": func(v string) edit {
			return func(_ *declared.Pool, e *cloud.EKSGroup) {
				e.Template.UserData = []setting.Text{hidden("[settings.kubernetes.node-labels]\nhush" + v + " = 'hush'")}
			}
		},
	} {
		before, after := group(secret("1")), group(secret("22"))
		running := node("n", "eks.amazonaws.com/nodegroup="+before.Name.Value, "")
		if name == "name" {
			running.Name = "gke-hush1-x"
		}
		for _, r := range []resolve.Resolved{change(before, after, running), change(nil, after), change(before, nil)} {
			printed, err := json.Marshal([]any{r.Shown, r.Changes, r.Problems, r.NotChecked})
			require.NoError(t, err)
			assert.NotRegexp(t, "hush|777", string(printed), name)
			for _, g := range append(r.Sides.Before, r.Sides.After...) {
				assert.NotContains(t, g.Name, "hush", name)
			}
			assert.Regexp(t, "hush|777", fmt.Sprint(r.Sides), "%s: it is still used", name)
		}
	}
}

func TestASecretMachineHidesWhatItsNodesShow(t *testing.T) {
	secret := func(_ *declared.Pool, e *cloud.EKSGroup) { e.InstanceTypes = hidden([]string{"m6i.large"}) }
	r := change(group(secret), group(secret), node("a", "feature.node.kubernetes.io/cpu-model.id=106", "cpu=1930m"))
	assert.Equal(t, "(sensitive)", r.Shown.After[0].Labels["feature.node.kubernetes.io/cpu-model.id"])
	assert.Equal(t, "(sensitive)", r.Shown.After[0].Labels[corev1.LabelArchStable])
	assert.Empty(t, r.Shown.After[0].Allocatable)
	assert.True(t, r.Secrets.Amounts["web"])
}

func TestAChangedListShowsWhatGoesAndComes(t *testing.T) {
	in := func(zones ...string) edit {
		return func(_ *declared.Pool, e *cloud.EKSGroup) { e.Zones = setting.Is(zones) }
	}
	c := change(group(types("c5.large", "m5.large", "r5.large"), in("a", "b", "c")), group(types("c5.large", "m5.large", "t3.large"), in("a", "b"))).Changes[0]
	assert.Equal(t, []string{"instance_types loses r5.large and gains t3.large"}, c.Settings)
	assert.Equal(t, []string{"~ zones lose c"}, c.Details)
	assert.Equal(t, []string{"instance_types m6i.large -> m5.large"}, change(group(), group(types("m5.large"))).Changes[0].Settings)
}

func TestOnlyWhatChangesHasProblems(t *testing.T) {
	reserved := func(p *declared.Pool, _ *cloud.EKSGroup) {
		p.Labels = []declared.Label{{Key: setting.Is("kubernetes.io/tier"), Value: setting.Is("x")}}
	}
	assert.Empty(t, change(group(reserved), group(reserved)).Problems)
	assert.NotEmpty(t, change(group(), group(reserved)).Problems)
	assert.NotEmpty(t, resolve.Pools(declared.Set{Pairs: []declared.Pair{{Before: group(reserved), After: group(reserved)}}}, resolve.Cluster{Alone: true}).Problems)
}

func TestImagesOnANewArchitecture(t *testing.T) {
	selecting := func(name, key, value string) impact.Workload {
		return impact.Workload{Kind: "Deployment", Pod: placement.Pod{Name: name, NodeSelector: map[string]string{key: value}}}
	}
	arm := group(types("m7g.large"), func(p *declared.Pool, _ *cloud.EKSGroup) { p.Name = setting.Is("arm") })
	linux := selecting("linux", corev1.LabelOSStable, "linux")
	c := resolve.Cluster{Workloads: []impact.Workload{linux, linux, selecting("amd64", corev1.LabelArchStable, "amd64"), selecting("web", "eks.amazonaws.com/nodegroup", "web")}}
	lines := func(before *declared.Pool) string {
		return strings.Join(resolve.Pools(declared.Set{Pairs: []declared.Pair{{Before: group(), After: group()}, {Before: before, After: arm}}}, c).NotChecked, "\n")
	}
	assert.Contains(t, lines(nil), "The images of 1 workload that selects no architecture, and can now land on arm64.")
	assert.NotContains(t, lines(group(types("m6g.large"))), "images")
}
