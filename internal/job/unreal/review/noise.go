package review

import (
	"slices"
	"strings"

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
		it.class == "SimpleConstructionScript"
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
	case it.role == node:
		return nodeNoise(name)
	case it.role == graph:
		return among(derived, name, "Nodes", "SubGraphs", "Schema", "bAllowDeletion", "bAllowRenaming", "bEditable", "EntryNode", "MyResultNode", "OwnerAnimGraphNode")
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
		"MapBuildDataId", "ChangeId", "CompileId", "BodySetupGuid", "ParameterStateId", "SourceGuid",
	}, name)
}

func noiseByName(name string) noise {
	switch name {
	case "NodePosX", "NodePosY", "NodeWidth", "NodeHeight", "MaterialExpressionEditorX", "MaterialExpressionEditorY", "EditorX", "EditorY",
		"LastEditedDocuments", "ThumbnailInfo", "CategorySorting", "EditorViews", "bCommentBubblePinned", "bCommentBubbleVisible",
		"bCommentBubbleVisible_InDetailsPanel", "bCommentBubbleMakeVisible", "AdvancedPinDisplay", "bExpandedInDesigner", "CommentColor", "CommentDepth",
		"DesignTimeSize", "DesignSizeMode", "Bookmarks", "BookmarkNodes", "BookmarkArray", "WatchedPins", "Breakpoints", "bRealtimePreview":
		return layout
	case "WidgetVariableNameToGuidMap", "PropertyGuids", "VariableToGuidMap":
		return regenerated
	case "UberGraphFrame", "BlueprintSystemVersion", "bLegacyNeedToPurgeSkelRefs", "bLegacyGeneratedClassIsAuthoritative", "ImportedNamespaces",
		"CachedExpressionData", "TextureStreamingData", "ExpressionTextureReferences", "MaterialFunctionInfos", "MaterialParameterCollectionInfos":
		return derived
	}
	return matters
}

func nodeNoise(name string) noise {
	return among(derived, name, "Pins", "ErrorType", "ErrorMsg", "bHasCompilerMessage", "bCanRenameNode", "bCanResizeNode", "bIsPureFunc", "bIsConstFunc",
		"bDefaultsToPureFunc", "bIsInterfaceCall", "bWantsEnumToExecExpansion", "ResolvedWildcardType", "bIsEditable", "bCanHaveInputs", "bCanHaveOutputs",
		"ShowPinForProperties", "EnumEntries", "EnumFriendlyNames", "PinNames", "NumInputs", "NumAdditionalInputs", "NumOptionPins", "IndexPinType",
		"DelegatePropertyDisplayName", "bInternalEvent", "bOverrideFunction", "bMadeAfterOverridePinRemoval", "bUserSetEnabledState", "OperationName",
		"BoundGraph", "EditorStateMachineGraph", "InputSinkNode", "OutputSourceNode", "UserDefinedPins", "SelfContextInfo")
}

// classNoise names the lists of objects that are shown for themselves, and the links back from those.
func classNoise(it *item, name string) noise {
	switch {
	case it.get("GeneratedClass").Kind != prop.None:
		return among(derived, name, "GeneratedClass", "SkeletonGeneratedClass", "SimpleConstructionScript", "UbergraphPages", "FunctionGraphs", "MacroGraphs",
			"DelegateSignatureGraphs", "NewVariables", "WidgetTree", "InheritableComponentHandler", "Extensions", "ComponentTemplates", "Timelines",
			"Animations", "TickPrediction", "TickPredictionReason", "PropertyBindings", "GeneratedVariables")
	case it.class == "SCS_Node":
		return among(derived, name, "ComponentClass", "ComponentTemplate", "ChildNodes", "InternalVariableName", "VariableName", "CategoryName")
	case it.topic == widgets:
		return among(derived, name, "Slot", "Slots", "Parent", "Content", "AllWidgets")
	case it.topic == materialGraph && it.class == "MaterialExpressionComment" && strings.HasPrefix(name, "Size"):
		return layout
	case it.topic == materialGraph:
		return among(derived, name, "Material", "Function", "Expressions", "FunctionExpressions", "EditorComments", "ExpressionCollection", "EditorOnlyData",
			"Outputs", "bCollapsed", "FunctionOutputs")
	case it.class == "UserDefinedStructEditorData":
		return among(derived, name, "VariablesDescriptions", "UniqueNameId")
	}
	return matters
}

// isEmptyText reports whether a value as shown is the zero of its type.
func isEmptyText(text string) bool {
	return slices.Contains([]string{"0", "false", "None", `""`, "[]", "{}", "unset"}, text)
}

// isNewMember reports whether a change only says that a struct gained or lost a member that is empty.
// Inside a list, and in a pin's literal, every member is stored, so only an engine or code change does that.
func isNewMember(field, text string, inLiteral bool) bool {
	return isEmptyText(text) && (inLiteral || strings.Contains(field, "]")) && !strings.HasSuffix(field, "]")
}
