package live_test

import (
	"bytes"
	"crypto/rand"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// A guardedCluster is an API server with RBAC, which the shared one lacks. Its
// kubeconfig has a context for each user.
type guardedCluster struct {
	t                  *testing.T
	dir, config, built string
}

func newGuardedCluster(t *testing.T, users ...string) *guardedCluster {
	c := &guardedCluster{t: t, dir: t.TempDir()}
	c.built = filepath.Join(c.dir, "placement")
	out, err := exec.Command("go", "build", "-C", "../../cmd/placement", "-o", c.built, ".").CombinedOutput()
	require.NoError(t, err, string(out))

	ports, err := freePorts()
	require.NoError(t, err)
	var tokens string
	var logins, contexts []string
	for user, group := range withGroups(users) {
		token := rand.Text()
		tokens += fmt.Sprintf("%s,%s,%[2]s,%s\n", token, user, group)
		logins = append(logins, fmt.Sprintf("{name: %s, user: {token: %q}}", user, token))
		contexts = append(contexts, fmt.Sprintf("{name: %s, context: {cluster: test, user: %[1]s}}", user))
	}
	c.config = c.write("kubeconfig", fmt.Sprintf(`{apiVersion: v1, kind: Config, current-context: admin, users: [%s], contexts: [%s],
  clusters: [{name: test, cluster: {server: "https://127.0.0.1:%d", insecure-skip-tls-verify: true}}]}`, strings.Join(logins, ", "), strings.Join(contexts, ", "), ports[2]))

	c.write("tokens.csv", tokens)
	c.start("etcd", etcdFlags(ports))
	c.start("kube-apiserver", apiServerFlags(ports)+" --authorization-mode=RBAC")
	c.await("get", "namespace", "default")
	return c
}

func withGroups(users []string) map[string]string {
	groups := map[string]string{"admin": "system:masters"}
	for _, user := range users {
		groups[user] = "reviewers"
	}
	return groups
}

func (c *guardedCluster) write(name, content string) string {
	path := filepath.Join(c.dir, name)
	require.NoError(c.t, os.WriteFile(path, []byte(content), 0o600))
	return path
}

func (c *guardedCluster) start(program, flags string) {
	server := command(program, strings.Fields(flags)...)
	server.Dir = c.dir
	require.NoError(c.t, server.Start())
	c.t.Cleanup(func() { stop(server) })
}

func (c *guardedCluster) kubectl(stdin string, args ...string) string {
	kubectl := command("kubectl", append([]string{"--kubeconfig", c.config}, args...)...)
	var stderr bytes.Buffer
	kubectl.Stdin, kubectl.Stderr = strings.NewReader(stdin), &stderr
	out, err := kubectl.Output()
	require.NoError(c.t, err, stderr.String())
	return string(out)
}

// await runs kubectl until it succeeds: the server acts on a new role or CRD only
// some time after it has stored it.
func (c *guardedCluster) await(args ...string) {
	soon(c.t, func(t *assert.CollectT) {
		out, err := command("kubectl", append([]string{"--kubeconfig", c.config}, args...)...).CombinedOutput()
		assert.NoError(t, err, "%s", out)
	})
}

func (c *guardedCluster) create(manifests ...string) {
	c.kubectl("---\n"+strings.Join(manifests, "\n---\n"), "create", "--validate=false", "-f", "-")
}

type commandResult struct {
	Findings   []struct{ Outcome, Kind, Name string }
	NotChecked []string
	code       int
	stderr     string
}

func (c *guardedCluster) review(args ...string) (r commandResult) {
	review := exec.Command(c.built, append([]string{"review", "-o", "json"}, args...)...)
	var stderr bytes.Buffer
	review.Env, review.Stderr = []string{"HOME=" + c.dir}, &stderr
	out, _ := review.Output() // the exit code is part of the result
	if r.code, r.stderr = review.ProcessState.ExitCode(), stderr.String(); r.code != 2 {
		require.NoError(c.t, json.Unmarshal(out, &r))
	}
	return r
}

func TestTheCommandReviewsALiveCluster(t *testing.T) {
	needPrograms(t)
	c := newGuardedCluster(t, "no-volumes", "no-deployments")
	const pods = 520 // more than a page
	manifests := []string{
		`{apiVersion: v1, kind: Node, metadata: {name: one, labels: {kubernetes.azure.com/agentpool: user, tier: gold}}}`,
		`{apiVersion: apps/v1, kind: Deployment, metadata: {name: web}, spec: {selector: {matchLabels: {app: web}},
  template: {metadata: {labels: {app: web}}, spec: {nodeSelector: {tier: gold}, containers: [{name: c, image: i}]}}}}`,
	}
	for i := range pods {
		manifests = append(manifests, fmt.Sprintf(`{apiVersion: v1, kind: Pod, metadata: {name: pod-%d}, spec: {containers: [{name: c, image: i}]}}`, i))
	}
	for user, resources := range map[string]string{"no-volumes": "deployments", "no-deployments": "persistentvolumes"} {
		manifests = append(manifests,
			fmt.Sprintf(`{apiVersion: rbac.authorization.k8s.io/v1, kind: ClusterRole, metadata: {name: %s}, rules: [{apiGroups: ["*"], verbs: [list], resources: [%s,
  replicasets, statefulsets, daemonsets, cronjobs, jobs, pods, persistentvolumeclaims, runtimeclasses, horizontalpodautoscalers, nodes, deviceclasses, nodepools, ec2nodeclasses,
  poddisruptionbudgets, nodeoverlays, aksnodeclasses, gcenodeclasses, nodeclasses, computeclasses]}]}`, user, resources),
			fmt.Sprintf(`{apiVersion: rbac.authorization.k8s.io/v1, kind: ClusterRoleBinding, metadata: {name: %s},
  roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: %[1]s}, subjects: [{kind: User, name: %[1]s}]}`, user))
	}
	c.create(manifests...)
	for _, user := range []string{"no-volumes", "no-deployments"} {
		c.await("--context", user, "get", "--raw", "/api/v1/nodes")
	}
	const plan = "../../cmd/placement/example/plan.json"
	live := []string{"--plan", plan, "--live", "--kubeconfig", c.config}

	whole := c.review(live...)
	require.Equal(t, 1, whole.code, whole.stderr)
	assert.Len(t, whole.Findings, pods+1)
	for _, f := range whole.Findings {
		assert.Equal(t, "Stranded", f.Outcome, f.Name)
	}
	assert.NotContains(t, fmt.Sprint(whole.NotChecked), "nodepools", "a cluster without Karpenter has nothing to check")

	for _, format := range []string{"json", "yaml"} {
		dump := c.write("dump."+format, c.kubectl("", "get", "deploy,pod,node", "-A", "-o", format))
		assert.Equal(t, whole, c.review("--plan", plan, dump), "kubectl's "+format)
	}

	partial := c.review(append(live, "--context", "no-volumes")...)
	assert.Equal(t, whole.Findings, partial.Findings)
	assert.Contains(t, fmt.Sprint(partial.NotChecked), "persistentvolumes, if it has any: this user is forbidden")

	refused := c.review(append(live, "--context", "no-deployments")...)
	assert.Equal(t, 2, refused.code)
	assert.Contains(t, refused.stderr, "cannot list deployments")

	c.create(`{apiVersion: apiextensions.k8s.io/v1, kind: CustomResourceDefinition, metadata: {name: nodepools.karpenter.sh}, spec: {group: karpenter.sh, scope: Cluster,
  names: {kind: NodePool, plural: nodepools}, versions: [{name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object, x-kubernetes-preserve-unknown-fields: true}}}]}}`)
	c.await("get", "--raw", "/apis/karpenter.sh/v1/nodepools")
	c.kubectl(`{"apiVersion": "karpenter.sh/v1", "kind": "NodePool", "metadata": {"name": "spare"}, "spec": {"template": {"spec": {}}}}`,
		"create", "--raw", "/apis/karpenter.sh/v1/nodepools", "-f", "-")
	spared := c.review(live...)
	require.Len(t, spared.Findings, 1, "the NodePool takes all that need no label")
	assert.Equal(t, "web", spared.Findings[0].Name)
}
