package search

import "testing"

func TestOwner(t *testing.T) {
	for name, want := range map[string]string{
		"/Game/__ExternalActors__/Maps/Bay/0/1A/X":             "/Game/Maps/Bay external actor",
		"/Game/__ExternalActors__/Maps/Bay/Pier/0/1A/X":        "/Game/Maps/Bay/Pier external actor",
		"/Boats/__externalobjects__/Bay/0/1A/X":                "/Boats/Bay external object",
		"/Boats/__ExternalActors__/EDL/1F2E/Maps/Bay/0/1A/X":   "/Game/Maps/Bay external actor",
		"/Game/Maps/Bay/_Generated_/MainGrid_L0_X0_Y0":         "/Game/Maps/Bay generated cell",
		"/Game/__ExternalActors__/0/1A/X":                      " ",
		"/Game/Maps/__ExternalActors__/Bay/0/1A/X":             " ",
		"/Game/_Generated_/Shape":                              " ",
		"Content/__ExternalActors__/Maps/Bay/0/1A/NotAPackage": " ",
	} {
		if owner, how := Owner(name); owner+" "+string(how) != want {
			t.Errorf("%s: %s %s, want %s", name, owner, how, want)
		}
	}
}
