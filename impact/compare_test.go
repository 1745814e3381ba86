package impact_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"k8s.io/apimachinery/pkg/runtime"

	"github.com/placement/placement/impact"
)

// A comparison has workloads and pools on both sides. With no pools after, they stay.
type comparison struct {
	was, now            []string
	before, after, want string
}

func cluster(t *testing.T, texts []string, pools string, unknown impact.Unknown) impact.Cluster {
	t.Helper()
	var given []runtime.Object
	for _, o := range objects(t, texts...) {
		given = append(given, impact.Object{Object: o, Unknown: unknown})
	}
	ws, err := impact.Workloads(given...)
	require.NoError(t, err)
	return impact.Cluster{Pools: decode[[]impact.Pool](t, "["+pools+"]"), Workloads: ws}
}

func (c comparison) run(t *testing.T, unknown impact.Unknown, partial bool) []impact.Finding {
	t.Helper()
	if c.after == "" {
		c.after = c.before
	}
	after := cluster(t, c.now, c.after, unknown)
	after.Partial = partial
	findings, err := impact.Compare(cluster(t, c.was, c.before, unknown), after)
	require.NoError(t, err)
	return findings
}

func compareAll(t *testing.T, unknown impact.Unknown, partial bool, all map[string]comparison) {
	t.Helper()
	for name, c := range all {
		findings := c.run(t, unknown, partial)
		assert.Equal(t, c.want, outcomes(findings), "%s: %q", name, reasonsOf(findings))
		for _, f := range findings {
			assert.Equal(t, f.Outcome == impact.Unplaced, f.Causes == nil, name)
		}
	}
}

func reasonsOf(findings []impact.Finding) (reasons []string) {
	for _, f := range findings {
		reasons = append(reasons, f.Reasons...)
	}
	return reasons
}

func role(value string) string { return "nodeSelector: {role: " + value + "}" }

const (
	webPool    = "{name: p, labels: {role: web}}"
	toleratesT = "tolerations: [{key: t, operator: Exists}]"
)

func TestEditedWorkloads(t *testing.T) {
	in := func(values string) string { return "{name: p, " + zones(values) + "}" }
	arch := func(value string) string { return "nodeSelector: {ARCH: " + value + "}" }
	const claim = "volumes: [{name: v, persistentVolumeClaim: {claimName: data}}]"
	const prefers = "affinity: {nodeAffinity: {preferredDuringSchedulingIgnoredDuringExecution: [{weight: 1, preference: {matchExpressions: [{key: a, operator: Exists}]}}]}}"
	cache, follower := controller("Deployment", "cache", 1, ""), web(1, podTerm("podAffinity", "ZONE", "cache", ""))
	compareAll(t, 0, false, map[string]comparison{
		"a selector is mistyped":          {web(1, role("web")), web(1, role("wbe")), webPool, "", "Stranded web"},
		"it follows a renamed label":      {web(1, role("web")), web(1, role("api")), webPool, "{name: p, labels: {role: api}}", ""},
		"it follows a new taint":          {web(1, ""), web(1, toleratesT), plain, tainted, ""},
		"and is not evicted by it":        {web(1, ""), web(1, toleratesT), plain, "{name: p, taints: [t:NoExecute]}", ""},
		"a toleration goes":               {web(1, toleratesT), web(1, ""), tainted, "", "Stranded web"},
		"it goes beside unknown taints":   {web(1, toleratesT), web(1, ""), "{name: p, unknownTaints: true}", "", "Unsure web"},
		"one comes beside unknown taints": {web(1, ""), web(1, toleratesT), "{name: p, unknownTaints: true}", "", ""},
		"it fitted nowhere before":        {web(1, role("a")), web(2, role("b")), webPool, "", "Unplaced web"},
		"it fits at last":                 {web(1, role("a")), web(1, role("web")), webPool, "", ""},
		"another unknown value":           {web(1, arch("amd64")), web(1, arch("arm64")), plain, "", "Unsure web"},
		"more unknown values":             {web(1, arch("amd64")), web(1, needs("{key: ARCH, operator: In, values: [amd64, arm64]}")), plain, "", ""},
		"a known label beside an unknown": {web(1, linux), web(1, "nodeSelector: {OS: linux, role: web}"), webPool, "", ""},
		"a preference":                    {web(1, linux), web(1, linux+", "+prefers), plain, "", ""},
		"it names its system":             {web(1, ""), web(1, "os: {name: windows}"), "{name: p, labels: {OS: linux}}", "", "Stranded web"},
		"a request outgrows the nodes":    {web(1, asks("cpu: 1")), web(1, asks("cpu: 5")), offers(0, "cpu: 4"), "", "Stranded web"},
		"a request grows a little":        {web(2, asks("cpu: 1")+", "+linux), web(2, asks("cpu: 2")+", "+linux), offers(2, "cpu: 4"), "", ""},
		"more replicas than room":         {web(4, asks("cpu: 1")), web(5, asks("cpu: 1")), offers(1, "cpu: 4"), "", "Stranded web"},
		"more replicas, and room":         {web(2, linux+", "+apart("HOST", "web")), web(9, linux+", "+apart("HOST", "web")), plain, "", ""},
		"fewer replicas, still too many":  {web(9, asks("cpu: 1")), web(6, asks("cpu: 1")), offers(1, "cpu: 4"), "", ""},
		"fewer replicas on fewer nodes":   {web(8, asks("cpu: 1")), web(4, asks("cpu: 1")), offers(2, "cpu: 4"), offers(1, "cpu: 4"), ""},
		"more replicas than zones":        {web(2, apart("ZONE", "web")), web(3, apart("ZONE", "web")), in("a, b"), "", "Stranded web"},
		"or than there may be":            {web(2, apart("ZONE", "web")), web(3, apart("ZONE", "web")), plain, "", "Unsure web"},
		"more replicas under a spread":    {web(1, spread("web", "")), web(3, spread("web", "")), zoneA + taintedB, "", "Stranded web"},
		"a spread over unknown zones":     {db(2, spread("db", "")), db(3, spread("db", "")), plain, "", ""},
		"a replica has no volume yet":     {db(1, "", volumeIn("ZONE", "a")), db(2, "", volumeIn("ZONE", "a")), in("a, b"), "", ""},
		"a claim is added":                {web(1, ""), web(1, claim), plain, "", ""},
		"it may leave its volume's zone":  {web(1, claim), web(1, claim+", nodeSelector: {ZONE: a}"), zoneA + zoneB, "", "Unsure web"},
		"a rule is added":                 {web(3, ""), web(3, apart("HOST", "web")), "{name: p, maxNodes: 2}", "", "Stranded web"},
		"a scheduler is named":            {web(1, ""), web(1, "schedulerName: gang"), plain, "", "Unsure web"},
		"it had no replicas":              {web(0, role("a")), web(1, role("a")), webPool, "", "Stranded web"},
		"it is deleted with its pool":     {web(1, ""), nil, plain, tainted, ""},
		"its leader is deleted":           {append(follower, cache), follower, zoneA, "", "Unsure web"},
		"a DaemonSet loses a toleration":  {daemon(toleratesT), daemon(""), tainted + other, "", "Dropped agent p"},
		"a DaemonSet's selector is wrong": {daemon(role("web")), daemon(role("wbe")), webPool + other, "", "Dropped agent p"},
		"a DaemonSet follows a taint":     {daemon(""), daemon(toleratesT), "{name: q}", tainted + other, ""},
	})
}

func TestNewWorkloads(t *testing.T) {
	two := []string{controller("Deployment", "a", 3, asks("cpu: 1")), controller("Deployment", "b", 3, asks("cpu: 1"))}
	compareAll(t, 0, false, map[string]comparison{
		"it fits":                        {nil, web(1, role("web")), "", webPool, ""},
		"no label":                       {nil, web(1, role("wbe")), "", webPool, "Stranded web"},
		"unknown facts raise no doubt":   {nil, db(3, linux+", schedulerName: gang"), "", "{name: p, unknownTaints: true}", ""},
		"it cannot spread":               {nil, web(6, spread("web", "")), "", zoneA + taintedB, "Stranded web"},
		"it crowds one that was there":   {two[:1], two, offers(1, "cpu: 4"), "", "Crowded a; Crowded b"},
		"it takes a deleted one's place": {two, []string{two[0], strings.ReplaceAll(two[1], ": b", ": c")}, offers(1, "cpu: 4"), "", ""},
		"a DaemonSet that avoids a pool": {nil, daemon(""), "", tainted + other, ""},
		"one for other clusters":         {nil, daemon(role("gpu")), "", plain, "Unplaced agent"},
		"one that is too large":          {nil, daemon(asks("cpu: 5")), "", offers(1, "cpu: 4") + other, "Dropped agent p"},
	})
}

func TestPartialClusters(t *testing.T) {
	compareAll(t, 0, true, map[string]comparison{
		"new, and no pool matches":     {nil, web(1, role("wbe")), "", webPool, "Unsure web"},
		"new, and kept off by a taint": {nil, web(1, ""), "", tainted, "Stranded web"},
		"new, and too large":           {nil, web(1, asks("cpu: 5")), "", offers(0, "cpu: 4"), "Stranded web"},
		"new, and no node can match":   {nil, web(1, role("a")+", "+needs("{key: role, operator: DoesNotExist}")), "", webPool, "Stranded web"},
		"edited to another value":      {web(1, role("web")), web(1, role("wbe")), webPool, "", "Stranded web"},
		"edited to a foreign key":      {web(1, role("web")), web(1, "nodeSelector: {team: a}"), webPool, "", "Unsure web"},
		"edited to a key that goes":    {web(1, ""), web(1, role("web")), webPool, plain, "Stranded web"},
		"not edited":                   {web(1, role("web")), web(1, role("web")), webPool, plain, "Stranded web"},
	})
}

func TestWhatIsUnknownOfAWorkload(t *testing.T) {
	same := func(texts []string, before, after, want string) comparison {
		return comparison{texts, texts, before, after, want}
	}
	compareAll(t, impact.UnknownTolerations, false, map[string]comparison{
		"a lost label":             same(web(1, role("web")), webPool, plain, "Stranded web"),
		"a lost amount":            same(web(1, asks("cpu: 3")), offers(0, "cpu: 4"), offers(0, "cpu: 2"), "Stranded web"),
		"a taint":                  same(web(1, ""), plain, tainted, "Unsure web"),
		"a taint that evicts":      same(web(1, ""), plain+other, "{name: p, taints: [t:NoExecute]}"+other, "Unsure web p"),
		"it may have run there":    same(web(1, role("web")), "{name: p, labels: {role: web}, taints: [t:NoSchedule]}"+other, "{name: q}", "Stranded web"),
		"the taint was there":      same(web(1, ""), tainted, "{name: p, replaced: true, taints: [t:NoSchedule]}", ""),
		"it moves with the taint":  same(web(1, ""), tainted, "{name: q, taints: [t:NoSchedule]}", ""),
		"a DaemonSet, and a taint": same(daemon(""), plain, tainted, "Unsure agent p"),
	})
	compareAll(t, impact.UnknownPods, false, map[string]comparison{
		"a lost label":  same(web(1, role("web")), webPool, plain, "Unsure web"),
		"only once":     same(web(1, ""), plain, "{name: p, taints: [t:NoExecute]}", "Unsure web"),
		"it fits still": same(web(1, ""), webPool, plain, ""),
	})
	compareAll(t, impact.UnknownSelector, false, map[string]comparison{
		"a label changes":     same(web(1, ""), webPool, plain, "Unsure web"),
		"the labels stay":     same(web(1, ""), plain, "{name: p, maxNodes: 5}", ""),
		"a taint is certain":  same(web(1, ""), plain, tainted, "Stranded web"),
		"another pool is new": same(daemon(""), plain, plain+other, ""),
	})
	compareAll(t, impact.UnknownAmounts, false, map[string]comparison{
		"smaller nodes": same(web(1, ""), offers(0, "cpu: 4"), offers(0, "cpu: 2"), "Unsure web"),
		"larger nodes":  same(web(1, ""), offers(0, "cpu: 4"), offers(0, "cpu: 8"), ""),
	})
}

func TestWorkloadsArePairedByPartAndFile(t *testing.T) {
	type declared struct{ part, file, spec string }
	run := func(was, now []declared) (files []string) {
		var sides [2]impact.Cluster
		for i, side := range [][]declared{was, now} {
			sides[i] = cluster(t, nil, webPool, 0)
			for _, d := range side {
				w := cluster(t, web(1, d.spec), "", 0).Workloads[0]
				w.Origin = impact.Origin{Part: d.part, File: d.file, Line: i}
				sides[i].Workloads = append(sides[i].Workloads, w)
			}
		}
		findings, err := impact.Compare(sides[0], sides[1])
		require.NoError(t, err)
		for _, f := range findings {
			files = append(files, fmt.Sprint(f.Outcome, " ", f.Workload.Origin.Part, f.Workload.Origin.File))
		}
		return files
	}
	good, bad, worse := role("web"), role("a"), role("b")
	assert.Equal(t, []string{"Unplaced b"}, run([]declared{{"", "a", bad}}, []declared{{"", "b", bad}}), "a file is renamed")
	assert.Equal(t, []string{"Unplaced b"}, run([]declared{{"", "a", bad}, {"", "b", good}}, []declared{{"", "a", good}, {"", "b", bad}}), "equal ones first")
	assert.Equal(t, []string{"Stranded b", "Unplaced a"}, run([]declared{{"", "a", bad}, {"", "b", good}}, []declared{{"", "b", role("c")}, {"", "a", worse}}), "then by file")
	assert.Equal(t, []string{"Stranded y"}, run([]declared{{"x", "", bad}, {"y", "", good}}, []declared{{"x", "", good}, {"y", "", bad}}), "parts are no namesakes")
}

func TestAWorkloadBehavesAsTheKindThatWasRead(t *testing.T) {
	ws, err := impact.Workloads(impact.Object{Object: objects(t, daemon("")...)[0], Kind: "Collector"})
	require.NoError(t, err)
	findings, err := impact.Review(ws, decode[[]impact.Pool](t, "["+plain+"]"), decode[[]impact.Pool](t, "["+tainted+"]"))
	require.NoError(t, err)
	require.Equal(t, "Dropped agent p", outcomes(findings))
	assert.Contains(t, findings[0].Reasons[0], "Collector ns/agent")
}

func TestReasonsForEditsAndAmounts(t *testing.T) {
	machine := func(name, amounts string) string {
		return "{name: p, labels: {node.kubernetes.io/instance-type: " + name + "}, " + amounts + "}"
	}
	big, large := web(1, asks("memory: 20Gi")), machine("n2-highmem-4", "allocatable: {memory: 28Gi}")
	packed := func(cpu string) []string { return slices.Concat(web(1, asks("cpu: 3500m")), daemon(asks("cpu: "+cpu))) }
	const remaining = "{name: s, taints: [sandbox:NoSchedule]}, {name: s2, taints: [sandbox:NoSchedule]}, {name: small, allocatable: {cpu: 1}}, {name: z, taints: [a:NoSchedule, b:NoSchedule]}"
	for name, s := range map[string]struct {
		comparison
		causes, fix string
	}{
		"a selector": {comparison{web(1, role("web")), web(2, role("wbe")), webPool, "",
			"W changes its nodeSelector, and no pool has what it needs: role in (wbe)"}, "workload  nodeSelector", ""},
		"a toleration": {comparison{web(1, toleratesT), web(1, ""), tainted, "",
			"W changes its tolerations, and it does not tolerate t=:NoSchedule on pool p"}, "workload  tolerations", "t=:NoSchedule"},
		"replicas": {comparison{web(4, asks("cpu: 1")), web(5, asks("cpu: 1")), offers(1, "cpu: 4"), "",
			"W goes from 4 to 5 replicas\nW can run at most 4 of its 5 replicas, given its requests"}, "workload  replicas", ""},
		"an edit that plays no part": {comparison{web(2, ""), web(1, ""), plain, tainted,
			"pool p gains the taint t=:NoSchedule, which W does not tolerate"}, "taint p t=:NoSchedule", "t=:NoSchedule"},
		"a new one": {comparison{nil, big, "", machine("small", "allocatable: {memory: 8Gi}"),
			"W asks for 20Gi of memory, and small offers at most 8Gi in pool p"}, "workload", ""},
		"what is in the way": {comparison{web(1, asks("cpu: 2")), web(1, asks("cpu: 2")), plain + "," + remaining, remaining,
			"pool p is deleted, and W does not tolerate sandbox=:NoSchedule on pools s and s2\nW asks for 2 CPU, and a node offers at most 1 in pool small"}, "nodes p", ""},
		"a smaller machine": {comparison{big, big, large, machine("n2-highmem-2", "allocatable: {memory: 13425Mi}"),
			"W asks for 20Gi of memory, and n2-highmem-2 offers at most 13.1Gi in pool p"}, "resource p memory", ""},
		"amounts that look alike": {comparison{web(1, asks("memory: 13426Mi")), web(1, asks("memory: 13426Mi")), large, machine("m", "allocatable: {memory: 13425Mi}"),
			"W asks for 13426Mi of memory, and m offers at most 13425Mi in pool p"}, "resource p memory", ""},
		"between the bounds": {comparison{big, big, large, machine("m", "allocatable: {memory: 21Gi}, minAllocatable: {memory: 19Gi}"),
			"pool p now offers at most 21Gi of memory on a node, which may keep W out\nW asks for 20Gi of memory, and m may offer as little as 19Gi in pool p; state what its nodes offer"},
			"resource p memory; unknown p memory", ""},
		"a DaemonSet grows": {comparison{packed("100m"), packed("800m"), machine("m", "allocatable: {cpu: 3920m}"), "",
			"DaemonSet ns/agent now takes 800m CPU on each node of pool p, while W asks for 3500m CPU, and m offers at most 3120m beside its DaemonSets in that pool"}, "resource p cpu", ""},
		"a limit": {comparison{web(20, asks("cpu: 2")), web(20, asks("cpu: 2")), plain, "{name: p, limits: {cpu: 10}}",
			"pool p is now limited to 10 CPU in all, and W requests 2 CPU for each replica\nW can run at most 5 of its 20 replicas, given the limits of pool p"}, "resource p cpu", ""},
	} {
		findings := s.run(t, 0, false)
		require.NotEmpty(t, findings, name)
		f := findings[0]
		var causes []string
		for _, c := range f.Causes {
			causes = append(causes, strings.TrimSpace(fmt.Sprint(c.Kind, " ", c.Pool, " ", c.Detail)))
		}
		assert.Equal(t, s.want, strings.ReplaceAll(strings.Join(f.Reasons, "\n"), "Deployment ns/web", "W"), name)
		assert.Equal(t, s.causes, strings.Join(causes, "; "), name)
		assert.Equal(t, s.fix, f.Tolerations.String(), name)
	}
}
