// Quickstart is the README's example.
package main

import (
	"fmt"

	"github.com/placement/placement"
)

func main() {
	before, _ := placement.ParseTaints("spot:NoExecute,team=ml:NoSchedule")
	after, _ := placement.ParseTaints("team=ml:NO_SCHEDULE, spot:NO_EXECUTE")
	fmt.Println("replace:", before.Keeper() != after.Keeper())
	fmt.Println(after.ToCoreV1()[0].Effect)

	after = append(after, placement.Taint{Key: "team", Value: "web", Effect: placement.NoSchedule})
	fmt.Println(after.Validate())
}
