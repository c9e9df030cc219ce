package input

// SharedPrefix returns how many bytes two paths start with in common. Among
// files of one name, the one that shares most with another is nearest to it.
func SharedPrefix(a, b string) (n int) {
	for n < len(a) && n < len(b) && a[n] == b[n] {
		n++
	}
	return n
}
