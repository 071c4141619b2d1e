package secret

import (
	"math/rand/v2"
	"testing"
)

func TestNearlyEveryKeyLooksRandom(t *testing.T) {
	const small, capitals, digits = "abcdefghijklmnopqrstuvwxyz", "ABCDEFGHIJKLMNOPQRSTUVWXYZ", "0123456789"
	const tries, length = 2000, 32
	random := rand.New(rand.NewPCG(1, 2))
	for alphabet, wantPercent := range map[string]int{
		small + capitals + digits: 99, small + digits: 99, digits + "abcdef": 99, small + capitals: 93, capitals + "234567": 93,
	} {
		found := 0
		for range tries {
			key := make([]byte, length)
			for i := range key {
				key[i] = alphabet[random.IntN(len(alphabet))]
			}
			if LooksRandom(string(key)) {
				found++
			}
		}
		if found*100 < wantPercent*tries {
			t.Errorf("only %d of %d keys made of %s look random", found, tries, alphabet)
		}
	}
}

func TestNamesDoNotLookRandom(t *testing.T) {
	for _, name := range []string{"myOpenRouterApiKeyForHeed", "GPT4OMINITITLESKEY", "TestSha256ChecksumOfFile", "backup20250805120000", "a1b2c3"} {
		if LooksRandom(name) {
			t.Errorf("%s looks random", name)
		}
	}
}
