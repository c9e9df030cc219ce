package main

func Example() {
	main()
	// Output:
	// 248 bytes of data, after sharing saved 12
	// patrol: 250 guards
	// search: 375 guards
	// chase: 375 guards
	// distance: 111750
}
