// Quickstart is the README's example.
package main

import (
	"fmt"
	"log"

	"github.com/placement/placement"
)

func main() {
	stored := keeper("spot:NoExecute,team=ml:NoSchedule")
	fmt.Println("keeper:", stored)
	fmt.Println("replace after a reorder:", keeper("team=ml:NO_SCHEDULE, spot:NO_EXECUTE") != stored)
	fmt.Println("replace after a change:", keeper("spot:NoExecute,team=web:NoSchedule") != stored)
}

func keeper(config string) string {
	taints, err := placement.ParseTaints(config) // reads any spelling, and checks the API server's rules
	if err != nil {
		log.Fatal(err)
	}
	return taints.Keeper()
}
