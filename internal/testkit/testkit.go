// Package testkit holds what the tests of several packages share. Importing it
// gives rapid a fixed seed; pass -rapid.seed=0 for a random one.
package testkit

import (
	"bytes"
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"os"
	"testing"

	"github.com/stretchr/testify/require"
	_ "pgregory.net/rapid" // defines the flags

	"github.com/placement/placement"
)

func init() {
	if err := errors.Join(flag.Set("rapid.seed", "1"), flag.Set("rapid.checks", "500"), flag.Set("rapid.nofailfile", "true")); err != nil {
		panic(err)
	}
}

// Rows reads a file of one JSON value a line.
func Rows[T any](t testing.TB, path string) []T {
	t.Helper()
	data, err := os.ReadFile(path)
	require.NoError(t, err)
	var rows []T
	for dec := json.NewDecoder(bytes.NewReader(data)); dec.More(); {
		var row T
		require.NoError(t, dec.Decode(&row))
		rows = append(rows, row)
	}
	require.NotEmpty(t, rows)
	return rows
}

// Taints reads taints from text without validating them.
func Taints(text string) placement.Taints {
	ts, err := placement.DecodeTaints(text)
	if err != nil {
		panic(err)
	}
	return ts
}

// ManyTaints returns n valid taints of everyday sizes, not in sorted order.
func ManyTaints(n int) placement.Taints {
	keys := []string{"dedicated", "example.com/gpu", "team", "node-role.kubernetes.io/infra"}
	values := []string{"batch", "true", "", "a100-80gb", "payments"}
	effects := []placement.Effect{placement.NoSchedule, placement.NoExecute, placement.PreferNoSchedule}
	ts := make(placement.Taints, n)
	for i := range ts {
		ts[i] = placement.Taint{Key: fmt.Sprintf("%s-%d", keys[i%4], i), Value: values[i%5], Effect: effects[i%3]}
	}
	return ts
}

// EverydayAffinity returns 3 node terms of 3 requirements, and a pod term.
func EverydayAffinity() (a placement.Affinity) {
	for _, text := range []string{
		"topology.kubernetes.io/zone in (zone-0,zone-1),kubernetes.io/arch=arm64,!example.com/spot",
		"topology.kubernetes.io/zone=zone-2,example.com/cores>16,kubernetes.io/arch notin (arm64)",
		"example.com/spot,example.com/cores<16,kubernetes.io/arch in (amd64)",
	} {
		rs, err := placement.ParseRequirements(text)
		if err != nil {
			panic(err)
		}
		a.Node.Required = append(a.Node.Required, placement.Term{MatchExpressions: rs})
	}
	a.PodAnti.Required = []placement.PodTerm{{TopologyKey: "kubernetes.io/hostname", LabelSelector: &placement.Selector{MatchLabels: map[string]string{"app": "web"}}}}
	return a
}

// Places returns "path kind" for each problem in err. Any other error shows as
// its text, so that a comparison fails readably.
func Places(err error) []string {
	var ps placement.Problems
	if err != nil && !errors.As(err, &ps) {
		return []string{"not Problems: " + err.Error()}
	}
	var places []string
	for _, p := range ps {
		places = append(places, p.Path.String()+" "+string(p.Kind))
	}
	return places
}
