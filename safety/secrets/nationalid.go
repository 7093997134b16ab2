package secrets

import (
	"strconv"
	"strings"
)

// nationalIDs lists the ids that their shape and check digits give away. Those
// that are a bare run of a few digits are found only after their name.
var nationalIDs = []struct {
	shapes  []string
	isValid func(id string) bool
}{
	{[]string{"999-99-9999"}, isSocialSecurityNumber},
	{[]string{"AA999999A", "AA 99 99 99 A"}, isNationalInsuranceNumber},
	{[]string{"99999999A", "99999999-A", "A9999999A", "A-9999999-A"}, isSpanishID},
	{[]string{"999.999.999-99"}, isCPF},
	{[]string{"999999-9999", "99999999-9999"}, isPersonnummer},
	{[]string{"999999-9999999"}, isKoreanID},
	{[]string{"999999999999999999", "99999999999999999X"}, isChineseID},
	{[]string{"9 99 99 99 999 999 99", "999999999999999"}, isFrenchID},
	{[]string{"AAAAAA99A99A999A"}, isCodiceFiscale},
}

// nationalIDLength returns the length of the id at s[at].
func nationalIDLength(s string, at int) int {
	const shortest = 9
	followsPrefix := at > 1 && s[at-1] == '-' && isAlnum(s[at-2])
	if len(s)-at < shortest || isLower(s[at+1]) || followsPrefix {
		return 0
	}
	for _, id := range nationalIDs {
		for _, shape := range id.shapes {
			end := at + len(shape)
			if !hasShape(s[at:], shape) || !endsWord(s, end) || hasShape(s[end:], "-9") {
				continue
			}
			if id.isValid(idSeparators.Replace(s[at:end])) {
				return len(shape)
			}
		}
	}
	return 0
}

var idSeparators = strings.NewReplacer(" ", "", "-", "", ".", "")

// hasShape reports whether s starts like shape, in which 9 is any digit, A any
// capital and f any hexadecimal digit.
func hasShape(s, shape string) bool {
	if len(s) < len(shape) {
		return false
	}
	for i := range len(shape) {
		b, want := s[i], shape[i]
		if isOfClass := shapeClasses[want]; b != want && (isOfClass == nil || !isOfClass(b)) {
			return false
		}
	}
	return true
}

func isMonthAndDay(s string) bool {
	return "01" <= s[:2] && s[:2] <= "12" && "01" <= s[2:4] && s[2:4] <= "31"
}

func isSocialSecurityNumber(id string) bool {
	isIssuedArea := id[:3] != "000" && id[:3] != "666" && id[0] != '9'
	return isIssuedArea && id[3:5] != "00" && id[5:] != "0000"
}

func isNationalInsuranceNumber(id string) bool {
	return !strings.ContainsAny(id[:2], "DFIQUV") && id[1] != 'O' && id[8] <= 'D'
}

func isSpanishID(id string) bool {
	digits := id[:8]
	if foreigner := strings.IndexByte("XYZ", id[0]); foreigner >= 0 {
		digits = strconv.Itoa(foreigner) + id[1:8]
	}
	number, err := strconv.Atoi(digits)
	return err == nil && "TRWAGMYFPDXBNJZSQVHLCKE"[number%23] == id[8]
}

func isCPF(id string) bool {
	for _, length := range []int{9, 10} {
		sum := 0
		for i := range length {
			sum += int(id[i]-'0') * (length + 1 - i)
		}
		if sum*10%11%10 != int(id[length]-'0') {
			return false
		}
	}
	return true
}

func isPersonnummer(id string) bool {
	century, id := id[:len(id)-10], id[len(id)-10:]
	// From 2020 on, it is far more likely an order number that starts with its date.
	isBirthYear := century == "" || century == "19" || century == "20" && id[0] < '2'
	return isBirthYear && isMonthAndDay(id[2:]) && passesLuhn(id)
}

func isKoreanID(id string) bool { return isMonthAndDay(id[2:]) && '1' <= id[6] && id[6] <= '8' }

func isChineseID(id string) bool {
	sum := 0
	for i := range 17 {
		sum = (sum + int(id[i]-'0')) * 2 % 11
	}
	return (id[6:8] == "19" || id[6:8] == "20") && isMonthAndDay(id[10:]) && "10X98765432"[sum] == id[17]
}

func isFrenchID(id string) bool {
	key, _ := strconv.Atoi(id[13:])
	return (id[0] == '1' || id[0] == '2') && isMonthAndDay(id[3:5]+"01") && key == 97-mod97(id[:13])
}

func isCodiceFiscale(id string) bool { return strings.IndexByte("ABCDEHLMPRST", id[8]) >= 0 }

// shapeClasses holds the bytes that stand for a class in a shape.
var shapeClasses = [256]func(byte) bool{'9': isDigit, 'A': isUpper, 'f': isHex}
