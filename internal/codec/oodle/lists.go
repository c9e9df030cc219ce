package oodle

// byteLists is up to 16 lists of commands or literals, which lie in the arena.
// They are read without a check, and are held to their ends when the chunk is done.
type byteLists struct {
	arena     *arena
	next, end [16]uint32
}

func (d *decoder) newByteLists(lists ...[]byte) byteLists {
	l := byteLists{arena: &d.arena}
	for i, list := range lists {
		// A slice of the arena has the capacity to reach its end.
		l.next[i] = uint32(len(d.arena) - cap(list))
		l.end[i] = l.next[i] + uint32(len(list))
	}
	return l
}

func (l *byteLists) take(list uint32) byte {
	at := l.next[list%16]
	l.next[list%16] = at + 1
	return l.arena[at&arenaMask]
}

func (l *byteLists) usedUp() bool { return l.next == l.end }
