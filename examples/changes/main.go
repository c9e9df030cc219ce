// Command changes prints how two bundles differ, and what a player will make of the second.
package main

import (
	"context"
	"fmt"
	"log"
	"os"

	"github.com/assetlens/assetlens/pkg/inspect"
)

func main() {
	if len(os.Args) != 4 {
		log.Fatal("usage: changes OLD NEW PLAYER")
	}
	for change, err := range new(inspect.Unity).Diff(context.Background(), os.Args[1], os.Args[2]) {
		if err != nil {
			log.Fatal(err)
		}
		fmt.Println(change)
	}
	report, err := new(inspect.Unity).Check(context.Background(), os.Args[2], os.Args[3])
	if err != nil {
		log.Fatal(err)
	}
	for _, finding := range report.Findings {
		fmt.Println(finding)
	}
}
