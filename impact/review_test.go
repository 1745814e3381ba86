package impact_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/util/yaml"

	"github.com/placement/placement"
	"github.com/placement/placement/impact"
	"github.com/placement/placement/internal/testkit"
)

// The tests write YAML with these short forms.
var longForms = strings.NewReplacer(
	"ZONE", zone, "HOST", "kubernetes.io/hostname", "OS", "kubernetes.io/os", "ARCH", "kubernetes.io/arch", "GPU", "example.com/gpu",
	"REQUIRED", "requiredDuringSchedulingIgnoredDuringExecution",
)

func decode[T any](t *testing.T, text string) (out T) {
	t.Helper()
	require.NoError(t, yaml.UnmarshalStrict([]byte(longForms.Replace(text)), &out), text)
	return out
}

func objects(t *testing.T, texts ...string) (out []runtime.Object) {
	t.Helper()
	for _, text := range texts {
		out = append(out, &unstructured.Unstructured{Object: decode[map[string]any](t, text)})
	}
	return out
}

// controller returns an object whose pods have the label app=name, and this spec.
func controller(kind, name string, replicas int, spec string) string {
	return fmt.Sprintf(`{apiVersion: apps/v1, kind: %s, metadata: {name: %s, namespace: ns},
  spec: {replicas: %d, volumeClaimTemplates: [{metadata: {name: data}}], template: {metadata: {labels: {app: %[2]s}}, spec: {%[4]s}}}}`, kind, name, replicas, spec)
}

func web(replicas int, spec string) []string {
	return []string{controller("Deployment", "web", replicas, spec)}
}
func daemon(spec string) []string { return []string{controller("DaemonSet", "agent", 0, spec)} }

// db returns a StatefulSet whose first replicas have volumes with this content.
func db(replicas int, spec string, volumes ...string) []string {
	texts := []string{controller("StatefulSet", "db", replicas, spec)}
	for i, volume := range volumes {
		texts = append(texts,
			fmt.Sprintf(`{apiVersion: v1, kind: PersistentVolumeClaim, metadata: {name: data-db-%d, namespace: ns}, spec: {volumeName: pv%[1]d}}`, i),
			fmt.Sprintf(`{apiVersion: v1, kind: PersistentVolume, %s}`, fmt.Sprintf(volume, fmt.Sprint("pv", i))))
	}
	return texts
}

func volumeIn(key, value string) string {
	return `metadata: {name: %s}, spec: {nodeAffinity: {required: {nodeSelectorTerms: [{matchExpressions: [{key: ` + key + `, operator: In, values: [` + value + `]}]}]}}}`
}

func livePod(name, ownerKind, spec string) string {
	return fmt.Sprintf(`{apiVersion: v1, kind: Pod, spec: {nodeName: n1, %s}, metadata: {name: %s, namespace: ns, labels: {app: web},
  ownerReferences: [{apiVersion: apps/v1, kind: %s, name: owner, controller: true}]}}`, spec, name, ownerKind)
}

func needs(requirement string) string {
	return "affinity: {nodeAffinity: {REQUIRED: {nodeSelectorTerms: [{matchExpressions: [" + requirement + "]}]}}}"
}

func podTerm(kind, key, app, more string) string {
	return fmt.Sprintf("affinity: {%s: {REQUIRED: [{topologyKey: %s, labelSelector: {matchLabels: {app: %s}}, %s}]}}", kind, key, app, more)
}

func apart(key, app string) string { return podTerm("podAntiAffinity", key, app, "") }

func spread(app, more string) string {
	return "topologySpreadConstraints: [{maxSkew: 1, topologyKey: ZONE, whenUnsatisfiable: DoNotSchedule, labelSelector: {matchLabels: {app: " + app + "}}, " + more + "}]"
}

func zones(values string) string {
	return "requirements: [{key: ZONE, operator: In, values: [" + values + "]}]"
}

func review(t *testing.T, texts []string, before, after string) []impact.Finding {
	t.Helper()
	ws, err := impact.Workloads(objects(t, texts...)...)
	require.NoError(t, err)
	findings, err := impact.Review(ws, decode[[]impact.Pool](t, "["+before+"]"), decode[[]impact.Pool](t, "["+after+"]"))
	require.NoError(t, err)
	return findings
}

type scenario struct {
	objects             []string
	before, after, want string
}

// outcomes returns the findings as "Outcome workload pool after", joined with "; ".
func outcomes(findings []impact.Finding) string {
	var texts []string
	for _, f := range findings {
		text := strings.TrimSpace(fmt.Sprint(f.Outcome, " ", f.Workload.Pod.Name, " ", f.Pool))
		if f.Outcome == impact.Evicted {
			text += " " + f.After.String()
		}
		texts = append(texts, text)
	}
	return strings.Join(texts, "; ")
}

func check(t *testing.T, scenarios map[string]scenario) {
	t.Helper()
	for name, s := range scenarios {
		var reasons []string
		findings := review(t, s.objects, s.before, s.after)
		for _, f := range findings {
			reasons = append(reasons, f.Reasons...)
			assert.NotEmpty(t, f.Reasons, name)
		}
		assert.Equal(t, s.want, outcomes(findings), "%s: %q", name, reasons)
	}
}

const (
	plain, tainted   = "{name: p}", "{name: p, taints: [t:NoSchedule]}"
	other            = ", {name: q}"
	linux, wantsGPU  = "nodeSelector: {OS: linux}", "containers: [{name: c, resources: {limits: {GPU: 1}}}]"
	oldGPUs, newGPUs = "{name: gpu, resources: [GPU], taints: [gpu=true:NoSchedule]}", "{name: gpu, resources: [GPU], taints: [gpu=a100:NoSchedule]}"
	toleratesOld     = `tolerations: [{key: gpu, value: "true"}]`
	zoneA, zoneB     = "{name: a, labels: {ZONE: a}}", ", {name: b, labels: {ZONE: b}}"
	taintedB         = ", {name: b, labels: {ZONE: b}, taints: [t:NoSchedule]}"
)

func TestUnknownLabels(t *testing.T) {
	families := func(values string) string {
		return "{name: p, requirements: [{key: karpenter.k8s.aws/instance-family, operator: In, values: [" + values + "]}]}"
	}
	generation := func(above string) string {
		return `{name: p, requirements: [{key: gen, operator: Gt, values: ["` + above + `"]}]}`
	}
	check(t, map[string]scenario{
		"its only pool gains a taint":       {web(1, linux), "{name: p, labels: {role: general}}", "{name: p, labels: {role: general}, taints: [t:NoSchedule]}", "Stranded web"},
		"the other pool may be Windows":     {web(1, linux), plain + other, tainted + other, "Unsure web"},
		"the other pool is Linux":           {web(1, linux), plain + ", {name: q, labels: {OS: linux}}", tainted + ", {name: q, labels: {OS: linux}}", ""},
		"NotIn on an unknown label":         {web(1, needs("{key: ARCH, operator: NotIn, values: [arm64]}")), plain + other, tainted + other, "Unsure web"},
		"DoesNotExist on an unknown label":  {web(1, needs("{key: cloud.google.com/gke-spot, operator: DoesNotExist}")), plain + other, tainted + other, "Unsure web"},
		"DoesNotExist on an absent label":   {web(1, needs("{key: spot, operator: DoesNotExist}")), plain + other, tainted + other, ""},
		"a role is not filled in":           {web(1, "nodeSelector: {node-role.kubernetes.io/infra: x}"), plain, tainted, "Unplaced web"},
		"a complete pool hides no label":    {web(1, linux), "{name: p, complete: true}", "{name: p, complete: true}", "Unplaced web"},
		"a change that it cannot notice":    {web(1, linux), plain, "{name: p, labels: {a: b}, taints: [t:PreferNoSchedule]}" + other, ""},
		"a label is no longer stated":       {web(1, linux), "{name: p, labels: {OS: linux}}", plain, "Unsure web"},
		"fewer zones, the same machines":    {web(1, linux), "{name: p, " + zones("a, b") + "}", "{name: p, " + zones("a") + "}", ""},
		"fewer families may lose an arch":   {web(1, "nodeSelector: {ARCH: arm64}"), families("m5, m6g"), families("m5"), "Unsure web"},
		"more families lose nothing":        {web(1, "nodeSelector: {ARCH: arm64}"), families("m5"), families("m5, m6g"), ""},
		"one of two like groups goes":       {web(1, linux), plain + "," + plain, plain, "Unsure web"},
		"a bound moves past its value":      {web(1, `nodeSelector: {gen: "4"}`), generation("3"), generation("4"), "Stranded web"},
		"a bound moves up to its value":     {web(1, `nodeSelector: {gen: "4"}`), generation("2"), generation("3"), ""},
		"it only gains a pool":              {web(1, ""), tainted, plain, ""},
		"no replicas, so nothing to strand": {web(0, ""), plain, tainted, ""},
		"every pool goes":                   {web(1, ""), plain, "", "Stranded web"},
		"no node can match":                 {web(1, "nodeSelector: {OS: linux}, "+needs("{key: OS, operator: DoesNotExist}")), plain, tainted, "Unplaced web"},
	})
}

func TestNodeNames(t *testing.T) {
	onHost, whole := "nodeSelector: {HOST: n1}", func(more string) string { return "{name: p, complete: true, " + more + "}" }
	check(t, map[string]scenario{
		"its node may go":             {web(1, onHost), whole("maxNodes: 3"), whole("maxNodes: 2"), "Unsure web"},
		"its node stays":              {web(1, onHost), whole("maxNodes: 3"), whole("maxNodes: 4"), ""},
		"every node has a hostname":   {web(1, needs("{key: HOST, operator: Exists}")), plain + other, tainted + other, ""},
		"nodeName skips NoSchedule":   {web(1, "nodeName: n1"), plain, tainted, ""},
		"nodeName obeys NoExecute":    {web(1, "nodeName: n1"), plain, "{name: p, taints: [t:NoExecute]}", "Stranded web; Evicted web p 0s"},
		"nodeName may be on p":        {web(1, "nodeName: n1"), plain + other, "{name: q}", "Unsure web"},
		"a live pod's node is no tie": {[]string{livePod("x", "ReplicaSet", "")}, plain + other, "{name: q}", ""},
		"a live pod is rescheduled":   {[]string{livePod("x", "ReplicaSet", "")}, plain, tainted, "Stranded x"},
	})
}

func TestExtendedResources(t *testing.T) {
	none, byName := ", {name: q, resources: []}", "{name: gpu, complete: true, resources: [GPU], taints: [GPU:NoSchedule]}"
	check(t, map[string]scenario{
		"no other pool has one":      {web(1, wantsGPU+","+toleratesOld), oldGPUs + none, newGPUs + none, "Stranded web"},
		"another pool may have one":  {web(1, wantsGPU+","+toleratesOld), oldGPUs + other, newGPUs + other, "Unsure web"},
		"an init container's":        {web(1, "initC"+wantsGPU[1:]), "{name: p, resources: [GPU]}", "{name: p, resources: []}", "Stranded web"},
		"an amount of 0 is none":     {web(1, "containers: [{name: c, resources: {limits: {GPU: 0, cpu: 1}}}]"), "{name: p, resources: [GPU]}", "{name: p, resources: []}", ""},
		"admission may tolerate it":  {web(1, wantsGPU), "{name: gpu, complete: true, resources: [GPU]}", byName, "Unsure web"},
		"admission did, if anything": {web(1, wantsGPU), byName, newGPUs, "Stranded web"},
		"admission does as before":   {web(1, wantsGPU), byName, byName + none, ""},
	})
}

func TestDaemonSets(t *testing.T) {
	none, successor := ", {name: q, resources: []}", strings.Replace(newGPUs, "name: gpu", "name: a100", 1)
	pinned := []string{livePod("x", "DaemonSet", "affinity: {nodeAffinity: {REQUIRED: {nodeSelectorTerms: [{matchFields: [{key: metadata.name, operator: In, values: [n1]}]}]}}}")}
	check(t, map[string]scenario{
		"a taint is renamed":                      {daemon(toleratesOld), oldGPUs + other, newGPUs + other, "Dropped agent gpu"},
		"it goes with its pool":                   {daemon(""), plain, "", ""},
		"it misses a new pool":                    {daemon(linux), plain, plain + "," + newGPUs, "Dropped agent gpu"},
		"it may miss a new pool":                  {daemon(linux), plain, plain + other, "Unsure agent q"},
		"it never ran everywhere":                 {daemon(""), tainted + other, tainted + other + "," + newGPUs, ""},
		"it stays on part of a pool":              {daemon(""), plain + "," + plain, plain + "," + tainted, "Unsure agent p"},
		"it loses one zone of a pool":             {daemon(""), "{name: p, labels: {ZONE: a}}, {name: p, labels: {ZONE: b}}", "{name: p, labels: {ZONE: a}}, {name: p, labels: {ZONE: b}, taints: [t:NoSchedule]}", "Unsure agent p"},
		"a pool loses nodes that it never ran on": {daemon(""), plain + ", {name: p, maxNodes: 2, taints: [t:NoSchedule]}", "{name: p, maxNodes: 5}, {name: p, maxNodes: 1, taints: [t:NoSchedule]}", ""},
		"it needs a discovered feature":           {daemon("nodeSelector: {feature.node.kubernetes.io/pci-10de.present: x}"), plain, plain + "," + newGPUs, "Unsure agent gpu"},
		"its only pool gives way to another":      {daemon(toleratesOld + ", " + wantsGPU), oldGPUs + none, successor + none, "Dropped agent a100"},
		"more than a taint is in the way":         {daemon(toleratesOld + ", " + wantsGPU), oldGPUs + none, "{name: x, resources: [], taints: [t:NoSchedule]}" + none, ""},
		"one of its pools stays":                  {daemon(toleratesOld), oldGPUs + "," + tainted + other, successor + "," + tainted + other, ""},
		"one of its pools may stay":               {daemon(toleratesOld + ", " + wantsGPU), oldGPUs + "," + tainted + other, successor + "," + tainted + other, "Unsure agent a100"},
		"it tolerates a cordon":                   {daemon(""), plain, "{name: p, taints: [node.kubernetes.io/unschedulable:NoSchedule]}", ""},
		"its port is no limit":                    {daemon("hostNetwork: true, containers: [{name: c, ports: [{containerPort: 80}]}]"), "{name: p, maxNodes: 2}", "{name: p, maxNodes: 1}" + other, ""},
		"a live pod goes with a pool":             {pinned, plain + other, "{name: q}, {name: r}", ""},
		"a live pod is dropped":                   {pinned, plain + other, tainted + other, "Dropped x p"},
		"a live pod hides its terms":              {pinned, "{name: p, labels: {a: b}}", plain, "Unsure x p"},
	})
}

func TestDroppedSaysWhatItAssumes(t *testing.T) {
	findings := review(t, daemon("nodeSelector: {OS: windows}"), plain, plain+", {name: q, taints: [t:NoSchedule]}")
	require.Len(t, findings, 1)
	assert.Equal(t, []string{
		"the new pool q has the taint t=:NoSchedule, which DaemonSet ns/agent does not tolerate",
		"DaemonSet ns/agent is expected there, because no pool kept it out before the change",
		"DaemonSet ns/agent is only assumed to have run before the change, since it depends on the label kubernetes.io/os, whose values are unknown for pool p; state them",
	}, findings[0].Reasons)
}

func TestSpreadAndAntiAffinity(t *testing.T) {
	sized := func(n int) string { return fmt.Sprintf("{name: p, maxNodes: %d}", n) }
	in := func(values string) string { return "{name: p, " + zones(values) + "}" }
	check(t, map[string]scenario{
		"one of two zones is tainted":   {web(3, spread("web", "")), zoneA + zoneB, zoneA + taintedB, "Stranded web"},
		"the spread honors taints":      {web(3, spread("web", "nodeTaintsPolicy: Honor")), zoneA + zoneB, zoneA + taintedB, ""},
		"a tainted zone is new":         {web(3, spread("web", "")), zoneA, zoneA + taintedB, "Stranded web"},
		"a tainted pool is somewhere":   {web(3, spread("web", "")), zoneA, zoneA + "," + tainted, "Unsure web"},
		"an open pool is somewhere":     {web(3, spread("web", "")), plain, plain + other, ""},
		"too few domains":               {web(3, spread("web", "minDomains: 2")), zoneA + zoneB, zoneA, "Stranded web"},
		"it counts one revision":        {web(3, spread("web", "matchLabelKeys: [pod-template-hash]")), zoneA + zoneB, zoneA + taintedB, "Stranded web"},
		"its pods get no such label":    {web(3, spread("web", "matchLabelKeys: [apps.kubernetes.io/pod-index]")), zoneA + zoneB, zoneA + taintedB, "Stranded web"},
		"it counts one pod":             {[]string{strings.Replace(db(3, spread("db", "matchLabelKeys: [apps.kubernetes.io/pod-index]"))[0], "volumeClaimTemplates", "x", 1)}, zoneA + zoneB, zoneA + taintedB, "Unsure db"},
		"it counts other pods":          {web(3, spread("db", "")), zoneA + zoneB, zoneA + taintedB, "Unsure web"},
		"one replica needs the key":     {web(1, spread("web", "")), zoneA, "{name: a, complete: true}", "Stranded web"},
		"too few nodes":                 {web(3, apart("HOST", "web")), sized(0), sized(2), "Stranded web"},
		"just enough nodes":             {web(3, apart("HOST", "web")), sized(9), sized(3), ""},
		"it was short before":           {web(3, apart("HOST", "web")), sized(2), "{name: q, maxNodes: 2}", ""},
		"a host port needs a node each": {web(3, "containers: [{name: c, ports: [{containerPort: 80, hostPort: 80}]}]"), sized(3), sized(2), "Stranded web"},
		"too few zones":                 {web(3, apart("ZONE", "web")), in("a, b, c"), in("a, b"), "Stranded web"},
		"fewer nodes than zones":        {web(3, apart("ZONE", "web")), in("a, b, c"), "{name: p, maxNodes: 2, " + zones("a, b, c") + "}", "Stranded web"},
		"unknown zones":                 {web(3, apart("ZONE", "web")), plain + other, plain, "Unsure web"},
		"nodes without the key":         {web(3, apart("rack", "web")), "{name: p, labels: {rack: a}}" + other, "{name: q, maxNodes: 1}", ""},
		"in another namespace":          {web(3, podTerm("podAntiAffinity", "HOST", "web", "namespaces: [elsewhere]")), sized(3), sized(2), "Unsure web"},
		"in every namespace":            {web(3, podTerm("podAntiAffinity", "HOST", "web", "namespaceSelector: {}")), sized(3), sized(2), "Stranded web"},
		"from other revisions":          {web(3, podTerm("podAntiAffinity", "HOST", "web", "mismatchLabelKeys: [pod-template-hash]")), sized(3), sized(2), "Unsure web"},
		"a new zone of one node":        {web(6, spread("web", "")+","+apart("HOST", "web")), zoneA, zoneA + ", {name: b, maxNodes: 1, labels: {ZONE: b}}", "Stranded web"},
		"two rules on other keys":       {web(2, spread("web", "")+","+apart("rack", "web")), in("a, b, c"), in("a, b"), "Unsure web"},
	})
}

func TestOtherPods(t *testing.T) {
	cache := controller("Deployment", "cache", 1, "nodeSelector: {ZONE: b}")
	follower := web(1, "tolerations: [{operator: Exists}], "+podTerm("podAffinity", "ZONE", "cache", ""))
	siblings := []string{livePod("x", "ReplicaSet", apart("HOST", "web")), livePod("z", "ReplicaSet", apart("HOST", "web"))}
	sized := func(n int) string { return fmt.Sprintf("{name: p, maxNodes: %d}", n) }
	shard := func(name string) string {
		set := controller("StatefulSet", name, 2, podTerm("podAntiAffinity", "HOST", "db", "matchLabelKeys: [pod-template-hash]"))
		return strings.NewReplacer("app: "+name, "app: db", "volumeClaimTemplates", "unused").Replace(set)
	}
	member := func(name, owner string) string {
		return strings.NewReplacer("name: owner", "name: "+owner, "{app: web},\n", "{app: web, member: "+name+"},\n").Replace(livePod(name, "Kafka", apart("HOST", "web")))
	}
	sharing := strings.ReplaceAll(controller("Deployment", "canary", 1, ""), "app: canary", "app: web")
	check(t, map[string]scenario{
		"its leader is stranded":       {append(follower, cache), zoneA + zoneB, zoneA + taintedB, "Stranded cache; Unsure web"},
		"its leader was not given":     {follower, zoneA + zoneB, zoneA + taintedB, "Unsure web"},
		"its leader loses nothing":     {append(follower, cache), zoneA + zoneB, "{name: a, labels: {ZONE: a}, taints: [t:NoSchedule]}" + zoneB, ""},
		"a pool is only added":         {follower, zoneA, zoneA + zoneB, ""},
		"it fits nowhere in any case":  {web(1, podTerm("podAffinity", "HOST", "cache", "")), plain, tainted, "Stranded web"},
		"either may get the last node": {append(web(1, apart("HOST", "cache")), cache), "{name: b, maxNodes: 2, labels: {ZONE: b}}", "{name: b, maxNodes: 1, labels: {ZONE: b}}", "Unsure cache; Unsure web"},
		"pods without their owner":     {siblings, "{name: p, maxNodes: 2}", "{name: p, maxNodes: 1}", "Stranded x; Stranded z"},
		"others may fill the zone":     {append(web(3, spread("web", "")), sharing), zoneA + zoneB, zoneA + taintedB, "Unsure web"},
		"it is not its own rival":      {append(web(3, spread("web", "")), web(4, spread("web", ""))...), zoneA + zoneB, zoneA + taintedB, "Stranded web; Stranded web"},
		"only Deployments get a hash":  {[]string{shard("a"), shard("b")}, sized(4), sized(3), "Unsure a; Unsure b"},
		"a named node still repels":    {append(web(1, "nodeName: n1, "+apart("HOST", "other")), controller("Deployment", "other", 1, "")), sized(2), sized(1), "Unsure other; Unsure web"},
		"like Pods of one controller":  {[]string{member("a", "one"), member("b", "one"), member("c", "one")}, sized(3), sized(2), "Stranded a; Stranded b; Stranded c"},
		"Pods of two controllers":      {[]string{member("a", "one"), member("b", "two")}, sized(2), sized(1), "Unsure a; Unsure b"},
		"a Pod that is given twice":    {[]string{member("a", "one"), member("b", "one"), member("b", "one")}, sized(3), sized(2), ""},
		"another scheduler":            {web(1, "schedulerName: gang"), plain + other, tainted + other, "Unsure web"},
	})
}

func TestAHostPortKeepsOtherWorkloadsAway(t *testing.T) {
	const port = "containers: [{name: c, ports: [{containerPort: 80, hostPort: 80}]}]"
	findings := review(t, append(web(1, port), controller("Deployment", "proxy", 1, port)), "{name: p, maxNodes: 2}", "{name: p, maxNodes: 1}")
	require.Equal(t, "Unsure proxy; Unsure web", outcomes(findings))
	reasons := strings.Join(findings[0].Reasons, "\n")
	assert.Contains(t, reasons, "competes with other workloads through its host port 80/TCP")
	assert.Contains(t, reasons, "is kept from sharing kubernetes.io/hostname with another workload's pods")
}

func TestRuntimeClasses(t *testing.T) {
	const briefly = "runtimeClassName: sandbox, tolerations: [{key: t, operator: Exists, effect: NoExecute, tolerationSeconds: 3}]"
	const evicting = "{name: p, labels: {a: b}, taints: [t:NoExecute]}"
	sandboxed := web(1, "runtimeClassName: sandbox")
	given := append(web(1, "runtimeClassName: sandbox"), "{apiVersion: node.k8s.io/v1, kind: RuntimeClass, metadata: {name: sandbox}, scheduling: {nodeSelector: {a: b}, tolerations: [{key: t, operator: Exists}]}}")
	check(t, map[string]scenario{
		"it may add a toleration":            {sandboxed, plain, tainted, "Unsure web"},
		"it adds a toleration":               {given, "{name: p, labels: {a: b}}", "{name: p, labels: {a: b}, taints: [t:NoSchedule]}", ""},
		"only a DaemonSet's class tolerates": {append(daemon("runtimeClassName: sandbox"), given[1]), "{name: p, labels: {a: b}}", "{name: p, labels: {a: b}, taints: [t:NoSchedule]}", "Dropped agent p"},
		"and so its pods are deleted":        {append(daemon("runtimeClassName: sandbox"), given[1]), "{name: p, labels: {a: b}}", evicting, "Dropped agent p; Evicted agent p 0s"},
		"whatever a class would add":         {daemon("runtimeClassName: sandbox"), plain, tainted, "Dropped agent p"},
		"the wider toleration stays":         {append(web(1, briefly), given[1]), "{name: p, labels: {a: b}}", evicting, ""},
		"on a DaemonSet's pods too":          {append(daemon(briefly), given[1]), "{name: p, labels: {a: b}}", evicting, ""},
		"admission refuses a conflict":       {append(web(1, "runtimeClassName: sandbox, nodeSelector: {a: c}"), given[1]), "{name: p, labels: {a: c}}", plain, "Unplaced web"},
		"it adds a selector":                 {given, "{name: p, labels: {a: b}}", plain, "Stranded web"},
	})
}

func TestVolumes(t *testing.T) {
	in := func(values string) string { return "{name: p, " + zones(values) + "}" }
	a, b := volumeIn("ZONE", "a"), volumeIn("ZONE", "b")
	sized := func(n int) string { return fmt.Sprintf("{name: p, maxNodes: %d, %s}", n, zones("a, b")) }
	mounting := append(db(0, "", a), web(2, "volumes: [{name: v, persistentVolumeClaim: {claimName: data-db-0}}]")...)
	fromOne := db(1, "", a, b)
	fromOne[0] = strings.Replace(fromOne[0], "replicas: 1", "replicas: 1, ordinals: {start: 1}", 1)
	check(t, map[string]scenario{
		"the pool leaves its zone":       {db(2, "", b, a), in("a, b"), in("b"), "Stranded db"},
		"the pool leaves another zone":   {db(2, "", b, b), in("a, b"), in("b"), ""},
		"one is lost and another gained": {db(2, "", a, b), in("a"), in("b"), "Stranded db"},
		"a claim outlives its replica":   {db(1, "", b, a), in("a, b"), in("b"), ""},
		"ordinals start at 1":            {fromOne, in("a, b"), in("a"), "Stranded db"},
		"a Deployment's claim":           {mounting, in("a, b"), in("b"), "Stranded web"},
		"a claim was not given":          {db(2, "", b), in("a, b"), in("b"), "Unsure db"},
		"a volume was not given":         {db(1, "", b)[:2], in("a, b"), in("b"), "Unsure db"},
		"no claim, and nothing is lost":  {db(2, ""), in("a"), in("a, b"), ""},
		"no claim, and no pool":          {db(2, ""), plain, tainted, "Stranded db"},
		"a driver's own key":             {db(1, "", volumeIn("topology.ebs.csi.aws.com/zone", "a")), in("a, b"), in("b"), "Stranded db"},
		"another driver's key":           {db(1, "", volumeIn("csi.example.com/zone", "a")), in("a, b"), in("b"), "Unsure db"},
		"a volume that is anywhere":      {db(1, "", "metadata: {name: %s}, spec: {}"), in("a, b"), in("b"), ""},
		"a zone in a volume's labels":    {db(1, "", "metadata: {name: %s, labels: {ZONE: a__c}}, spec: {}"), in("a, b"), in("b"), "Stranded db"},
		"a node for each replica":        {db(2, apart("HOST", "db"), a, b), sized(3), sized(2), ""},
		"one node for two replicas":      {db(2, apart("HOST", "db"), a, b), sized(2), sized(1), "Stranded db"},
		"a spread over enough nodes":     {db(2, strings.Replace(spread("db", ""), "ZONE", "HOST", 1), a, b), sized(3), sized(2), ""},
		"one node for two zones":         {db(2, "", a, b), sized(2), sized(1), "Unsure db"},
	})
}

func TestEvictions(t *testing.T) {
	evicting, briefly := "{name: p, taints: [t:NoExecute]}", "tolerations: [{key: t, operator: Exists, effect: NoExecute, tolerationSeconds: 90}]"
	group := func(zone, more string) string {
		return "{name: p, complete: true, labels: {ZONE: " + zone + "}, " + more + "},"
	}
	check(t, map[string]scenario{
		"it moves to another pool":     {web(1, ""), plain + other, evicting + other, "Evicted web p 0s"},
		"it tolerates for a while":     {web(1, briefly), plain, evicting, "Evicted web p 1m30s"},
		"admission's five minutes":     {web(1, ""), plain, "{name: p, taints: [node.kubernetes.io/unreachable:NoExecute]}", "Evicted web p 5m0s"},
		"the taint was there":          {web(1, briefly), evicting, "{name: p, maxNodes: 2, taints: [t:NoExecute]}", ""},
		"NoSchedule becomes NoExecute": {web(1, ""), "{name: p, taints: [t:NoSchedule]}" + other, evicting + other, ""},
		"the pool is new":              {web(1, ""), "{name: q}", evicting + other, ""},
		"it could not run there":       {web(1, ""), tainted + other, evicting + other, ""},
		"only another zone gains it":   {web(1, "nodeSelector: {ZONE: a}"), group("a", "") + group("b", ""), group("a", "") + group("b", "taints: [t:NoExecute]"), ""},
		"one node of two gains it":     {web(1, ""), group("a", "maxNodes: 2"), group("a", "maxNodes: 1") + group("a", "maxNodes: 1, taints: [t:NoExecute]"), "Evicted web p 0s"},
		"the earliest time counts":     {web(1, briefly), group("a", "") + group("b", ""), group("a", "taints: [t:NoExecute]") + group("b", "taints: [u:NoExecute]"), "Evicted web p 0s"},
		"in either order":              {web(1, briefly), group("a", "") + group("b", ""), group("a", "taints: [u:NoExecute]") + group("b", "taints: [t:NoExecute]"), "Evicted web p 0s"},
		"a DaemonSet":                  {daemon(""), plain, evicting, "Dropped agent p; Evicted agent p 0s"},
	})
}

func TestReasonsLeadWithTheChangeAndNameTheWorkload(t *testing.T) {
	for _, s := range []scenario{
		{daemon(toleratesOld), oldGPUs, newGPUs, "pool gpu gains the taint gpu=a100:NoSchedule, which DaemonSet ns/agent does not tolerate"},
		{web(1, wantsGPU), "{name: p}, {name: q, resources: []}", "{name: q, resources: []}",
			"pool p is deleted, and no other pool has what Deployment ns/web needs: the resource GPU"},
		{web(1, "nodeSelector: {role: web}"), plain, plain, "pool p has no label role, and Deployment ns/web needs role in (web)"},
		{web(3, spread("web", "")), zoneA + zoneB, zoneA + taintedB,
			"pool b gains the taint t=:NoSchedule, which Deployment ns/web does not tolerate\nDeployment ns/web can run at most 1 of its 3 replicas, given its spread over ZONE"},
		{web(3, apart("HOST", "web")), "{name: p, maxNodes: 3}", "{name: p, maxNodes: 2}",
			"pool p shrinks from 3 to 2 nodes, and Deployment ns/web could run there\nDeployment ns/web can run at most 2 of its 3 replicas, given its anti-affinity on HOST"},
		{web(1, linux), plain + other + ", {name: r}", "{name: q}, {name: r}",
			"pool p is deleted, and Deployment ns/web may have run there\nDeployment ns/web depends on the label OS, whose values are unknown for pools q and r; state them"},
	} {
		findings := review(t, s.objects, s.before, s.after)
		require.Len(t, findings, 1)
		assert.Equal(t, longForms.Replace(s.want), strings.Join(findings[0].Reasons, "\n"))
	}
}

func TestRequirementsAreNeverExpanded(t *testing.T) {
	var requirements []string
	for i := range 40 {
		requirements = append(requirements, fmt.Sprintf("{key: k%d, operator: In, values: [a, b, c, d]}", i))
	}
	before := "{name: p, requirements: [" + strings.Join(requirements, ",") + "]}"
	check(t, map[string]scenario{
		"4^40 combinations": {web(2, "nodeSelector: {k0: a, k39: d}, "+apart("k1", "web")), before, strings.Replace(before, "[a, b", "[b", 1), "Stranded web"},
	})
}

func TestInvalidPoolsGiveEveryProblem(t *testing.T) {
	_, err := impact.Review(nil, decode[[]impact.Pool](t, `[{labels: {"a b": c}, maxNodes: -1, resources: [gpu], allocatable: {cpu: -1, mem: 1}, unknownLabels: ["*", "a/*"]}, {complete: true},
  {name: p, allocatable: {cpu: 1}, minAllocatable: {cpu: 2, memory: -1}, limits: {nodes: 3}, drain: {seconds: -1}}]`), decode[[]impact.Pool](t, `[
  {name: p, taints: [{key: a, effect: Never}], requirements: [{key: a, operator: In}]},
  {name: p, labels: {a: b}, requirements: [{key: c, operator: Gt, values: [x]}, {key: a, operator: DoesNotExist}]}]`))
	assert.Equal(t, []string{
		"before[0].name required", "before[0].labels invalid", "before[0].resources[0] invalid", "before[0].maxNodes invalid",
		"before[0].allocatable invalid", "before[0].allocatable invalid", "before[0].unknownLabels[1] invalid",
		"before[2].minAllocatable invalid", "before[2].minAllocatable invalid", "before[2].limits invalid", "before[2].drain.seconds invalid",
		"after[0].requirements[0].values required", "after[0].taints[0].effect unsupported",
		"after[1].requirements unsatisfiable", "after[1].requirements[1] unsatisfiable",
	}, testkit.Places(err))
}

func TestReviewSharesNoMemoryWithItsArguments(t *testing.T) {
	ws := []impact.Workload{{Kind: "Deployment", Replicas: 1, Pod: placement.Pod{NodeSelector: map[string]string{"a": "b"}}}}
	const text = "[{name: p, labels: {HOST: n1}, taints: [b:PreferNoSchedule, a:NoSchedule], requirements: [{key: HOST, operator: Exists}]}]"
	pools := decode[[]impact.Pool](t, text)
	findings, err := impact.Review(ws, pools, nil)
	require.NoError(t, err)
	clear(findings[0].Workload.Pod.NodeSelector)
	assert.Len(t, ws[0].Pod.NodeSelector, 1)
	assert.Equal(t, decode[[]impact.Pool](t, text), pools)
}
