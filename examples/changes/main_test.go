package main

import "os"

// The player is of another game, so there is plenty to find.
func Example() {
	os.Args = []string{"changes", "../../fixtures/unity/lighthouse.bundle", "../../fixtures/unity/lighthouse-storm.bundle", "../../fixtures/players/Game_Data"}
	main()
	// Output:
	// MonoBehaviour "Lamp" #6: rangeInMiles: 18.5 -> 6
	// MonoBehaviour "Lamp" #6: shipsInSight[0]: added {name: "Lifeboat", position: {x: 300, y: 0, z: 40}}
	// Texture2D "Stripes" #8: m_StreamData: <96 B, xxh3 8f26576ce797d250> -> <96 B, xxh3 b1617954ca718378>
	// TextAsset "Logbook" #10: m_Script: ..." moved into the gallery." -> ..." moved into the gallery.\nTwo o'clock. Gale from the west. The gull stays."
	// fails: Transform: the player does not list this engine class
	// fails: Texture2D: the player does not list this engine class
	// fails: TextAsset: the player does not list this engine class
	// loses-data: GameObject: 'm_Component.component' is PPtr<Object> in the content and PPtr<Component> in the player (and 3 more differences)
	// loses-data: Coast.Beacon: the player lacks this script; it is not in Assembly-CSharp.dll
	// copes: MonoScript: the class has version 1 in the content and 7 in the player (and 2 more differences)
	// copes: AssetBundle: its layout hash differs from the player's
}
