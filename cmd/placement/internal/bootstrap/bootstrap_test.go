package bootstrap_test

import (
	"bytes"
	"compress/gzip"
	"encoding/base64"
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/placement/placement/cmd/placement/internal/bootstrap"
	"github.com/placement/placement/cmd/placement/internal/machine"
)

// summary words a node as "labels|taints|pods". A "?" marks what is unknown.
func summary(n bootstrap.Node) string {
	labels, taints := n.Labels.String(), n.Taints.String()
	for _, key := range n.UnknownLabels {
		labels += "?" + key
	}
	if n.UnknownTaints {
		taints += "?"
	}
	return strings.ReplaceAll(fmt.Sprint(labels, "|", taints, "|", n.Kubelet.MaxPods), "|-1", "|?")
}

const (
	opaque = "?*|?|?"
	start  = "/etc/eks/bootstrap.sh shop "
	flags  = "--kubelet-extra-args '--node-labels=a=b --register-with-taints=k=v:NoSchedule'"
	set    = "a=b|k=v:NoSchedule|0"
)

func mime(parts ...string) string {
	text := "MIME-Version: 1.0\nContent-Type: multipart/mixed; boundary=\"//\"\n\n"
	for _, part := range parts {
		text += "--//\nContent-Type: text/plain\n\n" + part + "\n"
	}
	return text + "--//--"
}

func nodeConfig(kubelet string) string {
	return "---\napiVersion: node.eks.aws/v1alpha1\nkind: NodeConfig\nspec:\n  kubelet: " + kubelet + "\n"
}

func zipped(text string) string {
	var b bytes.Buffer
	w := gzip.NewWriter(&b)
	_, _ = w.Write([]byte(text))
	_ = w.Close()
	return b.String()
}

func encoded(text string) string { return base64.StdEncoding.EncodeToString([]byte(text)) }

var scripts = map[string]string{
	start + flags: set,
	"set -ex\nexec > >(tee /var/log/user-data.log) 2>&1\nsudo " + start + flags + " || exit 1":                  set,
	"yum install -y amazon-ssm-agent\nsystemctl enable --now amazon-ssm-agent\n" + start + flags:                set,
	"L=a=b\nL+=,c=d\n" + start + `--kubelet-extra-args "--node-labels ${L} --max-pods=20"`:                      "a=b,c=d||20",
	"export KUBELET_EXTRA_ARGS=--node-labels=a=b\n" + start:                                                     "a=b||0",
	"KUBELET_EXTRA_ARGS=--node-labels=a=b\n" + start:                                                            "||0",
	start + "--use-max-pods false":                                                                              "||110",
	start + "--kubelet-extra-args '--node-labels=a=b --node-labels=c=d'":                                        "a=b,c=d||0",
	start + "--kubelet-extra-args '--register-with-taints=a:NoSchedule --register-with-taints=b:NoExecute'":     "|b=:NoExecute|0",
	start + `--b64-cluster-ca $CA --kubelet-extra-args "--node-labels=a=b,id=$(curl -s http://example.com/id)"`: "a=b?id||0",
	start + `--kubelet-extra-args "--node-labels=$LABELS"`:                                                      "?*||0",
	start + `--kubelet-extra-args "--register-with-taints=k=${V:-v}:NoSchedule"`:                                "|?|0",
	"V=1\nif [ -f /x ]; then V=2; fi\n" + start + "--kubelet-extra-args --node-labels=v=$V":                     "?v||0",
	"V=1\nread V\n" + start + "--kubelet-extra-args --node-labels=v=$V":                                         "?v||0",
	"# " + start + flags + "\necho \"" + start + flags + "\"":                                                   "||0",
	"mkdir -p /mnt/data && chown 185:185 /mnt/data":                                                             "||0",

	start + `--kubelet-extra-args "$ARGS"`:                         opaque,
	start + "$MORE":                                                opaque,
	"if [ -f /x ]; then " + start + flags + "; fi":                 opaque,
	"exit 0\n" + start + flags:                                     opaque,
	"curl https://example.com/setup | bash":                        opaque,
	"kubectl taint node n k=v:NoSchedule":                          opaque,
	"echo 'export KUBELET_EXTRA_ARGS=x' > /etc/profile.d/extra.sh": opaque,
	"sed -i s/a/b/ /etc/eks/bootstrap.sh":                          opaque,
	"cd /etc/kubernetes; cp /tmp/a b":                              opaque,
	"cat a > $FILE":                                                opaque,
	"X=$(./setup)":                                                 opaque,
	"/tmp/echo":                                                    opaque,
	"if then":                                                      opaque,
	start + flags + "\n/opt/setup":                                 "a=b?*|k=v:NoSchedule?|?",
}

func TestShell(t *testing.T) {
	for script, want := range scripts {
		assert.Equal(t, want, summary(bootstrap.Read("#!/bin/bash\n"+script)), script)
	}
}

var documents = map[string]string{
	"": "||0",
	nodeConfig(`{flags: [--node-labels=a=b, "--register-with-taints=k=v:NoSchedule"]}`):                                                      set,
	nodeConfig("{config: {maxPods: 58, registerWithTaints: [{key: k, value: true, effect: NoExecute}]}}"):                                    "|k=true:NoExecute|58",
	nodeConfig("{maxPodsExpression: max_pods - 2}"):                                                                                          "||?",
	nodeConfig(`{flags: ["--node-labels=a=placement-unknown"]}`):                                                                             "?a||0",
	mime(nodeConfig("{flags: [--node-labels=a=b], config: {maxPods: 1}}"), nodeConfig("{flags: [--node-labels=c=d], config: {maxPods: 2}}")): "a=b,c=d||2",
	mime(nodeConfig("{flags: [--max-pods=1]}"), nodeConfig("{config: {maxPods: 2}}"), "echo done"):                                           "||1",
	mime(nodeConfig("{}"), "#!/bin/sh\ncp /tmp/x /etc/eks/nodeadm.d/"):                                                                       opaque,
	strings.TrimSuffix(mime(nodeConfig("{}")), "--//--"):                                                                                     opaque,
	nodeConfig("{flags: {a: b}}"): opaque,

	"[settings.kubernetes.node-labels]\n'a' = 'b'\n[settings.kubernetes.node-taints]\nk = 'v:NoSchedule'": set,
	"[settings.kubernetes]\nmax-pods = 9\nnode-taints = {k = ['v:NoSchedule', ':NoExecute'], j = 'oops'}": "|k=v:NoSchedule,k=:NoExecute?|9",
	"[settings.kernel]\nlockdown = 'integrity'":                                                           "||0",
	"[settings.bootstrap-containers.setup]\nmode = 'once'":                                                opaque,

	"#cloud-config\npackages: [jq]\nruncmd:\n- [/etc/eks/bootstrap.sh, shop, --kubelet-extra-args, --node-labels=a=b --max-pods=7]": "a=b||7",
	"#cloud-config\nwrite_files: [{path: /etc/eks/kubelet.env}]":                                                                    opaque,
	"#cloud-config\npuppet: {}":                 opaque,
	"#include\nhttps://example.com/more":        opaque,
	"#!/usr/bin/env python3\necho":              opaque,
	"<powershell>\n& $Bootstrap\n</powershell>": opaque,
}

func TestEverySyntaxInEveryEncoding(t *testing.T) {
	for text, want := range documents {
		for _, form := range []string{text, encoded(text), encoded(zipped(text)), "\uFEFF" + strings.ReplaceAll(text, "\n", "\r\n")} {
			assert.Equal(t, want, summary(bootstrap.Read(form)), text)
		}
	}
}

func TestReservations(t *testing.T) {
	for _, text := range []string{
		start + "--kubelet-extra-args '--kube-reserved cpu=250m --system-reserved=memory=1Gi --eviction-hard memory.available<5%'",
		nodeConfig(`{config: {kubeReserved: {cpu: 250m}, systemReserved: {memory: 1Gi}, evictionHard: {memory.available: "5%"}}}`),
		"[settings.kubernetes]\nkube-reserved.cpu = '250m'\nsystem-reserved.memory = '1Gi'\neviction-hard.'memory.available' = '5%'",
	} {
		k := bootstrap.Read(text).Kubelet
		assert.Equal(t, "250m 1Gi", fmt.Sprint(k.KubeReserved.Cpu(), k.SystemReserved.Memory()), text)
		assert.Equal(t, map[string]machine.Threshold{"memory.available": {Share: .05}}, k.EvictionHard, text)
		assert.False(t, k.UnknownReserved, text)
	}
	assert.True(t, bootstrap.Read(start+"--kubelet-extra-args --kube-reserved=cpu=$CPU").Kubelet.UnknownReserved)
}

func TestTheClusterAndTheDisks(t *testing.T) {
	for _, text := range []string{start + "--local-disks raid0", "kind: NodeConfig\nspec: {cluster: {name: shop}, instance: {localStorage: {strategy: RAID0}}}"} {
		n := bootstrap.Read(text)
		assert.Equal(t, "shop", n.Cluster)
		assert.True(t, n.LocalDisks)
	}
}

func TestWhatExpandsWithoutEndIsUnknown(t *testing.T) {
	for _, text := range []string{
		zipped(strings.Repeat("echo\n", 1<<18)),
		"A=aaaa\n" + strings.Repeat("A=$A$A\n", 100) + "cp $A x",
		"cp {1..9999999999} x",
	} {
		assert.Equal(t, opaque, summary(bootstrap.Read(text)))
	}
}

func FuzzRead(f *testing.F) {
	for _, seeds := range []map[string]string{scripts, documents} {
		for text := range seeds {
			f.Add(text)
		}
	}
	f.Fuzz(func(t *testing.T, text string) {
		n := bootstrap.Read(text)
		require.NoError(t, n.Labels.Validate())
		require.NoError(t, n.Taints.Validate())
		require.Equal(t, n, bootstrap.Read(text))
	})
}
