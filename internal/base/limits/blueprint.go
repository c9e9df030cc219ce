package limits

const (
	// KismetExpressions bounds the expressions in the bytecode of one function.
	KismetExpressions = 1 << 20

	// KismetTypeDepth bounds the containers around the type of a declared property.
	KismetTypeDepth = 4

	// RerouteSteps bounds the pins that are visited, for each pin and stored link of a
	// package, in following wires through reroute nodes. A web of them could multiply.
	RerouteSteps = 64

	// OutlineDepth bounds the indentation of an outline. Deeper nodes start a new tree.
	OutlineDepth = 24
)
