package review

import (
	"cmp"
	"slices"
	"strings"

	"github.com/assetlens/assetlens/internal/base/diff"
	"github.com/assetlens/assetlens/internal/unreal/prop"
	"github.com/assetlens/assetlens/internal/unreal/wire"
)

// This file holds every rule by which a review leaves something out.

// noise is a kind of change that does not matter.
type noise uint8

const (
	matters     noise = iota
	layout            // where things are in the editor's windows
	regenerated       // identifiers that the editor makes anew
	derived           // what the editor computes from things that are shown
	noiseKinds
)

// isEditorState reports whether an export only holds the editor's own notes and views.
func (r *revision) isEditorState(it *item) bool {
	return it.class == "MetaData" || strings.HasSuffix(it.class, "ThumbnailInfo") || strings.HasPrefix(it.class, "ThumbnailInfo") ||
		it.class == "BookMark" || it.class == "Breakpoint" || it.class == "MaterialExpressionComment" && it.get("Text").Words() == "" ||
		// Nodes show their pins.
		strings.HasPrefix(it.class, "EdGraphPin") && it.outer != nil && it.outer.node != nil ||
		// Components show where they are attached.
		it.class == "SimpleConstructionScript" || it.class == "InheritableComponentHandler"
}

// isCompiled reports whether the Blueprint compiler makes an export from others.
func (r *revision) isCompiled(it *item) bool {
	isField := strings.HasSuffix(it.class, "Property") && r.Has(wire.Engine4)
	switch outer := it.outer; {
	case outer != nil && outer.role == compiled && !isClass(outer):
		return true
	case isField && outer != nil && (isClass(outer) || outer.topic == functions):
		return true // the class or function lists it
	case !r.hasSource:
		return false
	case isClass(it), strings.HasPrefix(it.name, "Default__SKEL_"), strings.HasPrefix(it.class, "AnimBlueprintExtension_"):
		return true
	case strings.HasSuffix(it.class, "GeneratorClass"), strings.Contains(it.class, "RigVMMemory_"), it.class == "RigVM":
		return true
	case it.role == graph && (it.class == "ControlRigGraph" || it.class == "RigVMEdGraph"):
		return true // the editor's view of the RigVMGraph
	case outer == nil || !isClass(outer):
		return false
	}
	return slices.Contains([]string{"Function", "DelegateFunction", "ScriptStruct", "WidgetTree", "WidgetAnimation", "MVVMViewClass"}, it.class) ||
		strings.HasSuffix(it.class, "Binding") || it.name == "WidgetArchetype"
}

func isClass(it *item) bool { return strings.HasSuffix(it.class, "GeneratedClass") }

// noiseOf classifies a property at any depth of an item. Top says that it is the item's own.
func (r *revision) noiseOf(it *item, name string, v *prop.Value, top bool) noise {
	if kind := noiseByName(name); kind != matters {
		return kind
	}
	switch {
	case isGUID(v) && (it.role == node || it.role == graph || isEngineGUID(name)):
		return regenerated
	case !top:
		return matters
	case it.holder != nil && v.Ref() == it.holder.index, it.role == node && name == "Path" && it.get("TextPath").Kind != prop.None:
		return derived
	case it.role == node:
		return nodeNoise(name)
	case strings.HasPrefix(it.class, "RigVM"):
		return rigNoise(name)
	case it.role == graph:
		return among(derived, name, "Nodes", "SubGraphs", "Schema", "bAllowDeletion", "bAllowRenaming", "bEditable", "EntryNode", "MyResultNode", "OwnerAnimGraphNode",
			"ModCounter", "bIsUsingModCounter", "GraphVersion")
	case it.topic == defaults && r.hasSource && (strings.Contains(name, "AnimGraphNode_") || strings.HasPrefix(name, "AnimBlueprintExtension_") || strings.HasPrefix(name, "__")):
		return derived
	}
	return classNoise(it, name)
}

func among(kind noise, name string, names ...string) noise {
	if slices.Contains(names, name) {
		return kind
	}
	return matters
}

func isGUID(v *prop.Value) bool {
	const length = 35
	if v.Kind != prop.String || len(v.Text) != length {
		return false
	}
	_, ok := wire.ParseGUID(v.Text)
	return ok
}

// isEngineGUID names the GUIDs that the engine gives out itself. Others may be a game's data.
func isEngineGUID(name string) bool {
	return slices.Contains([]string{
		"BlueprintGuid", "VarGuid", "VariableGuid", "MemberGuid", "GraphGuid", "AssociatedGuid", "PropertyGuid", "StateId", "LightingGuid",
		"ExpressionGUID", "MaterialExpressionGuid", "ActorGuid", "ActorInstanceGuid", "LightGuid", "Signature", "LevelBuildDataId",
		"MapBuildDataId", "ChangeId", "CompileId", "BodySetupGuid", "ParameterStateId", "SourceGuid", "RawDataGuid", "SearchGuid",
	}, name)
}

func noiseByName(name string) noise {
	switch name {
	case "NodePosX", "NodePosY", "NodeWidth", "NodeHeight", "MaterialExpressionEditorX", "MaterialExpressionEditorY", "EditorX", "EditorY",
		"LastEditedDocuments", "ThumbnailInfo", "CategorySorting", "EditorViews", "bCommentBubblePinned", "bCommentBubbleVisible",
		"bCommentBubbleVisible_InDetailsPanel", "bCommentBubbleMakeVisible", "AdvancedPinDisplay", "bExpandedInDesigner", "CommentColor", "CommentDepth",
		"DesignTimeSize", "DesignSizeMode", "Bookmarks", "BookmarkNodes", "BookmarkArray", "WatchedPins", "Breakpoints", "bRealtimePreview",
		"bVisualizeComponent":
		return layout
	case "WidgetVariableNameToGuidMap", "PropertyGuids", "VariableToGuidMap", "ReferencedTextureGuids":
		return regenerated
	case "UberGraphFrame", "BlueprintSystemVersion", "bLegacyNeedToPurgeSkelRefs", "bLegacyGeneratedClassIsAuthoritative", "ImportedNamespaces",
		"CachedExpressionData", "TextureStreamingData", "ExpressionTextureReferences", "MaterialFunctionInfos", "MaterialParameterCollectionInfos",
		"TextureStreamingDataVersion", "bIsValidTextureStreamingBuiltData", "UCSModifiedProperties", "CompiledContext", "CompiledContextDesc":
		return derived
	}
	return matters
}

func nodeNoise(name string) noise {
	return among(derived, name, "Pins", "ErrorType", "ErrorMsg", "bHasCompilerMessage", "bCanRenameNode", "bCanResizeNode", "bIsPureFunc", "bIsConstFunc",
		"bDefaultsToPureFunc", "bIsInterfaceCall", "bWantsEnumToExecExpansion", "ResolvedWildcardType", "bIsEditable", "bCanHaveInputs", "bCanHaveOutputs",
		"ShowPinForProperties", "EnumEntries", "EnumFriendlyNames", "PinNames", "NumInputs", "NumAdditionalInputs", "NumOptionPins", "IndexPinType",
		"DelegatePropertyDisplayName", "bInternalEvent", "bOverrideFunction", "bMadeAfterOverridePinRemoval", "bUserSetEnabledState", "OperationName",
		"BoundGraph", "EditorStateMachineGraph", "InputSinkNode", "OutputSourceNode", "UserDefinedPins", "SelfContextInfo", "bIsPureGet", "CurrentVariation", "PinTags", "ResolvedPinType", "ClassData")
}

func rigNoise(name string) noise {
	return cmp.Or(among(layout, name, "Position", "Size", "NodeColor", "bIsExpanded", "SelectedNodes"),
		among(derived, name, "Nodes", "Links", "Pins", "SubPins", "SourcePinPath", "TargetPinPath", "LastStructureHash", "ContainedGraph", "PreviousName",
			"CPPTypeObject", "CPPTypeObjectPath", "Direction", "DisplayName", "bIsConstant", "CustomWidgetName", "DefaultFunctionLibraryPtr",
			"MethodName", "bIsDynamicArray"))
}

// classNoise names the lists of objects that are shown for themselves, and the links back from those.
func classNoise(it *item, name string) noise {
	switch {
	case it.get("GeneratedClass").Kind != prop.None:
		return among(derived, name, "GeneratedClass", "SkeletonGeneratedClass", "SimpleConstructionScript", "UbergraphPages", "FunctionGraphs", "MacroGraphs",
			"DelegateSignatureGraphs", "NewVariables", "WidgetTree", "InheritableComponentHandler", "Extensions", "ComponentTemplates", "Timelines",
			"Animations", "TickPrediction", "TickPredictionReason", "PropertyBindings", "GeneratedVariables", "EstimatedTemplateSize")
	case it.class == "SCS_Node":
		return among(derived, name, "ComponentClass", "ComponentTemplate", "ChildNodes", "InternalVariableName", "VariableName", "CategoryName",
			"bIsParentComponentNative", "ParentComponentOwnerClassName")
	case strings.HasSuffix(it.class, "EditorOnlyData"):
		return among(derived, name, "ExpressionCollection")
	case it.topic == widgets && name == "DisplayLabel" && it.get(name).Text == it.name:
		return derived
	case it.topic == widgets, it.role == merged && it.get("Content").Ref() != 0:
		return among(derived, name, "Slot", "Slots", "Parent", "Content", "AllWidgets")
	case it.topic == materialGraph && it.class == "MaterialExpressionComment" && strings.HasPrefix(name, "Size"):
		return layout
	case it.topic == materialGraph:
		return among(derived, name, "Material", "Function", "Expressions", "FunctionExpressions", "EditorComments",
			"Outputs", "bCollapsed", "FunctionOutputs")
	case it.class == "UserDefinedEnum":
		return among(derived, name, "UniqueNameIndex")
	case it.class == "UserDefinedStructEditorData":
		return among(derived, name, "VariablesDescriptions", "UniqueNameId")
	}
	return matters
}

// isEmptyText reports whether a value as shown is the zero of its type.
func isEmptyText(text string) bool {
	return slices.Contains([]string{"0", "false", "None", `""`, "[]", "{}", "unset"}, text)
}

func isEmptyLiteral(v diff.Value) bool {
	for _, text := range v.Fields("", 0) {
		if !isEmptyText(text) {
			return false
		}
	}
	return true
}

// isAlwaysStored reports whether a field is a member of a struct in an array, where every member is
// stored. Elsewhere, in a map or an instanced struct too, a member that is absent has a default that may not be zero.
func isAlwaysStored(field string) bool {
	open := strings.LastIndexByte(field, '[')
	index, members, closed := strings.Cut(field[open+1:], "]")
	return open >= 0 && closed && strings.Trim(index, "0123456789") == "" && members != "" && !strings.Contains(members, ".value")
}

// isEmptyMember reports whether a field of something that is shown whole can go without saying.
func isEmptyMember(field, text string) bool { return isEmptyText(text) && isAlwaysStored(field) }

// isNewMember reports whether a field that only one side has is an empty member of a struct that
// stores all its members. Only a change to the struct's definition does that. Whole says that the outermost one does.
func isNewMember(field string, v diff.Value, whole bool) bool {
	isOutermost := !strings.Contains(field, "[") && !strings.Contains(field, ".value")
	return (whole && isOutermost || isAlwaysStored(field)) && isEmptyLiteral(v)
}

// isAddedByUpgrade reports whether a property that was not stored has the value that a newer
// engine gives to old assets so that they behave as before. Ask only if the engine changed.
func isAddedByUpgrade(field string, v diff.Value) bool {
	if field == "Node" { // of an animation node, which gains members
		return isEmptyLiteral(v)
	}
	return slices.Contains([]string{
		"bEnableLinkedAnimLayerInstanceSharing=true", "bEvaluateWorldPositionOffsetInRayTracing=true", "bAffectDistanceFieldLighting=true",
		"OrthoWidth=512", "bAutoCalculateOrthoPlanes=false", "OrthoNearClipPlane=0", "bCanBeFilteredViaRequest=true",
		"bUseBackwardsCompatibleF16TruncUVs=true", "MaxLumenMeshCards=12",
	}, field[strings.LastIndexByte(field, '.')+1:]+"="+v.Show())
}
