package wire

// Gates of Blueprints and their bytecode.
const (
	EnumValues        Gate = ue4 + 463
	InterfacesLast    Gate = ue4 + 361
	EventGraphCalls   Gate = ue4 + 451
	TypedLet          Gate = ue4 + 452 // Let names its property, and contexts lose a byte
	InlineLevelActors Gate = ue4 + 505 // a plain list, with no owner before it
	TextLiteralKind   Gate = ue4 + 504
)

// The features of Blueprints, and of the native structs that came with their tools.
var (
	ue5MainKey     = GUID{0x697DD581, 0xE64F41AB, 0xAA4A51EC, 0xBEB7B628}
	propertyBagKey = GUID{0x134A157E, 0xD5E249A3, 0x8D4E843C, 0x98FE9E31}

	niagaraKey = GUID{0xFCF57AFA, 0x50764283, 0xB9A9E658, 0xFFA02D32}

	InlinePins            = Feature{blueprintsKey, 4, 413}
	PinSourceIndex        = Feature{ue5MainKey, 50, 500}
	WideEnumValues        = Feature{coreKey, 2, 415}
	ReplicationConditions = Feature{releaseKey, 21, 421}
	BranchFieldPathOwners = Feature{mainBranchKey, 33, 425}
	CastPurity            = Feature{mainBranchKey, 85, 506}
	EnumUnderlyingTypes   = Feature{mainBranchKey, 255, 508}

	NativeConstructionChanges = Feature{gameBranchKey, 4, 501}

	GPUFunctions         = Feature{niagaraKey, 55, 425}
	VariadicGPUFunctions = Feature{niagaraKey, 77, 502}
	GPUFunctionUsage     = Feature{niagaraKey, 91, 506}

	BagContainers       = Feature{propertyBagKey, 1, 502}
	BagNestedContainers = Feature{propertyBagKey, 2, 503}
	BagMetaClasses      = Feature{propertyBagKey, 3, 504}
	BagPropertyFlags    = Feature{propertyBagKey, 4, 507}
	BagKeyTypes         = Feature{propertyBagKey, 5, 508}
)
