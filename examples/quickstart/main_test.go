package main

func Example() {
	main()
	// Output:
	// keeper: spot=:NoExecute,team=ml:NoSchedule
	// replace after a reorder: false
	// replace after a change: true
}
