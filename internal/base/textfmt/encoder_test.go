package textfmt

import "testing"

func TestEncoderPlacesCommas(t *testing.T) {
	var e Encoder
	e.Record("a").Key("list").Array().Int(-1).Object().EndObject().Strings([]string{"x", "\x1b"}).Null().EndArray()
	written := string(e.Buf)
	e.Buf = e.Buf[:0]
	e.Key("bytes").Base64([]byte{0xff}).Key("text").Text([]byte{0xff}).Key("f").Float(2, 32).EndRecord()
	e.Record("b").Key("ok").Bool(true).EndRecord()
	const want = `{"kind":"a","list":[-1,{},["x","\u001b"],null],"bytes":"/w==","text":{"$base64":"/w=="},"f":2.0}` + "\n" +
		`{"kind":"b","ok":true}` + "\n"
	if got := written + string(e.Buf); got != want {
		t.Errorf("got  %s\nwant %s", got, want)
	}
}

func TestEncoderQuotesOnlyWhatADoubleWouldRound(t *testing.T) {
	e := Encoder{QuoteLargeInts: true}
	e.Array().Int(1<<53 - 1).Int(-1 << 53).Uint(1<<53 - 1).Uint(1 << 63).EndArray()
	const want = `[9007199254740991,"-9007199254740992",9007199254740991,"9223372036854775808"]`
	if string(e.Buf) != want {
		t.Errorf("got %s, want %s", e.Buf, want)
	}
}
