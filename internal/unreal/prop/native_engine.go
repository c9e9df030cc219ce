package prop

import (
	"errors"
	"strings"

	"github.com/assetlens/assetlens/internal/unreal/wire"
)

func (c *Coder) engineStruct(structName string) codec {
	sampler := []run{of(listOf(f32), "Prob"), of(listOf(i32), "Alias"), of(f32, "TotalWeight")}
	switch structName {
	case "GameplayTagContainer":
		return listOf(name)
	case "NavAgentSelector":
		return fixed(of(u32, "PackedBits"))
	case "RichCurveKey":
		return only(c.Has(wire.NativeCurveKeys), fixed(of(u8, "InterpMode", "TangentMode", "TangentWeightMode"),
			of(f32, "Time", "Value", "ArriveTangent", "ArriveTangentWeight", "LeaveTangent", "LeaveTangentWeight")))
	case "SimpleCurveKey":
		return fixed(of(f32, "Time", "Value"))
	case "NameCurveKey":
		return fixed(of(f32, "Time"), of(name, "Value"))
	case "StringCurveKey":
		return fixed(of(f32, "Time"), of(str, "Value"))
	case "KeyHandleMap":
		return fixed()
	case "SmartName":
		return fixed(of(name, "DisplayName"), when(!c.Uses(wire.NoSmartNameID), of(u16, "UID")),
			when(c.Editor() && !c.Uses(wire.NoSmartNameGUID), of(guid, "Guid")))
	case "SkeletalMeshSamplingLODBuiltData":
		return fixed(sampler...)
	case "SkeletalMeshSamplingRegionBuiltData":
		return fixed(of(listOf(i32), "TriangleIndices", "BoneIndices"), of(fixed(sampler...), "Sampler"), of(listOf(i32), "Vertices"))
	case "FontCharacter":
		return fixed(of(i32, "StartU", "StartV", "USize", "VSize"), of(u8, "TextureIndex"), of(i32, "VerticalOffset"))
	case "FontData":
		return only(c.Uses(wire.FontFaces), fontData)
	case "EdGraphPinType":
		return only(c.Has(wire.NativePinTypes), pinType)
	case "LevelSequenceObjectReferenceMap":
		return mapOf(guid, fixed(of(guid, "ObjectId"), of(str, "ObjectPath")))
	case "Spline":
		return spline
	case "UniqueNetIdRepl":
		return netID
	case "ClothLODData", "ClothLODDataCommon", "ClothTetherData",
		"CompressedRichCurve", "PCGPoint", "StateTreeInstanceData", "WorldConditionQueryDefinition",
		"CacheEventTrack", "ControlRigOverrideContainer", "DataCacheDuplicatedObjectData", "InstancedStructArray",
		"PannerDetails", "PCGDataPtrWrapper", "PCGPointArray", "SectionEvaluationDataTree", "ShaderValueTypeHandle":
		return undecoded
	}
	return nil
}

func only(applies bool, move codec) codec {
	if applies {
		return move
	}
	return nil
}

// ErrNativeStruct is the cause when a struct is stored in its own way, which no mappings describe.
var ErrNativeStruct = errors.New("its struct has a native layout that is not supported yet")

// undecoded fails for a struct that is known to be native, so that it is not misread as properties.
func undecoded(c *Coder, v *Value) {
	c.refuse(v, "%w", ErrNativeStruct)
}

// spline moves the struct that UE5.6 added to spline components, which is empty unless a project turns it on.
func spline(c *Coder, v *Value) {
	r := c.record(v, 1)
	if r.member("Implementation", u8).Bits != 0 {
		undecoded(c, v)
	}
	r.end()
}

func netID(c *Coder, v *Value) {
	r := c.record(v, 3)
	if r.member("Size", i32).Bits != 0 {
		r.member("Type", name)
		r.member("Contents", str)
	}
	r.end()
}

func fontData(c *Coder, v *Value) {
	r := c.record(v, 3)
	if !r.flag("bIsCooked") {
		r.member("properties", propertiesOf("FontData"))
		r.end()
		return
	}
	if r.member("FontFaceAsset", object).Bits == 0 {
		r.member("FontFilename", str)
		r.members(u8, "Hinting", "LoadingPolicy")
	}
	if c.Has(wire.LocalizationID) {
		r.member("SubFaceIndex", i32)
	}
	r.end()
}

func (c *Coder) pinName() codec {
	if c.Uses(wire.PinNames) {
		return name
	}
	return str
}

// PinType moves an FEdGraphPinType.
func (c *Coder) PinType(v *Value) { pinType(c, v) }

func pinType(c *Coder, v *Value) {
	r := c.record(v, 10)
	r.members(c.pinName(), "PinCategory", "PinSubCategory")
	r.member("PinSubCategoryObject", object)
	r.pinContainer()
	r.members(bool32, "bIsReference", "bIsWeakPointer")
	if c.Has(wire.PinMemberReferences) {
		r.member("PinSubCategoryMemberReference", memberReference)
	}
	if c.Has(wire.ConstPins) {
		r.member("bIsConst", bool32)
	}
	if c.Uses(wire.WrapperPins) {
		r.member("bIsUObjectWrapper", bool32)
	}
	if c.Editor() && c.Uses(wire.SinglePrecisionPins) {
		r.member("bSerializeAsSinglePrecisionFloat", bool32)
	}
	r.end()
}

func memberReference(c *Coder, v *Value) {
	r := c.record(v, 3)
	r.member("MemberParent", object)
	r.member("MemberName", name)
	r.member("MemberGuid", guid)
	r.end()
}

func pinTerminal(c *Coder, v *Value) {
	fixed(of(c.pinName(), "TerminalCategory", "TerminalSubCategory"), of(object, "TerminalSubCategoryObject"),
		of(bool32, "bTerminalIsConst", "bTerminalIsWeakPointer"), when(c.Uses(wire.WrapperPins), of(bool32, "bTerminalIsUObjectWrapper")))(c, v)
}

func (r *record) pinContainer() {
	const mapContainer = 3
	if r.Uses(wire.PinContainerTypes) {
		if r.member("ContainerType", u8).Bits == mapContainer {
			r.member("PinValueType", pinTerminal)
		}
		return
	}
	if r.Uses(wire.PinMapsAndSets) {
		if r.flag("bIsMap") {
			r.member("PinValueType", pinTerminal)
		}
		r.member("bIsSet", bool32)
	}
	r.member("bIsArray", bool32)
}

func (c *Coder) materialStruct(structName string) codec {
	var constant codec
	switch structName {
	case "MaterialOverrideNanite":
		return naniteOverride
	case "ExpressionInput", "MaterialAttributesInput":
	case "ScalarMaterialInput":
		constant = f32
	case "ShadingModelMaterialInput", "SubstrateMaterialInput", "StrataMaterialInput":
		constant = u32
	case "VectorMaterialInput":
		constant = c.mathStruct("Vector3f")
	case "Vector2MaterialInput":
		constant = c.mathStruct("Vector2f")
	case "ColorMaterialInput":
		constant = c.coreStruct("Color")
		if c.Uses(wire.LinearColorInputs) {
			constant = c.coreStruct("LinearColor")
		}
	default:
		return nil
	}
	return only(c.Uses(wire.NativeMaterialInputs), fixed(
		when(c.Editor() || c.Has(wire.SoftPathList), of(object, "Expression")),
		of(i32, "OutputIndex"), of(c.pinName(), "InputName"), of(i32, "Mask", "MaskR", "MaskG", "MaskB", "MaskA"),
		when(!c.Editor() && !c.Has(wire.DataResources), of(name, "ExpressionName")),
		when(constant != nil, of(bool32, "UseConstant")), when(constant != nil, of(constant, "Constant")),
	))
}

func naniteOverride(c *Coder, v *Value) {
	r := c.record(v, 3)
	if c.Uses(wire.EditorOnlyNanite) {
		r.maybe("OverrideMaterial", object)
		r.member("properties", propertiesOf("MaterialOverrideNanite"))
	} else {
		r.member("OverrideMaterialRef", softPath)
		r.member("bEnableOverride", bool32)
		r.member("OverrideMaterial", object)
	}
	r.end()
}

func effectStruct(structName string) codec {
	base := []run{of(name, "Name"), of(propertiesOf("NiagaraTypeDefinition"), "TypeDef")}
	switch structName {
	case "NiagaraVariableBase", "NiagaraDataChannelVariable":
		return fixed(base...)
	case "NiagaraVariable":
		return fixed(append(base, of(byteArray, "VarData"))...)
	case "NiagaraVariableWithOffset":
		return fixed(append(base, of(i32, "Offset"))...)
	}
	return nil
}

func (c *Coder) sequencerStruct(structName string) codec {
	kind, ok := strings.CutPrefix(structName, "MovieScene")
	if !ok {
		return nil
	}
	frames := bounds(i32)
	if !c.Uses(wire.FrameNumbers) {
		frames = bounds(f32)
	}
	switch kind {
	case "FrameRange":
		return frames
	case "SequenceID", "TrackIdentifier", "SegmentIdentifier":
		return fixed(of(i32, "Value"))
	case "EvaluationKey":
		return fixed(of(u32, "SequenceID", "TrackIdentifier", "SectionIndex"))
	case "Segment":
		return fixed(of(frames, "Range"), when(c.Uses(wire.EvaluationTrees), of(i32, "ID")),
			when(c.Uses(wire.EvaluationTrees), of(bool32, "bAllowEmpty")), of(listOf(propertiesOf("SectionEvaluationData")), "Impls"))
	case "EvalTemplatePtr", "TrackImplementationPtr", "SequenceInstanceDataPtr":
		return inlineStruct
	case "EventParameters":
		return fixed(of(softPath, "StructType"), of(byteArray, "StructBytes"))
	case "FloatChannel":
		return only(c.Uses(wire.NativeChannels), c.channel(f32))
	case "DoubleChannel":
		return c.channel(f64)
	case "FloatValue":
		return only(!c.Uses(wire.NativeChannels), fixed(of(f32, "Value"), of(u8, "InterpMode", "TangentMode"),
			of(f32, "ArriveTangent", "LeaveTangent"), of(u8, "TangentWeightMode"), of(f32, "ArriveTangentWeight", "LeaveTangentWeight")))
	case "EvaluationFieldEntityTree":
		return evaluationTree(frames, fixed(of(i32, "EntityIndex", "MetaDataIndex")))
	case "TrackFieldData":
		return evaluationTree(frames, u32)
	case "SubSequenceTree":
		return evaluationTree(frames, fixed(of(u32, "SequenceID"), of(u8, "Flags")))
	case "SubSectionFieldData":
		return evaluationTree(frames, fixed(of(object, "Section"), of(guid, "ObjectBindingId"), of(u8, "Flags")))
	case "TimeWarpVariant":
		return timeWarp
	}
	return nil
}

func bounds(value codec) codec {
	return fixed(of(fixed(of(u8, "Type"), of(value, "Value")), "LowerBound", "UpperBound"))
}

// channel moves keys that are stored as they lie in memory, padding and all.
func (c *Coder) channel(value codec) codec {
	key := fixed(of(value, "Value"), of(f32, "ArriveTangent", "LeaveTangent", "ArriveTangentWeight", "LeaveTangentWeight"),
		of(u8, "TangentWeightMode", "pad0"), of(u16, "pad1"), of(u8, "InterpMode", "TangentMode"), of(u16, "pad2"))
	return fixed(of(u8, "PreInfinityExtrap", "PostInfinityExtrap"), of(i32, "timeSize"), of(listOf(i32), "Times"),
		of(i32, "valueSize"), of(listOf(key), "Values"), of(value, "DefaultValue"), of(bool32, "bHasDefaultValue"),
		of(fixed(of(i32, "Numerator", "Denominator")), "TickResolution"), when(c.Uses(wire.ChannelShowCurve), of(bool32, "bShowCurve")))
}

func evaluationTree(frames, item codec) codec {
	node := fixed(of(frames, "Range"), of(i32, "ParentChildren", "ParentIndex", "ChildrenID", "DataID"))
	entries := listOf(fixed(of(i32, "StartIndex", "Size", "Capacity")))
	return fixed(of(node, "RootNode"), of(entries, "ChildEntries"), of(listOf(node), "ChildNodes"),
		of(entries, "DataEntries"), of(listOf(item), "Data"))
}

// inlineStruct moves a struct that is preceded by the path of its type.
func inlineStruct(c *Coder, v *Value) {
	r := c.record(v, 2)
	if path := r.member("struct", str).Text; path != "" {
		r.member("value", propertiesOf(lastName(path)))
	}
	r.end()
}

func timeWarp(c *Coder, v *Value) {
	const custom = 1
	r := c.record(v, 2)
	switch {
	case r.flag("bIsLiteral"):
		r.member("PlayRate", f64)
	case r.member("Type", u8).Bits == custom:
		r.member("Custom", object)
	default:
		undecoded(c, v)
	}
	r.end()
}
