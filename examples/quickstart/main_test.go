package main

func Example() {
	main()
	// Output:
	// replace: false
	// NoSchedule
	// [2]: duplicate "team=web:NoSchedule": [0] and [2] have the same key and effect; keep one
}
