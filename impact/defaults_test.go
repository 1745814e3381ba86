package impact_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"
)

func TestADaemonSetThatDoesNotSelectANewPool(t *testing.T) {
	pool := func(name, labels, more string) string {
		return "{name: " + name + ", labels: {" + labels + "}, " + more + "},"
	}
	tux, gpu := pool("p", "OS: linux, role: web", ""), pool("blue", "role: gpu", "")
	const plugin = "nodeSelector: {nvidia.com/gpu.present: x}"
	const cpus, gpus = "{name: cpu, resources: []}, ", "{name: gpu, resources: [nvidia.com/gpu]}, "
	check(t, map[string]scenario{
		"the first Windows pool":       {daemon(linux), tux, tux + pool("win", "OS: windows", ""), ""},
		"and one that is tainted so":   {daemon(linux), tux, tux + pool("win", "OS: windows", "taints: [os=windows:NoSchedule]"), ""},
		"another label is in the way":  {daemon("nodeSelector: {OS: linux, role: web}"), tux, tux + pool("win", "OS: windows", ""), "Unsure agent win"},
		"it ran on every pool":         {daemon(role("web")), tux, tux + pool("q", "role: api", "taints: [t:NoSchedule]"), "Unsure agent q"},
		"it ran on some":               {daemon(role("web")), tux + gpu, tux + gpu + pool("q", "role: api", ""), ""},
		"it now runs on none":          {daemon(role("gpu")), tux + gpu, tux + pool("green", "role: gup", ""), "Unsure agent green"},
		"it runs on another new one":   {daemon(role("gpu")), tux + gpu, tux + pool("green", "role: gpu", "") + pool("q", "", ""), ""},
		"a pool with no GPU":           {daemon(plugin), cpus + gpus, "{name: cpu, resources: [], taints: [t:NoSchedule]}, " + gpus, ""},
		"an operator's label":          {daemon(plugin), cpus + gpus, cpus + "{name: gpu, resources: [nvidia.com/gpu], taints: [t:NoSchedule]}", "Unsure agent gpu"},
		"the only pool with GPUs goes": {web(1, plugin), cpus + gpus, cpus, "Stranded web"},
	})
}

func TestAChangeOfMachineUnsettlesOnlyItsOwnLabels(t *testing.T) {
	const netd = "nodeSelector: {cloud.google.com/gke-netd-ready: x}"
	small, large := "{name: p, labels: {node.kubernetes.io/instance-type: a}}", "{name: p, labels: {node.kubernetes.io/instance-type: b}}"
	check(t, map[string]scenario{
		"a label of the cluster": {daemon(netd), small, large, ""},
		"a zone":                 {db(1, "nodeSelector: {ZONE: a}"), small, large, ""},
		"a label of the machine": {daemon("nodeSelector: {cloud.google.com/machine-family: n2}"), small, large, "Unsure agent p"},
		"a hostname":             {web(1, "nodeSelector: {HOST: n1}"), small, large, "Unsure web"},
		"another system":         {daemon(netd), "{name: p, labels: {OS: linux}}", "{name: p, labels: {OS: windows}}", "Unsure agent p"},
	})
}

func TestSameUnknowns(t *testing.T) {
	pool := func(machine, more string) string {
		return `{name: p, unknownTaints: true, unknownLabels: ["*"], labels: {node.kubernetes.io/instance-type: ` + machine + "}, " + more + "}"
	}
	check(t, map[string]scenario{
		"they stay":                  {db(1, role("web")), pool("a", ""), pool("b", "replaced: true, sameUnknowns: true"), ""},
		"they may not":               {db(1, role("web")), pool("a", ""), pool("b", "replaced: true"), "Unsure db"},
		"it counts only afterwards":  {web(1, role("web")), pool("a", "sameUnknowns: true"), pool("b", ""), "Unsure web"},
		"the machine's own may vary": {web(1, "nodeSelector: {ARCH: arm64}"), pool("a", ""), pool("b", "sameUnknowns: true"), "Unsure web"},
		"another pool goes":          {web(1, ""), pool("a", "") + other, pool("a", "sameUnknowns: true"), "Unsure web"},
	})
}

func TestAMoveTakesNothing(t *testing.T) {
	pool := func(name string, nodes int, values string) string {
		return fmt.Sprintf("{name: %s, maxNodes: %d, allocatable: {cpu: 4}, minAllocatable: {cpu: 3}, %s},", name, nodes, zones(values))
	}
	nodesIn := func(name, zone string) string {
		return "{name: " + name + ", complete: true, maxNodes: 2, labels: {ZONE: " + zone + "}},"
	}
	old, twin := pool("old", 6, "a, b"), pool("new", 6, "a, b")
	rivals := []string{controller("Deployment", "a", 2, apart("HOST", "b")), controller("Deployment", "b", 2, spread("a", ""))}
	follower := web(1, podTerm("podAffinity", "HOST", "absent", ""))
	check(t, map[string]scenario{
		"a claim":                             {db(2, ""), old, twin, ""},
		"a claim, and a zone is lost":         {db(2, ""), old, pool("new", 6, "a"), "Unsure db"},
		"a claim, and a pool for each zone":   {db(2, ""), old, pool("a", 1, "a") + pool("b", 1, "b"), ""},
		"a claim, and another pool stays":     {db(2, ""), old + twin, twin, ""},
		"a claim, and fewer nodes":            {db(2, ""), old, pool("old", 2, "a, b"), ""},
		"a claim, and fewer than zones":       {db(2, ""), old, pool("old", 1, "a, b"), "Unsure db"},
		"a claim, and unknown zones":          {db(2, ""), plain, "{name: q}", "Unsure db"},
		"a claim, and real nodes in one zone": {db(1, ""), nodesIn("old", "a") + nodesIn("old", "b"), nodesIn("new", "a"), "Unsure db"},
		"a node for each, under a spread": {web(3, spread("web", "")+", "+apart("HOST", "web")), pool("old", 3, "a"),
			pool("new", 2, "a") + "{name: q, unknownTaints: true, " + zones("a") + "}", "Unsure web"},
		"a rule that selects no given pod":  {web(2, apart("HOST", "absent")), old, twin, ""},
		"an affinity to no given pod":       {follower, old, twin, ""},
		"whose pod may not follow":          {web(1, toleratesT+", "+podTerm("podAffinity", "HOST", "absent", "")), plain, "{name: q, taints: [t:NoSchedule]}", "Unsure web"},
		"rivals":                            {rivals, old, twin, ""},
		"rivals, in two halves":             {rivals, old, pool("old", 2, "a, b") + pool("new", 4, "a, b"), ""},
		"rivals on fewer nodes":             {rivals, old, pool("new", 4, "a, b"), "Unsure a; Unsure b"},
		"rivals lose a pool to one":         {rivals, old + pool("older", 6, "a, b"), twin, "Unsure a; Unsure b"},
		"a request between the same bounds": {web(2, asks("cpu: 3500m")), old, twin, ""},
		"a label that is unknown on both":   {web(1, linux), old, twin, "Unsure web"},
	})
}

func TestBoundsOnAmounts(t *testing.T) {
	between := func(least, most int, more string) string {
		return fmt.Sprintf("{name: p, minAllocatable: {memory: %dGi}, allocatable: {memory: %dGi}, %s}", least, most, more)
	}
	wants := func(replicas, gi int) []string { return web(replicas, asks(fmt.Sprintf("memory: %dGi", gi))) }
	check(t, map[string]scenario{
		"within the least":        {wants(1, 12), between(28, 30, ""), between(12, 14, ""), ""},
		"between the two":         {wants(1, 13), between(28, 30, ""), between(12, 14, ""), "Unsure web"},
		"above the most":          {wants(1, 15), between(28, 30, ""), between(12, 14, ""), "Stranded web"},
		"a routine upgrade":       {wants(3, 13), between(12, 14, "maxNodes: 3"), between(12, 14, "maxNodes: 3, replaced: true"), ""},
		"both bounds rise":        {wants(1, 14), between(12, 14, ""), between(13, 15, ""), ""},
		"the least falls":         {wants(1, 13), between(12, 14, ""), between(11, 14, ""), "Unsure web"},
		"a second replica may go": {wants(2, 7), between(28, 30, "maxNodes: 1"), between(12, 14, "maxNodes: 1"), "Unsure web"},
		"only the least is known": {wants(1, 13), between(28, 30, ""), "{name: p, minAllocatable: {memory: 12Gi}}", "Unsure web"},
	})
}

func TestDaemonSetsTakeRoom(t *testing.T) {
	with := func(specs ...string) []string {
		texts := web(1, asks("cpu: 3"))
		for i, spec := range specs {
			texts = append(texts, controller("DaemonSet", fmt.Sprint("d", i), 0, spec))
		}
		return texts
	}
	one, two, node := asks("cpu: 1"), asks("cpu: 2"), offers(0, "cpu: 4")
	compareAll(t, 0, false, map[string]comparison{
		"just enough is left":    {with(), with(one), node, "", ""},
		"one grows":              {with(one), with(two), node, "", "Stranded web"},
		"a like one is added":    {with(one), with(one, one), node, "", "Stranded web"},
		"one runs elsewhere":     {with(), with(two + ", " + role("q")), node + ", {name: q, labels: {role: q}, allocatable: {cpu: 2}}", "", ""},
		"one may run there":      {with(), with(two + ", " + linux), node, "", "Unsure web"},
		"one runs on some nodes": {with(), with(two + ", nodeSelector: {ZONE: a}"), "{name: p, allocatable: {cpu: 4}, " + zones("a, b") + "}", "", "Unsure web"},
		"the nodes shrink":       {with(two), with(two), offers(0, "cpu: 5"), node, "Stranded web"},
		"they do not all fit":    {with(two, two, one), with(two, two, one), offers(0, "cpu: 8"), node, "Crowded d0; Crowded d1; Crowded d2; Unsure web"},
	})
}

func TestLimits(t *testing.T) {
	limited := func(cpu int) string {
		return fmt.Sprintf("{name: p, allocatable: {cpu: 3920m}, limits: {cpu: %d}}", cpu)
	}
	wants := func(name string, replicas int, spec string) []string {
		return []string{controller("Deployment", name, replicas, asks("cpu: 1")+", "+spec)}
	}
	const cordoned = "{name: q, taints: [t:NoSchedule]}"
	onHosts := strings.Replace(spread("web", ""), "ZONE", "HOST", 1)
	inZone := func(zone, more string) string { return "{name: p, labels: {ZONE: " + zone + "}, " + more + "}," }
	check(t, map[string]scenario{
		"they hold it":               {wants("web", 6, ""), limited(100), limited(8), ""},
		"they hold it, with doubts":  {wants("web", 6, linux), limited(100), limited(8), ""},
		"its requests pass them":     {wants("web", 9, ""), limited(100), limited(8), "Stranded web"},
		"whole nodes may not do":     {wants("web", 8, ""), limited(100), limited(8), "Unsure web"},
		"nor a node for each":        {wants("web", 3, apart("HOST", "web")), limited(100), limited(8), "Unsure web"},
		"nor a spread over hosts":    {wants("web", 3, onHosts), limited(100) + "," + cordoned, limited(8) + "," + cordoned, "Unsure web"},
		"another pool takes it":      {wants("web", 9, ""), limited(100) + other, limited(8) + other, ""},
		"two pass them together":     {slices.Concat(wants("a", 5, ""), wants("b", 5, "")), limited(100), limited(8), "Crowded a; Crowded b"},
		"they rise":                  {wants("web", 20, ""), limited(8), limited(12), ""},
		"no node is allowed":         {web(1, ""), limited(100), limited(0), "Stranded web"},
		"the largest node is not":    {wants("web", 1, ""), limited(100), limited(2), "Unsure web"},
		"groups of a name share one": {wants("web", 9, ""), inZone("a", "") + inZone("b", ""), inZone("a", "limits: {cpu: 8}") + inZone("b", ""), "Stranded web"},
	})
}

func TestBalancedPools(t *testing.T) {
	fixed := func(nodes int, values string) string {
		return fmt.Sprintf("{name: p, balanced: true, maxNodes: %d, allocatable: {cpu: 2}, %s}", nodes, zones(values))
	}
	inA := func(replicas int) []string { return web(replicas, asks("cpu: 1500m")+", nodeSelector: {ZONE: a}") }
	check(t, map[string]scenario{
		"a zone has too few":         {inA(3), fixed(9, "a, b, c"), fixed(3, "a, b, c"), "Stranded web"},
		"it may have the spare node": {inA(2), fixed(9, "a, b, c"), fixed(4, "a, b, c"), "Unsure web"},
		"a zone is added":            {inA(3), fixed(6, "a, b"), fixed(6, "a, b, c"), "Stranded web"},
		"any zone will do":           {web(4, apart("HOST", "web")), fixed(9, "a, b, c"), fixed(4, "a, b, c"), ""},
		"a volume in each zone":      {db(2, asks("cpu: 1500m"), volumeIn("ZONE", "a"), volumeIn("ZONE", "b")), fixed(4, "a, b"), fixed(2, "a, b"), ""},
		"two volumes in one":         {db(2, asks("cpu: 1500m"), volumeIn("ZONE", "a"), volumeIn("ZONE", "a")), fixed(4, "a, b"), fixed(2, "a, b"), "Stranded db"},
	})
}
