package eval

import "testing"

func TestWholeWordsAndWholeNumbers(t *testing.T) {
	for _, c := range []struct {
		part      string
		in, notIn []string
	}{
		{"4", []string{"It is 4.", "**4**", "$4", "4.0", "4.00%", "+4", "- 4", "3-4", "No.4", "4kg", "[2,4,6]", `{"n":4,"m":1}`, "答案是4。", "４", "14, or 4"},
			[]string{"The total is 14.", "40", "4.5", "0.4", ".4", "4,5", "-4", "−4", "-$4", "$-4", "は-4", "4,000", "4.000", "A4", "v1.4", "4e5", "3/4", "4:30", "合計は14です"}},
		{"4", []string{"4 2024", "4km", "4m/s"}, []string{"4 000", "4\u202f000", "4k", "$4M.", "10^4", "4^2"}},
		{"4000", []string{"about 4 000."}, []string{"14 000", "4 000 000"}},
		{"4k", []string{"4K screens"}, []string{"4", "4kg"}},
		{"C", []string{"In C.", "C, not C++"}, []string{"C++", "C#", "C++17"}},
		{"valid", []string{"still-valid"}, []string{"non-valid"}},
		{"-4", []string{"x = -4", "(−4)", "-$4.00"}, []string{"4", "3-4", "-40", "-4.5"}},
		{"1,250", []string{"$1250", "1,250.00"}, []string{"11,250", "1,250,000", "1,250.5", "250"}},
		{"19.9", []string{"19.90"}, []string{"19.99", "119.9", "19.9.1"}},
		{"0.5", []string{"about .5"}, []string{"10.5", "5"}},
		{"4.0", []string{"It is 4."}, []string{"40"}},
		{"007", []string{"Agent 007"}, []string{"7"}},
		{"60%", []string{"50%-60%", "60 %"}, []string{"160%", "60"}},
		{"2024-01-05", []string{"on 2024-01-05."}, []string{"2024-01-050"}},
		{"valid", []string{"Valid!", "_valid_", "invalid, not valid", "これはvalidです", "✔️valid"}, []string{"invalid", "validity", "not_valid", "valid2"}},
		{"can", []string{"You can."}, []string{"You can't", "can’t", "cannot"}},
		{"Oslo", []string{"Oslo's port", "OSLO"}, []string{"Osloer"}},
		{"new  york", []string{"New\nYork"}, []string{"New Yorker"}},
		{"caf", nil, []string{"café", "cafe\u0301"}},
		{"да", []string{"Да."}, []string{"правда"}},
		{"कम", []string{"यह कम है"}, []string{"कमी"}},
		{"C++", []string{"I use C++."}, []string{"C", "ObjC++"}},
		{"sk-", []string{"sk-abc123"}, []string{"task-1"}},
		{"東京", []string{"首都は東京です"}, []string{"京都"}},
		{"กรุงเทพ", []string{"คือกรุงเทพมหานคร"}, nil},
		{"서울", []string{"서울입니다"}, nil},
	} {
		for _, answer := range c.in {
			if !tokenize(answer).has(c.part) {
				t.Errorf("%q is not found in %q", c.part, answer)
			}
		}
		for _, answer := range c.notIn {
			if tokenize(answer).has(c.part) {
				t.Errorf("%q is found in %q", c.part, answer)
			}
		}
	}
}
