//go:build unix

package main

import (
	"bytes"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"syscall"
	"testing"

	"github.com/stretchr/testify/require"
)

// The benchmarks measure a process of its own, since that is what has a peak of
// memory. The test binary plays the command, or its peer.
func TestMain(m *testing.M) {
	switch os.Getenv("PLACEMENT_BENCH_AS") {
	case "ours":
		main()
	case "peer":
		var v any
		data, err := os.ReadFile(os.Args[len(os.Args)-1])
		if err != nil || json.Unmarshal(data, &v) != nil {
			os.Exit(exitBadInput)
		}
	default:
		m.Run()
	}
}

// reviewBy returns the command line of a review by the test binary, as the command or as its peer.
func reviewBy(as string, args []string) []string {
	return append([]string{"env", "PLACEMENT_BENCH_AS=" + as, os.Args[0], "review", "--fail-on", "none"}, args...)
}

// measure runs the command lines one after another. What each prints must hold want,
// so that a run which skips its work cannot pass for a fast one. It returns their peak
// of memory, which is never below that of this process.
func measure(b *testing.B, want string, lines ...[]string) (peak float64) {
	var seconds float64
	for b.Loop() {
		for _, line := range lines {
			process := exec.Command(line[0], line[1:]...)
			process.Stderr = os.Stderr
			out, err := process.Output()
			require.NoError(b, err)
			require.True(b, bytes.Contains(out, []byte(want)), "no %q in %.300s", want, out)
			seconds += (process.ProcessState.UserTime() + process.ProcessState.SystemTime()).Seconds()
			peak = max(peak, float64(process.ProcessState.SysUsage().(*syscall.Rusage).Maxrss))
		}
	}
	if runtime.GOOS != "darwin" { // elsewhere it is in KiB
		peak *= 1024
	}
	b.ReportMetric(seconds/float64(b.N), "cpu-sec/op")
	return peak
}

// program returns the one that a variable of the environment names.
func program(b *testing.B, variable string) string {
	if os.Getenv(variable) == "" {
		b.Skip(variable + " names no program")
	}
	return os.Getenv(variable)
}

// What a dump holds. Each has all of the one before.
const (
	onlyPods    = "pods"
	controllers = "controllers" // their Deployments and ReplicaSets
	evidence    = "evidence"    // the Nodes of a NodePool that they run on, and a budget for each Deployment
)

// dump writes what "kubectl get -o json" prints for ten pods of each of n
// Deployments. It writes item by item, as a child's peak of memory starts at its parent's.
func dump(b *testing.B, n int, holds string) string {
	text, err := os.ReadFile("testdata/kubectl.json")
	require.NoError(b, err)
	var list struct{ Items []json.RawMessage }
	require.NoError(b, json.Unmarshal(text, &list))

	f, err := os.Create(filepath.Join(b.TempDir(), "dump.json"))
	require.NoError(b, err)
	separator, nodes := `{"apiVersion": "v1", "items": [`, n/3
	write := func(item string, app, pod int) {
		item = strings.NewReplacer("node-POD", fmt.Sprint("node-", (10*app+pod)%nodes), "APP", fmt.Sprint("app-", app), "POD", fmt.Sprint(pod)).Replace(item)
		_, err := fmt.Fprintf(f, "%s\n        %s", separator, item)
		require.NoError(b, err)
		separator = ","
	}
	each := func(times int, item string) {
		for i := range times {
			write(item, i, 0)
		}
	}
	if holds != onlyPods {
		each(n, string(list.Items[0]))
		each(n, string(list.Items[1]))
	}
	for pod := range 10 * n {
		write(string(list.Items[2]), pod/10, pod%10)
	}
	if holds == evidence {
		each(n, `{"apiVersion": "policy/v1", "kind": "PodDisruptionBudget", "metadata": {"name": "APP", "namespace": "shop", "uid": "APP"},
			"spec": {"minAvailable": 10, "selector": {"matchLabels": {"app": "APP"}}}}`)
		for i := range nodes {
			write(`{"apiVersion": "v1", "kind": "Node", "metadata": {"name": "node-POD", "uid": "node-POD", "labels": {"karpenter.sh/nodepool": "p",
				"kubernetes.io/hostname": "node-POD", "kubernetes.io/os": "linux", "node.kubernetes.io/instance-type": "m6i.2xlarge"}},
				"status": {"allocatable": {"cpu": "7910m", "memory": "30Gi", "pods": "58"}}}`, 0, i)
		}
	}
	_, err = f.WriteString(`], "kind": "List"}`)
	require.NoError(b, err)
	require.NoError(b, f.Close())
	return f.Name()
}

// Every workload is stranded, and with evidence blocked too, so the report is as long as it can be.
func BenchmarkKubectlJSON(b *testing.B) {
	for _, holds := range []string{onlyPods, controllers, evidence} {
		for _, pods := range []int{3000, 30_000, 150_000} {
			b.Run(fmt.Sprintf("input=%s/size=%d", holds, pods), func(b *testing.B) {
				args := closing(b)
				if holds == evidence {
					args = []string{"--before", file(b, nodePool("p", ""), linuxClass), "--after", file(b, nodePool("p", "taints: [{key: k, effect: NoSchedule}]"), linuxClass)}
				}
				args = append(args, dump(b, pods/10, holds))
				b.Run("by=ours", func(b *testing.B) { b.ReportMetric(measure(b, "nowhere to run", reviewBy("ours", args)), "peak-B") })
				if pods <= 30_000 { // beyond that it needs 5 GiB
					b.Run("by=peer", func(b *testing.B) { b.ReportMetric(measure(b, "", reviewBy("peer", args)), "peak-B") })
				}
			})
		}
	}
}

func BenchmarkFindings(b *testing.B) {
	for _, n := range []int{1000, 10000} {
		var manifests strings.Builder
		for i := range n {
			manifests.WriteString(deployment(fmt.Sprint("app-", i)) + "\n---\n")
		}
		for _, format := range formats {
			args := closing(b, "-o", format, file(b, manifests.String()))
			b.Run(fmt.Sprintf("input=%s/size=%d/by=ours", format, n), func(b *testing.B) { measure(b, "app-100", reviewBy("ours", args)) })
		}
	}
}

// The peer is one "helm template" for each release, which only renders it.
func BenchmarkReleases(b *testing.B) {
	const n = 60
	repository := b.TempDir()
	chart := filepath.Join(repository, "charts", "app")
	require.NoError(b, os.CopyFS(chart, os.DirFS("testdata/chart")))
	require.NoError(b, exec.Command("git", "init", "--quiet", repository).Run())
	var releases []string
	var templates [][]string
	for i := range n {
		name, values := fmt.Sprint("app-", i), fmt.Sprintf("{replicas: %d, env: {APP: app-%d}}", 1+i%3, i)
		releases = append(releases, fmt.Sprintf(`{apiVersion: helm.toolkit.fluxcd.io/v2, kind: HelmRelease, metadata: {name: %s, namespace: shop},
  spec: {chart: {spec: {chart: charts/app, sourceRef: {kind: GitRepository, name: flux-system}}}, values: %s}}`, name, values))
		templates = append(templates, []string{os.Getenv("HELM"), "template", name, chart, "--values", file(b, values)})
	}
	path := filepath.Join(repository, "releases.yaml")
	require.NoError(b, os.WriteFile(path, []byte(strings.Join(releases, "\n---\n")), 0o600))
	for _, variable := range []string{"HELM_CACHE_HOME", "HELM_CONFIG_HOME", "HELM_DATA_HOME", "KUBECONFIG"} {
		b.Setenv(variable, filepath.Join(b.TempDir(), "none"))
	}

	name := fmt.Sprintf("input=releases/size=%d/by=", n)
	b.Run(name+"ours", func(b *testing.B) { measure(b, fmt.Sprint(2*n, " workloads"), reviewBy("ours", closing(b, path))) })
	b.Run(name+"peer", func(b *testing.B) {
		program(b, "HELM")
		measure(b, "kind: CronJob", templates...)
	})
}

// Thirty NodePools may make any machine, and one of them gets a taint. The peer is
// an earlier build of the command, which had no table of machines.
func BenchmarkNodePools(b *testing.B) {
	const pools, n = 30, 3000
	before, workloads := []string{linuxClass}, []string(nil)
	for i := range pools {
		before = append(before, nodePool(fmt.Sprint("p", i), ""))
	}
	after := append(slices.Clone(before[:pools]), nodePool(fmt.Sprint("p", pools-1), "taints: [{key: k, effect: NoSchedule}]"))
	for i := range n {
		selector := []string{"", fmt.Sprint("karpenter.sh/nodepool: p", i/4%pools), "kubernetes.io/arch: arm64", "karpenter.k8s.aws/instance-category: " + string("cmr"[i%3])}[i%4]
		workloads = append(workloads, deployment(fmt.Sprint("app-", i), selects(selector), asks(fmt.Sprintf("cpu: %dm, memory: %dMi", 100+7*i, 128+i*37%60000))))
	}
	args := []string{"--before", file(b, before...), "--after", file(b, after...), file(b, workloads...)}

	name := fmt.Sprintf("input=nodepools/size=%d/by=", n)
	b.Run(name+"ours", func(b *testing.B) { measure(b, "25 workloads will have nowhere to run", reviewBy("ours", args)) })
	b.Run(name+"peer", func(b *testing.B) {
		measure(b, "25 workloads will have nowhere to run", append([]string{program(b, "PLACEMENT_RELEASED"), "review", "--fail-on", "none"}, args...))
	})
}
