package impact_test

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	policyv1 "k8s.io/api/policy/v1"
	policyv1beta1 "k8s.io/api/policy/v1beta1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"

	"github.com/placement/placement/impact"
)

const (
	drainA        = "{name: a, labels: {pool: a}, nodes: [a1, a2]}"
	drainB        = "{name: b, labels: {pool: b}, nodes: [b1, b2]}"
	drainBoth     = drainA + "," + drainB
	onlyOnA       = "nodeSelector: {pool: a}"
	karpenter     = "drain: {by: Karpenter, doNotDisrupt: true}"
	allowsNothing = "maxUnavailable: 0"
)

// upgraded returns the two pools after a is replaced.
func upgraded(more string) string {
	return "{name: a, labels: {pool: a}, replaced: true, " + more + "}," + drainB
}

// budgetOf returns a budget for the pods of these apps.
func budgetOf(name, apps, spec string) string {
	return fmt.Sprintf("{apiVersion: policy/v1, kind: PodDisruptionBudget, metadata: {name: %s, namespace: ns}, spec: {selector: {matchExpressions: [{key: app, operator: In, values: [%s]}]}, %s}}", name, apps, spec)
}

func budgeted(replicas int, spec, budget string, more ...string) []string {
	return slices.Concat(web(replicas, spec), []string{budgetOf("pdb", "web", budget)}, more)
}

// podsOf returns a Pod of the controller, "Kind/name", for each place: a node, and
// perhaps "unready", "Pending", "Succeeded" or "deleted".
func podsOf(owner, spec string, places ...string) (texts []string) {
	kind, name, _ := strings.Cut(owner, "/")
	app, _, _ := strings.Cut(name, "-")
	for i, place := range places {
		node, state, _ := strings.Cut(place, " ")
		status, meta := "phase: "+cmp.Or(state, "Running"), ""
		switch state {
		case "unready":
			status = `phase: Running, conditions: [{type: Ready, status: "False"}]`
		case "deleted":
			status, meta = "phase: Running", `deletionTimestamp: "2026-01-01T00:00:00Z",`
		}
		if kind != "" {
			meta += fmt.Sprintf("ownerReferences: [{kind: %s, name: %s, uid: u, controller: true}]", kind, name)
		}
		texts = append(texts, fmt.Sprintf(`{apiVersion: v1, kind: Pod, metadata: {name: %s-%d, namespace: ns, labels: {app: %s, pod-template-hash: h}, %s},
  spec: {nodeName: "%s", %s}, status: {%s}}`, name, i, app, meta, node, spec, status))
	}
	return texts
}

func webPods(spec string, places ...string) []string {
	return podsOf("ReplicaSet/web-h", spec, places...)
}

// edited replaces old in each of the texts.
func edited(texts []string, old, with string) (out []string) {
	for _, text := range texts {
		out = append(out, strings.Replace(text, old, with, 1))
	}
	return out
}

func autoscalerOf(least, most int) string {
	return fmt.Sprintf("{apiVersion: autoscaling/v2, kind: HorizontalPodAutoscaler, metadata: {name: h, namespace: ns}, spec: {scaleTargetRef: {kind: Deployment, name: web}, minReplicas: %d, maxReplicas: %d}}", least, most)
}

func jobOf(spec string) string {
	return fmt.Sprintf("{apiVersion: batch/v1, kind: Job, metadata: {name: job, namespace: ns}, spec: {template: {metadata: {labels: {app: job}}, spec: {%s}}}}", spec)
}

func nodeOf(name, labels, taints string) string {
	return fmt.Sprintf("{apiVersion: v1, kind: Node, metadata: {name: %s, labels: {%s}}, spec: {taints: [%s]}}", name, labels, taints)
}

// checkDrains takes pool a to be upgraded, unless a scenario says otherwise.
func checkDrains(t *testing.T, scenarios map[string]scenario) {
	t.Helper()
	for name, s := range scenarios {
		findings := review(t, s.objects, cmp.Or(s.before, drainBoth), cmp.Or(s.after, upgraded("")))
		assert.Equal(t, s.want, outcomes(findings), name)
		for _, f := range findings {
			assert.NotEmpty(t, f.Reasons, name)
			assert.True(t, f.Causes != nil || f.Outcome == impact.Unplaced, name)
		}
	}
}

func TestABudgetThatAllowsNoDisruptionBlocks(t *testing.T) {
	other := controller("Deployment", "api", 1, "nodeSelector: {pool: b}")
	shared := func(spec string, more ...string) []string {
		return slices.Concat(web(1, onlyOnA), []string{budgetOf("pdb", "web, api, agent, job", spec)}, more)
	}
	checkDrains(t, map[string]scenario{
		"as many as it has":           {objects: budgeted(2, onlyOnA, "minAvailable: 2"), want: "Blocked web a"},
		"one to spare":                {objects: budgeted(3, onlyOnA, "minAvailable: 2")},
		"a percentage rounds up":      {objects: budgeted(3, onlyOnA, "minAvailable: 70%"), want: "Blocked web a"},
		"and leaves one of four":      {objects: budgeted(4, onlyOnA, "minAvailable: 70%")},
		"maxUnavailable rounds up":    {objects: budgeted(1, onlyOnA, "maxUnavailable: 1%")},
		"none may be unavailable":     {objects: budgeted(9, onlyOnA, "maxUnavailable: 0%"), want: "Blocked web a"},
		"neither field":               {objects: budgeted(9, onlyOnA, ""), want: "Blocked web a"},
		"no replicas":                 {objects: budgeted(0, onlyOnA, allowsNothing)},
		"another namespace":           {objects: edited(budgeted(1, onlyOnA, allowsNothing), "pdb, namespace: ns", "pdb")},
		"two budgets":                 {objects: budgeted(3, onlyOnA, "minAvailable: 1", budgetOf("more", "web", "minAvailable: 1")), want: "Blocked web a"},
		"one budget given twice":      {objects: budgeted(3, onlyOnA, "minAvailable: 1", budgetOf("pdb", "web", "minAvailable: 1"))},
		"two budgets of one name":     {objects: budgeted(3, onlyOnA, "minAvailable: 1", budgetOf("pdb", "web", allowsNothing)), want: "Unsure web a"},
		"a manifest for a stored one": {objects: budgeted(3, onlyOnA, "minAvailable: 1", budgetOf("pdb, uid: u", "web", allowsNothing))},
		"two workloads of one name":   {objects: budgeted(1, onlyOnA, "minAvailable: 1", web(1, onlyOnA+", hostNetwork: true")...), want: "Blocked web a; Blocked web a"},
		"it counts other workloads":   {objects: shared("minAvailable: 1", other)},
		"and needs them all":          {objects: shared("minAvailable: 2", other), want: "Blocked web a"},
		"a DaemonSet has no scale":    {objects: shared("maxUnavailable: 1", daemon("")...), want: "Blocked web a"},
		"but its pods are healthy":    {objects: shared("minAvailable: 1", daemon("")...)},
		"a Job has none either":       {objects: shared("maxUnavailable: 1", jobOf("nodeSelector: {pool: b}")), want: "Unsure web a"},
		"a selector without Jobs":     {objects: edited(shared("maxUnavailable: 1", jobOf("")), "matchExpressions: [", "matchExpressions: [{key: job-name, operator: DoesNotExist}, ")},
		"a DaemonSet never blocks":    {objects: append(daemon(""), budgetOf("pdb", "agent", allowsNothing))},
		"one pod of a StatefulSet": {objects: []string{
			strings.Replace(controller("StatefulSet", "db", 3, onlyOnA), "volumeClaimTemplates", "x", 1),
			strings.Replace(budgetOf("pdb", "db-1", "minAvailable: 1"), "key: app", "key: statefulset.kubernetes.io/pod-name", 1),
		}, want: "Blocked db a"},
	})
}

func TestAnEmptySelectorDependsOnTheVersion(t *testing.T) {
	meta := metav1.ObjectMeta{Name: "pdb", Namespace: "ns"}
	loose := func(version, selector string) runtime.Object {
		return objects(t, "{apiVersion: policy/"+version+", kind: PodDisruptionBudget, metadata: {name: pdb, namespace: ns}, spec: {"+selector+"}}")[0]
	}
	for i, c := range []struct {
		budget runtime.Object
		want   string
	}{
		{loose("v1", "selector: {}"), "Blocked web a"},
		{loose("v1", ""), ""},
		{loose("v1beta1", "selector: {}"), ""},
		{loose("v1beta1", "selector: {matchLabels: {app: web}}"), "Blocked web a"},
		{&policyv1.PodDisruptionBudget{ObjectMeta: meta, Spec: policyv1.PodDisruptionBudgetSpec{Selector: &metav1.LabelSelector{}}}, "Blocked web a"},
		{&policyv1beta1.PodDisruptionBudget{ObjectMeta: meta, Spec: policyv1beta1.PodDisruptionBudgetSpec{Selector: &metav1.LabelSelector{}}}, ""},
		{impact.Object{Object: loose("v1", "selector: {}, minAvailable: $LEAST"), Unknown: impact.UnknownAmounts}, "Unsure web a"},
	} {
		ws, err := impact.Workloads(append(objects(t, web(1, onlyOnA)...), c.budget)...)
		require.NoError(t, err)
		findings, err := impact.Review(ws, decode[[]impact.Pool](t, "["+drainBoth+"]"), decode[[]impact.Pool](t, "["+upgraded("")+"]"))
		require.NoError(t, err)
		assert.Equal(t, c.want, outcomes(findings), i)
	}
}

func TestABudgetThatTheServerWouldRefuseIsAnError(t *testing.T) {
	for spec, want := range map[string]string{
		"minAvailable: 1, maxUnavailable: 1": "cannot both be set",
		"minAvailable: -1":                   "spec.minAvailable",
		`minAvailable: "1"`:                  "without quotes",
		"maxUnavailable: 101%":               "spec.maxUnavailable",
	} {
		_, err := impact.Workloads(objects(t, budgetOf("pdb", "web", spec))...)
		require.ErrorContains(t, err, "PodDisruptionBudget ns/pdb: ")
		require.ErrorContains(t, err, want)
	}
	_, err := impact.Workloads(objects(t, budgetOf("pdb", "", "minAvailable: 1"))...)
	require.ErrorContains(t, err, "spec.selector")
}

func TestAnAutoscalerSetsTheReplicasThatABudgetCounts(t *testing.T) {
	unstated := func(more ...string) []string {
		return edited(budgeted(1, onlyOnA, "minAvailable: 1", more...), "replicas: 1, ", "")
	}
	keda := "{apiVersion: keda.sh/v1alpha1, kind: ScaledObject, metadata: {name: s, namespace: ns}, spec: {scaleTargetRef: {name: web}, minReplicaCount: 2}}"
	checkDrains(t, map[string]scenario{
		"none":                   {objects: unstated(), want: "Blocked web a"},
		"two at least":           {objects: unstated(autoscalerOf(2, 5))},
		"KEDA's":                 {objects: unstated(keda)},
		"it may have none":       {objects: unstated(autoscalerOf(0, 1)), want: "Unsure web a"},
		"one at least":           {objects: unstated(autoscalerOf(1, 5)), want: "Unsure web a"},
		"one at most":            {objects: unstated(autoscalerOf(1, 1)), want: "Blocked web a"},
		"its Pods show how many": {objects: unstated(append(webPods(onlyOnA, "a1", "a2"), autoscalerOf(1, 5))...)},
		"even with no scaler":    {objects: unstated(webPods(onlyOnA, "a1", "a2")...)},
	})
}

func TestAnAutoscalerRaisesTheReplicasToItsMinimum(t *testing.T) {
	for want, texts := range map[string][]string{
		"Deployment web 3": append(web(1, ""), autoscalerOf(3, 5)),
		"Deployment web 4": append(web(4, ""), autoscalerOf(3, 5)),
		"Deployment web 1": append(web(0, ""), autoscalerOf(0, 5)),
		"Deployment web 2": append(web(1, ""), autoscalerOf(2, 5), autoscalerOf(3, 5)),
	} {
		assert.Equal(t, want, read(t, objects(t, texts...)...))
	}
}

func TestBlockedNeedsAPodThatIsCertainlyThere(t *testing.T) {
	anywhere := func(places ...string) []string {
		return budgeted(max(len(places), 1), "", allowsNothing, webPods("", places...)...)
	}
	unnamed := "{name: a, labels: {pool: a}},{name: b, labels: {pool: b}}"
	sized := func(n int, more string) string { return fmt.Sprintf("{name: a, maxNodes: %d, %s}", n, more) }
	checkDrains(t, map[string]scenario{
		"it may be anywhere":     {objects: anywhere(), want: "Unsure web a"},
		"it cannot be there":     {objects: budgeted(1, "nodeSelector: {pool: b}", allowsNothing)},
		"every pool is upgraded": {objects: anywhere(), after: "{name: a, labels: {pool: a}, replaced: true},{name: b, labels: {pool: b}, replaced: true}", want: "Blocked web"},
		"one of them by force":   {objects: anywhere(), after: "{name: a, labels: {pool: a}, replaced: true, drain: {forced: true}},{name: b, labels: {pool: b}, replaced: true}", want: "Unsure web"},
		"once for each pool":     {objects: anywhere("a1", "b1"), after: "{name: a, replaced: true},{name: b, replaced: true}", want: "Blocked web a; Blocked web b"},
		"a Pod is there":         {objects: anywhere("b1", "a1"), want: "Blocked web a"},
		"no Pod is":              {objects: anywhere("b1", "b2")},
		"only one that goes":     {objects: budgeted(1, "", allowsNothing, webPods("", "b1", "a1 deleted", "a1 Succeeded")...)},
		"one that is starting":   {objects: anywhere("a1 Pending"), want: "Unsure web a"},
		"without its controller": {objects: anywhere("b1", "a1")[1:], want: "Blocked web-h-1 a"},
		"a deleted pool":         {objects: anywhere("a1"), after: drainB, want: "Blocked web a"},
		"a Node's labels":        {objects: append(anywhere("n1"), nodeOf("n1", "pool: a", "")), before: unnamed, want: "Blocked web a"},
		"another pool's labels":  {objects: append(anywhere("n1"), nodeOf("n1", "pool: b", "")), before: unnamed},
		"labels that fit both":   {objects: append(anywhere("n1"), nodeOf("n1", "pool: a", "")), before: "{name: a, labels: {pool: a}},{name: b}", want: "Unsure web a"},
		"a node that is unknown": {objects: anywhere("n1"), before: unnamed, want: "Unsure web a"},
		"and not listed":         {objects: anywhere("n1")},
		"a Job may be over":      {objects: []string{jobOf(onlyOnA), budgetOf("pdb", "job", "minAvailable: 1")}, want: "Unsure job a"},
		"its Pod shows it":       {objects: append(podsOf("Job/job", "", "a1"), jobOf(""), budgetOf("pdb", "job", "minAvailable: 1")), want: "Blocked job a"},
		"a pool that shrinks":    {objects: anywhere("a1"), before: sized(5, "nodes: [a1, a2]"), after: sized(1, ""), want: "Unsure web a"},
		"but keeps its nodes":    {objects: anywhere("a1"), before: sized(5, "nodes: [a1, a2]"), after: sized(2, "")},
		"some nodes drift":       {objects: budgeted(1, onlyOnA, allowsNothing), after: upgraded("drain: {partly: true}"), want: "Unsure web a"},
		"its own does":           {objects: anywhere("a1"), after: "{name: a, labels: {pool: a}, drain: {partly: true, nodes: [a1]}}," + drainB, want: "Blocked web a"},
		"another does":           {objects: anywhere("a1"), after: upgraded("drain: {partly: true, nodes: [a2]}")},
		"the nodes stay":         {objects: anywhere("a1"), before: "{name: a, nodes: [a1], drain: {none: true}}," + drainB, after: drainB},
		"a change in place":      {objects: anywhere("a1"), after: "{name: a, labels: {pool: a, more: z}}," + drainB},
	})
}

func TestPodsThatAreDownUseABudgetUp(t *testing.T) {
	three := func(budget string, places ...string) []string {
		return budgeted(3, "", budget, webPods("", places...)...)
	}
	const one, always = "maxUnavailable: 1", ", unhealthyPodEvictionPolicy: AlwaysAllow"
	onePerNode := apart("HOST", "web")
	small := "{name: a, maxNodes: 2, labels: {pool: a}, nodes: [a1, a2]},{name: b, maxNodes: 1, labels: {pool: b}, nodes: [b1]}"
	left := "{name: b, maxNodes: 1, labels: {pool: b}}"
	stored := func(status string) []string {
		return edited(edited(budgeted(3, onlyOnA, one), "name: pdb", "name: pdb, uid: u"), "kind: PodDisruptionBudget", "kind: PodDisruptionBudget, status: {observedGeneration: 1, "+status+"}")
	}
	primary := three("minAvailable: 1", "a1", "b1", "b2")
	primary[1], primary[2] = strings.Replace(primary[1], "key: app", "key: primary", 1), strings.Replace(primary[2], "app: web", "app: web, primary: web", 1)
	checkDrains(t, map[string]scenario{
		"all are ready":                 {objects: three(one, "a1", "a2", "b1")},
		"another is not":                {objects: three(one, "a1", "b1 unready", "b2"), want: "Unsure web a"},
		"another is missing":            {objects: three(one, "a1", "b1"), want: "Unsure web a"},
		"another has no node":           {objects: three(one, "a1", "b1", " Pending"), want: "Unsure web a"},
		"there is room for that":        {objects: three("maxUnavailable: 2", "a1", "b1 unready", "b2")},
		"only the unready one must go":  {objects: three(one, "a1 unready", "b1", "b2")},
		"while the budget is not met":   {objects: three(one, "a1 unready", "b1 unready", "b2"), want: "Unsure web a"},
		"which the policy allows":       {objects: three(one+always, "a1 unready", "b1 unready", "b2")},
		"the only pod is unready":       {objects: budgeted(1, "", one, webPods("", "a1 unready")...), want: "Unsure web a"},
		"ready or not":                  {objects: three(allowsNothing, "a1 unready", "b1", "b2"), want: "Blocked web a"},
		"until it is ready":             {objects: three(allowsNothing+always, "a1 unready", "b1", "b2"), want: "Unsure web a"},
		"a label of one Pod":            {objects: primary, want: "Blocked web a"},
		"the status allows one":         {objects: stored("disruptionsAllowed: 1, currentHealthy: 3")},
		"the status allows none":        {objects: stored("disruptionsAllowed: 0, currentHealthy: 2"), want: "Unsure web a"},
		"more replicas than nodes":      {objects: budgeted(4, onePerNode, one), before: small, after: strings.Replace(small, "name: a", "name: a, replaced: true", 1), want: "Unsure web a"},
		"stranded beyond the budget":    {objects: budgeted(2, onlyOnA, one), after: drainB, want: "Stranded web; Blocked web a"},
		"stranded within it":            {objects: budgeted(2, onlyOnA, "maxUnavailable: 2"), after: drainB, want: "Stranded web"},
		"two of three have no node":     {objects: budgeted(3, onePerNode, one), before: small, after: left, want: "Stranded web; Blocked web a"},
		"as its Pods show":              {objects: budgeted(3, onePerNode, one, webPods("", "a1", "a2", "b1")...), before: small, after: left, want: "Stranded web; Blocked web a"},
		"two stay behind a new taint":   {objects: three(one, "a1", "b1", "b2"), after: "{name: b, labels: {pool: b}, taints: [{key: k, effect: NoSchedule}]}", want: "Stranded web"},
		"Pods of an operator":           {objects: slices.Concat(webPods("", "b1"), podsOf("Cluster/web", onlyOnA, "a1", "a2"), []string{budgetOf("pdb", "web", one)}), after: drainB, want: "Stranded web-0; Stranded web-1; Unsure web-0 a; Unsure web-1 a"},
		"another workload is stranded":  {objects: []string{web(1, onlyOnA)[0], controller("Deployment", "api", 1, ""), budgetOf("pdb", "web, api", one)}, after: drainB, want: "Stranded web; Unsure api a"},
		"a taint leaves the pods there": {objects: budgeted(2, onlyOnA, one), after: "{name: a, labels: {pool: a}, taints: [{key: k, effect: NoSchedule}]}," + drainB, want: "Stranded web"},
	})
}

func TestThePlatformDecidesWhatARefusalMeans(t *testing.T) {
	stuck := budgeted(1, onlyOnA, allowsNothing)
	annotate := func(value string, texts ...string) []string {
		return edited(texts, "metadata: {labels:", `metadata: {annotations: {karpenter.sh/do-not-disrupt: "`+value+`"}, labels:`)
	}
	checkDrains(t, map[string]scenario{
		"it gives up":             {objects: stuck, after: upgraded("drain: {seconds: 900}"), want: "Blocked web a"},
		"it forces":               {objects: stuck, after: upgraded("drain: {forced: true, seconds: 3600}"), want: "Evicted web a 1h0m0s"},
		"on a delete":             {objects: budgeted(1, "", allowsNothing, webPods("", "a1")...), before: "{name: a, nodes: [a1], drain: {forced: true}}," + drainB, after: drainB, want: "Evicted web a 0s"},
		"but not on an update":    {objects: stuck, before: "{name: a, labels: {pool: a}, drain: {forced: true}}," + drainB, want: "Blocked web a"},
		"do-not-disrupt":          {objects: annotate("true", web(1, onlyOnA)...), after: upgraded(karpenter), want: "Blocked web a"},
		"with a grace period":     {objects: annotate("true", web(1, onlyOnA)...), after: upgraded("drain: {doNotDisrupt: true, forced: true, seconds: 60}"), want: "Evicted web a 1m0s"},
		"elsewhere":               {objects: annotate("true", web(1, onlyOnA)...)},
		"for a while":             {objects: annotate("30m", web(1, onlyOnA)...), after: upgraded(karpenter)},
		"on a Job":                {objects: annotate("true", jobOf(onlyOnA)), after: upgraded(karpenter)},
		"on a DaemonSet":          {objects: annotate("true", daemon(onlyOnA)...), after: upgraded(karpenter), want: "Blocked agent a"},
		"Karpenter leaves it be":  {objects: budgeted(1, onlyOnA+", tolerations: [{operator: Exists}]", allowsNothing), after: upgraded(karpenter)},
		"a Pod with no owner":     {objects: podsOf("/solo", "", "a1", "b1", "a1 Succeeded"), want: "Evicted solo-0 a 0s"},
		"with a budget for pairs": {objects: append(podsOf("/solo", "", "a1", "b1"), budgetOf("pdb", "solo", "minAvailable: 1")), want: "Evicted solo-0 a 0s"},
		"that cannot count them":  {objects: append(podsOf("/solo", "", "a1", "b1"), budgetOf("pdb", "solo", "maxUnavailable: 1")), want: "Blocked solo-0 a; Evicted solo-0 a 0s"},
		"a Pod with an owner":     {objects: webPods("", "a1")},
	})
}

func TestBlockedShowsTheSumThePlatformAndTheEdit(t *testing.T) {
	findings := review(t, budgeted(3, onlyOnA, "minAvailable: 70%"), drainBoth, upgraded("drain: {by: EKS, seconds: 900}"))
	require.Len(t, findings, 1)
	assert.Equal(t, []impact.Cause{{Kind: impact.CauseBudget, Pool: "a", Detail: "pdb"}}, findings[0].Causes)
	assert.Equal(t, []string{
		"pool a is replaced, and Deployment ns/web runs there",
		"PodDisruptionBudget pdb allows no disruption: minAvailable 70% of 3 replicas is 3",
		"EKS gives up after 15 minutes, and the change fails",
		"to let the drain finish, set minAvailable to 66%, or add 1 replica",
	}, findings[0].Reasons)
}

func TestEachGroundForARefusalHasItsWords(t *testing.T) {
	for want, s := range map[string]scenario{
		"PodDisruptionBudget more and PodDisruptionBudget pdb both select":                                            {objects: budgeted(3, onlyOnA, "minAvailable: 1", budgetOf("more", "web", "minAvailable: 1"))},
		"a pod of Job ns/job, which has no replicas for maxUnavailable":                                               {objects: append(podsOf("Job/job", "", "a1"), jobOf(""), budgetOf("pdb", "job", "maxUnavailable: 1"))},
		"allows 1 disruption (maxUnavailable is 1 of 3 replicas), and Deployment ns/web has nowhere to go for 3 pods": {objects: budgeted(3, onlyOnA, "maxUnavailable: 1"), after: drainB},
		"which pods that are not ready may use up":                                                                    {objects: budgeted(2, "", "minAvailable: 1", webPods("", "a1", "b1 unready")...)},
		"at their fewest: minAvailable is 1, and it selects 1 pod":                                                    {objects: budgeted(1, onlyOnA, "minAvailable: 1", autoscalerOf(1, 3))},
		"may run there; give its Pods":                                                                                {objects: budgeted(1, "", allowsNothing)},
		"GKE waits for 1 hour, and then deletes the pod regardless":                                                   {objects: budgeted(1, onlyOnA, allowsNothing), after: upgraded("drain: {by: GKE, forced: true, seconds: 3600}")},
		"Karpenter waits for ever":                                                                                    {objects: budgeted(1, onlyOnA, allowsNothing), after: upgraded(karpenter)},
		"has no controller, so nothing brings it back":                                                                {objects: podsOf("/solo", "", "a1")},
	} {
		var reasons []string
		for _, f := range review(t, s.objects, drainBoth, cmp.Or(s.after, upgraded(""))) {
			reasons = append(reasons, f.Reasons...)
		}
		assert.Contains(t, strings.Join(reasons, "\n"), want)
	}
}

func TestTheEditIsEnoughAndNoSmallerOneIs(t *testing.T) {
	blocks := func(replicas int, budget, after string) (edit string, blocked bool) {
		for _, f := range review(t, budgeted(replicas, onlyOnA, budget), drainBoth, after) {
			if f.Outcome == impact.Blocked {
				return f.Reasons[len(f.Reasons)-1], true
			}
		}
		return "", false
	}
	tried := 0
	for _, after := range []string{upgraded(""), drainB} {
		for replicas := 1; replicas <= 7; replicas += 2 {
			for _, budget := range []string{"minAvailable: 3", "minAvailable: 9", "minAvailable: 70%", "minAvailable: 90%", "minAvailable: 100%", allowsNothing, "maxUnavailable: 2"} {
				edit, blocked := blocks(replicas, budget, after)
				if !blocked {
					continue
				}
				tried++
				is := func(want bool, replicas int, budget string) {
					_, blocked := blocks(replicas, budget, after)
					assert.Equal(t, want, blocked, "%d replicas with %s, after %q", replicas, budget, edit)
				}
				var field, unit string
				var n int
				_, setting, _ := strings.Cut(edit, "set ")
				_, err := fmt.Sscanf(setting, "%s to %d", &field, &n)
				require.NoError(t, err, edit)
				if strings.Contains(edit, "%") {
					unit = "%"
				}
				is(false, replicas, fmt.Sprint(field, ": ", n, unit))
				is(true, replicas, fmt.Sprint(field, ": ", n+map[string]int{"minAvailable": 1, "maxUnavailable": -1}[field], unit))
				if _, more, found := strings.Cut(edit, "or add "); found {
					_, err := fmt.Sscan(more, &n)
					require.NoError(t, err)
					is(false, replicas+n, budget)
					is(true, replicas+n-1, budget)
				}
			}
		}
	}
	assert.Greater(t, tried, 30)
}

func compareObjects(t *testing.T, was, now []runtime.Object, after string) string {
	t.Helper()
	side := func(given []runtime.Object, pools string) impact.Cluster {
		ws, err := impact.Workloads(given...)
		require.NoError(t, err)
		return impact.Cluster{Workloads: ws, Pools: decode[[]impact.Pool](t, "["+pools+"]")}
	}
	findings, err := impact.Compare(side(was, drainBoth), side(now, after))
	require.NoError(t, err)
	return outcomes(findings)
}

func TestTheBudgetsAndReplicasAfterTheChangeCount(t *testing.T) {
	pod := webPods("", "a1")
	stuck := budgeted(1, "", "minAvailable: 1", pod...)
	for name, c := range map[string]struct {
		was, now []string
		want     string
	}{
		"nothing is edited":    {stuck, stuck, "Blocked web a"},
		"the budget is fixed":  {stuck, budgeted(1, "", "maxUnavailable: 1", pod...), ""},
		"it is deleted":        {stuck, append(web(1, ""), pod...), ""},
		"a replica is added":   {stuck, budgeted(2, "", "minAvailable: 1", pod...), ""},
		"the budget is new":    {append(web(1, ""), pod...), stuck, "Blocked web a"},
		"Pods only before":     {stuck, budgeted(1, "", "minAvailable: 1"), "Blocked web a"},
		"a rollout moves it":   {stuck, budgeted(1, "nodeSelector: {pool: b}", "minAvailable: 1", pod...), ""},
		"or may":               {stuck, budgeted(1, "tolerations: [{key: k, operator: Exists}]", "minAvailable: 1", pod...), "Unsure web a"},
		"the workload is new":  {nil, budgeted(1, onlyOnA, "minAvailable: 1"), "Unsure web a"},
		"a replica is removed": {budgeted(2, "", "minAvailable: 1", webPods("", "a1", "b1")...), budgeted(1, "", "minAvailable: 1", webPods("", "a1", "b1")...), "Unsure web a"},
	} {
		assert.Equal(t, c.want, compareObjects(t, objects(t, c.was...), objects(t, c.now...), upgraded("")), name)
	}
}

func TestRecordedDrainsAreNeverFalseOrSilent(t *testing.T) {
	data, err := os.ReadFile("testdata/drains.jsonl")
	require.NoError(t, err)
	type score struct{ blocked, named, others, unsure int }
	var manifests, live score
	for i, line := range bytes.Split(bytes.TrimSpace(data), []byte("\n")) {
		var drain struct {
			Before, After []impact.Pool
			Objects, Live []unstructured.Unstructured
			Blocked       []string
		}
		require.NoError(t, json.Unmarshal(line, &drain))
		for s, given := range map[*score][]unstructured.Unstructured{&manifests: drain.Objects, &live: drain.Live} {
			ws, err := impact.Workloads(&unstructured.UnstructuredList{Items: given})
			require.NoError(t, err)
			require.Len(t, ws, 20)
			findings, err := impact.Review(ws, drain.Before, drain.After)
			require.NoError(t, err)
			for _, w := range ws {
				has := func(outcome impact.Outcome) bool {
					return slices.ContainsFunc(findings, func(f impact.Finding) bool { return f.Outcome == outcome && f.Workload.Pod.Name == w.Pod.Name })
				}
				switch blocked := slices.Contains(drain.Blocked, w.Pod.Name); {
				case blocked && has(impact.Blocked):
					s.blocked, s.named = s.blocked+1, s.named+1
				case blocked:
					s.blocked++
					assert.True(t, has(impact.Unsure), "drain %d is silent on %s", i, w.Pod.Name)
				default:
					assert.False(t, has(impact.Blocked), "drain %d is false on %s", i, w.Pod.Name)
					if s.others++; has(impact.Unsure) {
						s.unsure++
					}
				}
			}
		}
	}
	t.Logf("from manifests: %+v; from live objects: %+v", manifests, live)
	assert.GreaterOrEqual(t, 100*live.named, 95*live.blocked)
	assert.LessOrEqual(t, 100*live.unsure, 2*live.others)
	assert.LessOrEqual(t, 100*manifests.unsure, 12*manifests.others)
}
