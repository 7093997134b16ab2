package page

import (
	"fmt"
	"math"
)

// hues gives the angle on the colour wheel at which each name ends.
var hues = []struct {
	below float64
	name  string
}{{18, "red"}, {45, "orange"}, {70, "yellow"}, {165, "green"}, {195, "cyan"}, {258, "blue"}, {290, "purple"}, {320, "magenta"}, {345, "pink"}, {361, "red"}}

// colourName returns the everyday name of a computed CSS colour, or "".
func colourName(css string) string {
	var red, green, blue float64
	if _, err := fmt.Sscanf(css, "rgb(%f, %f, %f)", &red, &green, &blue); err != nil {
		return ""
	}
	high, low := max(red, green, blue), min(red, green, blue)
	isGrey := high-low < 16 || high-low < high/8
	switch {
	case high < 48:
		return "black"
	case low > 235:
		return "white"
	case isGrey:
		return "grey"
	}
	angle := math.Atan2(math.Sqrt(3)*(green-blue), 2*red-green-blue) * 180 / math.Pi
	angle = math.Mod(angle+360, 360)
	name := ""
	for _, hue := range hues {
		if angle < hue.below {
			name = hue.name
			break
		}
	}
	return shadeName(name, high < 170, low > 150)
}

// shadeName knows the dark and light shades that have names of their own.
func shadeName(hue string, isDark, isLight bool) string {
	dark := map[string]string{"orange": "brown", "yellow": "olive", "cyan": "teal", "magenta": "purple"}
	switch {
	case isDark && dark[hue] != "":
		return dark[hue]
	case isDark && hue != "green":
		return "dark " + hue
	case isLight && hue == "red":
		return "pink"
	case isLight:
		return "light " + hue
	}
	return hue
}
