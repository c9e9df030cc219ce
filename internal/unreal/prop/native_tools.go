package prop

import "github.com/assetlens/assetlens/internal/unreal/wire"

// toolStruct covers the structs of animation, gameplay plugins and editors. Each follows the Serialize method of the engine type F<name>.
func (c *Coder) toolStruct(structName string) codec {
	switch structName {
	case "RawAnimSequenceTrack":
		vectors, rotations := bulkArray(c.mathStruct("Vector3f")), bulkArray(c.mathStruct("Quat4f"))
		return fixed(of(vectors, "PosKeys"), of(rotations, "RotKeys"), of(vectors, "ScaleKeys"))
	case "AnimationAttributeIdentifier":
		return fixed(of(name, "Name", "BoneName"), of(i32, "BoneIndex"), of(softPath, "ScriptStructPath"))
	case "AttributeCurve":
		return attributeCurve
	case "GameplayEffectVersion", "NavMovementComponentVersion":
		return fixed(of(u8, "CurrentVersion"))
	case "InstancedStructContainer":
		return structContainer
	case "InstancedPropertyBag", "RigVMPropertyBag":
		return propertyBag
	case "InstancedOverridablePropertyBag":
		return fixed(of(propertyBag, "Bag"), of(listOf(guid), "OverriddenPropertyIDs"))
	case "UniversalObjectLocatorFragment":
		return locatorFragment
	case "NiagaraDataInterfaceGPUParamInfo":
		return gpuParameters
	case "MidiEvent":
		return midiEvent
	}
	return nil
}

// bulkArray moves a list that is preceded by the size of an element.
func bulkArray(element codec) codec {
	return fixed(of(i32, "elementSize"), of(listOf(element), "values"))
}

// attributeCurve moves times, and for each a value of one struct.
func attributeCurve(c *Coder, v *Value) {
	r := c.record(v, 3)
	keys := len(r.member("Times", listOf(f32)).Items)
	path := r.member("ScriptStructPath", softPath).Text
	if path != "" {
		r.member("Values", func(c *Coder, v *Value) { c.exactly(v, keys, propertiesOf(lastName(path))) })
	}
	r.end()
}

// structContainer moves a list of struct types, and then a value of each.
func structContainer(c *Coder, v *Value) {
	r := c.record(v, 3)
	r.member("version", u8)
	structs := r.member("structs", listOf(object)).Items
	next := 0
	r.member("values", func(c *Coder, v *Value) {
		c.exactly(v, len(structs), func(c *Coder, v *Value) {
			t := c.structAt(structs[next].Index())
			next++
			c.sized(&t, v)
		})
	})
	r.end()
}

func propertyBag(c *Coder, v *Value) {
	r := c.record(v, 3)
	if r.flag("bHasData") {
		descriptions := r.member("PropertyDescs", listOf(bagDescription)).Items
		r.member("Value", func(c *Coder, v *Value) { c.bagValue(descriptions, v) })
	}
	r.end()
}

// bagValue moves the properties of a bag. Their struct exists only in memory, so mappings never have it.
func (c *Coder) bagValue(descriptions []Value, v *Value) {
	const bagStruct = "PropertyBag"
	t := StructOf(bagStruct)
	t.Tagged = true
	if c.Unversioned() {
		c.declare(c.bagLayout(bagStruct, descriptions))
	}
	c.sized(&t, v)
}

// bagLayout makes the declaration that the engine makes from a bag's descriptions.
func (c *Coder) bagLayout(name string, descriptions []Value) *Layout {
	// In the order of EPropertyBagPropertyType.
	classes := [...]string{
		"", BoolType, ByteType, IntType, "Int64Property", FloatType, "DoubleProperty", NameType, StrType, TextType, EnumType,
		StructType, ObjectType, "SoftObjectProperty", ObjectType, "SoftClassProperty", "UInt32Property", "UInt64Property",
	}
	containers := [...]string{"", ArrayType, SetType}
	layout := &Layout{Name: name, Slots: len(descriptions)}
	for i := range descriptions {
		d := &descriptions[i]
		var t Type
		if kind := d.Get("ValueType").Bits; kind < uint64(len(classes)) {
			t = TypeOf(classes[kind])
		}
		if t.Text == StructType || t.Text == EnumType {
			t.Params = c.structAt(d.Get("ValueTypeObject").Ref()).Params
		}
		wrappers := d.Get("ContainerTypes").Items
		for j := len(wrappers) - 1; j >= 0; j-- {
			if kind := wrappers[j].Bits; kind >= uint64(len(containers)) {
				t = Type{}
			} else if kind != 0 {
				t = TypeOf(containers[kind], t)
			}
		}
		layout.Members = append(layout.Members, Member{Name: d.Get("Name").Text, Slot: i, Count: 1, Type: t})
	}
	return layout
}

func bagDescription(c *Coder, v *Value) {
	r := c.record(v, 8)
	r.member("ValueTypeObject", object)
	r.member("ID", guid)
	r.member("Name", name)
	r.member("ValueType", u8)
	if c.Uses(wire.BagNestedContainers) {
		r.member("ContainerTypes", shortList)
	} else if c.Uses(wire.BagContainers) {
		r.member("ContainerTypes", func(c *Coder, v *Value) { c.exactly(v, 1, u8) })
	}
	if r.flag("bHasMetaData") {
		r.member("MetaData", mapOf(name, str))
		if c.Uses(wire.BagMetaClasses) {
			r.member("MetaClass", object)
		}
	}
	if c.Uses(wire.BagPropertyFlags) {
		r.member("PropertyFlags", u64)
	}
	if c.Uses(wire.BagKeyTypes) {
		r.member("KeyType", u8)
		r.member("KeyTypeObject", object)
	}
	r.end()
}

// shortList moves bytes whose count is a byte.
func shortList(c *Coder, v *Value) {
	n := uint8(len(v.Items))
	c.U8(&n)
	c.exactly(v, int(n), u8)
}

func locatorFragment(c *Coder, v *Value) {
	r := c.record(v, 2)
	if kind := r.member("FragmentType", name).Text; kind != wire.None {
		r.member("Payload", propertiesOf(fragmentStruct(kind)))
	}
	r.end()
}

// fragmentStruct names the struct that the engine registers for a kind of fragment.
func fragmentStruct(kind string) string {
	switch kind {
	case "actor":
		return "ActorLocatorFragment"
	case "subobj":
		return "SubObjectLocator"
	case "asset":
		return "AssetLocatorFragment"
	case "animinst":
		return "AnimInstanceLocatorFragment"
	case "uobj":
		return "DirectPathObjectLocator"
	}
	return kind
}

// gpuParameters moves the functions that a Niagara data interface gives a shader.
func gpuParameters(c *Coder, v *Value) {
	variables := listOf(fixed(of(name, "Name"), of(object, "UnderlyingType")))
	function := fixed(of(name, "DefinitionName"), of(str, "InstanceName"), of(mapOf(name, name), "Specifiers"),
		when(c.Uses(wire.VariadicGPUFunctions), of(variables, "VariadicInputs", "VariadicOutputs")),
		when(c.Uses(wire.GPUFunctionUsage), of(u16, "MiscUsageBitMask")))
	fixed(of(str, "DataInterfaceHLSLSymbol", "DIClassName"), when(c.Uses(wire.GPUFunctions), of(listOf(function), "GeneratedFunctions")))(c, v)
}

// midiEvent moves a message of the Harmonix plugin, whose type says what follows.
func midiEvent(c *Coder, v *Value) {
	const standard, tempo, timeSignature, text, runtime = 1, 2, 4, 8, 16
	r := c.record(v, 5)
	r.member("Tick", i32)
	switch r.member("Type", u8).Bits {
	case standard:
		r.members(u8, "Status", "Data1", "Data2")
	case tempo:
		r.member("MicrosPerQuarterNoteHigh", u8)
		r.member("MicrosPerQuarterNoteLow", u16)
	case timeSignature:
		r.members(u8, "Numerator", "Denominator")
	case text:
		r.member("TextType", u8)
		r.member("TextIndex", u16)
	case runtime, 0:
	default:
		undecoded(c, v)
	}
	r.end()
}

// engineContainer returns the type of one of the engine's own containers whose tag leaves its structs unnamed, or nil.
func engineContainer(owner, property string) *Type {
	var t Type
	switch {
	case property == "Keys" && owner == "RichCurve":
		t = TypeOf(ArrayType, StructOf("RichCurveKey"))
	case property == "BoneRotationOffsets":
		t = TypeOf(MapType, TypeOf(NameType), StructOf("Quat"))
	case property == "AttributeCurves":
		t = TypeOf(MapType, StructOf("AnimationAttributeIdentifier"), StructOf("AttributeCurve"))
	case property == "ParameterGuidMapping":
		t = TypeOf(MapType, StructOf("NiagaraVariable"), StructOf("Guid"))
	default:
		return nil
	}
	return &t
}
