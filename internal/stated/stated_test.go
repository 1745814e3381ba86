package stated_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/placement/placement"
	"github.com/placement/placement/internal/stated"
)

func TestWhatAPoolSays(t *testing.T) {
	fixed := placement.Labels{"role": "web"}
	varying := placement.Requirements{stated.OneOf("zone", "b", "a", "c"), stated.Exists("role"), {Key: "zone", Operator: placement.OpNotIn, Values: []string{"c"}}}
	assert.Equal(t, []string{"role", "zone"}, stated.Keys(fixed, varying))
	assert.Equal(t, "role in (web)", stated.Of(fixed, varying, "role").String())
	assert.Equal(t, []string{"a", "b"}, stated.Set(stated.Of(fixed, varying, "zone")).Listed())
	assert.Nil(t, stated.Of(fixed, varying, "disk"))
}
