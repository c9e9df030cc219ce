package oodletest

import "slices"

const tansDecoders = 5

// tans returns nil for data that it cannot code.
func (e *encoder) tans(data []byte) []byte {
	counts := histogram(data)
	set := newSymbolSet(counts)
	if len(data) < tansDecoders || len(set.symbols) < 2 {
		return nil
	}
	stateBits := 8 + e.random.IntN(4)
	weights := tansWeights(counts, set.symbols, 1<<stateBits)
	var table bitWriter
	table.high(stateBits-8, 1+2)
	if len(set.symbols) <= 9 {
		writeWeightList(&table, set.symbols, &weights, stateBits)
	} else {
		writeGroupedWeights(&table, set, &weights, e.random.IntN(4))
	}
	return append(table.bytes, tansSteps(data, &weights, stateBits)...)
}

func tansWeights(counts *[256]int, symbols []int, states int) (weights [256]int) {
	total, spare, left := 0, states-len(symbols), states
	for _, s := range symbols {
		total += counts[s]
	}
	for _, s := range symbols {
		weights[s] = 1 + counts[s]*spare/total
		left -= weights[s]
	}
	weights[slices.Index(counts[:], slices.Max(counts[:]))] += left
	return weights
}

func writeWeightList(w *bitWriter, symbols []int, weights *[256]int, stateBits int) {
	symbols = slices.SortedFunc(slices.Values(symbols), func(a, b int) int { return weights[a] - weights[b] })
	w.high((len(symbols)-2)<<4|stateBits, 1+3+4)
	previous := 0
	for i, s := range symbols {
		w.high(s, 8)
		if i < len(symbols)-1 {
			w.high(weights[s]-previous, stateBits)
		}
		previous = weights[s]
	}
}

func writeGroupedWeights(w *bitWriter, set symbolSet, weights *[256]int, k int) {
	var values, quotients []int
	running := 6
	for _, s := range set.symbols {
		v, predicted := weights[s]-1, running/4
		if v <= 2*predicted {
			running += v - predicted
			v = unsigned(v - predicted)
		} else {
			running += predicted
		}
		values, quotients = append(values, v+1<<k), append(quotients, log2(v+1<<k)-k)
	}
	w.high(1<<3|k, 1+3)
	set.writeUnaries(w, quotients)
	set.writeSpans(w)
	for _, v := range values {
		w.high(v, log2(v))
	}
}

// statesOf lists each symbol's states in rising order.
func statesOf(weights *[256]int) (states [256][]int) {
	var row, single, owners []int
	for s, weight := range weights {
		if weight == 1 {
			single = append(single, s)
		} else {
			row = append(row, slices.Repeat([]int{s}, weight)...)
		}
	}
	for pile := range 4 {
		for i := pile; i < len(row); i += 4 {
			owners = append(owners, row[i])
		}
	}
	for state, s := range append(owners, single...) {
		states[s] = append(states[s], state)
	}
	return states
}

// tansSteps works back from the last five bytes, which are the final states.
func tansSteps(data []byte, weights *[256]int, stateBits int) []byte {
	type field struct{ value, width int }
	owned, fields := statesOf(weights), make([]field, len(data)-tansDecoders)
	var states [tansDecoders]int
	for i := range states {
		states[i] = int(data[len(fields)+i])
	}
	for i := len(fields) - 1; i >= 0; i-- {
		s, next, width := data[i], states[i%tansDecoders]+1<<stateBits, 0
		for next>>width >= 2*weights[s] {
			width++
		}
		fields[i], states[i%tansDecoders] = field{next, width}, owned[s][next>>width-weights[s]]
	}
	var streams streamPair
	for i, state := range states {
		streams[i%2].low(state, stateBits)
	}
	for i, f := range fields {
		streams[i/tansDecoders%2].low(f.value, f.width)
	}
	return streams.bytes()
}
