package porting_test

import (
	"crypto/sha256"
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/placement/placement"
	"github.com/placement/placement/internal/testkit"
	"github.com/placement/placement/platform"
)

type pool struct {
	Name, Base string
	Taints     placement.Taints
	Labels     placement.Labels
}

func nameByHand(p pool) string {
	sum := sha256.Sum256(fmt.Append(nil, p.Taints, p.Labels))
	return fmt.Sprintf("%s-%x", p.Base, sum[:3])
}

func (p pool) keepers() placement.Keepers {
	return placement.Keepers{"base": p.Base, "taints": p.Taints.Keeper(), "labels": p.Labels.Keeper()}
}

func nextName(stored, wanted pool) (string, error) {
	if stored.Name != "" && len(stored.keepers().Changed(wanted.keepers())) == 0 {
		return stored.Name, nil // whichever scheme made it
	}
	return platform.GKE.PoolName(wanted.Base, wanted.keepers())
}

func TestAdoptingAKeeperReplacesNoPool(t *testing.T) {
	with := func(taints string) pool {
		return pool{Base: "gpu", Taints: testkit.Taints(taints), Labels: placement.Labels{"team": "ml"}}
	}
	name := func(stored, wanted pool) string {
		name, err := nextName(stored, wanted)
		require.NoError(t, err)
		return name
	}
	stored, reordered, changed := with("a:NoSchedule,b:NoExecute"), with("b:NoExecute,a:NoSchedule"), with("a:NoSchedule")
	stored.Name = nameByHand(stored)
	assert.NotEqual(t, stored.Name, nameByHand(reordered))

	assert.Equal(t, stored.Name, name(stored, stored))
	assert.Equal(t, stored.Name, name(stored, reordered))
	assert.NotEqual(t, stored.Name, name(stored, changed))
	assert.Equal(t, name(pool{}, changed), name(stored, changed), "a replacement is named as a new pool is")
}
