package zen

import (
	"maps"
	"slices"
	"strings"
	"sync"

	"github.com/go-faster/city"

	"github.com/assetlens/assetlens/internal/unreal/usmap"
)

// ClassNames are the names of a game's classes and structs, from its mappings.
// They stand in for global.utoc, which mods come without. A nil one has none.
type ClassNames struct {
	mappings *usmap.Mappings

	mutex sync.Mutex
	tried map[moduleRef]string // empty for no match
}

type moduleRef struct {
	module string
	ref    ref
}

// NewClassNames does no work until a package needs the names. The result is safe for concurrent use.
func NewClassNames(mappings *usmap.Mappings) *ClassNames {
	if mappings == nil {
		return nil
	}
	return &ClassNames{mappings: mappings, tried: map[moduleRef]string{}}
}

// among returns the names that some of the references have in a module.
func (c *ClassNames) among(module string, refs []ref) (names []string) {
	if c == nil {
		return nil
	}
	c.mutex.Lock()
	defer c.mutex.Unlock()
	fresh := map[ref]bool{}
	for _, r := range refs {
		if _, ok := c.tried[moduleRef{module, r}]; !ok {
			fresh[r], c.tried[moduleRef{module, r}] = true, ""
		}
	}
	if len(fresh) > 0 {
		c.search(module, fresh)
	}
	for _, r := range refs {
		if name := c.tried[moduleRef{module, r}]; name != "" {
			names = append(names, name)
		}
	}
	return names
}

func (c *ClassNames) search(module string, refs map[ref]bool) {
	text := appendHashed(nil, module+"/")
	prefix := len(text)
	for i := range c.mappings.Structs {
		name := c.mappings.Structs[i].Name
		text = appendHashed(text[:prefix], name)
		if r := scriptRefOf(city.Hash64(text)); refs[r] {
			c.tried[moduleRef{module, r}] = name
		}
	}
}

func scriptRefOf(hash uint64) ref { return ref(hash)&^kindMask | scriptRef }

// engineClasses has a line for each of the engine's modules that assets often import:
// its name, then the classes that decoding and exporting go by.
const engineClasses = `CoreUObject Class DelegateFunction Enum Function MetaData Object ObjectRedirector Package ScriptStruct
Engine Actor ActorComponent AnimBlueprintGeneratedClass AnimComposite AnimInstance AnimMontage AnimSequence BlendSpace
Engine BlueprintGeneratedClass BodySetup CameraComponent CapsuleComponent Character CharacterMovementComponent
Engine CompositeCurveTable CompositeDataTable CurveFloat CurveLinearColor CurveTable CurveVector DataAsset DataTable
Engine Font FontFace InheritableComponentHandler Level LightMapTexture2D MapBuildDataRegistry Material MaterialFunction
Engine MaterialInstanceConstant MaterialParameterCollection Model ParticleSystem Pawn PhysicsAsset PrimaryDataAsset
Engine SCS_Node SceneComponent ShadowMapTexture2D SimpleConstructionScript SkeletalMesh SkeletalMeshComponent Skeleton
Engine SoundCue SoundWave StaticMesh StaticMeshActor StaticMeshComponent StringTable Texture2D Texture2DArray TextureCube
Engine TextureRenderTarget2D UserDefinedEnum UserDefinedStruct VolumeTexture World WorldSettings
CoreUObject UserDefinedStruct
UMG UserWidget WidgetBlueprintGeneratedClass WidgetTree
NavigationSystem NavCollision
RigVM RigVM
ControlRig RigHierarchy
NNE NNEModelData
AIModule
AnimGraphRuntime
AudioMixer
EnhancedInput
Foliage
GameplayAbilities
GameplayTags
InputCore
Landscape
LevelSequence
MeshDescription
MetasoundEngine
MovieScene
MovieSceneTracks
Niagara
Paper2D
PhysicsCore
Slate
SlateCore
StaticMeshDescription`

var commonCache struct {
	once    sync.Once
	modules []string
	classes map[ref]class
}

func readEngineClasses() {
	modules, classes := map[string]bool{}, map[ref]class{}
	for line := range strings.Lines(engineClasses) {
		names := strings.Fields(line)
		modules[names[0]] = true
		for _, name := range names[1:] {
			c := class{"/Script/" + names[0], name}
			classes[scriptRefOf(Hash(c.pkg+"/"+c.name))] = c
		}
	}
	commonCache.modules, commonCache.classes = slices.Sorted(maps.Keys(modules)), classes
}

func commonModules() []string {
	commonCache.once.Do(readEngineClasses)
	return commonCache.modules
}

func commonClasses() map[ref]class {
	commonCache.once.Do(readEngineClasses)
	return commonCache.classes
}
