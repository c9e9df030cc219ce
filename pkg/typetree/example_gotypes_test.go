package typetree_test

import (
	"fmt"
	"log"
	"strconv"

	"github.com/assetlens/assetlens/pkg/typetree"
)

// store stands in for an object from a file, which package assets would supply.
func store(v any) typetree.Value {
	tree, data, err := typetree.Encoder{}.Encode(v)
	if err != nil {
		log.Fatal(err)
	}
	plan, err := typetree.Compile(tree, nil)
	if err != nil {
		log.Fatal(err)
	}
	return plan.Open(typetree.Source{Data: data})
}

type Enemy struct {
	Name   string  `asset:"m_Name"`
	Health int64   `asset:"m_Health,was=hp"`
	Speed  float32 `asset:"m_Speed"`
}

func (e *Enemy) Reset() { e.Speed = 1.5 }

func ExampleValue_Decode() {
	type OldEnemy struct {
		HP    int16  `asset:"hp"`
		Angry bool   `asset:"m_Angry,align"`
		Name  string `asset:"m_Name"`
	}
	value := store(OldEnemy{HP: 30, Name: "Rat"})

	var enemy Enemy
	if err := value.Decode(&enemy); err != nil {
		log.Fatal(err)
	}
	match, _ := value.Match(&enemy)
	fmt.Printf("%+v\n%s\n", enemy, match)
	// Output:
	// {Name:Rat Health:30 Speed:1.5}
	// safe reader: m_Health renamed from hp; m_Angry removed; m_Name moved; m_Health retyped from SInt16 to SInt64; m_Speed added
}

func ExampleConvert() {
	value := store(struct{ Levels []string }{[]string{"7", "12"}})

	var into struct{ Levels []int }
	fmt.Println(value.Decode(&into))
	decoder := typetree.NewDecoder(typetree.Convert(strconv.Atoi))
	fmt.Println(decoder.Decode(value, &into), into.Levels)
	// Output:
	// Levels[0] at offset 4: no conversion from the stored string to int
	// <nil> [7 12]
}

type Shape struct {
	Round  bool
	Radius float32
	Sides  [2]float32
}

func (s *Shape) Transfer(t *typetree.Transfer) {
	t.Field("m_Round,align", &s.Round)
	if s.Round {
		t.Field("m_Radius", &s.Radius)
	} else {
		t.Field("m_Sides", &s.Sides)
	}
}

func ExampleTransfer() {
	var shapes []Shape
	err := store([]Shape{{Round: true, Radius: 2}, {Sides: [2]float32{3, 4}}}).Decode(&shapes)
	fmt.Println(shapes, err)
	// Output: [{true 2 [0 0]} {false 0 [3 4]}] <nil>
}

type Timer struct {
	_       struct{} `asset:",version=2"`
	Seconds float64
}

func (t *Timer) Upgrade(old *typetree.Transfer) {
	var frames int
	if old.Field("Frames", &frames) {
		t.Seconds = float64(frames) / 60
	}
}

func ExampleTransfer_upgrade() {
	var timer Timer
	err := store(struct{ Frames int32 }{90}).Decode(&timer)
	fmt.Println(timer.Seconds, err)
	// Output: 1.5 <nil>
}
